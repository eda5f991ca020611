#include "hostops/loops/elementwise.h"

#include "hostops/checks.h"
#include "hostops/loops/strided_iterator.h"
#include "numerics/elements.h"

namespace asctwin::hostops {
namespace {

using enum ElementType;

ElementType Wider(ElementType type) {
  if (type == Float64 || type == Int64) throw Error("this operator has no loop for {}", NameOf(type));
  if (IsWhole(type)) return type == Bool ? UInt8 : Int64;
  return type == Float32 ? Float64 : Float32;
}

// Empty if there is none for this very type.
StridedIterator::Loop FindLoop(std::optional<Op> op, const Formula& formula, size_t operands, ElementType type) {
  if (const simd::Loop loop = op ? simd::FindElementwise(*op, type) : nullptr) {
    return [loop, operands](void* output, const void* const* inputs, size_t count) {
      loop(output, {inputs[0]}, {inputs[operands - 1]}, count);
    };
  }
  const Formula::Loop loop = formula.find(type);
  return loop != nullptr ? std::bind_front(loop, formula.function) : StridedIterator::Loop();
}

// Lets a loop on `wide` take and give `type`.
StridedIterator::Loop Widened(StridedIterator::Loop loop, size_t operands, ElementType type, ElementType wide) {
  return [loop = std::move(loop), operands, widen = Conversion(wide, type), narrow = Conversion(type, wide)](
             void* output, const void* const* inputs, size_t count) {
    alignas(64) uint64_t values[2][Conversion::kMostAtOnce];
    for (size_t i = 0; i < operands; ++i) widen(values[i], inputs[i], count);
    const void* const widened[] = {values[0], values[1]};
    loop(values[0], widened, count);
    narrow(output, values[0], count);
  };
}

}  // namespace

ElementType OperationType(Typing typing, TypeSet allowed, Operands operands, const Output& out) {
  const Tensor& first = **operands.begin();
  const Tensor& last = **std::rbegin(operands);
  RequireType(first, allowed);
  RequireType(last, allowed);
  if (typing == Typing::Same) {
    RequireSameType(last, first);
    RequireSameType(out, first);
    return first.type;
  }
  RequireType(out, kOrdinaryTypes);
  if (typing == Typing::Logical) return Bool;
  ElementType type = PromotedType(first, last);
  if (typing == Typing::Fractional && IsWhole(type)) type = Float32;
  if (typing != Typing::Whole || out.type == Bool) RequireHolds(out, type);
  return type;
}

void RequireBroadcastOf(std::initializer_list<const Tensor*> inputs, const Output& out) {
  for (const Tensor* input : inputs) RequireRank(*input, 0, kHighestElementwiseRank);
  if (std::ranges::all_of(inputs, [&](const Tensor* input) { return input->shape == out.shape; })) return;
  Tensor all;
  for (const Tensor* input : inputs) {
    all.shape = BroadcastShape(all, *input);
    all.name += (all.name.empty() ? "" : " and ") + input->name;
  }
  RequireShape(out, all.shape);
}

void Map(const Phase& phase, Operands operands, const Output& out, Typing typing, std::optional<Op> op,
         const Formula& formula) {
  const ElementType type = OperationType(typing, phase.types, operands, out);
  // Jittor has floats' whole quotients written to integers.
  if (typing == Typing::Whole) Concede(phase, [&] { RequireHolds(out, type); });
  if (phase.onlyChecks) return RequireBroadcastOf(operands, out);

  ElementType wide = type;
  StridedIterator::Loop loop;
  while (!(loop = FindLoop(op, formula, operands.size(), wide))) wide = Wider(wide);
  if (wide != type) loop = Widened(std::move(loop), operands.size(), type, wide);

  StridedIterator iterator(out, type);
  for (const Tensor* operand : operands) iterator.AddInput(*operand, type);
  iterator.Run(loop);
}

}  // namespace asctwin::hostops
