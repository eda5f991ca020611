#include "graph/plan.h"

#include <unordered_map>
#include <unordered_set>

#include "framework/operator/catalog.h"
#include "graph/api_call.h"
#include "graph/binding.h"
#include "graph/order.h"

namespace asctwin {
namespace {

void RequireRoots(const GraphRoots& roots) {
  if (roots.outputs.empty() && roots.targets.empty()) throw Error("it has no outputs: call SetOutputs");
  if (std::ranges::count(roots.inputs, nullptr) != 0) throw Error("SetInputs got an empty Operator");
  if (std::ranges::count(roots.targets, nullptr) != 0) throw Error("SetTargets got an empty Operator");
  if (std::ranges::count(roots.outputs, nullptr, &GraphRoots::Output::node) != 0)
    throw Error("SetOutputs got an empty Operator");
}

// By their index attributes, if those number them from 0. Many programs leave all at 0, and mean SetInputs's order.
std::vector<const GraphNode*> DataInOrder(const GraphRoots& roots, const NodeOrder& order) {
  std::vector<const GraphNode*> listed;
  std::unordered_set<const GraphNode*> seen;
  for (const auto* nodes : {&roots.inputs, &roots.added, &order.nodes}) {
    for (const NodePointer& node : *nodes) {
      if (node->IsData() && seen.insert(node.get()).second) listed.push_back(node.get());
    }
  }
  std::vector<const GraphNode*> indexed(listed.size());
  bool anyIsSet = false;
  for (const GraphNode* node : listed) {
    int64_t index = 0;
    if (const NodeAttribute* attribute = node->FindAttribute("index")) {
      attribute->value.GetValue(index);
      anyIsSet |= attribute->isSet;
    }
    if (index >= 0 && index < std::ssize(indexed)) indexed[index] = node;
  }
  if (std::ranges::count(indexed, nullptr) == 0) return indexed;
  if (anyIsSet) {
    Warn(fmt::format("graph '{}': the indices of its Data nodes are not 0 to {}, so they take the order of SetInputs",
                     roots.name, listed.size() - 1));
  }
  return listed;
}

class Planner {
 public:
  explicit Planner(const GraphRoots& roots) {
    RequireRoots(roots);
    const NodeOrder order = OrderNodes(roots);
    if (!order.cycle.empty()) throw Error("it has a cycle: {}", order.cycle);
    for (const GraphNode* node : DataInOrder(roots, order))
      About(node->Label(), [&] { plan.feeds.push_back(AddSource(*node)); });
    for (size_t i = 0; i < order.neededCount; ++i) {
      const GraphNode& node = *order.nodes[i];
      if (!node.IsData()) About(node.Label(), [&] { node.IsConstant() ? AddConstant(node) : AddStep(node); });
    }
    for (const GraphRoots::Output& output : roots.outputs) AddResults(output);
  }

  Plan plan;

 private:
  size_t NewValues(size_t count) {
    plan.readCounts.resize(plan.readCounts.size() + count);
    return plan.readCounts.size() - count;
  }

  size_t NumberOutputs(const GraphNode& node) {
    if (!node.mistake.empty()) throw Error("{}", node.mistake);
    return firstOutputs_[&node] = NewValues(node.outputs.MemberCount());
  }

  static size_t OutputIndex(const GraphNode& producer, const PortKey& output) {
    return About("reading " + producer.Label(), [&] { return producer.outputs.IndexOf(output); });
  }

  size_t Read(const GraphNode& producer, const PortKey& output) {
    const size_t value = firstOutputs_.at(&producer) + OutputIndex(producer, output);
    ++plan.readCounts[value];
    return value;
  }

  Plan::Source AddSource(const GraphNode& node) {
    const size_t value = NumberOutputs(node);
    if (node.outputs.MemberCount() != 1) throw Error("it must have one output, but has {}", node.outputs.MemberCount());
    Declared declared = node.outputs.At(0).declared;
    // Programs describe a Data node by its output, its input or both.
    for (size_t i = 0; i < node.inputs.MemberCount(); ++i) {
      if (node.inputs.At(i).edge.producer) throw Error("it is a source, so its input must not be connected");
      if (!declared) declared = node.inputs.At(i).declared;
    }
    return {node.Label(), {value, declared}};
  }

  void AddConstant(const GraphNode& node) {
    const NodeAttribute* attribute = node.FindAttribute("value");
    if (attribute == nullptr || attribute->value.IsEmpty()) throw Error("its required attribute value is not set");
    ge::Tensor tensor;
    if (attribute->value.GetValue(tensor) != ge::GRAPH_SUCCESS)
      throw Error("attribute value must be of type Tensor, but is {}", attribute->value.GetKind());
    LayoutOf(tensor);
    plan.constants.emplace_back(AddSource(node), tensor);
  }

  void AddStep(const GraphNode& node) {
    const ValueNumbers numbers{[this](const Edge& edge) { return Read(*edge.producer, edge.output); },
                               NumberOutputs(node), [this] { return NewValues(1); }};
    auto& op = operators_[node.type];
    if (!op) op = FindOperator(node.type);
    plan.steps.push_back(Bind(node, op, numbers));
  }

  void AddResults(const GraphRoots::Output& output) {
    const GraphNode& node = *output.node;
    const size_t first = output.key ? OutputIndex(node, *output.key) : 0;
    const size_t end = output.key ? first + 1 : node.outputs.MemberCount();
    for (size_t i = first; i < end; ++i) plan.results.push_back({Read(node, i), node.outputs.At(i).declared});
  }

  std::unordered_map<const GraphNode*, size_t> firstOutputs_;
  std::map<std::string, std::shared_ptr<const Operator>> operators_;
};

}  // namespace

Plan MakePlan(const GraphRoots& roots) {
  return About(fmt::format("graph '{}'", roots.name), [&] { return Planner(roots).plan; });
}

}  // namespace asctwin
