// A graph: its inputs, its outputs, and so every node that these read.
#pragma once

#include "asctwin/graph/operator.h"

namespace asctwin {

struct GraphRoots;

}  // namespace asctwin

namespace ge {

// An operator that has been added to a graph.
class GNode {
 public:
  GNode() = default;
  explicit GNode(const Operator& op) : op_(op) {}

  // Fails unless the input is connected to a constant.
  graphStatus GetInputConstData(int32_t input, Tensor& data) const;

 private:
  Operator op_;
};

// A handle: its copies are one graph.
class Graph {
 public:
  Graph() : Graph("") {}
  explicit Graph(const asctwin::Text& name);
  // A move copies, so that no handle is ever null.
  Graph(const Graph&) = default;
  Graph& operator=(const Graph&) = default;

  Graph& SetInputs(const std::vector<Operator>& inputs);
  // All outputs of each operator.
  Graph& SetOutputs(const std::vector<Operator>& outputs);
  // An empty list of indices, or an empty name, means all outputs.
  Graph& SetOutputs(const std::vector<std::pair<Operator, std::vector<size_t>>>& outputs);
  Graph& SetOutputs(const std::vector<std::pair<Operator, std::string>>& outputs);
  Graph& SetOutputs(const std::vector<std::pair<Operator, AscendString>>& outputs);
  // Nodes that run although no output depends on them.
  Graph& SetTargets(const std::vector<Operator>& targets);
  graphStatus AddOp(const Operator& op);
  GNode AddNodeByOp(const Operator& op) { return AddOp(op) == GRAPH_SUCCESS ? GNode(op) : GNode(); }

  // Whether it has any node.
  bool IsValid() const;
  const std::string& GetName() const;
  graphStatus GetName(AscendString& name) const;
  graphStatus FindOpByName(const asctwin::Text& name, Operator& op) const;
  graphStatus FindOpByType(const asctwin::Text& type, std::vector<Operator>& ops) const;
  graphStatus GetAllOpName(std::vector<std::string>& names) const;
  graphStatus GetAllOpName(std::vector<AscendString>& names) const;

  const asctwin::GraphRoots& Roots() const { return *roots_; }

 private:
  std::shared_ptr<asctwin::GraphRoots> roots_;
};

// Writes a listing of the nodes to `file` + ".txt".
graphStatus aclgrphDumpGraph(const Graph& graph, const char* file, size_t fileLength);

}  // namespace ge
