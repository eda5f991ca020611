#include "asctwin/graph/attr_value.h"

#include <utility>

namespace ge {
namespace {

std::vector<std::string> ToStrings(const std::vector<AscendString>& values) {
  std::vector<std::string> strings(values.size());
  std::ranges::transform(values, strings.begin(), &AscendString::GetString);
  return strings;
}

template <class Narrow>
graphStatus ReadNarrow(const AttrValue& attribute, Narrow& value) {
  int64_t wide = 0;
  if (attribute.GetValue(wide) != GRAPH_SUCCESS || !std::in_range<Narrow>(wide)) return GRAPH_FAILED;
  value = static_cast<Narrow>(wide);
  return GRAPH_SUCCESS;
}

}  // namespace

AttrValue::AttrValue(const std::vector<AscendString>& values) : AttrValue(ToStrings(values)) {}

graphStatus AttrValue::GetValue(int32_t& value) const { return ReadNarrow(*this, value); }

graphStatus AttrValue::GetValue(uint32_t& value) const { return ReadNarrow(*this, value); }

graphStatus AttrValue::GetValue(AscendString& value) const {
  std::string text;
  if (GetValue(text) != GRAPH_SUCCESS) return GRAPH_FAILED;
  value = text.c_str();
  return GRAPH_SUCCESS;
}

}  // namespace ge
