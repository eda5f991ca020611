// Runs instructions that work lane by lane.
#include <cstring>

#include "base/align.h"
#include "device/adv/high_level.h"
#include "device/adv/temporary_memory.h"
#include "device/vector/arithmetic.h"
#include "device/vector/lane_rules.h"
#include "device/vector/rules.h"
#include "device/vector/walker.h"
#include "numerics/elements.h"

namespace asctwin {
namespace {

// Steps that go through scratch memory take this many lanes at a time.
constexpr uint64_t kScratchLanes = 128;
struct Scratch {
  alignas(64) std::byte bytes[kScratchLanes * sizeof(uint64_t)];
};

uint32_t WidestBits(const VectorInstruction& instruction) {
  return std::max({BitsOf(instruction.dst.type), BitsOf(instruction.src[0].type), BitsOf(instruction.src[1].type)});
}

// The 910B's Compare into a tensor neither reads nor sets the mask's bits, and knows only whole repeats.
ActiveLanes LanesOfUnmaskedCompare(Core& core, const VectorInstruction& instruction) {
  const uint32_t perRepeat = 8 * kRepeatBytes / WidestBits(instruction);
  const auto whole = [&](uint64_t repeats) { return ActiveLanes::FirstOf(repeats * perRepeat, perRepeat); };
  if (instruction.lanes.form != Lanes::Form::Count) {
    const uint64_t counter = static_cast<uint32_t>(core.registers.mask[0]);
    if (core.registers.maskIsCount) return whole((counter + perRepeat - 1) / perRepeat);
    if (instruction.lanes.repeats == 0) NoticeNoWork(core, instruction.api, "repeatTime");
    return whole(RepeatsOf(core, instruction.lanes, instruction.api));
  }
  const uint64_t count = RequireCount(core, instruction.lanes, instruction.api);
  if (count == 0) NoticeNoWork(core, instruction.api, "the count");
  if (count % perRepeat != 0 && core.Wants(kBrokenRules)) {
    core.Notice({FaultKind::BadArgument,
                 core.site,
                 fmt::format("{}: the count must be a multiple of {} (256 bytes), but is {}, so the last {} elements "
                             "are not compared",
                             instruction.api, perRepeat, count, count % perRepeat),
                 {},
                 "round the count up, and the buffers with it"});
  }
  return whole(count / perRepeat);
}

ActiveLanes LanesOf(Core& core, const VectorInstruction& instruction) {
  const bool toRegister = instruction.dst.kind == Operand::Kind::CompareRegister;
  if (instruction.op == Op::Compare && !toRegister && core.Arch().comparesWholeRepeats)
    return LanesOfUnmaskedCompare(core, instruction);
  const bool copiesTensor = instruction.op == Op::Copy && instruction.src[0].kind == Operand::Kind::Tensor;
  const ActiveLanes lanes(core, instruction.lanes, WidestBits(instruction), instruction.api,
                          copiesTensor ? ActiveLanes::Extra::MasksBytes : ActiveLanes::Extra::None);
  return toRegister ? ActiveLanes::FirstOf(lanes.PerRepeat(), lanes.PerRepeat()) : lanes;
}

std::optional<ByteReach> ReachOf(const VectorInstruction& instruction) {
  using namespace types;
  const ElementType type = instruction.dst.type;
  if ((SetOf(type) & kInts) == 0 || instruction.src[0].type != type) return {};
  const Op op = instruction.op;
  if (op == Op::Add || op == Op::Sub || op == Op::Mul) return ByteReach{.carries = true};
  const uint64_t bits = instruction.scalar;
  if (instruction.src[1].kind != Operand::Kind::Scalar || bits % 8 != 0 || bits >= BitsOf(type)) return {};
  const int bytes = static_cast<int>(bits / 8);
  if (op == Op::ShiftLeft) return ByteReach{.shift = bytes};
  if (op != Op::ShiftRight) return {};
  return ByteReach{.shift = -bytes, .extendsSign = (SetOf(type) & (kI8 | kI16 | kI32 | kI64)) != 0};
}

class VectorStep : public Step {
 public:
  VectorStep(Core& core, const VectorInstruction& instruction)
      : core_(core),
        in_(instruction),
        lanes_(LanesOf(core, instruction)),
        dst_(core, instruction.dst, lanes_),
        src_{{core, instruction.src[0], lanes_, &instruction.scalar},
             {core, instruction.src[1], lanes_, &instruction.scalar},
             {core, instruction.src[2], lanes_}},
        granule_(Layout::GranuleOf({&dst_, &src_[0], &src_[1], &src_[2]}, lanes_)) {}

  bool Plan() const {
    if (lanes_.Empty()) return false;
    dst_.Require(core_, lanes_, in_.api, "the destination", true);
    for (const Layout& source : src_) source.Require(core_, lanes_, in_.api, "a source", false);
    return true;
  }

  void CheckRules() const { CheckLaneRules(core_, in_, lanes_, dst_, src_, granule_); }

  Work Describe() const {
    return {.api = in_.api,
            .operation = Operation::Elementwise,
            .dstType = in_.dst.type,
            .srcType = in_.src[0].type,
            .elements = lanes_.Count(),
            .op = in_.op,
            .repeats = lanes_.Repeats(),
            .operands = &in_};
  }

  void AddFlows(Footprint& footprint) const {
    // An observer may look at the bits.
    if (in_.op == Op::Select) core_.strips.Run();
    footprint.reach = ReachOf(in_);
    const auto kind = in_.op == Op::Select ? Flow::Kind::Select : Flow::Kind::Lanes;
    const Layout& third = ReadsDestination(in_.op) ? dst_ : src_[2];
    // Logic keeps bits apart, which matters where it combines the results of Compare.
    const bool bitwise = in_.op == Op::And || in_.op == Op::Or || in_.op == Op::Not;
    lanes_.ForEachRun(granule_, [&](const LaneRun& run) {
      const auto spanOf = [&](const Layout& layout) {
        const Span span = layout.SpanOf(run);
        return bitwise && layout.IsTensor() ? Span{span.place, span.firstBit, 1, span.count * span.elementBits} : span;
      };
      footprint.flows.push_back({kind, spanOf(dst_), {spanOf(src_[0]), spanOf(src_[1]), spanOf(third)}});
    });
    if (in_.op == Op::Compare && dst_.IsTensor()) AddZerosOfCompare(footprint);
  }

  void Run() const {
    switch (in_.op) {
      case Op::Cast: return Cast();
      case Op::Compare: return Compare();
      case Op::Select: return Select();
      case Op::Iota: return Iota();
      default: break;
    }
    if (BitsOf(in_.dst.type) == 4) return ElementwiseOnPairs();
    if (in_.src[0].type == ElementType::Int32 && in_.dst.type == ElementType::Float16) return Dequantize();
    in_.dst.type == in_.src[0].type ? Elementwise() : ElementwiseAcrossTypes();
  }

 private:
  // Whether a source starts below the destination and reaches into it, so that early results land on lanes yet unread.
  bool Overtakes(const Layout& source) const {
    if (!source.IsTensor() || source.Base() > dst_.Base() || source.HasSameLanesAs(dst_)) return false;
    return dst_.Base() < source.Base() + source.Extent(lanes_);
  }

  // Compare writes whole bytes, with 0 for the lanes that are masked off.
  void AddZerosOfCompare(Footprint& footprint) const {
    if (lanes_.HasNoHoles() && lanes_.Limit() % 8 == 0) return;
    for (uint64_t repeat = 0; repeat < lanes_.Repeats(); ++repeat) {
      uint32_t next = 0;
      const auto addUpTo = [&](uint32_t end) {
        if (next < end) footprint.flows.push_back({Flow::Kind::Lanes, dst_.SpanOf({repeat, next, end - next})});
      };
      lanes_.ForEachRunOf(repeat, granule_, [&](const LaneRun& run) {
        addUpTo(run.lane);
        next = run.lane + run.count;
      });
      addUpTo(AlignUp(lanes_.EndOf(repeat), 8));
    }
  }

  // Whether `loop` has been left to run later, over all lanes.
  bool Postpones(decltype(Strips::Step::loop) loop) const {
    const auto isPlain = [](const Operand& operand) { return operand.kind <= Operand::Kind::Scalar; };
    if (granule_ != 0 || !lanes_.HasNoHoles() || !isPlain(in_.dst) || !std::ranges::all_of(in_.src, isPlain))
      return false;
    return core_.strips.Add(
        {loop, dst_.AsArray(), {src_[0].AsArray(), src_[1].AsArray(), src_[2].AsArray()}, in_.scalar, lanes_.Limit()});
  }

  // Calls `compute(results, run)` for each run.
  template <class Compute>
  void Walk(Compute compute) const {
    core_.strips.Run();
    if (!Overtakes(src_[0]) && !Overtakes(src_[1])) {
      return lanes_.ForEachRun(granule_, [&](const LaneRun& run) { compute(dst_.At(run), run); });
    }
    // The chip reads all of a repeat before it writes any of it.
    const uint32_t bits = BitsOf(in_.dst.type);
    for (uint64_t repeat = 0; repeat < lanes_.Repeats(); ++repeat) {
      Scratch results;
      lanes_.ForEachRunOf(repeat, granule_, [&](const LaneRun& run) {
        std::memcpy(results.bytes + run.lane * bits / 8, dst_.At(run), BytesOf(in_.dst.type, run.count));
        compute(results.bytes + run.lane * bits / 8, run);
      });
      lanes_.ForEachRunOf(repeat, granule_, [&](const LaneRun& run) {
        std::memcpy(dst_.At(run), results.bytes + run.lane * bits / 8, BytesOf(in_.dst.type, run.count));
      });
    }
  }

  // The same, in runs that fit a Scratch.
  template <class Compute>
  void WalkInPieces(Compute compute) const {
    Walk([&](std::byte* results, const LaneRun& run) {
      for (uint64_t done = 0; done < run.count; done += kScratchLanes) {
        const uint64_t lane = run.lane + done;
        const LaneRun piece{run.repeat + lane / lanes_.PerRepeat(), static_cast<uint32_t>(lane % lanes_.PerRepeat()),
                            std::min(kScratchLanes, run.count - done)};
        compute(results + BytesOf(in_.dst.type, done), piece);
      }
    });
  }

  void Elementwise() const {
    const bool flush = core_.Arch().flushesSubnormals && in_.mode != kKeepSubnormals;
    const simd::Loop loop = RequireLoop(core_, in_.api, in_.op, in_.dst.type, flush);
    const bool movesBits = in_.op == Op::Copy || in_.op == Op::Not;
    const Saturation saturation(core_, movesBits ? ElementType::Undefined : in_.dst.type);
    if (!saturation.IsOn() && Postpones(loop)) return;
    if (saturation.IsOn() && IsUnfused(in_.op)) return MulAddSaturatingEachStep(saturation);
    Walk([&](std::byte* results, const LaneRun& run) {
      loop(results, src_[0].SourceAt(run), src_[1].SourceAt(run), run.count);
      saturation.Apply(results, run.count);
    });
  }

  void MulAddSaturatingEachStep(const Saturation& saturation) const {
    const simd::Loop multiply = simd::FindElementwise(Op::Mul, in_.dst.type);
    const simd::Loop add = simd::FindElementwise(in_.op == Op::UnfusedMulAddRelu ? Op::AddRelu : Op::Add, in_.dst.type);
    WalkInPieces([&](std::byte* results, const LaneRun& run) {
      simd::Source factor{results};
      simd::Source addend = src_[1].SourceAt(run);
      if (in_.op == Op::UnfusedMulAddDst) std::swap(factor, addend);
      Scratch products;
      multiply(products.bytes, src_[0].SourceAt(run), factor, run.count);
      saturation.Apply(products.bytes, run.count);
      add(results, {products.bytes}, addend, run.count);
      saturation.Apply(results, run.count);
    });
  }

  void RequirePairs(ElementType type, const LaneRun& run) const {
    if (BitsOf(type) != 4 || (run.lane % 2 == 0 && run.count % 2 == 0)) return;
    core_.Fail(FaultKind::BadArgument, "{}: {} elements come in pairs, but got {} from lane {}", in_.api, NameOf(type),
               run.count, run.lane);
  }

  // 4-bit elements are only ever moved, a byte at a time. A scalar of their type is a pair too.
  void ElementwiseOnPairs() const {
    const simd::Loop loop = RequireLoop(core_, in_.api, in_.op, ElementType::UInt8);
    Walk([&](std::byte* results, const LaneRun& run) {
      RequirePairs(in_.dst.type, run);
      loop(results, src_[0].SourceAt(run), {}, run.count / 2);
    });
  }

  // The wider of the two types, except that the 910B's sums of int16 do not wrap on their way to int8.
  ElementType WorkingType() const {
    const ElementType from = in_.src[0].type;
    if (from == ElementType::Int16 && !core_.Arch().wrapsNarrowingSums) return ElementType::Int32;
    return BitsOf(in_.dst.type) > BitsOf(from) ? in_.dst.type : from;
  }

  void ElementwiseAcrossTypes() const {
    const ElementType working = WorkingType();
    const simd::Loop loop = RequireLoop(core_, in_.api, in_.op, working);
    const simd::ConvertLoop widen = working != in_.src[0].type ? RequireConvert(working, in_.src[0].type) : nullptr;
    const simd::ConvertLoop narrow = working != in_.dst.type ? RequireConvert(in_.dst.type, working) : nullptr;
    const Saturation saturation(core_, in_.dst.type);
    WalkInPieces([&](std::byte* results, const LaneRun& run) {
      Scratch scratch[2];
      simd::Source sources[] = {src_[0].SourceAt(run), src_[1].SourceAt(run)};
      for (int i = 0; widen != nullptr && i < 2; ++i) {
        widen(scratch[i].bytes, sources[i].data, sources[i].repeated ? 1 : run.count);
        sources[i].data = scratch[i].bytes;
      }
      loop(narrow != nullptr ? scratch[0].bytes : results, sources[0], sources[1], run.count);
      if (narrow != nullptr) narrow(results, scratch[0].bytes, run.count);
      saturation.Apply(results, run.count);
    });
  }

  // To nearest even. Integer results saturate or wrap as those of Cast do.
  simd::ConvertLoop RequireConvert(ElementType to, ElementType from) const {
    const bool whole = (SetOf(to) & types::kInts) != 0;
    const Overflow overflow = whole ? CastOverflow(core_, to, CastSaturation::On) : Overflow::Natural;
    const simd::ConvertLoop convert = simd::FindConvert(to, from, Rounding::NearestEven, overflow);
    if (convert == nullptr)
      core_.Fail(FaultKind::BadArgument, "{} from {} to {} is not supported yet", in_.api, NameOf(from), NameOf(to));
    return convert;
  }

  void Cast() const {
    const ElementType to = in_.dst.type;
    const ElementType from = in_.src[0].type;
    RequireCast(core_, in_.api, to, from, static_cast<Rounding>(in_.mode));
    if (from == ElementType::Int32 && to == ElementType::Float16) return Dequantize();
    const simd::ConvertLoop convert =
        simd::FindConvert(to, from, static_cast<Rounding>(in_.mode), CastOverflow(core_, to, CastSaturation::On));
    const ElementType narrower = BitsOf(to) < BitsOf(from) ? to : from;
    if (BitsOf(narrower) != 4 && Postpones(convert)) return;
    Walk([&](std::byte* results, const LaneRun& run) {
      RequirePairs(narrower, run);
      convert(results, src_[0].At(run), run.count);
    });
  }

  // For Cast, and for AddRelu, which scales between its two steps.
  void Dequantize() const {
    const bool adds = in_.op == Op::AddRelu;
    const auto add = simd::FindElementwise(Op::Add, ElementType::Int32);
    const auto relu = simd::FindElementwise(Op::Relu, ElementType::Float16);
    const auto widen = simd::FindConvert(ElementType::Float32, ElementType::Int32, Rounding::NearestEven);
    const auto multiply = simd::FindElementwise(Op::Mul, ElementType::Float32);
    const auto narrow = simd::FindConvert(ElementType::Float16, ElementType::Float32, Rounding::NearestEven);
    const Saturation saturation(core_, ElementType::Float16);
    WalkInPieces([&](std::byte* results, const LaneRun& run) {
      Scratch floats;
      if (adds) add(floats.bytes, src_[0].SourceAt(run), src_[1].SourceAt(run), run.count);
      widen(floats.bytes, adds ? floats.bytes : src_[0].At(run), run.count);
      multiply(floats.bytes, {floats.bytes}, {&core_.registers.dequantScale, true}, run.count);
      narrow(results, floats.bytes, run.count);
      if (adds) relu(results, {results}, {}, run.count);
      saturation.Apply(results, run.count);
    });
  }

  Comparison RequireComparison() const {
    const auto comparison = static_cast<Comparison>(in_.mode);
    if (comparison > Comparison::NotEqual)
      core_.Fail(FaultKind::BadArgument, "{}: {} is not a CMPMODE", in_.api, in_.mode);
    if (core_.Arch().hasFullCompare) return comparison;
    if (in_.src[0].type == ElementType::Int32 && comparison != Comparison::Equal)
      core_.Fail(FaultKind::BadArgument, "{} of int32 only has CMPMODE::EQ on {}", in_.api, core_.chip->name);
    // On the 910B no comparison holds for a NaN, not even NE.
    return comparison == Comparison::NotEqual ? Comparison::LessOrGreater : comparison;
  }

  void Compare() const {
    const simd::Loop loop = simd::FindCompare(RequireComparison(), in_.src[0].type);
    if (Postpones(loop)) return;
    core_.strips.Run();
    if (granule_ == 0 && lanes_.HasNoHoles())
      return loop(dst_.Base(), src_[0].SourceAt({}), src_[1].SourceAt({}), lanes_.Limit());

    // Runs may start within a byte, and lanes that are masked off give 0.
    constexpr uint32_t kWordLanes = 128;
    for (uint64_t repeat = 0; repeat < lanes_.Repeats(); ++repeat) {
      unsigned __int128 all[kRepeatBytes / kWordLanes] = {};
      lanes_.ForEachRunOf(repeat, granule_ == 0 ? kWordLanes : std::min(granule_, kWordLanes), [&](const LaneRun& run) {
        unsigned __int128 bits = 0;
        loop(&bits, src_[0].SourceAt(run), src_[1].SourceAt(run), run.count);
        all[run.lane / kWordLanes] |= bits << run.lane % kWordLanes;
      });
      std::memcpy(dst_.At({repeat, 0, 0}), all, (lanes_.EndOf(repeat) + 7) / 8);
    }
  }

  void Select() const {
    const simd::SelectLoop loop = simd::FindSelect(BitsOf(in_.dst.type));
    if (Postpones(loop)) return;
    Walk([&](std::byte* results, const LaneRun& run) {
      loop(results, src_[2].Base(), src_[2].BitOffset(run), src_[0].SourceAt(run), src_[1].SourceAt(run), run.count);
    });
  }

  // The first value is added to exact indices, so that a result does not depend on where its run starts.
  void Iota() const {
    const bool narrows = in_.dst.type == ElementType::Float16;
    const ElementType type = narrows ? ElementType::Float32 : in_.dst.type;
    static const auto& ramps = *[] {
      auto* all = new std::array<Scratch, kElementTypeLimit>;
      for (int each = 0; each < kElementTypeLimit; ++each) {
        const auto rampType = static_cast<ElementType>(each);
        for (uint64_t i = 0; i < kScratchLanes && IsReal(rampType); ++i)
          StoreNumber((*all)[each].bytes + BytesOf(rampType, i), rampType, i);
      }
      return all;
    }();
    const simd::Loop add = RequireLoop(core_, in_.api, Op::Add, type);
    const Saturation saturation(core_, in_.dst.type);
    uint64_t first = in_.scalar;
    if (narrows) StoreNumber(&first, type, LoadNumber(&in_.scalar, in_.dst.type));
    WalkInPieces([&](std::byte* results, const LaneRun& run) {
      uint64_t index = run.repeat * lanes_.PerRepeat() + run.lane;
      if (type == ElementType::Float32) StoreNumber(&index, type, index);
      Scratch values;
      add(values.bytes, {ramps[static_cast<int>(type)].bytes}, {&index, true}, run.count);
      add(narrows ? values.bytes : results, {values.bytes}, {&first, true}, run.count);
      if (narrows) RequireConvert(in_.dst.type, type)(results, values.bytes, run.count);
      saturation.Apply(results, run.count);
    });
  }

  Core& core_;
  const VectorInstruction& in_;
  const ActiveLanes lanes_;
  const Layout dst_;
  const Layout src_[3];
  const uint32_t granule_;
};

// A high-level API that works lane by lane.
class HighLevelVectorStep : public VectorStep {
 public:
  HighLevelVectorStep(Core& core, const VectorInstruction& instruction, const Temporary& temporary)
      : VectorStep(core, instruction), core_(core), function_(instruction), temporary_(temporary) {}

  bool Plan() {
    if (!VectorStep::Plan()) return false;
    BeginFunction(core_, function_, temporary_);
    return true;
  }

  Work Describe() const {
    Work work = VectorStep::Describe();
    work.operation = Operation::HighLevel;
    return work;
  }

  void Finish() const { EndFunction(core_, function_, temporary_); }

 private:
  Core& core_;
  const VectorInstruction& function_;
  const Temporary& temporary_;
};

// These instructions may join those that wait in strips, so they must not run them.
ASCTWIN_INLINE Core& EnterVectorUnit() {
  Core& core = EnterWithStripsWaiting();
  core.threads.Finish();
  return core;
}

}  // namespace

void Issue(const VectorInstruction& instruction) {
  if (coreRole.isAic) return;
  Core& core = EnterVectorUnit();
  if (core.Wants(kInstructions)) UseReservedUb(core, instruction);
  if (core.Arch().fusesMultiplyAdd || !ReadsDestination(instruction.op)) return Execute<VectorStep>(core, instruction);
  // The product can then overflow before the sum is taken.
  VectorInstruction unfused = instruction;
  unfused.op = Unfused(instruction.op);
  Execute<VectorStep>(core, unfused);
}

void Issue(const VectorInstruction& instruction, const Temporary& temporary) {
  if (!coreRole.isAic) Execute<HighLevelVectorStep>(EnterVectorUnit(), instruction, temporary);
}

}  // namespace asctwin
