// Writes down the calls that a project's own tests and examples make, so that `asctwin test` can start from them.
#pragma once

#include "framework/operator/call.h"

namespace asctwin {

// Each adds a line of JSON to the file that ASCTWIN_RECORDING names, and does nothing if that is not set.
void Record(const gert::ComputeNodeInfo& node);
void Record(const Operator& op, const Call& call);

// Gives what `use` makes of the attribute's value, as a number, a string or a std::vector.
template <class Use>
auto WithValueOf(const Attribute& attribute, Use use) {
  using Type = Attribute::Type;
  const void* data = attribute.Data();
  const auto listOf = []<class T>(T, const void* list) {
    const auto& values = *static_cast<const gert::TypedContinuousVector<T>*>(list);
    return std::vector<T>(values.GetData(), values.GetData() + values.GetSize());
  };
  switch (attribute.GetType()) {
    case Type::Bool: return use(*static_cast<const bool*>(data));
    case Type::Int: return use(*static_cast<const int64_t*>(data));
    case Type::Float: return use(*static_cast<const float*>(data));
    case Type::String: return use(std::string(static_cast<const char*>(data)));
    case Type::ListBool: return use(listOf(bool{}, data));
    case Type::ListInt: return use(listOf(int64_t{}, data));
    case Type::ListFloat: return use(listOf(float{}, data));
    default: break;
  }
  std::vector<Dimensions> lists;
  for (const auto& list : static_cast<const gert::ContinuousVectorVector*>(data)->lists)
    lists.push_back(listOf(int64_t{}, &list));
  return use(lists);
}

}  // namespace asctwin
