// Stores of registers and masks.
#include "addressing.h"

namespace kernel_test::stores {
namespace {

using enum Addressing;
using enum Reg::StoreDist;
using Reg::MaskDist;

// The low `bytes` of each active lane.
Property Storing(Lanes lanes, uint32_t bytes) {
  return {lanes, [=](const Machine& before, Machine& after) {
            for (uint32_t i = 0; i < lanes.Count(); ++i) {
              if (before.Active(lanes, i)) after.Write(i * bytes, bytes, before.Get(kSrc0, lanes, i));
            }
          }};
}
#define STORE(Name, set, addressing, bytes, ...) \
  PROPERTY(Store, Name, set, Addressed(addressing, 32, lanes.Size(), Storing(lanes, bytes)), __VA_ARGS__)
#define STORE_MODE(dist, set, bytes) STORE(dist, set, Plain, bytes, Reg::StoreAlign<T, dist>(POINTER, SRC0, MASK))

STORE_MODE(DIST_NORM, kNumbers | kBool | kFloats8 | kI64Pair, lanes.Size())
STORE_MODE(DIST_NORM_B8, kI8, 1)
STORE_MODE(DIST_NORM_B16, kF16, 2)
STORE_MODE(DIST_NORM_B32, kF32, 4)
STORE_MODE(DIST_PACK_B16, kI16, 1)
STORE_MODE(DIST_PACK_B32, kI32, 2)
STORE_MODE(DIST_PACK_B64, kI64, 4)
STORE_MODE(DIST_PACK4_B32, kI32, 1)

STORE(PostUpdate, kEachWidth | kI64Pair, PostUpdate, lanes.Size(),
      Reg::StoreAlign<T, kUpdate>(POINTER, SRC0, m.stride, MASK))
STORE(Offset, kEachWidth, Offset, lanes.Size(), Reg::StoreAlign(POINTER, SRC0, OFFSET, MASK))
STORE(DataCopy, kF32, Plain, 4, Reg::DataCopy(POINTER, SRC0, MASK))
STORE(DataCopyOffset, kF32, Offset, 2, Reg::DataCopy<T, DIST_PACK_B32>(POINTER, SRC0, OFFSET, MASK))
STORE(IsSeenAfterABarrier, kF32, Plain, 4, R copy; Reg::StoreAlign(POINTER, SRC0, MASK);
      Reg::LocalMemBar<Reg::MemType::VEC_STORE, Reg::MemType::VEC_LOAD>(); Reg::LoadAlign(copy, POINTER);
      Reg::StoreAlign(POINTER, copy, MASK))
// After a narrowing Cast the register has the narrow type, and the mask the wide one.
PROPERTY(Store, PacksNarrowElements, kF16, Addressed(PostUpdate, 32, 2, Storing(UnsignedLanes(4), 2)),
         Reg::DataCopy<T, kUpdate, DIST_PACK_B32>(POINTER, SRC0, m.stride, MASK))

// The first `count` elements, whatever the mask.
Property StoringFirst(Lanes lanes, uint32_t fewest, uint32_t most) {
  const auto loop = [=](const Machine& before, Machine& after) {
    for (uint32_t i = 0; i < before.count; ++i)
      after.Write(i * lanes.Size(), lanes.Size(), before.Get(kSrc0, lanes, i));
  };
  return Addressed(Plain, lanes.Size(), lanes.Size(),
                   {lanes, loop, [=](Machine& machine) { machine.count = RandomIn(fewest, most); }});
}
#define FIRST_ELEMENT(dist, set) \
  PROPERTY(Store, dist, set, StoringFirst(lanes, 1, 1), Reg::StoreAlign<T, dist>(POINTER, SRC0, MASK))
FIRST_ELEMENT(DIST_FIRST_ELEMENT_B8, kI8)
FIRST_ELEMENT(DIST_FIRST_ELEMENT_B16, kF16)
FIRST_ELEMENT(DIST_FIRST_ELEMENT_B32, kF32)
PROPERTY(StoreUnaligned, Whole, kF16 | kI64Pair, StoringFirst(lanes, lanes.Count(), lanes.Count()),
         Reg::Store(POINTER, SRC0))
PROPERTY(StoreUnaligned, Counted, kEachWidth, StoringFirst(lanes, 0, lanes.Count()), Reg::Store(POINTER, SRC0, m.count))

Property StoringTogether(Lanes lanes) {
  return {lanes, [=](const Machine& before, Machine& after) {
            for (uint32_t i = 0; i < 2 * lanes.Count(); ++i)
              after.Write(i * lanes.Size(), lanes.Size(), before.Get(i % 2 == 0 ? kSrc0 : kSrc1, lanes, i / 2));
          }};
}
#define TOGETHER(Name, set, addressing, ...) \
  PROPERTY(StoreTogether, Name, set, Addressed(addressing, 32, lanes.Size(), StoringTogether(lanes)), __VA_ARGS__)
TOGETHER(B8, kI8, Plain, Reg::StoreAlign<T, DIST_INTLV_B8>(POINTER, SRC0, SRC1, MASK))
TOGETHER(B16Offset, kF16, Offset, Reg::StoreAlign<T, DIST_INTLV_B16>(POINTER, SRC0, SRC1, OFFSET, MASK))
TOGETHER(B32DataCopy, kF32, Plain, Reg::DataCopy<T, DIST_INTLV_B32>(POINTER, SRC0, SRC1, MASK))

Property StoringBlocks(Lanes lanes) {
  const auto loop = [=](const Machine& before, Machine& after) {
    for (uint32_t i = 0; i < lanes.Count(); ++i) {
      const uint32_t byte = i * lanes.Size();
      if (before.Active(lanes, i))
        after.Write(byte / 32 * before.count * 32 + byte % 32, lanes.Size(), before.Get(kSrc0, lanes, i));
    }
  };
  return {lanes, loop, [](Machine& machine) { machine.count = RandomIn(1, 5); }};
}
#define BLOCK_STORE(Name, set, addressing, ...) \
  PROPERTY(StoreBlocks, Name, set, Addressed(addressing, 32, 32, StoringBlocks(lanes)), __VA_ARGS__)
BLOCK_STORE(Strided, kI8 | kFloats, Plain, Reg::StoreAlign<T, kBlocks>(POINTER, SRC0, m.count, MASK))
BLOCK_STORE(PostUpdate, kF16, PostUpdate, Reg::StoreAlign<T, kBlocks, kUpdate>(POINTER, SRC0, m.count, m.stride, MASK))
BLOCK_STORE(Offset, kF32, Offset, Reg::StoreAlign<T, kBlocks, kNoUpdate>(POINTER, SRC0, m.count, m.stride, MASK))
BLOCK_STORE(DataCopy, kF32, Plain, Reg::DataCopy<T, kBlocks>(POINTER, SRC0, m.count, MASK))

enum class Ending { Moved, Unmoved, Unfinished };

// `count` elements of each source, end to end. Until the closing call, a last partial block is held back.
Property Streaming(Lanes lanes, Ending ending) {
  const auto loop = [=](const Machine& before, Machine& after) {
    const uint32_t bytes = 2 * before.count * lanes.Size();
    for (uint32_t i = 0; i < 2 * before.count; ++i) {
      const bool held = (before.start + i * lanes.Size()) / 32 == (before.start + bytes) / 32;
      if (!held || ending != Ending::Unfinished)
        after.Write(i * lanes.Size(), lanes.Size(),
                    before.Get(i < before.count ? kSrc0 : kSrc1, lanes, i % before.count));
    }
    after.advance = ending == Ending::Unmoved ? 0 : bytes;
  };
  const auto prepare = [=](Machine& machine) {
    machine.count = RandomIn(0, 3) == 0 ? lanes.Count() : RandomIn(1, RandomIn(0, 1) == 0 ? 4 : lanes.Count());
    if (ending == Ending::Unfinished) machine.count = std::max(machine.count, 32 / lanes.Size());
  };
  return Addressed(Plain, lanes.Size(), lanes.Size(), {lanes, loop, prepare});
}
#define STREAM(Name, set, ending, each, closing)                                                   \
  PROPERTY(                                                                                        \
      StoreUnaligned, Name, set, Streaming(lanes, Ending::ending), Reg::UnalignRegForStore buffer; \
      for (uint16_t i = 0; i < 2; ++i) {                                                           \
        R& src = i == 0 ? SRC0 : SRC1;                                                             \
        each;                                                                                      \
      } closing)
STREAM(PostUpdate, kEachWidth | kI64Pair, Moved, Reg::StoreUnAlign(POINTER, src, buffer, m.count),
       Reg::StoreUnAlignPost(POINTER, buffer, 0))
STREAM(HoldsBackTheLastBlock, kF32, Unfinished, Reg::StoreUnAlign(POINTER, src, buffer, m.count), )
STREAM(Offset, kF16, Unmoved, Reg::StoreUnAlign(POINTER, src, buffer, Reg::CreateAddrReg<T>(i, m.count)),
       Reg::StoreUnAlignPost(POINTER, buffer, Reg::CreateAddrReg<T>(2, m.count)))
STREAM(DataCopyUnAlign, kF32, Moved, Reg::DataCopyUnAlign(POINTER, src, buffer, m.count),
       Reg::DataCopyUnAlignPost(POINTER, buffer, 0))

// The active elements of two registers, end to end. AR counts their bytes.
Property Compacting(Lanes lanes) {
  const auto loop = [=](const Machine& before, Machine& after) {
    for (const auto& [source, mask] : {std::pair(kSrc0, kGuard), {kSrc1, kExtra}}) {
      for (uint32_t i = 0; i < lanes.Count(); ++i) {
        if (!before.Bit(mask, lanes.MaskBit(i))) continue;
        after.Write(after.count, lanes.Size(), before.Get(source, lanes, i));
        after.count += lanes.Size();
      }
    }
  };
  return Addressed(Plain, lanes.Size(), lanes.Size(), {lanes, loop});
}
template <class R, class T = typename R::ActualT>
void Compact(Machine& m) {
  Reg::UnalignRegForStore buffer;
  Reg::ClearSpr<SpecialPurposeReg::AR>();
  for (const auto& [source, mask] : {std::pair(kSrc0, kGuard), {kSrc1, kExtra}}) {
    R kept;
    Reg::Squeeze<T, Reg::GatherMaskMode::STORE_REG>(kept, m.Register<R>(source), m.Mask(mask));
    Reg::StoreUnAlign<T, kUpdate>(POINTER, kept, buffer);
  }
  Reg::StoreUnAlignPost(POINTER, buffer);
  m.count = GetSpr<SpecialPurposeReg::AR>();
}
PROPERTY(StoreUnaligned, AfterSqueeze, kI8 | kFloats, Compacting(lanes), Compact<R>(m))

// One bit of every `step`. The pointer moves by `advance` bytes more.
Property StoringMask(uint32_t step, uint32_t advance = 0) {
  return {{}, [=](const Machine& before, Machine& after) {
            for (uint32_t byte = 0; byte < kMaskBits / step / 8; ++byte) {
              uint64_t bits = 0;
              for (uint32_t i = 0; i < 8; ++i) bits |= uint64_t{before.Bit(kGuard, (8 * byte + i) * step)} << i;
              after.Write(byte, 1, bits);
            }
            after.advance += advance;
          }};
}
// A mask's post-update counts bytes, and its AddrReg elements.
#define MASK_STORE(dist, step)                                                                        \
  PROPERTY(StoreMask, dist, kU8, Addressed(Plain, 32 / (step), 1, StoringMask(step)),                 \
           Reg::StoreAlign<T, MaskDist::dist>(POINTER, MASK))                                         \
  PROPERTY(StoreMaskPostUpdate, dist, kU32, Addressed(PostUpdate, 32 / (step), 1, StoringMask(step)), \
           Reg::StoreAlign<T, kUpdate, MaskDist::dist>(POINTER, MASK, m.stride))                      \
  PROPERTY(DataCopyToMemoryOffset, dist, kU16, Addressed(Offset, 32 / (step), 2, StoringMask(step)),  \
           Reg::DataCopy<T, MaskDist::dist>(POINTER, MASK, OFFSET))
MASK_STORE(DIST_NORM, 1)
MASK_STORE(DIST_PACK, 2)
PROPERTY(StoreMask, Unaligned, kU16 | kU32,
         Addressed(PostUpdate, 32 / lanes.Size(), lanes.Size(), StoringMask(lanes.Size(), 32 / lanes.Size())),
         Reg::UnalignRegForStore buffer;
         Reg::StoreUnAlign(POINTER, MASK, buffer); Reg::StoreUnAlignPost(POINTER, buffer, m.stride))

}  // namespace
}  // namespace kernel_test::stores
