// The 910B's reductions of pairs, blocks and repeats in the UB.
#pragma once

#include "asctwin/kernel/c_api/operands.h"

namespace asctwin::c_api {

// The destination's repeat stride counts the results of one repeat.
template <class T>
ASCTWIN_INLINE void Reduce(ReduceInstruction reduction, T* dst, const T* src, uint8_t repeats, uint16_t dstRepeat,
                           uint16_t srcBlock, uint16_t srcRepeat) {
  reduction.lanes = Repeats(repeats);
  reduction.dst = At(reduction.api, dst, 1, dstRepeat);
  reduction.src = At(reduction.api, src, srcBlock, srcRepeat);
  Issue(reduction);
}
template <class T>
ASCTWIN_INLINE void Reduce(ReduceInstruction reduction, T* dst, const T* src, uint32_t count) {
  reduction.lanes = Counted(count);
  reduction.dst = At(reduction.api, dst, 1, 1);
  reduction.src = At(reduction.api, src);
  Issue(reduction);
}

}  // namespace asctwin::c_api

#define ASCTWIN_C_REDUCE(name, op, scope, result)                                                               \
  template <class T, class... Shape>                                                                            \
  ASCTWIN_INLINE void name(T* dst, const T* src, Shape... shape) {                                              \
    ASCTWIN_REQUIRE_TYPE(#name, T, kFloats, kNone)                                                              \
    using Reduction = asctwin::ReduceInstruction;                                                               \
    asctwin::c_api::Reduce(                                                                                     \
        {#name, asctwin::Op::op, Reduction::Scope::scope, Reduction::Result::result, {}, {}, {}, {}}, dst, src, \
        shape...);                                                                                              \
  }                                                                                                             \
  ASCTWIN_C_WITH_SYNC(name)

// clang-format off
ASCTWIN_C_REDUCE(asc_pair_reduce_sum,               Add, Pair,   Value)
ASCTWIN_C_REDUCE(asc_datablock_reduce_sum,          Add, Block,  Value)
ASCTWIN_C_REDUCE(asc_datablock_reduce_max,          Max, Block,  Value)
ASCTWIN_C_REDUCE(asc_datablock_reduce_min,          Min, Block,  Value)
ASCTWIN_C_REDUCE(asc_repeat_reduce_sum,             Add, Repeat, Value)
ASCTWIN_C_REDUCE(asc_repeat_reduce_max_only_value,  Max, Repeat, Value)
ASCTWIN_C_REDUCE(asc_repeat_reduce_max_only_index,  Max, Repeat, Index)
ASCTWIN_C_REDUCE(asc_repeat_reduce_max_value_index, Max, Repeat, ValueThenIndex)
ASCTWIN_C_REDUCE(asc_repeat_reduce_max_index_value, Max, Repeat, IndexThenValue)
ASCTWIN_C_REDUCE(asc_repeat_reduce_min_only_value,  Min, Repeat, Value)
ASCTWIN_C_REDUCE(asc_repeat_reduce_min_only_index,  Min, Repeat, Index)
ASCTWIN_C_REDUCE(asc_repeat_reduce_min_value_index, Min, Repeat, ValueThenIndex)
ASCTWIN_C_REDUCE(asc_repeat_reduce_min_index_value, Min, Repeat, IndexThenValue)
// clang-format on
#undef ASCTWIN_C_REDUCE

// One register holds the last maximum or minimum over all repeats, so both functions read the same.
template <class T>
ASCTWIN_INLINE void asc_get_reduce_max_cnt(T& value, uint32_t& index) {
  ASCTWIN_REQUIRE_TYPE("reading the last maximum or minimum", T, kFloats, kNone)
  T extreme;
  uint32_t lane = 0;
  asctwin::FindLastExtreme(asctwin::ElementTypeOf<T>(), &extreme, &lane);
  value = extreme;
  index = lane;
}
template <class T>
ASCTWIN_INLINE void asc_get_reduce_min_cnt(T& value, uint32_t& index) {
  asc_get_reduce_max_cnt(value, index);
}
