// GatherMask, which packs the elements that a pattern of bits chooses.
#pragma once

#include "asctwin/abi/special_instructions.h"
#include "asctwin/kernel/vector/forms.h"

namespace AscendC {

// The first version is that of older chips, where a count covers all repeats.
enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };
constexpr GatherMaskMode defaultGatherMaskMode = GatherMaskMode::VERSION_V2;

struct GatherMaskParams {
  GatherMaskParams() = default;
  GatherMaskParams(uint8_t srcBlock, uint16_t repeats, uint16_t srcRepeat, uint8_t patternRepeat)
      : src0BlockStride(srcBlock), repeatTimes(repeats), src0RepeatStride(srcRepeat), src1RepeatStride(patternRepeat) {}
  uint8_t src0BlockStride = 1;
  uint16_t repeatTimes = 0;
  uint16_t src0RepeatStride = 8;
  uint8_t src1RepeatStride = 8;
};

}  // namespace AscendC

namespace asctwin {

// Numbered from 1 by the API: even lanes, odd lanes, each of every four, and all.
constexpr uint32_t kFixedPatterns[] = {0x55555555, 0xAAAAAAAA, 0x11111111, 0x22222222,
                                       0x44444444, 0x88888888, 0xFFFFFFFF};

template <AscendC::GatherMaskMode mode, class T>
ASCTWIN_INLINE uint64_t Compact(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
                                const Operand& pattern, uint32_t fixedPattern, bool counts, uint32_t count,
                                const AscendC::GatherMaskParams& params) {
  ASCTWIN_REQUIRE_TYPE("GatherMask", T, kNumbers & ~kInts8 & ~kInts64, kNumbers & ~kInts64)
  static_assert(mode == AscendC::defaultGatherMaskMode, "GatherMask has only its default mode on this chip");
  const uint64_t kept = Issue(CompactInstruction{
      "GatherMask", dst.Where(), Strided(src, params.src0BlockStride, params.src0RepeatStride), pattern, fixedPattern,
      params.repeatTimes, counts ? count : kRepeatBytes / uint32_t{sizeof(T)}});
  AscendC::SetMaskNorm();
  if constexpr (kArchitecture.countUsesMask) AscendC::ResetMask();
  return CoreRegisters().compactedCount = kept;
}

}  // namespace asctwin

namespace AscendC {

template <class T, class U, GatherMaskMode mode = defaultGatherMaskMode>
ASCTWIN_INLINE void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& pattern,
                               bool counts, uint32_t count, const GatherMaskParams& params, uint64_t& kept) {
  static_assert(std::is_unsigned_v<U> && sizeof(U) == sizeof(T),
                "GatherMask takes a pattern of unsigned integers as wide as its elements");
  kept =
      asctwin::Compact<mode>(dst, src, asctwin::Strided(pattern, 1, params.src1RepeatStride), 0, counts, count, params);
}
template <class T, GatherMaskMode mode = defaultGatherMaskMode>
ASCTWIN_INLINE void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t pattern, bool counts,
                               uint32_t count, const GatherMaskParams& params, uint64_t& kept) {
  if (pattern < 1 || pattern > 7) asctwin::Refuse("GatherMask: a built-in pattern must be 1 to 7");
  kept = asctwin::Compact<mode>(dst, src, {}, asctwin::kFixedPatterns[pattern - 1], counts, count, params);
}

ASCTWIN_INLINE int64_t GetGatherMaskRemainCount() {
  return static_cast<int64_t>(asctwin::CoreRegisters().compactedCount);
}
ASCTWIN_INLINE int64_t AscendCUtils::GetRsvdCnt() { return GetGatherMaskRemainCount(); }

}  // namespace AscendC
