#include "framework/aclnn/descriptions.h"

#include <fmt/ranges.h>

#include "numerics/elements.h"

namespace asctwin {
namespace {

struct Describer {
  template <class T>
  std::string operator()(const T& value) const {
    return fmt::format("{}", value);
  }
  template <class T>
  std::string operator()(const T* handle) const {
    return handle != nullptr ? Contents(*handle) : "null";
  }
  std::string operator()(const char* text) const { return text != nullptr ? text : "null"; }
  std::string operator()(std::monostate) const { return "?"; }
  std::string operator()(const TensorArgument& tensor) const { return Describe(tensor); }

  std::string Contents(const aclTensor& tensor) const { return Describe(tensor.Value()); }
  std::string Contents(const aclScalar& scalar) const {
    const TensorArgument& value = scalar.value;
    return IsReal(value.type) ? (*this)(static_cast<double>(LoadNumber(value.Data(), value.type))) : Describe(value);
  }
  std::string Contents(const aclBoolArray& flags) const { return List(flags.GetData(), flags.Size()); }
  template <class T>
  std::string Contents(const ArrayArgument<T>& array) const {
    return List(array.GetData(), array.Size());
  }

  template <class T>
  std::string List(const T* values, size_t count) const {
    std::string text = "[";
    for (size_t i = 0; i < count; ++i) text += (i != 0 ? ", " : "") + (*this)(values[i]);
    return text + "]";
  }
};

template <class T>
std::string DescribeList(const void* data) {
  const auto& list = *static_cast<const gert::ContinuousVector*>(data);
  return Describer().List(static_cast<const T*>(list.GetData()), list.GetSize());
}

std::string DescribeAttribute(const Attribute& attribute) {
  using Type = Attribute::Type;
  if (!attribute.HasValue()) return "null";
  const void* data = attribute.Data();
  switch (attribute.GetType()) {
    case Type::Bool: return Describer()(*static_cast<const bool*>(data));
    case Type::Int: return Describer()(*static_cast<const int64_t*>(data));
    case Type::Float: return Describer()(*static_cast<const float*>(data));
    case Type::String: return static_cast<const char*>(data);
    case Type::ListBool: return DescribeList<bool>(data);
    case Type::ListInt: return DescribeList<int64_t>(data);
    case Type::ListFloat: return DescribeList<float>(data);
    case Type::ListListInt: break;
  }
  return "?";
}

}  // namespace

std::string DescribeArguments(const Operator& op, const Call& call) {
  std::vector<std::string> each;
  for (size_t i = 0; i < call.tensors.size(); ++i) {
    if (op.InPlaceInput(i)) continue;
    const ops::OpParamDef& parameter = op.Parameters()[i];
    const std::vector<TensorArgument>& tensors = call.tensors[i];
    each.push_back(fmt::format("{}={}", parameter.name,
                               parameter.presence == ops::DYNAMIC ? Describer().List(tensors.data(), tensors.size())
                               : tensors.empty()                  ? "null"
                                                                  : Describe(tensors.front())));
  }
  for (size_t i = 0; i < call.attributes.size(); ++i)
    each.push_back(fmt::format("{}={}", op.definition.attributes[i].name, DescribeAttribute(call.attributes[i])));
  return fmt::format("{}", fmt::join(each, ", "));
}

std::string Describe(const LayerArgument& argument) { return std::visit(Describer(), argument); }

}  // namespace asctwin
