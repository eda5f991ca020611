// printf whose arguments carry their types, so that a conversion that does not fit cannot crash.
#pragma once

#include "asctwin/abi/instructions.h"
#include "asctwin/numerics/small_numbers.h"

namespace asctwin {

struct PrintArgument {
  enum class Kind : uint8_t { Whole, Float, Pointer, Text };
  Kind kind;
  uint8_t bytes;
  union {
    uint64_t whole;
    double real;
    const void* pointer;
  };
};

template <class T, class = void>
constexpr bool kIsString = false;
template <class T>
constexpr bool kIsString<T, std::void_t<decltype(&T::c_str)>> = true;

template <class Value>
ASCTWIN_INLINE PrintArgument Printable(const Value& value) {
  using T = std::decay_t<const Value>;
  using Kind = PrintArgument::Kind;
  PrintArgument argument{Kind::Whole, sizeof(T) < 8 ? 4 : 8, {}};
  if constexpr (kIsString<T>) {
    return Printable(value.c_str());
  } else if constexpr (std::is_floating_point_v<T> || kIsFloat16<T> || kIsSmallFloat<std::remove_cv_t<T>>) {
    argument.kind = Kind::Float;
    argument.real = value;
  } else if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>) {
    argument.kind = std::is_convertible_v<T, const char*> ? Kind::Text : Kind::Pointer;
    argument.pointer = (const void*)value;
  } else if constexpr (std::is_enum_v<T> || std::is_convertible_v<T, uint64_t>) {
    argument.whole = static_cast<uint64_t>(value);
  }
  return argument;
}

struct PrintCall {
  const char* format;
  const PrintArgument* arguments;
  size_t count;
};

// Also works outside a kernel, since `using namespace AscendC` sends the host's printf here too.
int Print(const PrintCall& call);
void PrintRegister(const void* value, uint32_t bytes, ElementType type, uint32_t label, uint32_t count);
[[noreturn]] void FailAssertion(const char* condition, const PrintCall& message);

}  // namespace asctwin
