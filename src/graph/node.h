// What ge::Operator and ge::Graph are handles to.
#pragma once

#include <optional>
#include <utility>
#include <variant>

#include "asctwin/graph/operator.h"

namespace asctwin {

using NodePointer = std::shared_ptr<GraphNode>;
// One tensor of a node, by index or by name.
using PortKey = std::variant<size_t, std::string>;

// The output is looked up when the graph is added, since a list may get its length after it is connected.
struct Edge {
  NodePointer producer;
  PortKey output;
};

struct Port {
  struct Member {
    std::optional<ge::TensorDesc> declared;
    Edge edge;  // Only for an input.
  };

  // Such as "x", or "x1" in a list.
  std::string NameOf(size_t member) const { return kind == PortKind::List ? name + std::to_string(member) : name; }

  std::string name;
  PortKind kind;
  // Whether a list has been given its length.
  bool isSized;
  std::vector<Member> members;
};

// A node's inputs, or its outputs.
struct Ports {
  Port* Named(const std::string& name);
  Port& Declare(const std::string& name, PortKind kind);
  size_t MemberCount() const;
  // These are an Error if there is no such tensor.
  size_t IndexOf(const PortKey& key) const;
  size_t IndexOf(const std::string& list, size_t member) const;
  const Port::Member& At(size_t index) const;
  Port::Member& At(size_t index) { return const_cast<Port::Member&>(std::as_const(*this).At(index)); }

  const char* side;  // "input" or "output".
  std::vector<Port> all = {};
};

struct NodeAttribute {
  std::string name;
  ge::AttrValue value;
  bool isDeclared = false;  // By the prototype.
  bool isSet = false;       // By the program.
};

struct GraphNode {
  GraphNode(std::string name, std::string type);
  ~GraphNode();

  bool IsData() const { return type == "Data"; }
  bool IsConstant() const { return type == "Const" || type == "Constant"; }
  // Such as "node 'first' (Selu)".
  std::string Label() const;
  const NodeAttribute* FindAttribute(const std::string& attributeName) const;
  NodeAttribute& AttributeNamed(const std::string& attributeName);
  // Those that it reads, and then its control inputs.
  std::vector<NodePointer> Predecessors() const;

  const std::string name;
  const std::string type;
  Ports inputs{"input"};
  Ports outputs{"output"};
  std::vector<NodeAttribute> attributes;
  std::vector<NodePointer> controls;
  // The first, among the calls that have no status to return.
  std::string mistake;
};

struct GraphRoots {
  struct Output {
    NodePointer node;
    std::optional<PortKey> key;  // None means all.
  };

  std::string name;
  // These three may hold nulls, from empty operators.
  std::vector<NodePointer> inputs;
  std::vector<Output> outputs;
  std::vector<NodePointer> targets;
  std::vector<NodePointer> added;
};

}  // namespace asctwin
