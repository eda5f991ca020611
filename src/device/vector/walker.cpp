#include "device/vector/walker.h"

#include <bit>

#include "device/vector/rules.h"

namespace asctwin {
namespace {

constexpr uint32_t kMaskBits = 128;
// Far more than the UB holds, so only a runaway with strides of 0 has as many.
constexpr uint64_t kRunawayRepeats = 1 << 16;

uint64_t LowBits(uint64_t count) { return count >= 64 ? ~0ULL : (1ULL << count) - 1; }

}  // namespace

uint64_t RequireCount(Core& core, const Lanes& lanes, const char* api) {
  const uint64_t count = lanes.mask[0];
  if (count > INT32_MAX)
    core.Fail(FaultKind::BadArgument, "{}: the count must not be negative, but is {}", api,
              static_cast<int32_t>(count));
  return count;
}

uint32_t RepeatsOf(const Core& core, const Lanes& lanes, const char* api) {
  if (lanes.repeats <= UINT8_MAX) return lanes.repeats;
  return NarrowField(core, api, "repeatTime", static_cast<int32_t>(lanes.repeats), 8);
}

ActiveLanes::ActiveLanes(Core& core, const Lanes& lanes, uint32_t widestBits, const char* api, Extra extra)
    : perRepeat_(8 * kRepeatBytes >> std::countr_zero(widestBits)) {
  const bool hasCount = lanes.form == Lanes::Form::Count;
  if (hasCount) {
    ResetMaskAfterCount(core);
    TakeFirst(RequireCount(core, lanes, api));
  } else {
    core.modes.RelyOn(CoreMode::Counter, api);
    SetCoreMask(core, lanes, api);
    TakeCoreMask(core, lanes, api, extra);
  }
  if (!Empty()) return;
  const bool counts = hasCount || core.registers.maskIsCount;
  if (counts || lanes.repeats <= UINT8_MAX)
    NoticeNoWork(core, api, counts ? "the count" : lanes.repeats == 0 ? "repeatTime" : "the mask");
}

void ActiveLanes::SetCoreMask(Core& core, const Lanes& lanes, const char* api) const {
  SpecialRegisters& registers = core.registers;
  if (lanes.form == Lanes::Form::Bits) std::copy_n(lanes.mask, 2, registers.mask);
  if (lanes.form != Lanes::Form::Leading) return;
  const uint64_t given = lanes.mask[0];
  if (static_cast<int64_t>(given) < 0) {
    core.Notice(FaultKind::BadArgument, "{}: the mask must not be negative, but is {}", api,
                static_cast<int64_t>(given));
  }
  // A mask above the lanes of a repeat stands for all of them.
  const uint64_t leading = std::min<uint64_t>(given, perRepeat_);
  registers.mask[0] = registers.maskIsCount ? given : LowBits(leading);
  registers.mask[1] = registers.maskIsCount || leading <= 64 ? 0 : LowBits(leading - 64);
}

void ActiveLanes::TakeCoreMask(Core& core, const Lanes& lanes, const char* api, Extra extra) {
  const SpecialRegisters& registers = core.registers;
  if (perRepeat_ > kMaskBits && extra != Extra::MasksBytes)
    core.Fail(FaultKind::BadArgument, "{}: 8-bit types only have the form that takes a count", api);
  if (registers.maskIsCount) return TakeFirst(static_cast<uint32_t>(registers.mask[0]));
  const uint32_t repeats = extra == Extra::ManyRepeats ? lanes.repeats : RepeatsOf(core, lanes, api);
  if (perRepeat_ <= kMaskBits) return TakeBits(registers.mask, repeats);
  if (lanes.form != Lanes::Form::Leading)
    core.Fail(FaultKind::BadArgument, "{} of 8-bit types with a mask of bits is not supported yet", api);
  TakeLeading(lanes.mask[0], repeats);
}

ActiveLanes ActiveLanes::FirstOf(uint64_t count, uint32_t perRepeat) {
  ActiveLanes lanes(perRepeat);
  lanes.TakeFirst(count);
  return lanes;
}

uint64_t ActiveLanes::Count() const {
  if (HasNoHoles()) return limit_;
  uint64_t perRepeat = 0;
  for (const Range& range : std::span(ranges_).first(rangeCount_)) perRepeat += range.end - range.begin;
  return perRepeat * repeats_;
}

void ActiveLanes::TakeFirst(uint64_t count) {
  limit_ = count;
  repeats_ = (count + perRepeat_ - 1) >> std::countr_zero(perRepeat_);
  rangeCount_ = 1;
  ranges_[0] = {0, static_cast<uint16_t>(perRepeat_)};
}

void ActiveLanes::TakeLeading(uint64_t count, uint32_t repeats) {
  TakeFirst(count != 0 ? uint64_t{repeats} * perRepeat_ : 0);
  ranges_[0].end = static_cast<uint16_t>(std::min<uint64_t>(count, perRepeat_));
}

void ActiveLanes::TakeBits(const uint64_t (&mask)[2], uint32_t repeats) {
  // The first lane from `lane` on whose bit differs from those of `skipped`.
  const auto skip = [&](uint32_t lane, uint64_t skipped) {
    for (; lane < perRepeat_; lane = (lane | 63) + 1) {
      if (const uint64_t rest = (mask[lane / 64] ^ skipped) >> lane % 64; rest != 0)
        return std::min(perRepeat_, lane + std::countr_zero(rest));
    }
    return perRepeat_;
  };
  for (uint32_t begin = skip(0, 0); begin < perRepeat_;) {
    const uint32_t end = skip(begin, ~0ULL);
    ranges_[rangeCount_++] = {static_cast<uint16_t>(begin), static_cast<uint16_t>(end)};
    begin = skip(end, 0);
  }
  repeats_ = rangeCount_ != 0 ? repeats : 0;
  limit_ = repeats_ * perRepeat_;
}

Layout::Layout(Core& core, const Operand& operand, const ActiveLanes& lanes, const void* scalar)
    : elementBits_(BitsOf(operand.type)) {
  using Kind = Operand::Kind;
  if (operand.kind == Kind::Absent) return;
  if (operand.kind == Kind::Scalar) {
    base_ = static_cast<std::byte*>(const_cast<void*>(scalar));
  } else if (operand.kind == Kind::CompareRegister) {
    base_ = reinterpret_cast<std::byte*>(core.registers.compare);
    laneBits_ = elementBits_ == 1 ? 1 : 0;
  } else {
    place_ = &operand.place;
    base_ = operand.place.address;
    if (operand.kind == Kind::FirstElement) return;
    laneBits_ = elementBits_;
    blockBits_ = uint64_t{operand.blockStride} * 8 * kBlockBytes;
    repeatBits_ = uint64_t{operand.repeatStride} * 8 * kBlockBytes;
    if (elementBits_ == 1 && repeatBits_ != 0) repeatBits_ = lanes.PerRepeat();
  }
}

uint64_t Layout::ExtentOfRepeat(const ActiveLanes& lanes, uint64_t repeat) const {
  const uint32_t end = lanes.EndOf(repeat);
  // With a block stride of 0, an earlier whole block reaches further than a last partial one.
  const uint32_t last = blockBits_ == 0 && laneBits_ != 0 ? std::min(end, 8 * kBlockBytes / laneBits_) : end;
  return (BitOffset({repeat, last - 1, 1}) + elementBits_ + 7) / 8;
}

uint64_t Layout::Extent(const ActiveLanes& lanes) const {
  const uint64_t last = lanes.Repeats() - 1;
  return last > 0 ? std::max(ExtentOfRepeat(lanes, last), ExtentOfRepeat(lanes, last - 1)) : ExtentOfRepeat(lanes, 0);
}

void Layout::Require(Core& core, const ActiveLanes& lanes, const char* api, const char* name, bool written) const {
  if (place_ == nullptr) return;
  core.RequireMapped(*place_, 0, static_cast<int64_t>(Extent(lanes)), api, written);
  const uint32_t elementBytes = (elementBits_ + 7) / 8;
  core.RequireAligned(*place_, laneBits_ != 0 ? kBlockBytes : elementBytes, api, name, elementBytes);
  if (lanes.Repeats() >= kRunawayRepeats) {
    core.Fail(FaultKind::BadArgument, "{}: the count must fit the UB, but makes {} repeats", api, lanes.Repeats());
  }
}

uint32_t Layout::GranuleOf(std::initializer_list<const Layout*> layouts, const ActiveLanes& lanes) {
  constexpr uint32_t kBlockBits = 8 * kBlockBytes;
  uint32_t granule = lanes.PerRepeat();
  bool dense = true;
  for (const Layout* layout : layouts) {
    if (layout->laneBits_ == 0) continue;
    const uint64_t repeatBits = uint64_t{lanes.PerRepeat()} * layout->laneBits_;
    const bool blocksApart = repeatBits > kBlockBits && layout->blockBits_ != kBlockBits;
    if (blocksApart) granule = std::min(granule, kBlockBits / layout->laneBits_);
    dense = dense && !blocksApart && layout->repeatBits_ == repeatBits;
  }
  return dense ? 0 : granule;
}

}  // namespace asctwin
