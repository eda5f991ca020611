// Runs GatherMask, and Extract, which is made of it.
#include <bit>
#include <cstring>

#include "device/core/operands.h"
#include "device/vector/rules.h"

namespace asctwin {
namespace {

// Far more than the UB holds, so only a runaway with strides of 0 has as many.
constexpr uint64_t kMostLanes = 1 << 24;

template <class T>
class Compaction : public Step {
 public:
  Compaction(Core& core, const CompactInstruction& instruction, uint64_t& kept)
      : core_(core), in_(instruction), kept_(kept) {}

  // How much is written depends on the data, so this has to choose the elements.
  bool Plan() {
    if (Lanes() == 0) {
      NoticeNoWork(core_, in_.api, in_.repeats == 0 ? "repeatTimes" : "the mask");
      return false;
    }
    RequireSources(Lanes());
    T* end = packed_ = reinterpret_cast<T*>(Staging<std::byte>(Lanes() * sizeof(T)));
    ForEachChosen([&](const T* element) { *end++ = ElementAt<T>(element); });
    kept_ = end - packed_;
    RequireOperand(core_, in_.api, "the destination", in_.dst, kept_ * sizeof(T), Use::Write);
    return true;
  }

  Work Describe() const { return {in_.api, Operation::Compact, in_.src.type, in_.src.type, Lanes()}; }

  void AddFlows(Footprint& footprint) const {
    const uint32_t together = in_.src.blockStride == 1 ? in_.lanes : kBlockLanes;
    for (uint32_t repeat = 0; repeat < in_.repeats; ++repeat) {
      if (const Place& pattern = in_.pattern.place; HasPatternTensor()) {
        footprint.flows.push_back(
            {Flow::Kind::Address,
             {},
             {Span{&pattern, BitAddress(pattern.address + PatternOffset(repeat)), 1, in_.lanes}}});
      }
      for (uint32_t lane = 0; lane < in_.lanes; lane += together) {
        const uint64_t count = std::min(together, in_.lanes - lane);
        footprint.flows.push_back(
            {Flow::Kind::Shuffle, {}, {BytesAt(in_.src.place, SourceOffset(repeat, lane), count * sizeof(T))}});
      }
    }
    if (kept_ != 0) footprint.flows.push_back({Flow::Kind::Shuffle, BytesAt(in_.dst, 0, kept_ * sizeof(T))});
    footprint.trace = [this](std::vector<Flow>& moves) {
      uint64_t kept = 0;
      ForEachChosen([&](const T* element) {
        moves.push_back({Flow::Kind::Lanes,
                         BytesAt(in_.dst, kept++ * sizeof(T), sizeof(T)),
                         {ByteSpan(in_.src.place, element, sizeof(T))}});
      });
    };
  }

  void Run() const {
    if (kept_ != 0) std::memcpy(in_.dst.address, packed_, kept_ * sizeof(T));
  }

 private:
  static constexpr uint32_t kBlockLanes = kBlockBytes / sizeof(T);

  uint64_t Lanes() const { return uint64_t{in_.repeats} * in_.lanes; }
  bool HasPatternTensor() const { return in_.pattern.kind == Operand::Kind::Tensor; }
  uint64_t PatternOffset(uint64_t repeat) const { return repeat * in_.pattern.repeatStride * kBlockBytes; }
  uint64_t SourceOffset(uint64_t repeat, uint64_t lane) const {
    return (repeat * in_.src.repeatStride + lane / kBlockLanes * in_.src.blockStride) * kBlockBytes +
           lane % kBlockLanes * sizeof(T);
  }

  void RequireSources(uint64_t lanes) const {
    if (lanes > kMostLanes) {
      core_.Fail(FaultKind::BadArgument, "{}: all repeats together have at most {} lanes, but these have {}", in_.api,
                 kMostLanes, lanes);
    }
    const uint32_t last = in_.repeats - 1;
    const uint32_t furthest = in_.src.blockStride == 0 ? std::min(in_.lanes, kBlockLanes) : in_.lanes;
    RequireOperand(core_, in_.api, "the source", in_.src.place, SourceOffset(last, furthest - 1) + sizeof(T),
                   Use::Read);
    if (HasPatternTensor())
      RequireOperand(core_, in_.api, "the pattern", in_.pattern.place, PatternOffset(last) + (in_.lanes + 7) / 8,
                     Use::Read);
  }

  // Calls `visit` with each chosen element of the source.
  template <class Visit>
  ASCTWIN_INLINE void ForEachChosen(Visit visit) const {
    const uint32_t lanes = in_.lanes;
    for (uint32_t repeat = 0; repeat < in_.repeats; ++repeat) {
      for (uint32_t lane = 0; lane < lanes; lane += kBlockLanes) {
        uint32_t bits = in_.fixedPattern;
        if (HasPatternTensor())
          std::memcpy(&bits, in_.pattern.place.address + PatternOffset(repeat) + lane / 8, kBlockLanes / 8);
        bits &= ~0U >> (32 - std::min(kBlockLanes, lanes - lane));
        const auto* block = reinterpret_cast<const T*>(in_.src.place.address + SourceOffset(repeat, lane));
        for (; bits != 0; bits &= bits - 1) visit(block + std::countr_zero(bits));
      }
    }
  }

  Core& core_;
  const CompactInstruction& in_;
  uint64_t& kept_;
  T* packed_ = nullptr;
};

}  // namespace

uint64_t Issue(const CompactInstruction& instruction) {
  uint64_t kept = 0;
  switch (BitsOf(instruction.src.type)) {
    case 8: IssueOnAiv<Compaction<uint8_t>>(instruction, kept); break;
    case 16: IssueOnAiv<Compaction<uint16_t>>(instruction, kept); break;
    default: IssueOnAiv<Compaction<uint32_t>>(instruction, kept); break;
  }
  return kept;
}

}  // namespace asctwin
