// Runs AscendQuant, as a multiplication, an addition and a conversion that each round.
#include "device/adv/high_level.h"
#include "device/vector/arithmetic.h"
#include "device/vector/walker.h"
#include "numerics/elements.h"

namespace asctwin {
namespace {

using Parameter = QuantizeInstruction::Parameter;

constexpr const char* kAscendQuant = "AscendQuant";
constexpr uint64_t kPiece = 1024;

bool IsPerChannel(const Parameter& parameter) { return parameter.tensor.kind == Operand::Kind::Tensor; }

class Quantization : public HighLevelStep<QuantizeInstruction> {
 public:
  Quantization(Core& core, const QuantizeInstruction& instruction)
      : HighLevelStep(core, instruction),
        width_(IsPerChannel(in_.scale) ? in_.scale.channels : in_.count),
        inHalves_(in_.dst.type == ElementType::Int8 &&
                  (!core.Arch().runsHighLevelInRegisters || in_.src.type == ElementType::Float16)),
        type_(inHalves_ ? ElementType::Float16 : ElementType::Float32) {}

  bool Plan() const {
    if (in_.count == 0) return false;
    RequireChannels();
    ResetMaskAfterCount(core_);
    const auto operands = {SpanOf(in_.dst, 0, in_.count), SpanOf(in_.src, 0, in_.count),
                           SpanOf(in_.scale.tensor, 0, width_), SpanOf(in_.offset.tensor, 0, width_)};
    RequireOperands(core_, kAscendQuant, operands, 1);
    BeginHighLevel(core_, kAscendQuant, in_.temporary, operands);
    return true;
  }

  Work Describe() const { return WorkOf(kAscendQuant, in_.dst, in_.src, in_.count); }

  void AddFlows(Footprint& footprint) const {
    std::vector<Flow>& flows = footprint.flows;
    for (uint64_t row = 0; row < in_.count; row += width_) {
      flows.push_back(
          {Flow::Kind::Lanes,
           SpanOf(in_.dst, row, width_),
           {SpanOf(in_.src, row, width_), SpanOf(in_.scale.tensor, 0, width_), SpanOf(in_.offset.tensor, 0, width_)}});
    }
  }

  void Run() const {
    for (uint64_t row = 0; row < in_.count; row += width_) {
      for (uint64_t column = 0; column < width_; column += kPiece)
        Compute(row + column, column, std::min(kPiece, width_ - column));
    }
  }

 private:
  struct Piece {
    alignas(64) std::byte bytes[kPiece * sizeof(float)];
  };

  void RequireChannels() const {
    if (width_ == 0 || in_.count % width_ != 0)
      core_.Fail(FaultKind::BadArgument, "{}: the count must be a multiple of scaleCount, {}, but is {}", kAscendQuant,
                 width_, in_.count);
    if (IsPerChannel(in_.offset) && in_.offset.channels != width_)
      core_.Fail(FaultKind::BadArgument, "{}: offsetCount must equal scaleCount, {}, but is {}", kAscendQuant, width_,
                 in_.offset.channels);
    if (IsPerChannel(in_.scale) && width_ % kBlockBytes != 0)
      core_.Notice(FaultKind::BadArgument, "{}: scaleCount must be a multiple of 32, but is {}", kAscendQuant, width_);
  }

  // These give elements of the type that the work is done in, in `spare` if they had another.
  const void* Converted(const void* elements, ElementType type, uint64_t count, Piece& spare) const {
    if (type == type_) return elements;
    simd::FindConvert(type_, type, Rounding::NearestEven)(spare.bytes, elements, count);
    return spare.bytes;
  }
  simd::Source Elements(const Operand& operand, uint64_t first, uint64_t count, Piece& spare) const {
    return {Converted(operand.place.address + BytesOf(operand.type, first), operand.type, count, spare)};
  }
  simd::Source Elements(const Parameter& parameter, uint64_t first, uint64_t count, Piece& spare) const {
    if (IsPerChannel(parameter)) return Elements(parameter.tensor, first, count, spare);
    return {Converted(&parameter.scalar, ElementType::Float32, 1, spare), true};
  }

  void Compute(uint64_t first, uint64_t column, uint64_t count) const {
    Piece values;
    Piece spare;
    simd::FindElementwise(Op::Mul, type_)(values.bytes, Elements(in_.src, first, count, values),
                                          Elements(in_.scale, column, count, spare), count);
    simd::FindElementwise(Op::Add, type_)(values.bytes, {values.bytes}, Elements(in_.offset, column, count, spare),
                                          count);

    const ElementType to = in_.dst.type;
    std::byte* const results = in_.dst.place.address + first;
    if (to != ElementType::Int8) {
      const Rounding rounding = to == ElementType::HiFloat8 ? Rounding::NearestAway : Rounding::NearestEven;
      simd::FindConvert(to, type_, rounding, CastOverflow(core_, to, CastSaturation::On))(results, values.bytes, count);
    } else if (inHalves_) {
      simd::FindConvert(to, type_, Rounding::NearestEven)(results, values.bytes, count);
    } else {
      simd::FindConvert(ElementType::Int16, type_, Rounding::NearestEven)(spare.bytes, values.bytes, count);
      simd::FindConvert(to, ElementType::Int16, Rounding::None)(results, spare.bytes, count);
    }
  }

  const uint64_t width_;
  const bool inHalves_;
  const ElementType type_;
};

}  // namespace

void Issue(const QuantizeInstruction& instruction) { IssueOnAiv<Quantization>(instruction); }

}  // namespace asctwin
