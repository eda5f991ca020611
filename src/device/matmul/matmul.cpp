#include "asctwin/abi/matmul.h"

#include "device/copy/routes.h"
#include "device/cube/cube_unit.h"
#include "device/cube/matrix_views.h"
#include "device/global_memory.h"
#include "device/matmul/callbacks.h"
#include "device/matmul/matmul_rules.h"
#include "device/matmul/tiled_product.h"
#include "device/sync/core_sync.h"

namespace asctwin {
namespace {

using Format = MatmulOperand::Format;
using Batching = MatmulOperand::Batching;
using Policy = MatmulState::Policy;
using Driver = MatmulState::Driver;

// Large enough for OpenBLAS to be at its best, and small enough for the second cache.
constexpr uint32_t kPanelSide = 512;

// The vendor's B, S, N, G and D.
struct BatchAxes {
  int64_t batches, rows, heads, groups, columns;
};

// Makes a view that of matrix `index` of its batch.
void PickFromBatch(MatrixView& view, Batching batching, const BatchAxes& axes, int64_t index, int64_t givenStride) {
  const int64_t heads = std::max<int64_t>(axes.heads * axes.groups, 1);
  const bool hasFractals = view.columns.group != UINT32_MAX;
  int64_t stride = hasFractals ? view.columns.groupStep * FractalsFor(view.columns.count, view.columns.group)
                               : view.rows.step * view.rows.count;
  int64_t skipped = 0;
  if (batching != Batching::Stacked) {
    stride = axes.columns;
    view.rows.step = (batching == Batching::UnderRows ? axes.batches : 1) * heads * axes.columns;
    if (batching == Batching::UnderBatches) skipped = index / heads * (axes.rows - 1) * heads * axes.columns;
  }
  view.place.address += (givenStride != 0 ? index * givenStride : index * stride + skipped) * BitsOf(view.type) / 8;
}

class MatmulStep {
 public:
  MatmulStep(Core& core, MatmulState& state, const char* api)
      : core_(core), state_(state), tiling_(state.tiling), api_(api) {
    RunsCubeWork(core, api);
    const bool onCube =
        !core.block->IsMixed() || state.driver == Driver::CubeCore || state.driver == Driver::CubeCoreForAll;
    takesPart_ = onCube == core.role.isAic;
    if (!takesPart_) return;
    CheckTiling();
    if (core.Wants(kBrokenRules)) CheckMatmulRules(core, state, api);
    // The object orders its own work with all that the core has done.
    core.Drain(Pipe::All);
    saved_ = {std::exchange(core.cube.registers.roundsToHFloat32, state.roundsToHFloat32),
              std::exchange(core.cube.registers.tiesGoAway, state.tiesGoAway)};
  }

  bool NextTile(bool keepsSums, const Place* sums) {
    if (!takesPart_) return false;
    while (state_.nextTile < TileCount() && !IsWanted(TileAt(state_.nextTile))) ++state_.nextTile;
    const bool found = state_.nextTile < TileCount();
    if (found) {
      const Tile tile = TileAt(state_.currentTile = state_.nextTile);
      Multiply(tile, keepsSums, sums != nullptr ? InL0C(*sums, tile) : OwnSums(tile));
    }
    state_.nextTile = found ? state_.nextTile + 1 : 0;
    Finish(true);
    return found;
  }

  void StoreTile(const MatmulTarget& target) {
    if (takesPart_ && (state_.currentTile < 0 || state_.currentTile >= TileCount()))
      core_.Fail(FaultKind::BadArgument, "{}: there is no tile to get; Iterate must come first, and return true", api_);
    OnceForTheBlock(target, [&] { Store(TileAt(state_.currentTile), target); });
  }

  void All(const MatmulTarget& target) {
    OnceForTheBlock(target, [&] { Sweep(target); });
  }

  void Batch(const MatmulTarget& target, const MatmulBatch& batch) {
    const uint32_t count = std::max(batch.ofA, batch.ofB);
    if (takesPart_ && (batch.ofA == 0 || batch.ofB == 0 || count % batch.ofA != 0 || count % batch.ofB != 0)) {
      core_.Fail(FaultKind::BadArgument,
                 "{}: one of batchA and batchB must be a multiple of the other, but they are {} and {}", api_,
                 batch.ofA, batch.ofB);
    }
    OnceForTheBlock(target, [&] {
      for (int64_t index = 0; index < int64_t{count} * batch.rounds; ++index) {
        inBatch_ = {index / (count / batch.ofA), index / (count / batch.ofB), index, batch.strideA, batch.strideB};
        Sweep({target.place, target.atomic});
      }
    });
  }

 private:
  struct BatchPosition {
    int64_t a, b, c, strideA, strideB;
  };

  uint32_t Rows() const { return tiling_.singleCoreM; }
  uint32_t Columns() const { return tiling_.singleCoreN; }
  uint32_t Depth() const { return tiling_.singleCoreK; }
  bool IsSparse() const { return state_.index.type != ElementType::Undefined; }
  ElementType SumType() const {
    return (SetOf(state_.a.type) & (types::kInts8 | types::kI4)) != 0 ? ElementType::Int32 : ElementType::Float32;
  }

  void CheckTiling() const {
    if (std::min({tiling_.singleCoreM, tiling_.singleCoreN, tiling_.singleCoreK}) < 0 ||
        std::min({tiling_.baseM, tiling_.baseN, tiling_.baseK}) <= 0) {
      core_.Fail(FaultKind::BadArgument,
                 "{}: the tiling's sizes must be positive, but a core has {} x {} x {} and a tile {} x {} x {}; was it "
                 "given to REGIST_MATMUL_OBJ or Init?",
                 api_, tiling_.singleCoreM, tiling_.singleCoreN, tiling_.singleCoreK, tiling_.baseM, tiling_.baseN,
                 tiling_.baseK);
    }
    const auto requireRoom = [&](OnChip memory, uint64_t rows, uint64_t columns, uint32_t bits) {
      const uint32_t size = SizeOf(memory, core_.Arch());
      if (rows * columns > uint64_t{8} * size / bits) {
        core_.Fail(FaultKind::LocalMemoryFull,
                   "{}: a tile of {} x {} elements of {} bits does not fit the {}, which has {} bytes", api_, rows,
                   columns, bits, NameOf(memory), size);
      }
    };
    requireRoom(OnChip::L0A, tiling_.baseM, tiling_.baseK, BitsOf(state_.a.type));
    requireRoom(OnChip::L0B, tiling_.baseK / (IsSparse() ? 2 : 1), tiling_.baseN, BitsOf(state_.b.type));
    requireRoom(OnChip::L0C, tiling_.baseM, tiling_.baseN, BitsOf(SumType()));
  }

  void Finish(bool waits) const {
    if (waits) core_.Drain(Pipe::All);
    std::tie(core_.cube.registers.roundsToHFloat32, core_.cube.registers.tiesGoAway) = saved_;
  }

  // Results in GM that a whole block shares are written by one of its cores.
  template <class Work>
  void OnceForTheBlock(const MatmulTarget& target, Work work) {
    const Block& block = *core_.block;
    const bool isShared = block.IsMixed() && target.place.space == Space::Global;
    const Core* worker = !isShared                                  ? nullptr
                         : state_.driver == Driver::FirstVectorCore ? &block.Aiv(0)
                         : state_.driver == Driver::CubeCoreForAll  ? block.Aic()
                                                                    : nullptr;
    if (takesPart_ && (worker == nullptr || worker == &core_)) work();
    if (takesPart_) Finish(target.waits);
    if (worker == &core_)
      SendSignal(core_, kResultsEvent);
    else if (worker != nullptr && !core_.role.isAic)
      AwaitResults(core_, api_, *worker);
  }

  // ---- Tiles

  int64_t TilesDown() const { return FractalsFor(Rows(), tiling_.baseM); }
  int64_t TilesAcross() const { return FractalsFor(Columns(), tiling_.baseN); }
  int64_t TilesDeep() const { return state_.stepsThroughDepth ? FractalsFor(Depth(), tiling_.baseK) : Depth() != 0; }
  int64_t TileCount() const { return TilesDown() * TilesAcross() * TilesDeep(); }

  Tile TileAt(int64_t number) const {
    const int64_t flat = number / TilesDeep();
    const bool downFirst = tiling_.iterateOrder != 1;
    return {NthSlice(downFirst ? flat % TilesDown() : flat / TilesAcross(), tiling_.baseM, Rows()),
            NthSlice(downFirst ? flat / TilesDown() : flat % TilesAcross(), tiling_.baseN, Columns()),
            NthSlice(number % TilesDeep(), state_.stepsThroughDepth ? tiling_.baseK : Depth(), Depth())};
  }

  bool IsWanted(const Tile& tile) const {
    const uint32_t down = tile.rows.first / tiling_.baseM;
    const uint32_t across = tile.columns.first / tiling_.baseN;
    return state_.policy == Policy::Upper ? down <= across : state_.policy != Policy::Lower || down >= across;
  }

  void Sweep(MatmulTarget target) {
    if (TileCount() == 0) return;
    ++state_.generation;
    if (state_.policy == Policy::All && !target.isSequential && !state_.callbacks.Any()) {
      for (uint32_t down = 0; down < FractalsFor(Rows(), kPanelSide); ++down) {
        for (uint32_t across = 0; across < FractalsFor(Columns(), kPanelSide); ++across) {
          const Tile panel{NthSlice(down, kPanelSide, Rows()), NthSlice(across, kPanelSide, Columns()), {0, Depth()}};
          Multiply(panel, false, OwnSums(panel));
          Store(panel, target);
        }
      }
      return;
    }
    for (int64_t number = 0; number < TileCount(); number += TilesDeep()) {
      Tile tile = TileAt(number);
      if (!IsWanted(tile)) continue;
      tile.depth = {0, Depth()};
      Multiply(tile, false, OwnSums(tile));
      Store(tile, target);
      if (target.isSequential)
        target.place.address += uint64_t{tile.rows.count} * tile.columns.count * DenseBytesOf(state_.c.type);
    }
  }

  // ---- Operands

  // As it is stored. In GM, `rows` x `columns` are part of a matrix of the whole sizes.
  MatrixView Stored(const MatmulOperand& operand, uint32_t rows, uint32_t columns, int64_t wholeRows,
                    int64_t wholeColumns) const {
    const ElementType type = operand.type;
    if (operand.place.space == Space::Local) {
      wholeRows = rows;
      wholeColumns = static_cast<int64_t>(AlignUp(columns, ElementsInBlock(type)));
    }
    if (operand.format == Format::Fractals)
      return Nz(operand.place, type, rows, columns, static_cast<int64_t>(AlignUp(wholeRows, kFractalRows)));
    return RowMajor(operand.place, type, rows, columns, operand.format == Format::Vector ? columns : wholeColumns);
  }

  MatrixView Operand(const char* name, const MatmulOperand& operand, Slice rows, Slice columns, bool isLeft) const {
    if (!operand.isSet) core_.Fail(FaultKind::BadArgument, "{}: SetTensor{} must come first", api_, isLeft ? 'A' : 'B');
    if (operand.format == Format::Scalar) {
      auto* value = reinterpret_cast<std::byte*>(const_cast<uint64_t*>(&operand.scalar));
      return {{value, value, sizeof operand.scalar, -1, Space::Local, OnChip::L0A},
              operand.type,
              {rows.count, 0},
              {columns.count, 0}};
    }
    const uint32_t sparsity = !isLeft && IsSparse() ? 2 : 1;
    const uint32_t height = isLeft ? Rows() : FractalsFor(Depth(), sparsity);
    const uint32_t width = isLeft ? Depth() : Columns();
    const int32_t wholeHeight = isLeft ? tiling_.M : static_cast<int32_t>(FractalsFor(tiling_.Kb, sparsity));
    const int32_t wholeWidth = isLeft ? tiling_.Ka : tiling_.N;
    const bool isTransposed = operand.isTransposed != (operand.format == Format::ColumnMajor);
    MatrixView view = isTransposed ? Stored(operand, width, height, wholeWidth, wholeHeight)
                                   : Stored(operand, height, width, wholeHeight, wholeWidth);
    const auto& t = tiling_;
    if (inBatch_ && isLeft) {
      PickFromBatch(view, operand.batching,
                    {t.ALayoutInfoB, t.ALayoutInfoS, t.ALayoutInfoN, t.ALayoutInfoG, t.ALayoutInfoD}, inBatch_->a,
                    inBatch_->strideA);
    } else if (inBatch_) {
      PickFromBatch(view, operand.batching,
                    {t.BLayoutInfoB, t.BLayoutInfoS, t.BLayoutInfoN, t.BLayoutInfoG, t.BLayoutInfoD}, inBatch_->b,
                    inBatch_->strideB);
    }
    if ((isLeft ? state_.callbacks.loadA : state_.callbacks.loadB) != nullptr)
      return LoadedByCallback(core_, state_, isLeft ? Side::Left : Side::Right, view.place, rows, columns);
    view = (isTransposed ? view.Transposed() : view).Rows(rows.first, rows.count).Columns(columns.first, columns.count);
    RequireView(core_, api_, name, view, Use::Read);
    return view;
  }

  // With a row for each row of A or column of B. Scales lie in pairs along K, whichever way the matrix is stored.
  MatrixView Scales(Side side, Slice lines, Slice depth) const {
    const bool isLeft = side == Side::Left;
    const MatmulOperand& scales = isLeft ? state_.scalesOfA : state_.scalesOfB;
    if (!scales.isSet)
      core_.Fail(FaultKind::BadArgument, "{}: SetTensorScale{} must come first", api_, isLeft ? 'A' : 'B');
    const bool isPart = scales.place.space == Space::Global;
    const int64_t wholeLines = isPart ? (isLeft ? tiling_.M : tiling_.N) : (isLeft ? Rows() : Columns());
    const uint32_t wholeDepth = isPart ? (isLeft ? tiling_.Ka : tiling_.Kb) : Depth();
    MatrixView view = ScaleFractals(scales.place, 0, 0, wholeDepth);
    if (scales.format != Format::Fractals) {
      const bool hasLinesAlongK = scales.isTransposed != isLeft;
      view.rows = {0, hasLinesAlongK ? 2 * int64_t{FractalsFor(wholeDepth, 2 * kElementsPerScale)} : 2};
      view.columns.groupStep = hasLinesAlongK ? 2 : 2 * wholeLines;
    }
    view = view.Rows(lines.first, lines.count)
               .Columns(depth.first / kElementsPerScale, FractalsFor(depth.count, kElementsPerScale));
    RequireView(core_, api_, isLeft ? "the scales of A" : "the scales of B", view, Use::Read);
    return view;
  }

  MatrixView Index(Slice depth, Slice columns) const {
    if (!state_.index.isSet) core_.Fail(FaultKind::BadArgument, "{}: SetSparseIndex must come first", api_);
    const MatrixView view =
        IndexFractals(state_.index.place, 0, 0, static_cast<int64_t>(AlignUp(tiling_.N, kFractalRows)))
            .Rows(depth.first / 8, FractalsFor(depth.count, 8))
            .Columns(columns.first, columns.count);
    RequireView(core_, api_, "the index", view, Use::Read);
    return view;
  }

  MatrixView Bias(Slice columns) const {
    const uint32_t before = inBatch_ && state_.biasHasBatches ? inBatch_->c * Columns() : 0;
    const MatrixView view =
        RowMajor(state_.bias.place, state_.bias.type, 1, 0, 0).Columns(before + columns.first, columns.count);
    RequireView(core_, api_, "the bias", view, Use::Read);
    return view;
  }

  MatrixView Result(const MatmulTarget& target, uint32_t rows, uint32_t columns) const {
    const MatmulOperand& c = state_.c;
    const bool isPart = !target.isSequential && target.place.space == Space::Global;
    const int64_t wholeRows = isPart ? tiling_.M : rows;
    const int64_t wholeColumns = target.isSequential         ? columns
                                 : state_.resultColumns != 0 ? state_.resultColumns
                                 : isPart                    ? tiling_.N
                                                             : columns;
    if (c.format == Format::ColumnMajor) return RowMajor(target.place, c.type, columns, rows, wholeRows).Transposed();
    if (c.format == Format::Fractals) {
      const uint32_t width = state_.splitsChannels ? kFractalRows / 2 : std::max(kFractalRows, ElementsInBlock(c.type));
      return Nz(target.place, c.type, rows, columns,
                isPart ? wholeRows : static_cast<int64_t>(AlignUp(rows, kFractalRows)), width);
    }
    const uint32_t unit = c.format == Format::AlignedRows ? ElementsInBlock(c.type) : 1;
    return RowMajor(target.place, c.type, rows, columns, static_cast<int64_t>(AlignUp(wholeColumns, unit)));
  }

  MatrixView OwnSums(const Tile& tile) const {
    if (state_.callbacks.store != nullptr) return SumsForCallback(core_, state_, SumType(), tile);
    std::vector<std::byte>& memory = core_.cube.sums[&state_];
    const size_t bytes = sizeof(float) * tile.rows.count * tile.columns.count;
    if (memory.size() < bytes) memory.resize(bytes);
    return RowMajor({memory.data(), memory.data(), static_cast<uint32_t>(bytes), -1, Space::Local, OnChip::L0C},
                    SumType(), tile.rows.count, tile.columns.count, tile.columns.count);
  }

  MatrixView InL0C(const Place& place, const Tile& tile) const {
    const MatrixView view = Nz(place, SumType(), tile.rows.count, tile.columns.count,
                               static_cast<int64_t>(AlignUp(tile.rows.count, kFractalRows)), kFractalRows);
    RequireView(core_, api_, "the result", view, Use::Write);
    return view;
  }

  // ---- Work

  void Multiply(const Tile& tile, bool keepsSums, const MatrixView& sums) const {
    using Start = MatrixProduct::Start;
    // Whole numbers of what a product takes at once, and few enough for one view.
    constexpr uint32_t kMostDepth = 8192;
    const uint32_t atOnce = state_.callbacks.Any() ? tiling_.baseK : kMostDepth;
    for (uint32_t part = 0; part < FractalsFor(tile.depth.count, atOnce); ++part) {
      if (core_.stopping->load()) core_.Stop();
      Slice depth = NthSlice(part, atOnce, tile.depth.count);
      depth.first += tile.depth.first;
      const Start start = keepsSums || part != 0                  ? Start::Kept
                          : state_.bias.isSet && depth.first == 0 ? Start::Bias
                                                                  : Start::Zero;
      const Slice rowsOfB = IsSparse() ? Slice{depth.first / 2, FractalsFor(depth.count, 2)} : depth;
      MatrixProduct product{api_, sums, Operand("A", state_.a, tile.rows, depth, true),
                            Operand("B", state_.b, rowsOfB, tile.columns, false), start};
      if (start == Start::Bias) product.bias = Bias(tile.columns);
      if (IsSparse()) product.index = Index(depth, tile.columns);
      if (state_.scalesOfA.type != ElementType::Undefined) {
        product.scalesOfA = Scales(Side::Left, tile.rows, depth);
        product.scalesOfB = Scales(Side::Right, tile.columns, depth).Transposed();
      }
      if (core_.Wants(kInstructions))
        core_.Tell(kInstructions, &CoreObserver::OnTiledProduct, TilingOf(state_, product));
      RunProduct(core_, product, Origin::Model);
      core_.Drain(Pipe::M);
    }
    core_.flags.Join({Pipe::M, Pipe::S});
  }

  void Store(const Tile& tile, const MatmulTarget& target) const {
    MatrixStore store{api_, {}, OwnSums(tile), state_.conversion};
    const auto half = [&](uint32_t total, uint32_t length) {
      return core_.role.subBlock == 0 ? Slice{0, std::min(length, total)}
                                      : Slice{length, total - std::min(length, total)};
    };
    if (state_.policy == Policy::HalfTheRows) {
      const Slice rows = half(tile.rows.count, (tile.rows.count + 1) / 2);
      store.src = store.src.Rows(rows.first, rows.count);
    } else if (state_.policy == Policy::HalfTheColumns) {
      const Slice columns = half(tile.columns.count, tiling_.baseN / 2);
      store.src = store.src.Columns(columns.first, columns.count);
    }
    const uint32_t rows = store.src.rows.count;
    const uint32_t columns = store.src.columns.count;
    if (rows == 0 || columns == 0) return;

    store.dst = target.isSequential ? Result(target, rows, columns) : Result(target, Rows(), Columns());
    const auto& t = tiling_;
    if (inBatch_) {
      PickFromBatch(store.dst, target.place.space == Space::Global ? state_.c.batching : Batching::Stacked,
                    {t.CLayoutInfoB, t.CLayoutInfoS1, t.CLayoutInfoN, t.CLayoutInfoG, t.CLayoutInfoS2}, inBatch_->c, 0);
    }
    if (!target.isSequential) store.dst = store.dst.Rows(tile.rows.first, rows).Columns(tile.columns.first, columns);
    constexpr Op kOps[] = {Op::Add, Op::Add, Op::Max, Op::Min};
    if (target.atomic > 3)
      core_.Fail(FaultKind::BadArgument, "{}: enAtomic must be 0 to 3, but is {}", api_, target.atomic);
    const auto atomic =
        target.atomic != 0 ? std::optional(AtomicMode{kOps[target.atomic], state_.c.type}) : std::nullopt;
    if (state_.callbacks.store != nullptr) return StoreByCallback(core_, state_, store, tile, atomic);
    RequireView(core_, api_, "C", store.dst, Use::Write);
    CheckConversion(store, tile.columns.first);
    RunStore(core_, store, atomic, Origin::Model);
    // The sums are the object's own business, whenever its results arrive.
    core_.flags.Join({Pipe::FIX, Pipe::M});
    core_.Drain(Pipe::FIX);
  }

  void CheckConversion(MatrixStore& store, uint32_t firstColumn) const {
    const bool needsScale =
        SumType() == ElementType::Int32 ? state_.c.type != ElementType::Int32 : BitsOf(state_.c.type) == 8;
    if (needsScale && store.conversion.kind == Requantization::Kind::None)
      core_.Fail(FaultKind::BadArgument, "{}: results of this type need SetQuantScalar or SetQuantVector first", api_);
    if (store.conversion.kind != Requantization::Kind::WordPerColumn) return;
    store.conversion.words.address += sizeof(uint64_t) * firstColumn;
    RequireView(core_, api_, "the tensor of quantisation parameters", WordsOf(store), Use::Read);
  }

  Core& core_;
  MatmulState& state_;
  const AscendC::tiling::TCubeTiling& tiling_;
  const char* api_;
  bool takesPart_;
  std::pair<bool, bool> saved_;
  std::optional<BatchPosition> inBatch_;
};

}  // namespace

void MatmulState::SetWholeShape(int32_t m, int32_t n, int32_t ka, int32_t kb, int32_t columnsOfC) {
  std::tie(tiling.M, tiling.N, tiling.Ka, tiling.Kb, resultColumns) = std::tuple(m, n, ka, kb, columnsOfC);
}

bool MultiplyTile(MatmulState& state, bool keepsSums, const Place* sums) {
  return MatmulStep(Enter(), state, "Iterate").NextTile(keepsSums, sums);
}
void StoreTile(MatmulState& state, const MatmulTarget& target) {
  MatmulStep(Enter(), state, "GetTensorC").StoreTile(target);
}
void MultiplyAll(MatmulState& state, const MatmulTarget& target) {
  MatmulStep(Enter(), state, "IterateAll").All(target);
}
void MultiplyBatch(MatmulState& state, const MatmulTarget& target, const MatmulBatch& batch) {
  MatmulStep(Enter(), state, "IterateBatch").Batch(target, batch);
}
void WaitForMatmul() { Enter().Drain(Pipe::All); }

}  // namespace asctwin
