// What the high-level APIs share: the sharedTmpBuffer that most may be given, and the ways in which operands lie.
#pragma once

#include "asctwin/abi/row_formulas.h"
#include "asctwin/abi/rules.h"
#include "asctwin/kernel/adv/row_sizes.h"
#include "asctwin/kernel/vector/forms.h"

namespace asctwin {

using SharedBuffer = AscendC::LocalTensor<uint8_t>;

ASCTWIN_INLINE Temporary TemporaryIn(const SharedBuffer& buffer) {
  return {Temporary::Source::Buffer, buffer.Where(), buffer.GetLength()};
}

// For an API of which only these two operands may not be the same. No such call is known to fail on the chip.
ASCTWIN_INLINE void CheckApart(const char* rule, const TensorView& dst, const TensorView& src) {
  if (dst.Where().address == src.Where().address)
    NoticeRule(FaultKind::BadArgument, Severity::Warning, rule, "give the destination a buffer of its own");
}

// The shape that isBasicBlock promises.
template <bool isBasicBlock>
ASCTWIN_INLINE void CheckBasicBlock(const char* api, const Rows& rows, int64_t narrowest = 64) {
  if constexpr (isBasicBlock) {
    CheckLimits(
        api, Limit{"with isBasicBlock, the number of rows", rows.count}.MultipleOf(8).OnlyWarns(),
        Limit{"with isBasicBlock, the length of a row", rows.width, narrowest, 2047}.MultipleOf(64).OnlyWarns());
  }
}

template <class T>
constexpr bool kIsTensor = std::is_base_of_v<TensorView, T>;

template <class T>
constexpr uint32_t kPerBlock = 8 * kBlockBytes / kBitsOf<T>;
template <class T>
constexpr uint32_t InWholeBlocks(uint32_t count) {
  return (count + kPerBlock<T> - 1) / kPerBlock<T> * kPerBlock<T>;
}

// A value for each element. With a step of 0, all rows share them.
template <class T>
ASCTWIN_INLINE RowOperand EachElement(const AscendC::LocalTensor<T>& tensor, uint32_t rowStep = 0) {
  return {Dense(tensor), rowStep};
}
template <class T>
ASCTWIN_INLINE RowOperand EachRow(const AscendC::LocalTensor<T>& tensor, uint32_t rowStep = 1) {
  return {Dense(tensor), rowStep, RowOperand::kWholeRow};
}
template <class T>
ASCTWIN_INLINE RowOperand Constant(T value) {
  return {{}, 0, 1, 1, 1, static_cast<float>(value)};
}
constexpr RowOperand kDropped;

// A number, or a tensor whose first element may be all that counts.
template <class Source>
ASCTWIN_INLINE RowOperand VectorOrScalar(const Source& source, bool onlyFirst) {
  if constexpr (kIsTensor<Source>)
    return onlyFirst ? EachRow(source) : EachElement(source);
  else
    return Constant(source);
}

template <class Dst, class... Sources>
ASCTWIN_INLINE void IssueFormula(const char* api, RowFormula formula, const Temporary& temporary, uint32_t count,
                                 const Dst& dst, const Sources&... sources) {
  Issue(RowsInstruction{api, formula, {1, count, count}, {EachElement(dst)}, {sources...}, temporary});
}

}  // namespace asctwin

#define ASCTWIN_LIST(...) __VA_ARGS__

// The call's `temporary`, with the sizes that asctwin::tmp_size has for this chip and these arguments.
#define ASCTWIN_SIZED(Name, ...) temporary.Needing(asctwin::tmp_size::Name(asctwin::kArchitecture, __VA_ARGS__))

// Defines an API with and without a sharedTmpBuffer, which goes between the parameters `before` and `after`. Each list
// is in parentheses, and `after` starts with a comma unless it is empty. The body finds the buffer in `temporary`.
#define ASCTWIN_WITH_TEMPORARY(Name, options, before, after, ...)                                         \
  template <ASCTWIN_LIST options>                                                                         \
  ASCTWIN_INLINE void Name(ASCTWIN_LIST before, const asctwin::SharedBuffer& buffer ASCTWIN_LIST after) { \
    const asctwin::Temporary temporary = asctwin::TemporaryIn(buffer);                                    \
    __VA_ARGS__;                                                                                          \
  }                                                                                                       \
  template <ASCTWIN_LIST options>                                                                         \
  ASCTWIN_INLINE void Name(ASCTWIN_LIST before ASCTWIN_LIST after) {                                      \
    const asctwin::Temporary temporary = asctwin::kWithoutBuffer;                                         \
    __VA_ARGS__;                                                                                          \
  }

#define ASCTWIN_MISSING_API(Name)                                     \
  template <class T = void, auto... kOptions, class... Arguments>     \
  void Name(const Arguments&...) {                                    \
    static_assert(asctwin::kNever<T>, #Name " is not supported yet"); \
  }
