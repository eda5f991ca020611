#include "asctwin/graph/graph.h"

#include "graph/api_call.h"
#include "graph/order.h"

namespace ge {
namespace {

using Outputs = std::vector<asctwin::GraphRoots::Output>;

std::vector<asctwin::NodePointer> NodesOf(const std::vector<Operator>& operators) {
  std::vector<asctwin::NodePointer> nodes(operators.size());
  std::ranges::transform(operators, nodes.begin(), &Operator::Node);
  return nodes;
}

template <class Name>
Outputs OutputsByName(const std::vector<std::pair<Operator, Name>>& named) {
  Outputs outputs;
  for (const auto& [op, name] : named) {
    const asctwin::Text text(name);
    outputs.push_back({op.Node()});
    if (!text.value.empty()) outputs.back().key = text.value;
  }
  return outputs;
}

}  // namespace

Graph::Graph(const asctwin::Text& name) : roots_(std::make_shared<asctwin::GraphRoots>()) { roots_->name = name.value; }

Graph& Graph::SetInputs(const std::vector<Operator>& inputs) {
  roots_->inputs = NodesOf(inputs);
  return *this;
}

Graph& Graph::SetOutputs(const std::vector<Operator>& outputs) {
  roots_->outputs.clear();
  for (const Operator& op : outputs) roots_->outputs.push_back({op.Node()});
  return *this;
}

Graph& Graph::SetOutputs(const std::vector<std::pair<Operator, std::vector<size_t>>>& outputs) {
  roots_->outputs.clear();
  for (const auto& [op, indices] : outputs) {
    if (indices.empty()) roots_->outputs.push_back({op.Node()});
    for (const size_t index : indices) roots_->outputs.push_back({op.Node(), index});
  }
  return *this;
}

Graph& Graph::SetOutputs(const std::vector<std::pair<Operator, std::string>>& outputs) {
  roots_->outputs = OutputsByName(outputs);
  return *this;
}

Graph& Graph::SetOutputs(const std::vector<std::pair<Operator, AscendString>>& outputs) {
  roots_->outputs = OutputsByName(outputs);
  return *this;
}

Graph& Graph::SetTargets(const std::vector<Operator>& targets) {
  roots_->targets = NodesOf(targets);
  return *this;
}

graphStatus Graph::AddOp(const Operator& op) {
  return asctwin::GuardGraph(__func__, [&] {
    if (op.IsEmpty()) throw asctwin::Error("the Operator is empty");
    roots_->added.push_back(op.Node());
  });
}

graphStatus GNode::GetInputConstData(int32_t input, Tensor& data) const {
  return asctwin::GuardGraph(__func__, [&] {
    if (op_.IsEmpty()) throw asctwin::Error("the GNode is empty");
    const asctwin::NodePointer& source = op_.Node()->inputs.At(input).edge.producer;
    if (!source || !source->IsConstant() || Operator::Of(source).GetAttr("value", data) != GRAPH_SUCCESS)
      throw asctwin::Error("input {} of {} is not a constant", input, op_.Node()->Label());
  });
}

bool Graph::IsValid() const { return !OrderNodes(*roots_).nodes.empty(); }

const std::string& Graph::GetName() const { return roots_->name; }

graphStatus Graph::GetName(AscendString& name) const {
  name = roots_->name.c_str();
  return GRAPH_SUCCESS;
}

graphStatus Graph::FindOpByName(const asctwin::Text& name, Operator& op) const {
  for (const asctwin::NodePointer& node : OrderNodes(*roots_).nodes) {
    if (node->name != name.value) continue;
    op = Operator::Of(node);
    return GRAPH_SUCCESS;
  }
  return GRAPH_FAILED;
}

graphStatus Graph::FindOpByType(const asctwin::Text& type, std::vector<Operator>& ops) const {
  for (const asctwin::NodePointer& node : OrderNodes(*roots_).nodes) {
    if (node->type == type.value) ops.push_back(Operator::Of(node));
  }
  return GRAPH_SUCCESS;
}

graphStatus Graph::GetAllOpName(std::vector<std::string>& names) const {
  for (const asctwin::NodePointer& node : OrderNodes(*roots_).nodes) names.push_back(node->name);
  return GRAPH_SUCCESS;
}

graphStatus Graph::GetAllOpName(std::vector<AscendString>& names) const {
  for (const asctwin::NodePointer& node : OrderNodes(*roots_).nodes) names.emplace_back(node->name.c_str());
  return GRAPH_SUCCESS;
}

}  // namespace ge
