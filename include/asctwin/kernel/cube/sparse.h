// The 910B's sparse products. B keeps two of every four elements along K, and an index says which they were.
#pragma once

#include "asctwin/kernel/cube/loads.h"
#include "asctwin/kernel/cube/mmad.h"

namespace asctwin {

ASCTWIN_INLINE void LoadSparseFractals(const char* api, const Place& dst, Place src, Place indices, uint16_t first,
                                       uint8_t count) {
  constexpr uint32_t kIndexBytes = kFractalBytes / 4;
  if (!kArchitecture.hasSparseProducts || dst.memory != OnChip::L0B)
    Refuse("a sparse matrix can only be loaded into the L0B of a 910B");
  src.address += size_t{first} * kFractalBytes;
  indices.address += size_t{first} * kIndexBytes;
  MarkNeedsAic();
  Issue(CopyInstruction{api, ElementType::Int8, dst, src, uint64_t{count} * kFractalBytes});
  Issue(CopyInstruction{api, ElementType::UInt8, BesideOperand(api, dst), indices, uint64_t{count} * kIndexBytes});
}

}  // namespace asctwin

namespace AscendC {

template <class T = int8_t, class U = uint8_t>
ASCTWIN_INLINE void LoadDataWithSparse(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                       const LocalTensor<U>& indices, const LoadData2DParams& params) {
  static_assert(sizeof(T) == 1 && sizeof(U) == 1, "LoadDataWithSparse takes int8_t elements and uint8_t indices");
  asctwin::LoadSparseFractals("LoadDataWithSparse", dst.Where(), src.Where(), indices.Where(), params.startIndex,
                              params.repeatTimes);
}

template <class C = int32_t, class T = int8_t>
ASCTWIN_INLINE void MmadWithSparse(const LocalTensor<C>& c, const LocalTensor<T>& a, const LocalTensor<T>& b,
                                   const MmadParams& params) {
  asctwin::MultiplyFractals<C, T, T>("MmadWithSparse", asctwin::ProductKind::Sparse, c.Where(), a.Where(), b.Where(),
                                     asctwin::BiasFor(params), params);
}

}  // namespace AscendC
