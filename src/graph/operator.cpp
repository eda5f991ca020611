#include "asctwin/graph/operator.h"

#include <cctype>

#include "framework/operator/catalog.h"
#include "graph/api_call.h"
#include "graph/node.h"

namespace asctwin {
namespace {

// Far more than any operator takes. It catches a negative length that became unsigned.
constexpr uint32_t kLongestList = 1 << 16;

using Side = Ports GraphNode::*;

// A tensor of a node, as a caller names it.
struct PortPlace {
  Port::Member& In(GraphNode& node) const {
    Ports& ports = node.*side;
    return ports.At(member ? ports.IndexOf(std::get<std::string>(key), *member) : ports.IndexOf(key));
  }

  Side side;
  PortKey key;
  std::optional<size_t> member = {};
};

constexpr Side kInput = &GraphNode::inputs;
constexpr Side kOutput = &GraphNode::outputs;

// For a call that has no status to return.
template <class Change>
void KeepingMistake(const NodePointer& node, Change change) {
  if (!node) return;
  try {
    change();
  } catch (const Error& error) {
    if (node->mistake.empty()) node->mistake = error.what();
  }
}

void Connect(const NodePointer& node, const PortPlace& input, const ge::Operator& source, PortKey output) {
  KeepingMistake(node, [&] {
    if (source.IsEmpty()) throw Error("an input was connected to an empty Operator");
    input.In(*node).edge = {source.Node(), std::move(output)};
  });
}

void Resize(const NodePointer& node, Side side, const std::string& list, uint32_t length) {
  KeepingMistake(node, [&] {
    Ports& ports = *node.*side;
    Port& port = ports.Declare(list, PortKind::List);
    if (port.kind != PortKind::List) throw Error("{} {} is not a list", ports.side, list);
    if (length > kLongestList)
      throw Error("{} {} may have up to {} members, but got {}", ports.side, list, kLongestList, length);
    port.members.resize(length);
    port.isSized = true;
  });
}

int32_t LengthOf(const NodePointer& node, Side side, const std::string& list) {
  const Port* port = node ? (*node.*side).Named(list) : nullptr;
  return port != nullptr && port->kind == PortKind::List ? static_cast<int32_t>(port->members.size()) : 0;
}

template <class Use>
ge::graphStatus WithDescription(const char* api, const NodePointer& node, const PortPlace& place, Use use) {
  return GuardGraph(api, [&] {
    if (!node) throw Error("the Operator is empty");
    About(node->Label(), [&] { use(place.In(*node).declared); });
  });
}

ge::TensorDesc Get(const char* api, const NodePointer& node, const PortPlace& place) {
  ge::TensorDesc description;
  WithDescription(api, node, place, [&](const auto& declared) { description = declared.value_or(description); });
  return description;
}

ge::graphStatus Update(const char* api, const NodePointer& node, const PortPlace& place,
                       const ge::TensorDesc& description) {
  return WithDescription(api, node, place, [&](auto& declared) { declared = description; });
}

void DeclareFromDefinition(GraphNode& node) {
  if (node.IsData()) node.inputs.Declare("x", PortKind::Required);
  if (node.IsData() || node.IsConstant()) {
    node.outputs.Declare("y", PortKind::Required);
    return;
  }
  const auto op = FindOperator(node.type);
  for (size_t i = 0; i < op->Parameters().size(); ++i) {
    const ops::OpParamDef& parameter = op->Parameters()[i];
    (op->IsOutput(i) ? node.outputs : node.inputs)
        .Declare(parameter.name, parameter.presence == ops::DYNAMIC    ? PortKind::List
                                 : parameter.presence == ops::REQUIRED ? PortKind::Required
                                                                       : PortKind::Optional);
  }
}

}  // namespace
}  // namespace asctwin

namespace ge {

using asctwin::kInput;
using asctwin::kOutput;

Operator::Operator(Declared, const Text& name, const char* type)
    : node_(std::make_shared<asctwin::GraphNode>(name.value, type)) {}

Operator::Operator(const Text& name, const Text& type) : Operator(Declared(), name, type.value.c_str()) {
  try {
    asctwin::DeclareFromDefinition(*node_);
  } catch (const std::exception& error) {
    node_->mistake = error.what();
  }
}

Operator Operator::Of(std::shared_ptr<asctwin::GraphNode> node) {
  Operator op;
  op.node_ = std::move(node);
  return op;
}

std::string Operator::GetName() const { return node_ ? node_->name : ""; }

std::string Operator::GetOpType() const { return node_ ? node_->type : ""; }

graphStatus Operator::GetName(AscendString& name) const {
  name = GetName().c_str();
  return node_ ? GRAPH_SUCCESS : GRAPH_FAILED;
}

graphStatus Operator::GetOpType(AscendString& type) const {
  type = GetOpType().c_str();
  return node_ ? GRAPH_SUCCESS : GRAPH_FAILED;
}

Operator& Operator::SetInput(const Text& input, const Operator& source, uint32_t output) {
  asctwin::Connect(node_, {kInput, input.value}, source, output);
  return *this;
}

Operator& Operator::SetInput(const Text& input, const Operator& source, const Text& output) {
  asctwin::Connect(node_, {kInput, input.value}, source, output.value);
  return *this;
}

Operator& Operator::SetInput(uint32_t input, const Operator& source, uint32_t output) {
  asctwin::Connect(node_, {kInput, input}, source, output);
  return *this;
}

Operator& Operator::SetInput(const Text& list, uint32_t member, const Operator& source, uint32_t output) {
  asctwin::Connect(node_, {kInput, list.value, member}, source, output);
  return *this;
}

Operator& Operator::SetInput(const Text& list, uint32_t member, const Operator& source, const Text& output) {
  asctwin::Connect(node_, {kInput, list.value, member}, source, output.value);
  return *this;
}

Operator& Operator::AddControlInput(const Operator& source) {
  asctwin::KeepingMistake(node_, [&] {
    if (source.IsEmpty()) throw asctwin::Error("a control input is an empty Operator");
    node_->controls.push_back(source.node_);
  });
  return *this;
}

size_t Operator::GetInputsSize() const { return node_ ? node_->inputs.MemberCount() : 0; }

size_t Operator::GetOutputsSize() const { return node_ ? node_->outputs.MemberCount() : 0; }

int32_t Operator::GetDynamicInputNum(const Text& list) const { return asctwin::LengthOf(node_, kInput, list.value); }

int32_t Operator::GetDynamicOutputNum(const Text& list) const { return asctwin::LengthOf(node_, kOutput, list.value); }

TensorDesc Operator::GetInputDesc(uint32_t input) const { return asctwin::Get(__func__, node_, {kInput, input}); }

TensorDesc Operator::GetOutputDesc(uint32_t output) const { return asctwin::Get(__func__, node_, {kOutput, output}); }

TensorDesc Operator::GetInputDesc(const Text& input) const {
  return asctwin::Get(__func__, node_, {kInput, input.value});
}

TensorDesc Operator::GetOutputDesc(const Text& output) const {
  return asctwin::Get(__func__, node_, {kOutput, output.value});
}

TensorDesc Operator::GetDynamicInputDesc(const Text& list, uint32_t member) const {
  return asctwin::Get(__func__, node_, {kInput, list.value, member});
}

TensorDesc Operator::GetDynamicOutputDesc(const Text& list, uint32_t member) const {
  return asctwin::Get(__func__, node_, {kOutput, list.value, member});
}

graphStatus Operator::UpdateInputDesc(uint32_t input, const TensorDesc& description) {
  return asctwin::Update(__func__, node_, {kInput, input}, description);
}

graphStatus Operator::UpdateOutputDesc(uint32_t output, const TensorDesc& description) {
  return asctwin::Update(__func__, node_, {kOutput, output}, description);
}

graphStatus Operator::UpdateInputDesc(const Text& input, const TensorDesc& description) {
  return asctwin::Update(__func__, node_, {kInput, input.value}, description);
}

graphStatus Operator::UpdateOutputDesc(const Text& output, const TensorDesc& description) {
  return asctwin::Update(__func__, node_, {kOutput, output.value}, description);
}

graphStatus Operator::UpdateDynamicInputDesc(const Text& list, uint32_t member, const TensorDesc& description) {
  return asctwin::Update(__func__, node_, {kInput, list.value, member}, description);
}

graphStatus Operator::UpdateDynamicOutputDesc(const Text& list, uint32_t member, const TensorDesc& description) {
  return asctwin::Update(__func__, node_, {kOutput, list.value, member}, description);
}

Operator& Operator::SetAttr(const Text& name, const AttrValue& value) {
  if (!node_) return *this;
  asctwin::NodeAttribute& attribute = node_->AttributeNamed(name.value);
  attribute.value = value;
  attribute.isSet = true;
  return *this;
}

graphStatus Operator::GetAttr(const Text& name, AttrValue& value) const {
  const asctwin::NodeAttribute* attribute = node_ ? node_->FindAttribute(name.value) : nullptr;
  if (attribute == nullptr || attribute->value.IsEmpty()) return GRAPH_FAILED;
  value = attribute->value;
  return GRAPH_SUCCESS;
}

std::map<std::string, std::string> Operator::GetAllAttrNamesAndTypes() const {
  std::map<std::string, std::string> types;
  if (!node_) return types;
  for (const asctwin::NodeAttribute& attribute : node_->attributes) {
    if (attribute.value.IsEmpty()) continue;
    const std::string_view kind = attribute.value.GetKind();
    std::string& type = types[attribute.name] = "VT";
    for (size_t i = 0; i < kind.size(); ++i) {
      if (std::isupper(kind[i]) != 0) type += kind.substr(i) == "Type" ? "_DATA_" : "_";
      type += static_cast<char>(std::toupper(kind[i]));
    }
  }
  return types;
}

void Operator::DynamicInputRegister(const Text& list, uint32_t length, bool) {
  asctwin::Resize(node_, kInput, list.value, length);
}

void Operator::DynamicOutputRegister(const Text& list, uint32_t length, bool) {
  asctwin::Resize(node_, kOutput, list.value, length);
}

Operator::Declared Operator::DeclareInput(const Text& name, asctwin::PortKind kind) {
  if (node_) node_->inputs.Declare(name.value, kind);
  return {};
}

Operator::Declared Operator::DeclareOutput(const Text& name, asctwin::PortKind kind) {
  if (node_) node_->outputs.Declare(name.value, kind);
  return {};
}

Operator::Declared Operator::DeclareSubgraph(const char* name) {
  asctwin::KeepingMistake(node_, [&] { throw asctwin::Error("subgraphs are not supported, and {} is one", name); });
  return {};
}

Operator::Declared Operator::DeclareAttribute(const Text& name, const AttrValue& fallback) {
  if (node_) node_->AttributeNamed(name.value) = {name.value, fallback, true};
  return {};
}

bool OperatorFactory::IsExistOp(const asctwin::Text& type) { return Operator(type).Node()->mistake.empty(); }

}  // namespace ge
