// What elementwise operators share: how the types and shapes are settled, and how a loop is found for those types.
#pragma once

#include "asctwin/numerics/operations.h"
#include "hostops/arguments.h"

namespace asctwin::hostops {

constexpr int64_t kHighestElementwiseRank = 8;
constexpr TypeSet kOrdinaryTypes = types::kNumbers | types::kF64 | types::kBool;

constexpr bool IsWhole(ElementType type) { return (SetOf(type) & (types::kInts | types::kBool)) != 0; }

// How the type of an operation follows from its inputs'. It takes them as that type, and rounds its result to it.
enum class Typing : uint8_t {
  Same,        // The one that they and the output must all have.
  Promoted,    // The one that they promote to. The output may have any type that holds it.
  Fractional,  // As Promoted, but float32 for integers and bool.
  Whole,       // As Promoted, but an integer output holds the result too.
  Logical,     // bool.
};

// One or two.
using Operands = std::initializer_list<const Tensor*>;

// Checks their types against `allowed`, and that of `out`.
ElementType OperationType(Typing typing, TypeSet allowed, Operands operands, const Output& out);
void RequireBroadcastOf(std::initializer_list<const Tensor*> inputs, const Output& out);

// Plain loops over a function of one or two elements, which must outlive this.
struct Formula {
  using Loop = void (*)(const void* function, void* output, const void* const* inputs, size_t count);

  const void* function = nullptr;
  Loop (*find)(ElementType type) = [](ElementType) -> Loop { return nullptr; };
};

template <class Element, class Function>
void EachElement(const void* function, void* output, const void* const* inputs, size_t count) {
  // Loops over bool are not vectorised.
  using T = std::conditional_t<std::is_same_v<Element, bool>, uint8_t, Element>;
  // A copy, so that the compiler knows that no store changes what it captured.
  const Function compute = *static_cast<const Function*>(function);
  auto* results = static_cast<T*>(output);
  const auto* x = static_cast<const T*>(inputs[0]);
  if constexpr (std::is_invocable_v<Function, T>) {
    for (size_t i = 0; i < count; ++i) results[i] = static_cast<T>(compute(x[i]));
  } else {
    const auto* y = static_cast<const T*>(inputs[1]);
    for (size_t i = 0; i < count; ++i) results[i] = static_cast<T>(compute(x[i], y[i]));
  }
}

// `function`, computed in each of these types.
template <class... Types, class Function>
Formula In(const Function& function) {
  return {&function, [](ElementType type) {
            Formula::Loop loop = nullptr;
            ((loop = type == ElementTypeOf<Types>() ? EachElement<Types, Function> : loop), ...);
            return loop;
          }};
}

// Both phases of an operator. It takes the loop that src/simd has for `op`, or else the formula's. A type that has
// neither is widened until it does: floats to float and then double, and bool to uint8 and integers to int64.
void Map(const Phase& phase, Operands operands, const Output& out, Typing typing, std::optional<Op> op,
         const Formula& formula = {});

}  // namespace asctwin::hostops
