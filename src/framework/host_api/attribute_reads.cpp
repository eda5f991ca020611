// Whether host code reads an attribute as the type that it has. The vendor's GetAttrPointer only casts.
#include <fmt/format.h>

#include "asctwin/host/attributes.h"
#include "framework/operator/host_call.h"

namespace asctwin {
namespace {

using ReadKind = ReadAs::Kind;

bool IsWhole(ReadAs as) { return as.kind == ReadKind::Integer || as.kind == ReadKind::Char; }

bool FitsBytes(int64_t value, size_t bytes) {
  return bytes >= sizeof value || (value >= -(int64_t{1} << (8 * bytes - 1)) && value < int64_t{1} << 8 * bytes);
}

// Each of these gives nothing for a read that is sound. Shipped operators ask for a wrong type only to see that the
// attribute is there, or try one type after another. So it is only an error to get one number in place of another.

std::optional<Severity> JudgeInt(int64_t value, ReadAs as) {
  if (as.kind == ReadKind::Integer) return FitsBytes(value, as.bytes) ? std::nullopt : std::optional(Severity::Error);
  return as.kind == ReadKind::Real && value != 0 ? Severity::Error : Severity::Warning;
}

std::optional<Severity> JudgeFloat(int64_t bits, ReadAs as) {
  if (as.kind == ReadKind::Real && as.bytes == sizeof(float)) return std::nullopt;
  return (as.kind == ReadKind::Real || as.kind == ReadKind::Integer) && bits != 0 ? Severity::Error : Severity::Warning;
}

std::optional<Severity> JudgeList(Attribute::Type type, size_t length, ReadAs as) {
  const bool fits = type == Attribute::Type::ListBool  ? as.bytes == sizeof(bool)
                    : type == Attribute::Type::ListInt ? as.kind == ReadKind::Integer && as.bytes == sizeof(int64_t)
                                                       : as.kind == ReadKind::Real && as.bytes == sizeof(float);
  if (fits || as.kind == ReadKind::Unknown) return std::nullopt;
  return length > 1 ? Severity::Error : Severity::Warning;
}

std::optional<Severity> JudgeRead(Attribute::Type type, int64_t scalar, size_t length, ReadAs as) {
  using Type = Attribute::Type;
  const auto warnUnless = [](bool isSound) { return isSound ? std::nullopt : std::optional(Severity::Warning); };
  if (as.kind == ReadKind::Unknown && !as.isList) return std::nullopt;
  if (type == Type::ListListInt) return warnUnless(as.kind == ReadKind::ListOfLists);
  if (as.isList != (type > Type::String)) return Severity::Warning;
  switch (type) {
    case Type::Bool: return warnUnless(as.bytes == sizeof(bool));
    case Type::Int: return JudgeInt(scalar, as);
    case Type::Float: return JudgeFloat(scalar, as);
    case Type::String: return warnUnless(IsWhole(as) && as.bytes == 1);
    default: return JudgeList(type, length, as);
  }
}

std::string Spell(ReadAs as) {
  const std::string one = as.kind == ReadKind::Integer ? fmt::format("int{}_t", 8 * as.bytes)
                          : as.kind == ReadKind::Real  ? (as.bytes == sizeof(float) ? "float" : "double")
                          : as.kind == ReadKind::Bool  ? "bool"
                          : as.kind == ReadKind::Char  ? "char"
                                                       : "a list of lists";
  return !as.isList ? one : as.kind == ReadKind::Unknown ? "a list" : fmt::format("a list of {}", one);
}

}  // namespace

const void* Attribute::DataAs(ReadAs type, size_t index) const {
  constexpr const char* kNames[] = {"Bool",     "Int",     "Float",     "String",
                                    "ListBool", "ListInt", "ListFloat", "ListListInt"};
  constexpr const char* kGetters[] = {
      "GetBool",    "GetInt",       "GetFloat",      "GetStr", "GetAttrPointer<ContinuousVector>",
      "GetListInt", "GetListFloat", "GetListListInt"};
  if (const auto severity = JudgeRead(type_, scalar_, list_.GetSize(), type)) {
    const auto own = static_cast<size_t>(type_);
    NoticeInHostCode(*severity,
                     fmt::format("attribute {} has the type {}{}, but this reads it as {}", index, kNames[own],
                                 type_ == Type::Int ? fmt::format(" and the value {}", scalar_) : "", Spell(type)),
                     fmt::format("use {}; the index counts the OpDef's attributes from 0", kGetters[own]));
  }
  return Data();
}

}  // namespace asctwin
