#include "graph/binding.h"

#include <fmt/ranges.h>

#include "graph/api_call.h"

namespace asctwin {
namespace {

using Names = std::vector<std::string>;

template <class Range>
Names NamesOf(const Range& items) {
  Names names;
  names.reserve(items.size());
  for (const auto& item : items) names.push_back(item.name);
  return names;
}

// For each of the node's names, its place among the OpDef's. The vendor goes by position alone, so some operators spell
// a name differently in the two; where the lists agree otherwise, such names are taken for one.
std::vector<std::optional<size_t>> Match(const GraphNode& node, const char* what, const Names& own,
                                         size_t prototypeCount, const Names& defined) {
  std::vector<std::optional<size_t>> places(own.size());
  for (size_t i = 0; i < own.size(); ++i) {
    if (const auto found = std::ranges::find(defined, own[i]); found != defined.end()) {
      places[i] = found - defined.begin();
    } else if (prototypeCount == defined.size() && i < prototypeCount && std::ranges::count(own, defined[i]) == 0) {
      Warn(fmt::format("{}: {} {} is taken for {}, which has its place in the OpDef", node.Label(), what, own[i],
                       defined[i]));
      places[i] = i;
    }
  }
  return places;
}

template <class Held>
std::optional<Attribute> Read(const ge::AttrValue& value) {
  Held held{};
  return value.GetValue(held) == ge::GRAPH_SUCCESS ? std::optional(Attribute(held)) : std::nullopt;
}

// An OpDef has no kind for element types, and takes their numbers.
ge::AttrValue WithTypesAsNumbers(const ge::AttrValue& value) {
  if (ge::DataType type{}; value.GetValue(type) == ge::GRAPH_SUCCESS) return int64_t{type};
  if (std::vector<ge::DataType> types; value.GetValue(types) == ge::GRAPH_SUCCESS)
    return Dimensions(types.begin(), types.end());
  return value;
}

Attribute Convert(const ge::AttrValue& given, const ops::OpAttrDef& defined) {
  const ge::AttrValue value = WithTypesAsNumbers(given);
  const auto require = [&](const char* kind, const std::optional<Attribute>& attribute) {
    if (!attribute) throw Error("attribute {} must be of type {}, but is {}", defined.name, kind, given.GetKind());
    return *attribute;
  };
  using Type = Attribute::Type;
  switch (defined.value.GetType()) {
    case Type::Bool: return require("Bool", Read<bool>(value));
    case Type::Int: return require("Int", Read<int64_t>(value));
    case Type::Float: return require("Float", Read<float>(value));
    case Type::ListBool: return require("ListBool", Read<std::vector<bool>>(value));
    case Type::ListInt: return require("ListInt", Read<Dimensions>(value));
    case Type::ListFloat: return require("ListFloat", Read<std::vector<float>>(value));
    case Type::ListListInt: return require("ListListInt", Read<std::vector<Dimensions>>(value));
    default: return require("String", Read<std::string>(value));
  }
}

std::vector<Attribute> BindAttributes(const GraphNode& node, const Operator& op) {
  const auto& defined = op.definition.attributes;
  const auto places = Match(node, "attribute", NamesOf(node.attributes),
                            std::ranges::count_if(node.attributes, &NodeAttribute::isDeclared), NamesOf(defined));
  std::vector<Attribute> attributes(defined.size());
  for (size_t i = 0; i < places.size(); ++i) {
    const NodeAttribute& own = node.attributes[i];
    if (!places[i]) {
      if (own.isSet) Warn(fmt::format("{}: its OpDef has no attribute {}, so that is ignored", node.Label(), own.name));
    } else if (!own.value.IsEmpty()) {
      attributes[*places[i]] = Convert(own.value, defined[*places[i]]);
    } else {
      throw Error("its required attribute {} is not set", own.name);
    }
  }
  for (size_t i = 0; i < defined.size(); ++i) {
    if (defined[i].required && !defined[i].value.HasValue() && !attributes[i].HasValue())
      throw Error("its required attribute {} is not set", defined[i].name);
  }
  return attributes;
}

class PortBinder {
 public:
  PortBinder(const GraphNode& node, const ValueNumbers& numbers, Step& step)
      : node_(node), op_(*step.op), numbers_(numbers), step_(step) {
    const Names names = NamesOf(op_.Parameters());
    const auto firstOutput = names.begin() + static_cast<ptrdiff_t>(op_.InputCount());
    definedInputs_.assign(names.begin(), firstOutput);
    definedOutputs_.assign(firstOutput, names.end());
    step.slots.resize(names.size());
    step.overwrites.resize(names.size());
  }

  void BindInputs() {
    const auto places = MatchPorts(node_.inputs, definedInputs_);
    for (size_t i = 0; i < places.size(); ++i) {
      const Port& port = node_.inputs.all[i];
      if (places[i]) inputPlaces_[port.name] = *places[i];
      for (size_t member = 0; member < port.members.size(); ++member) {
        const auto& [declared, edge] = port.members[member];
        if (!edge.producer && port.kind == PortKind::Optional) continue;
        if (!edge.producer) throw Error("its required input {} is not connected", port.NameOf(member));
        if (!places[i]) RefuseUnknown(node_.inputs, port, definedInputs_);
        step_.slots[*places[i]].push_back({numbers_.read(edge), declared});
      }
    }
    for (size_t i = 0; i < op_.InputCount(); ++i) {
      if (op_.Parameters()[i].presence == ops::REQUIRED && step_.slots[i].empty())
        throw Error("its required {} is not connected", op_.Label(i));
    }
  }

  void BindOutputs() {
    for (size_t i = op_.InputCount(); i < step_.slots.size(); ++i) step_.overwrites[i] = op_.InPlaceInput(i);
    const auto places = MatchPorts(node_.outputs, definedOutputs_);
    size_t value = numbers_.firstOutput;
    for (size_t i = 0; i < places.size(); ++i) {
      const Port& port = node_.outputs.all[i];
      if (!places[i]) RefuseUnknown(node_.outputs, port, definedOutputs_);
      const size_t parameter = op_.InputCount() + *places[i];
      for (const Port::Member& member : port.members) step_.slots[parameter].push_back({value++, member.declared});
      // A prototype may say so where the OpDef does not.
      if (inputPlaces_.contains(port.name)) step_.overwrites[parameter] = inputPlaces_[port.name];
    }
    for (size_t i = op_.InputCount(); i < step_.slots.size(); ++i) {
      if (op_.Parameters()[i].presence == ops::REQUIRED && step_.slots[i].empty())
        step_.slots[i].push_back({numbers_.spare()});
      const auto input = step_.overwrites[i];
      if (!input || step_.slots[i].empty() || step_.slots[*input].size() == step_.slots[i].size()) continue;
      // With an optional input left out, the output is an ordinary one.
      if (!step_.slots[*input].empty()) {
        throw Error("{} overwrites {}, so it must have {} members, but has {}", op_.Label(i), op_.Label(*input),
                    step_.slots[*input].size(), step_.slots[i].size());
      }
      step_.overwrites[i].reset();
    }
  }

 private:
  std::vector<std::optional<size_t>> MatchPorts(const Ports& ports, const Names& defined) const {
    for (const Port& port : ports.all) {
      if (!port.isSized)
        throw Error("its {0} {1} is a list with no length: call create_dynamic_{0}_{1}", ports.side, port.name);
    }
    return Match(node_, ports.side, NamesOf(ports.all), ports.all.size(), defined);
  }

  [[noreturn]] static void RefuseUnknown(const Ports& ports, const Port& port, const Names& defined) {
    throw Error("its OpDef has no {} {}, only [{}]", ports.side, port.name, fmt::join(defined, ", "));
  }

  const GraphNode& node_;
  const Operator& op_;
  const ValueNumbers& numbers_;
  Step& step_;
  Names definedInputs_;
  Names definedOutputs_;
  std::map<std::string, size_t> inputPlaces_;
};

}  // namespace

Step Bind(const GraphNode& node, std::shared_ptr<const Operator> op, const ValueNumbers& numbers) {
  Step step{node.Label(), std::move(op)};
  PortBinder ports(node, numbers, step);
  ports.BindInputs();
  ports.BindOutputs();
  step.attributes = BindAttributes(node, *step.op);
  return step;
}

}  // namespace asctwin
