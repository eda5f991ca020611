// The value of a node's attribute.
#pragma once

#include "asctwin/graph/tensor.h"

// Each kind as a prototype names it, and the type that holds it.
// clang-format off
#define ASCTWIN_ATTRIBUTE_KINDS(X) \
  X(Bool, bool) X(Int, int64_t) X(Float, float) X(String, std::string) X(Type, ::ge::DataType) \
  X(Tensor, ::ge::Tensor) X(Bytes, std::vector<uint8_t>) X(ListBool, std::vector<bool>) \
  X(ListInt, std::vector<int64_t>) X(ListFloat, std::vector<float>) X(ListString, std::vector<std::string>) \
  X(ListType, std::vector<::ge::DataType>) X(ListTensor, std::vector<::ge::Tensor>) \
  X(ListListInt, std::vector<std::vector<int64_t>>)
// clang-format on

namespace ge {

class AttrValue {
 public:
  using INT = int64_t;
  using FLOAT = float;
  using STR = std::string;

  AttrValue() = default;

#define ASCTWIN_KIND(Kind, Held)                            \
  AttrValue(const Held& value) { Hold(#Kind, Own(value)); } \
  graphStatus GetValue(Held& value) const { return Read(#Kind, value); }
  ASCTWIN_ATTRIBUTE_KINDS(ASCTWIN_KIND)
#undef ASCTWIN_KIND

  AttrValue(int32_t value) : AttrValue(int64_t{value}) {}
  AttrValue(uint32_t value) : AttrValue(int64_t{value}) {}
  AttrValue(double value) : AttrValue(static_cast<float>(value)) {}
  AttrValue(const char* value) : AttrValue(asctwin::Text(value)) {}
  AttrValue(const AscendString& value) : AttrValue(asctwin::Text(value)) {}
  AttrValue(const asctwin::Text& value) : AttrValue(value.value) {}
  AttrValue(std::initializer_list<int64_t> values) : AttrValue(std::vector<int64_t>(values)) {}
  AttrValue(const std::vector<int32_t>& values) : AttrValue(std::vector<int64_t>(values.begin(), values.end())) {}
  AttrValue(const std::vector<uint32_t>& values) : AttrValue(std::vector<int64_t>(values.begin(), values.end())) {}
  AttrValue(const std::vector<AscendString>& values);

  graphStatus GetValue(int32_t& value) const;
  graphStatus GetValue(uint32_t& value) const;
  graphStatus GetValue(AscendString& value) const;

  template <class T>
  static AttrValue CreateFrom(const T& value) {
    return AttrValue(value);
  }

  bool IsEmpty() const { return value_ == nullptr; }
  // Such as "ListInt".
  const char* GetKind() const { return kind_; }

 private:
  template <class T>
  static T Own(const T& value) {
    return value;
  }
  // A later change to the caller's tensor must not reach the node.
  static Tensor Own(const Tensor& value) { return value.Clone(); }

  template <class T>
  void Hold(const char* kind, T value) {
    kind_ = kind;
    value_ = std::make_shared<T>(std::move(value));
  }
  template <class T>
  graphStatus Read(const char* kind, T& value) const {
    if (std::strcmp(kind, kind_) != 0) return GRAPH_FAILED;
    value = Own(*static_cast<const T*>(value_.get()));
    return GRAPH_SUCCESS;
  }

  const char* kind_ = "empty";
  std::shared_ptr<const void> value_;
};

}  // namespace ge
