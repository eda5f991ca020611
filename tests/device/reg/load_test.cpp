// Loads of registers and masks.
#include "addressing.h"

namespace kernel_test::loads {
namespace {

using enum Addressing;
using enum Reg::LoadDist;
using Reg::MaskDist;

constexpr int kZero = -1;

// Element i comes from the element in memory that `from` names.
Property Loading(Lanes lanes, int (*from)(int), bool twoRegisters = false) {
  return {lanes, [=](const Machine& before, Machine& after) {
            const auto element = [&](int at) { return at == kZero ? 0 : before.Read(at * lanes.Size(), lanes.Size()); };
            after.Fill(kDst, lanes, [&](int i) { return element(from(i)); });
            if (twoRegisters) after.Fill(kExtra, lanes, [&](int i) { return element(from(i) + 1); });
          }};
}
#define FROM(...) []([[maybe_unused]] int i) { return __VA_ARGS__; }
#define LOAD(Name, set, addressing, alignment, from, ...) \
  PROPERTY(Load, Name, set, Addressed(addressing, alignment, lanes.Size(), Loading(lanes, FROM(from))), __VA_ARGS__)
#define LOAD_MODE(dist, set, alignment, from) \
  LOAD(dist, set, Plain, alignment, from, Reg::LoadAlign<T, dist>(DST, POINTER))

LOAD_MODE(DIST_NORM, kNumbers | kBool | kFloats8 | kI64Pair, 32, i)
LOAD_MODE(DIST_BRC_B8, kI8, 1, 0)
LOAD_MODE(DIST_BRC_B16, kF16, 2, 0)
LOAD_MODE(DIST_BRC_B32, kF32, 4, 0)
LOAD_MODE(DIST_US_B8, kI8, 32, i / 2)
LOAD_MODE(DIST_US_B16, kF16, 32, i / 2)
LOAD_MODE(DIST_DS_B8, kI8, 32, 2 * i)
LOAD_MODE(DIST_DS_B16, kF16, 32, 2 * i)
LOAD_MODE(DIST_UNPACK_B8, kI8, 32, i % 2 == 0 ? i / 2 : kZero)
LOAD_MODE(DIST_UNPACK_B16, kI16, 32, i % 2 == 0 ? i / 2 : kZero)
LOAD_MODE(DIST_UNPACK_B32, kI32, 32, i % 2 == 0 ? i / 2 : kZero)
LOAD_MODE(DIST_UNPACK4_B8, kI8, 32, i % 4 == 0 ? i / 4 : kZero)
LOAD_MODE(DIST_BLK, kF32, 32, i % 8)
LOAD_MODE(DIST_E2B_B16, kF16, 16, i / 16)
LOAD_MODE(DIST_E2B_B32, kF32, 32, i / 8)

LOAD(PostUpdate, kEachWidth | kI64Pair, PostUpdate, 32, i, Reg::LoadAlign<T, kUpdate>(DST, POINTER, m.stride))
LOAD(PostUpdateWithDistribution, kF16, PostUpdate, 2, 0,
     Reg::LoadAlign<T, kUpdate, DIST_BRC_B16>(DST, POINTER, m.stride))
LOAD(Offset, kEachWidth, Offset, 32, i, Reg::LoadAlign(DST, POINTER, OFFSET))
LOAD(OffsetWithDistribution, kF32, Offset, 4, 0, Reg::LoadAlign<T, DIST_BRC_B32>(DST, POINTER, OFFSET))
LOAD(OffsetOfFourLoops, kF32, Offset, 32, i, const uint32_t each = m.stride / 8;
     Reg::LoadAlign(DST, POINTER + 8 * each - 2 * 8 - 3 * 16 - 4 * 24 - 5 * 8 * each,
                    Reg::CreateAddrReg<T>(2, 8, 3, 16, 4, 24, 5, 8 * each)))
LOAD(DataCopy, kF32, Plain, 32, i, Reg::DataCopy(DST, POINTER))
LOAD(DataCopyWithDistribution, kF32, Offset, 4, 0, Reg::DataCopy<T, DIST_BRC_B32>(DST, POINTER, OFFSET))
LOAD(DataCopyPostUpdate, kF32, PostUpdate, 32, i, Reg::DataCopy<T, kUpdate>(DST, POINTER, m.stride))

#define APART(Name, set, addressing, ...)                                                                    \
  PROPERTY(LoadApart, Name, set, Addressed(addressing, 32, lanes.Size(), Loading(lanes, FROM(2 * i), true)), \
           __VA_ARGS__)
APART(B8, kI8, Plain, Reg::LoadAlign<T, DIST_DINTLV_B8>(DST, EXTRA, POINTER))
APART(B16PostUpdate, kF16, PostUpdate, Reg::LoadAlign<T, kUpdate, DIST_DINTLV_B16>(DST, EXTRA, POINTER, m.stride))
APART(B32Offset, kF32, Offset, Reg::LoadAlign<T, DIST_DINTLV_B32>(DST, EXTRA, POINTER, OFFSET))
APART(DataCopy, kF32, Plain, Reg::DataCopy<T, DIST_DINTLV_B32>(DST, EXTRA, POINTER))

#define UNALIGNED(Name, set, addressing, ...) \
  LOAD(Name, set, addressing, lanes.Size(), i, [[maybe_unused]] Reg::UnalignRegForLoad buffer; __VA_ARGS__)
UNALIGNED(InOneCall, kEachWidth, Plain, Reg::Load(DST, POINTER))
UNALIGNED(Unaligned, kEachWidth, Plain, Reg::LoadUnAlignPre(buffer, POINTER); Reg::LoadUnAlign(DST, buffer, POINTER))
UNALIGNED(UnalignedPostUpdate, kEachWidth | kI64Pair, PostUpdate, Reg::LoadUnAlignPre(buffer, POINTER);
          Reg::LoadUnAlign(DST, buffer, POINTER, m.stride))
UNALIGNED(UnalignedOffset, kF16, Offset, Reg::AddrReg offset = OFFSET; Reg::LoadUnAlignPre(buffer, POINTER, offset);
          Reg::LoadUnAlign(DST, buffer, POINTER, offset, 0))
UNALIGNED(UnalignedContinues, kF32, Plain, POINTER -= 64; Reg::LoadUnAlignPre(buffer, POINTER);
          Reg::LoadUnAlign(DST, buffer, POINTER, 64); Reg::LoadUnAlign(DST, buffer, POINTER))
UNALIGNED(DataCopyUnAlign, kF16, PostUpdate, Reg::DataCopyUnAlignPre(buffer, POINTER);
          Reg::DataCopyUnAlign<T, kUpdate>(DST, buffer, POINTER, m.stride))

// A block moves whole if any of its lanes is active.
Property LoadingBlocks(Lanes lanes, bool indexed) {
  const Lanes words{Type::UInt32};
  const auto loop = [=](const Machine& before, Machine& after) {
    const uint32_t perBlock = 32 / lanes.Size();
    after.Fill(kDst, lanes, [&](uint32_t i) {
      const uint32_t block = i / perBlock;
      const int64_t first = indexed ? before.Get(kSrc1, words, block) : 32 * block * before.count;
      bool any = false;
      for (uint32_t lane = 0; lane < perBlock; ++lane) any |= before.Active(lanes, block * perBlock + lane);
      return any ? before.Read(first + i % perBlock * lanes.Size(), lanes.Size()) : 0;
    });
  };
  const auto prepare = [=](Machine& machine) {
    machine.count = RandomIn(0, 5);
    for (uint32_t block = 0; block < 8; ++block) machine.Set(kSrc1, words, block, 32 * RandomIn(0, 60));
  };
  return {lanes, loop, prepare};
}
#define BLOCK_LOAD(Name, set, addressing, indexed, ...) \
  PROPERTY(LoadBlocks, Name, set, Addressed(addressing, 32, 32, LoadingBlocks(lanes, indexed)), __VA_ARGS__)
#define BLOCK_OFFSETS m.Register<RegTensor<uint32_t>>(kSrc1)
BLOCK_LOAD(Strided, kI8 | kFloats, Plain, false, Reg::LoadAlign<T, kBlocks>(DST, POINTER, m.count, MASK))
BLOCK_LOAD(PostUpdate, kF16, PostUpdate, false,
           Reg::LoadAlign<T, kBlocks, kUpdate>(DST, POINTER, m.count, m.stride, MASK))
BLOCK_LOAD(Offset, kF32, Offset, false, Reg::LoadAlign<T, kBlocks, kNoUpdate>(DST, POINTER, m.count, m.stride, MASK))
BLOCK_LOAD(DataCopy, kF32, PostUpdate, false, Reg::DataCopy<T, kBlocks, kUpdate>(DST, POINTER, m.count, m.stride, MASK))
BLOCK_LOAD(GatherB, kEachWidth, Plain, true, Reg::GatherB(DST, POINTER, BLOCK_OFFSETS, MASK))
BLOCK_LOAD(DataCopyGatherB, kF32, Plain, true, Reg::DataCopyGatherB(DST, POINTER, BLOCK_OFFSETS, MASK))

Property LoadingMask(int (*from)(int)) {
  return {{}, [=](const Machine& before, Machine& after) {
            after.FillMask(kDst, [&](int i) { return (before.Read(from(i) / 8, 1) >> from(i) % 8 & 1) != 0; });
          }};
}
// A mask's post-update counts bytes, and its AddrReg elements.
#define MASK_LOAD(dist, alignment, from)                                                                 \
  PROPERTY(LoadMask, dist, kU8, Addressed(Plain, alignment, 1, LoadingMask(FROM(from))),                 \
           Reg::LoadAlign<T, MaskDist::dist>(m.Mask(kDst), POINTER))                                     \
  PROPERTY(LoadMaskPostUpdate, dist, kU32, Addressed(PostUpdate, alignment, 1, LoadingMask(FROM(from))), \
           Reg::LoadAlign<T, kUpdate, MaskDist::dist>(m.Mask(kDst), POINTER, m.stride))                  \
  PROPERTY(DataCopyMaskOffset, dist, kU16, Addressed(Offset, alignment, 2, LoadingMask(FROM(from))),     \
           Reg::DataCopy<T, MaskDist::dist>(m.Mask(kDst), POINTER, OFFSET))
MASK_LOAD(DIST_NORM, 32, i)
MASK_LOAD(DIST_US, 16, i / 2)
MASK_LOAD(DIST_DS, 32, 2 * i)

}  // namespace
}  // namespace kernel_test::loads
