// A node of a graph.
#pragma once

#include "asctwin/graph/attr_value.h"

namespace asctwin {

struct GraphNode;

enum class PortKind { Required, Optional, List };

}  // namespace asctwin

namespace ge {

// A handle: its copies are one node, which keeps alive the nodes that it reads. A method that returns the operator
// cannot fail, so its mistake is kept, and fails Session::AddGraph.
//
// A port is named as in the prototype, and member 1 of the list y as "y1". An index counts the members of all ports.
class Operator {
  using Text = asctwin::Text;

 public:
#define ASCTWIN_KIND(Kind, Held) using Op##Kind = Held;
  ASCTWIN_ATTRIBUTE_KINDS(ASCTWIN_KIND)
#undef ASCTWIN_KIND

  Operator() = default;
  // Without a prototype: the ports are those of the type's OpDef.
  explicit Operator(const Text& type) : Operator("", type) {}
  Operator(const Text& name, const Text& type);
  Operator(const Operator&) = default;
  Operator& operator=(const Operator&) = default;
  virtual ~Operator() = default;

  bool IsEmpty() const { return node_ == nullptr; }
  std::string GetName() const;
  std::string GetOpType() const;
  graphStatus GetName(AscendString& name) const;
  graphStatus GetOpType(AscendString& type) const;

  Operator& SetInput(const Text& input, const Operator& source, uint32_t output = 0);
  Operator& SetInput(const Text& input, const Operator& source, const Text& output);
  Operator& SetInput(uint32_t input, const Operator& source, uint32_t output);
  Operator& SetInput(const Text& list, uint32_t member, const Operator& source, uint32_t output = 0);
  Operator& SetInput(const Text& list, uint32_t member, const Operator& source, const Text& output);
  // The source runs before this node, even if nothing reads it.
  Operator& AddControlInput(const Operator& source);

  size_t GetInputsSize() const;
  size_t GetOutputsSize() const;
  int32_t GetDynamicInputNum(const Text& list) const;
  int32_t GetDynamicOutputNum(const Text& list) const;

  // What the Update functions were given, or else a default description.
  TensorDesc GetInputDesc(uint32_t input) const;
  TensorDesc GetOutputDesc(uint32_t output) const;
  TensorDesc GetInputDesc(const Text& input) const;
  TensorDesc GetOutputDesc(const Text& output) const;
  TensorDesc GetInputDescByName(const Text& input) const { return GetInputDesc(input); }
  TensorDesc GetOutputDescByName(const Text& output) const { return GetOutputDesc(output); }
  TensorDesc GetDynamicInputDesc(const Text& list, uint32_t member) const;
  TensorDesc GetDynamicOutputDesc(const Text& list, uint32_t member) const;
  graphStatus UpdateInputDesc(uint32_t input, const TensorDesc& description);
  graphStatus UpdateOutputDesc(uint32_t output, const TensorDesc& description);
  graphStatus UpdateInputDesc(const Text& input, const TensorDesc& description);
  graphStatus UpdateOutputDesc(const Text& output, const TensorDesc& description);
  graphStatus UpdateDynamicInputDesc(const Text& list, uint32_t member, const TensorDesc& description);
  graphStatus UpdateDynamicOutputDesc(const Text& list, uint32_t member, const TensorDesc& description);

  Operator& SetAttr(const Text& name, const AttrValue& value);
  graphStatus GetAttr(const Text& name, AttrValue& value) const;
  template <class T>
  graphStatus GetAttr(const Text& name, T& value) const {
    AttrValue held;
    return GetAttr(name, held) == GRAPH_SUCCESS ? held.GetValue(value) : GRAPH_FAILED;
  }
  // Of the attributes that have a value. The types are such as "VT_LIST_INT".
  std::map<std::string, std::string> GetAllAttrNamesAndTypes() const;

  void InputRegister(const Text& name) { DeclareInput(name, asctwin::PortKind::Required); }
  void OptionalInputRegister(const Text& name) { DeclareInput(name, asctwin::PortKind::Optional); }
  void OutputRegister(const Text& name) { DeclareOutput(name, asctwin::PortKind::Required); }
  // These give a list its length. It keeps its place among the ports, so the last argument has no effect.
  void DynamicInputRegister(const Text& list, uint32_t length, bool = true);
  void DynamicOutputRegister(const Text& list, uint32_t length, bool = true);

  const std::shared_ptr<asctwin::GraphNode>& Node() const { return node_; }
  static Operator Of(std::shared_ptr<asctwin::GraphNode> node);

 protected:
  // For REG_OP, each of whose clauses is a member that one of these functions initialises.
  struct Declared {};
  Operator(Declared, const Text& name, const char* type);
  Declared DeclareInput(const Text& name, asctwin::PortKind kind);
  Declared DeclareOutput(const Text& name, asctwin::PortKind kind);
  Declared DeclareSubgraph(const char* name);
  Declared DeclareAttribute(const Text& name, const AttrValue& fallback = AttrValue());
  template <class Held>
  Declared DeclareAttributeOf(const Text& name, const Held& fallback) {
    return DeclareAttribute(name, AttrValue(fallback));
  }

 private:
  std::shared_ptr<asctwin::GraphNode> node_;
};

struct OperatorFactory {
  static Operator CreateOperator(const asctwin::Text& name, const asctwin::Text& type) { return {name, type}; }
  static bool IsExistOp(const asctwin::Text& type);
};

}  // namespace ge
