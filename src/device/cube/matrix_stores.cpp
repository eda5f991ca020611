// Fixpipe, which takes sums out of L0C and converts them on the way.
#include <bit>
#include <cmath>

#include "device/copy/routes.h"
#include "device/cube/cube_unit.h"
#include "device/cube/matrix_views.h"
#include "device/vector/arithmetic.h"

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
    if (word.Shift() == 0 || !core_.Arch().shiftsSums) return sum;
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

class StoreStep : public Step {
 public:
  StoreStep(Core& core, const MatrixStore& instruction, const std::optional<AtomicMode>& atomic, Origin origin)
      : core_(core), in_(instruction), atomic_(atomic), origin_(origin), words_(WordsOf(instruction)) {}

  // Fixpipe and Matmul have different rules for their operands, so each has checked its own.
  bool Plan() const { return true; }

  Work Describe() const {
    return {.api = in_.api,
            .operation = Operation::Fixpipe,
            .dstType = in_.dst.type,
            .srcType = in_.src.type,
            .elements = ElementsOf(in_.dst),
            .op = atomic_ ? std::optional(atomic_->op) : std::nullopt,
            .pipe = Pipe::FIX,
            .route = {Memory::L0C, MemoryOf(in_.dst.place)},
            .origin = origin_,
            .transfer = TransferOf(in_.dst, Use::Write)};
  }

  void AddFlows(Footprint& footprint) const {
    footprint.atomic = atomic_.has_value();
    AddViewFlows(footprint.flows, in_.src, Use::Read);
    AddViewFlows(footprint.flows, words_, Use::Read);
    AddViewFlows(footprint.flows, in_.dst, Use::Write);
    footprint.trace = [this](std::vector<Flow>& moves) {
      TraceElements(moves, in_.dst, in_.src);
      MatrixView repeated = words_;
      repeated.rows.count *= in_.dst.rows.count;
      const size_t first = moves.size();
      TraceElements(moves, in_.dst, repeated);
      for (Flow& move : std::span(moves).subspan(first)) move.src[0].place = &words_.place;
    };
  }

  void Run() const {
    const MatrixView& dst = in_.dst;
    const size_t columns = in_.src.columns.count;
    std::byte* sums = MatrixStaging<MatrixStore>(ElementsOf(in_.src) * sizeof(float));
    Gather(sums, columns, in_.src);
    const std::byte* results = Requantizer(core_, in_).Convert(sums);
    if (!atomic_) return Scatter(dst, results, columns);

    const simd::Loop combine = RequireLoop(core_, in_.api, atomic_->op, atomic_->type);
    const size_t bytes = ElementsOf(dst) * DenseBytesOf(dst.type);
    std::byte* totals = MatrixStaging<AtomicMode>(bytes);
    const std::lock_guard lock(AtomicCopyMutex());
    Gather(totals, columns, dst);
    const size_t count = bytes / DenseBytesOf(atomic_->type);
    combine(totals, {totals}, {results}, count);
    Saturation(core_, atomic_->type).Apply(totals, count);
    Scatter(dst, totals, columns);
  }

 private:
  Core& core_;
  const MatrixStore& in_;
  const std::optional<AtomicMode>& atomic_;
  const Origin origin_;
  const MatrixView words_;
};

}  // namespace

MatrixView WordsOf(const MatrixStore& store) {
  const bool hasThem = store.conversion.kind == Requantization::Kind::WordPerColumn;
  return RowMajor(store.conversion.words, ElementType::UInt64, hasThem ? 1 : 0, store.src.columns.count, 0);
}

void RunStore(Core& core, const MatrixStore& store, const std::optional<AtomicMode>& atomic, Origin origin) {
  Execute<StoreStep>(core, store, atomic, origin);
}

void Issue(const MatrixStore& instruction) {
  Core& core = Enter();
  MatrixStore store = instruction;
  if (!RunsCubeWork(core, store.api) || ElementsOf(store.src) == 0) return;
  core.PlaceIfUnset(store.src.place, OnChip::L0C, store.api, "the source");
  core.PlaceIfUnset(store.dst.place, OnChip::UB, store.api, "the destination");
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
  FollowUnitFlags(core, store.api, Pipe::FIX, ElementsOf(store.flagged) != 0 ? store.flagged : store.src,
                  store.unitFlag);
  RunStore(core, store, isGlobal ? AtomicModeOf(core.registers) : std::nullopt, Origin::Kernel);
}

}  // namespace asctwin
