// The template arguments that an operator declares, and their packing into a tiling key.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace asctwin {

// Takes any integer or enumeration without a complaint about narrowing.
struct KeyValue {
  template <class Number>
  KeyValue(Number number) : value(static_cast<uint64_t>(number)) {}
  uint64_t value;
};

struct TemplateArgument {
  // A Position is packed as its place in the declared list. The last three are notes on a selection, not arguments.
  enum class Kind { Type, Value, Position, KernelType, Deterministic, Struct };

  // For a Position, `spelled` starts with its mode, and may hold ranges.
  TemplateArgument(Kind argumentKind, std::string argumentName, uint64_t width, const std::vector<KeyValue>& spelled);

  Kind kind;
  std::string name;
  uint64_t bits;
  std::vector<uint64_t> values;
};
using TemplateArguments = std::vector<TemplateArgument>;

// Logs an error and gives an invalid key if the values are not among the declared ones.
uint64_t EncodeOrLog(const TemplateArguments& declared, const std::vector<KeyValue>& values);

}  // namespace asctwin
