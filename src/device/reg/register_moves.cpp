// Moves lanes between registers, and bits between masks.
#include <cstring>
#include <numeric>

#include "device/reg/register_unit.h"
#include "simd/simd.h"

namespace asctwin {
namespace {

using FlowKind = LaneFlow::Kind;

// Runs of 1, 2, 4, ... set bits, with as many clear bits after each.
constexpr uint64_t kEvenGroups[] = {0x5555555555555555, 0x3333333333333333, 0x0F0F0F0F0F0F0F0F,
                                    0x00FF00FF00FF00FF, 0x0000FFFF0000FFFF, 0x00000000FFFFFFFF};

// Puts a clear group after each group of `width` bits in the low half of the word.
uint64_t Spaced(uint64_t word, uint32_t width) {
  word &= kEvenGroups[5];
  for (int level = 4; level >= std::countr_zero(width); --level)
    word = (word | word << (1 << level)) & kEvenGroups[level];
  return word;
}

uint64_t EvenGroupsOf(uint64_t word, uint32_t width) {
  word &= kEvenGroups[std::countr_zero(width)];
  for (int level = std::countr_zero(width); level < 5; ++level)
    word = (word | word >> (1 << level)) & kEvenGroups[level + 1];
  return word;
}

LaneBits Shuffled(Shuffle shuffle, const LaneBits& first, const LaneBits& second) {
  const auto word = [&](uint32_t i) { return (i % 8 < 4 ? first : second).words[i % 4]; };
  const uint32_t width = shuffle.laneBytes;
  LaneBits result;
  for (uint32_t i = 0; i < 4; ++i) {
    if (shuffle.kind == Shuffle::Kind::Zip) {
      const uint32_t from = 2 * shuffle.part + i / 2;
      result.words[i] = Spaced(word(from) >> i % 2 * 32, width) | Spaced(word(from + 4) >> i % 2 * 32, width) << width;
    } else if (shuffle.kind == Shuffle::Kind::Unzip) {
      const uint32_t skipped = shuffle.part * width;
      result.words[i] = EvenGroupsOf(word(2 * i) >> skipped, width) | EvenGroupsOf(word(2 * i + 1) >> skipped, width)
                                                                          << 32;
    } else if (shuffle.kind == Shuffle::Kind::Slide) {
      const uint32_t from = shuffle.SourceOf(64 * static_cast<int>(i));
      result.words[i] = word(from / 64) >> from % 64 | word(from / 64 + 1) << 1 << (63 - from % 64);
    } else {
      for (int bit = 0; bit < 64; ++bit)
        result.words[i] |= uint64_t{first.Test(shuffle.SourceOf(64 * static_cast<int>(i) + bit))} << bit;
    }
  }
  return result;
}

void Move(Register& dst, const PositionMap& map, const Register& first, const Register& second) {
  uint8_t both[2 * kRegisterBytes];
  std::memcpy(both, first.bytes, kRegisterBytes);
  std::memcpy(both + kRegisterBytes, second.bytes, kRegisterBytes);
  for (uint32_t byte = 0; byte < kRegisterBytes; ++byte) dst.bytes[byte] = both[map[byte]];
}

History FollowShuffle(Core& core, Shuffle shuffle, History first, History second) {
  return core.Wants(kRegisterLanes) ? core.Tape().AddShuffle(core.site, shuffle, first, second) : kConstant;
}

History FollowSelect(Core& core, uint32_t laneBytes, History active, History inactive, const Predicate& mask) {
  return core.Wants(kRegisterLanes) ? core.Tape().AddSelect(core.site, laneBytes, active, inactive, mask) : kConstant;
}

}  // namespace

void Blend(uint8_t* dst, const LaneBits& chosen, const uint8_t* a, const uint8_t* b) {
  simd::FindSelect(8)(dst, chosen.words, 0, {a}, {b}, kRegisterBytes);
}

LaneBits Packed(const LaneBits& bits, uint32_t step) {
  return step == 1 ? bits : Packed(Shuffled({Shuffle::Kind::Unzip, 1, 0}, bits, {}), step / 2);
}

LaneBits Unpacked(const LaneBits& bits, uint32_t step) {
  return step == 1 ? bits : Unpacked(Shuffled({Shuffle::Kind::Zip, 1, 0}, bits, {}), step / 2);
}

uint64_t LaneOf(const Register& value, uint32_t laneBytes, uint32_t lane) {
  // The history follows the bytes, so the last lanes have something to read past.
  uint64_t word;
  std::memcpy(&word, reinterpret_cast<const uint8_t*>(&value) + size_t{lane} * laneBytes, sizeof word);
  return word & ~0ULL >> (64 - 8 * laneBytes);
}

History TraceShuffle(Shuffle shuffle, History first, History second) {
  const Core* const core = TracingCore();
  return core != nullptr ? core->Tape().AddShuffle(__builtin_return_address(0), shuffle, first, second) : kConstant;
}

void ShuffleLanes(Shuffle shuffle, Predicate& dst, const Predicate& first, const Predicate& second) {
  dst = {Shuffled(shuffle, first.bits, second.bits), FollowShuffle(Enter(), shuffle, first.history, second.history)};
}

History TraceSelect(uint32_t laneBytes, History active, History inactive, const Predicate& mask) {
  return FollowSelect(Enter(), laneBytes, active, inactive, mask);
}

void SelectLanes(uint32_t laneBytes, Register& dst, const Register& active, const Register& inactive,
                 const Predicate& mask) {
  Blend(dst.bytes, ActiveBytes(mask, laneBytes), active.bytes, inactive.bytes);
  dst.history = FollowSelect(Enter(), laneBytes, active.history, inactive.history, mask);
}

void PickLanes(uint32_t laneBytes, Register& dst, const Register& src, const Register& indices) {
  PositionMap map;
  for (uint32_t lane = 0; lane < kRegisterBytes / laneBytes; ++lane)
    std::iota(&map[size_t{lane} * laneBytes], &map[size_t{lane} * laneBytes] + laneBytes,
              LaneOf(indices, laneBytes, lane) * laneBytes % kRegisterBytes);
  Move(dst, map, src, src);
  dst.history = Follow(Enter(), [&] {
    return LaneFlow{FlowKind::Moved,
                    laneBytes,
                    laneBytes,
                    {SourceOf(&src, kAllBytes), {}, SourceOf(&indices, kAllBytes)},
                    &map,
                    false};
  });
}

uint32_t SqueezeLanes(uint32_t laneBytes, Register& dst, const Register& src, const Predicate& mask) {
  Core& core = Enter();
  PositionMap map;
  map.fill(kRegisterBytes);
  uint32_t kept = 0;
  ForEachBit(ActiveBytes(mask, laneBytes), [&](uint32_t byte) { map[kept++] = byte; });
  Move(dst, map, src, kZeroRegister);
  dst.history = Follow(core, [&] {
    core.Tape().AddAddress(core.site, "Squeeze", SourceOf(mask, laneBytes));
    return LaneFlow{FlowKind::Moved, 1, 1, {SourceOf(&src, kAllBytes)}, &map, false};
  });
  return kept;
}

void CombineMasks(Op op, Predicate& dst, const Predicate& a, const Predicate& b, const Predicate& mask) {
  const auto flow = [&] {
    // An operand matters where changing it would change the result. So a tail mask clears undefined bits.
    const auto where = [&](const LaneBits& x, const LaneBits& y, const LaneBits& z) {
      return Combined(op, x, y, z) ^ Combined(op, a.bits, b.bits, mask.bits);
    };
    const bool isChosen = (a.history != kConstant) + (b.history != kConstant) + (mask.history != kConstant) > 1;
    return LaneFlow{FlowKind::Lanes,
                    1,
                    1,
                    {{{a.history, where(~a.bits, b.bits, mask.bits), isChosen},
                      {b.history, where(a.bits, ~b.bits, mask.bits), isChosen},
                      {mask.history, where(a.bits, b.bits, ~mask.bits), isChosen}}}};
  };
  dst = {Combined(op, a.bits, b.bits, mask.bits), Follow(Enter(), flow)};
}

void MaskFromBits(uint32_t laneBytes, Predicate& dst, const Register& src, uint32_t first) {
  LaneBits dense;
  std::memcpy(dense.words, src.bytes + first, sizeof dense / laneBytes);
  PositionMap map;
  dst = {Widened(Unpacked(dense, laneBytes), laneBytes), Follow(Enter(), [&] {
           for (uint32_t bit = 0; bit < kRegisterBytes; ++bit) map[bit] = first + bit / laneBytes / 8;
           return LaneFlow{FlowKind::Moved, 1, 1, {SourceOf(&src, kAllBytes)}, &map, false};
         })};
}

}  // namespace asctwin
