// Fixpipe, which takes sums out of L0C and converts them on the way.
#include <bit>
#include <cmath>

#include "device/arithmetic.h"
#include "device/cube_unit.h"
#include "device/matrix_views.h"
#include "device/routes.h"

namespace asctwin {
namespace {

struct QuantizerWord {
  // The chip keeps ten bits of the scale's fraction.
  float Scale() const { return std::bit_cast<float>(static_cast<uint32_t>(bits) & 0xFFFFE000); }
  // If this is not 0, an integer sum is first shifted right by as much, and held to 16 bits.
  int Shift() const { return (bits >> 36 & 1) != 0 ? static_cast<int>(bits >> 32 & 15) + 1 : 0; }
  int Offset() const { return static_cast<int>(static_cast<int64_t>(bits << 18) >> 55); }
  bool IsSigned() const { return (bits >> 46 & 1) != 0; }

  uint64_t bits;
};

class Requantizer {
 public:
  Requantizer(const Core& core, const MatrixStore& store)
      : core_(core), in_(store), words_(store.src.columns.count, {store.conversion.word}) {
    if (const MatrixView words = WordsOf(store); ElementsOf(words) != 0)
      Gather(reinterpret_cast<std::byte*>(words_.data()), 0, words);
  }

  // From dense sums, which it overwrites, to dense results.
  const std::byte* Convert(std::byte* sums) const {
    const size_t count = ElementsOf(in_.src);
    const bool scales = in_.conversion.kind != Requantization::Kind::None;
    auto* floats = reinterpret_cast<float*>(sums);
    auto* integers = reinterpret_cast<int32_t*>(sums);
    const bool isWhole = in_.src.type == ElementType::Int32;
    for (size_t i = 0; in_.conversion.relu && i < count; ++i) {
      if (isWhole ? integers[i] < 0 : floats[i] < 0) integers[i] = 0;
    }
    if (in_.dst.type == ElementType::Int32) return sums;
    if (isWhole)
      ForEach([&](size_t i, QuantizerWord word) { floats[i] = static_cast<float>(Shifted(integers[i], word)); });
    if (scales) ForEach([&](size_t i, QuantizerWord word) { floats[i] *= word.Scale(); });
    if (in_.dst.type == ElementType::Float32) return sums;

    std::byte* results = MatrixStaging<Requantizer>(count * DenseBytesOf(in_.dst.type));
    if ((SetOf(in_.dst.type) & types::kInts8) != 0) {
      ForEach([&](size_t i, QuantizerWord word) { results[i] = ToByte(floats[i], word); });
    } else {
      const Overflow overflow = CastOverflow(core_, in_.dst.type, CastSaturation::Unstated);
      simd::FindConvert(in_.dst.type, ElementType::Float32, in_.conversion.rounding, overflow)(results, floats, count);
    }
    return results;
  }

 private:
  template <class Visit>
  void ForEach(Visit visit) const {
    for (size_t row = 0, i = 0; row < in_.src.rows.count; ++row) {
      for (const QuantizerWord word : words_) visit(i++, word);
    }
  }

  int32_t Shifted(int32_t sum, QuantizerWord word) const {
    if (word.Shift() == 0 || core_.HasVectorRegisters()) return sum;
    return std::clamp<int32_t>(sum >> word.Shift(), INT16_MIN, INT16_MAX);
  }

  static std::byte ToByte(float value, QuantizerWord word) {
    const int rounded = std::isnan(value) ? 0 : static_cast<int>(std::rint(std::clamp(value, -256.0F, 255.0F)));
    const int least = word.IsSigned() ? INT8_MIN : 0;
    return static_cast<std::byte>(std::clamp(rounded + word.Offset(), least, least + UINT8_MAX));
  }

  const Core& core_;
  const MatrixStore& in_;
  std::vector<QuantizerWord> words_;
};

}  // namespace

MatrixView WordsOf(const MatrixStore& store) {
  const bool hasThem = store.conversion.kind == Requantization::Kind::WordPerColumn;
  return RowMajor(store.conversion.words, ElementType::UInt64, hasThem ? 1 : 0, store.src.columns.count, 0);
}

void RunStore(Core& core, const MatrixStore& store, const std::optional<AtomicMode>& atomic) {
  const MatrixView& dst = store.dst;
  if (core.listener != nullptr) {
    const MatrixView words = WordsOf(store);
    Footprint& footprint = core.BeginFootprint(store.api, Pipe::FIX);
    footprint.atomic = atomic.has_value();
    AddFlows(footprint.flows, store.src, Use::Read);
    AddFlows(footprint.flows, words, Use::Read);
    AddFlows(footprint.flows, dst, Use::Write);
    footprint.trace = [&](std::vector<Flow>& moves) {
      TraceElements(moves, dst, store.src);
      MatrixView repeated = words;
      repeated.rows.count *= dst.rows.count;
      const size_t first = moves.size();
      TraceElements(moves, dst, repeated);
      for (Flow& move : std::span(moves).subspan(first)) move.src[0].place = &words.place;
    };
    core.Announce();
  }
  const size_t columns = store.src.columns.count;
  std::byte* sums = MatrixStaging<MatrixStore>(ElementsOf(store.src) * sizeof(float));
  Gather(sums, columns, store.src);
  const std::byte* results = Requantizer(core, store).Convert(sums);
  if (!atomic) return Scatter(dst, results, columns);

  const simd::Loop combine = RequireLoop(core, store.api, atomic->op, atomic->type);
  const size_t bytes = ElementsOf(dst) * DenseBytesOf(dst.type);
  std::byte* totals = MatrixStaging<AtomicMode>(bytes);
  const std::lock_guard lock(AtomicCopyMutex());
  Gather(totals, columns, dst);
  const size_t count = bytes / DenseBytesOf(atomic->type);
  combine(totals, {totals}, {results}, count);
  Saturation(core, atomic->type).Apply(totals, count);
  Scatter(dst, totals, columns);
}

void Issue(const MatrixStore& instruction) {
  Core& core = Enter();
  MatrixStore store = instruction;
  if (!RunsCubeWork(core, store.api) || ElementsOf(store.src) == 0) return;
  if (store.src.place.memory != OnChip::L0C) {
    core.Fail(FaultKind::BadArgument, "{}: the source must be in the L0C, but is in the {}", store.api,
              NameOf(store.src.place.memory));
  }
  RouteOf(core, store.api, store.dst.place, &store.src.place);
  RequireView(core, store.api, "the source", store.src, Use::Read);
  RequireView(core, store.api, "the destination", store.dst, Use::Write);
  if (const MatrixView words = WordsOf(store); ElementsOf(words) != 0)
    RequireView(core, store.api, "the tensor of quantisation parameters", words, Use::Read);
  const bool isGlobal = store.dst.place.space == Space::Global;
  if (!isGlobal && store.dst.place.memory == OnChip::UB)
    store.dst.place = InUbOf(core, store.api, store.subBlock, store.dst.place);
  FollowUnitFlags(core, store.api, Pipe::FIX, store.src, store.unitFlag);
  RunStore(core, store, isGlobal ? AtomicModeOf(core.registers) : std::nullopt);
}

}  // namespace asctwin
