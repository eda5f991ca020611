#include "device/vector/lane_rules.h"

#include "device/vector/rules.h"

namespace asctwin {
namespace {

// The destination and one source.
class OperandPair {
 public:
  OperandPair(const ActiveLanes& lanes, const Layout& dst, const Layout& src, const Place& srcPlace)
      : lanes_(lanes),
        dst_(dst),
        src_(src),
        begin_(std::max(dst.Base(), src.Base())),
        // Lanes past the source's buffer are surplus, such as those that round a Compare up to whole repeats.
        end_(std::min({dst.Base() + dst.Extent(lanes), src.Base() + src.Extent(lanes),
                       srcPlace.origin + srcPlace.bufferBytes})) {}

  bool AreApart() const { return begin_ >= end_; }

  // Whether each repeat reads above all that earlier ones wrote. Both ends move evenly, so two repeats settle it.
  bool ReadsStayAhead() const {
    const uint64_t reach = dst_.ExtentOfRepeat(lanes_, 0);
    const auto isAhead = [&](uint64_t repeat) {
      return dst_.At({repeat - 1, 0, 0}) + reach <= src_.At({repeat, 0, 0});
    };
    return lanes_.Repeats() == 1 || (isAhead(1) && isAhead(lanes_.Repeats() - 1));
  }

  // Follows the runs in the chip's order.
  Sharing FindSharing(uint32_t granule) const {
    WrittenBytes written(begin_, end_);
    Sharing sharing = Sharing::None;
    const auto readsWritten = [&](uint64_t repeat, bool exceptInPlace) {
      bool found = false;
      lanes_.ForEachRunOf(repeat, granule, [&](const LaneRun& run) {
        if (!exceptInPlace || src_.At(run) != dst_.At(run)) found |= written.HasAnyOf(src_.At(run), src_.BytesOf(run));
      });
      return found;
    };
    for (uint64_t repeat = 0; repeat < lanes_.Repeats(); ++repeat) {
      if (readsWritten(repeat, false)) return Sharing::AcrossRepeats;
      lanes_.ForEachRunOf(repeat, granule, [&](const LaneRun& run) { written.Add(dst_.At(run), dst_.BytesOf(run)); });
      if (readsWritten(repeat, true)) sharing = Sharing::WithinRepeat;
    }
    return sharing;
  }

 private:
  const ActiveLanes& lanes_;
  const Layout& dst_;
  const Layout& src_;
  const std::byte* const begin_;  // Of the bytes that both reach over.
  const std::byte* const end_;
};

// Whether the chip hands a result on to the next repeat, if that takes it as its second source.
bool Accumulates(const VectorInstruction& in) {
  constexpr Op kOps[] = {Op::Add, Op::Sub, Op::Mul, Op::Max, Op::Min, Op::AddRelu, Op::SubRelu};
  return std::ranges::count(kOps, in.op) != 0 && (SetOf(in.dst.type) & (types::kFloats | types::kI32)) != 0 &&
         in.src[1].kind == Operand::Kind::Tensor && in.src[1].type == in.dst.type;
}

// Adding zero is how kernels copy within the UB.
bool OnlyCopies(const VectorInstruction& in) {
  return in.op == Op::Add && in.src[1].kind == Operand::Kind::Scalar && in.scalar == 0;
}

void CheckTensorSource(const Core& core, const VectorInstruction& in, int number, const ActiveLanes& lanes,
                       const Layout& dst, const Layout& src, uint32_t granule) {
  const Operand& source = in.src[number];
  const OperandPair pair(lanes, dst, src, source.place);
  if (pair.AreApart()) return;
  const bool isSameWidth = BitsOf(source.type) == BitsOf(in.dst.type);
  if (!isSameWidth && ReadsDestination(in.op))
    return core.Notice(FaultKind::BadArgument, "{}: a wider destination must not overlap a source", in.api);
  // Lanes of two widths cannot be the same bytes, so for those only the order of the repeats matters.
  const bool isInPlace =
      dst.HasSameLanesAs(src) && (lanes.Repeats() == 1 || source.repeatStride == in.dst.repeatStride);
  if ((isInPlace || !isSameWidth) && pair.ReadsStayAhead()) return;
  if (isInPlace && OnlyCopies(in)) return;

  const Sharing sharing = pair.FindSharing(granule);
  if (sharing == Sharing::WithinRepeat && !isSameWidth) return;
  const bool standsStill = source.repeatStride == 0 || in.dst.repeatStride == 0;
  if (sharing == Sharing::AcrossRepeats && standsStill && Accumulates(in)) {
    if (number == 1) return;
    return NoticeSharing(core, in.api, sharing, dst.Base(), src.Base(), Severity::Error,
                         "only the second source may carry a result from repeat to repeat; accumulate through that");
  }
  // Results that land below their sources overwrite only what has been read.
  NoticeSharing(core, in.api, sharing, dst.Base(), src.Base(),
                dst.Base() > src.Base() ? Severity::Error : Severity::Warning);
}

void CheckElementSource(const Core& core, const VectorInstruction& in, const ActiveLanes& lanes, const Layout& dst,
                        const Layout& src) {
  // Duplicate would write the element with its own value.
  if (in.op != Op::Copy && dst.Base() <= src.Base() && src.Base() < dst.Base() + dst.Extent(lanes))
    core.Notice(FaultKind::BadArgument, "{}: the element that serves as the scalar must not be in the destination",
                in.api);
}

Limit ShiftDistanceOf(const Core& core, const VectorInstruction& in) {
  using namespace types;
  const uint32_t bits = BitsOf(in.dst.type);
  const bool isSigned = (SetOf(in.dst.type) & (kI8 | kI16 | kI32 | kI64)) != 0;
  const int64_t distance = isSigned ? static_cast<int64_t>(in.scalar << (64 - bits)) >> (64 - bits)
                                    : static_cast<int64_t>(std::min<uint64_t>(in.scalar, INT64_MAX));
  return {"the distance", distance, 0, core.Arch().shiftsAnyDistance ? INT64_MAX : bits};
}

}  // namespace

Limit BlockStrideOf(const Operand& dst, const ActiveLanes& lanes) {
  return Limit{"dstBlkStride", dst.blockStride, 1}.If(lanes.EndOf(0) * BitsOf(dst.type) > 8 * kBlockBytes);
}

void CheckLaneRules(Core& core, const VectorInstruction& instruction, const ActiveLanes& lanes, const Layout& dst,
                    const Layout (&sources)[3], uint32_t granule) {
  const auto& [api, op, mode, given, result, operands, scalar] = instruction;
  if (op >= Op::ShiftLeft && op <= Op::ShiftRightRounded && operands[1].kind == Operand::Kind::Scalar)
    core.Check(api, {ShiftDistanceOf(core, instruction)});
  if (operands[0].type == ElementType::Int32 && result.type == ElementType::Float16) core.modes.RelyOnDequantScale(api);
  if (!dst.IsTensor()) return;
  if (result.blockStride == 0) core.Check(api, {BlockStrideOf(result, lanes)});
  for (int i = 0; i < 3; ++i) {
    if (sources[i].IsTensor()) CheckTensorSource(core, instruction, i, lanes, dst, sources[i], granule);
    if (operands[i].kind == Operand::Kind::FirstElement) CheckElementSource(core, instruction, lanes, dst, sources[i]);
  }
}

}  // namespace asctwin
