#include "device/matmul/callbacks.h"

#include "base/align.h"
#include "device/adv/temporary_memory.h"
#include "device/cube/matrix_views.h"

namespace asctwin {
namespace {

// On the chip, the AIC runs a callback even where an AIV drives the object.
template <class Callback>
void RunAsAic(Core& core, CubeMemory& memory, Callback callback) {
  const Site site = core.site;
  const CoreRole role = std::exchange(core.role, {true, core.role.isMixed, 0, 1});
  coreRole = core.role;
  core.cube.standIn = &memory;
  core.Drain(Pipe::All);
  callback();
  core.site = site;
  core.Drain(Pipe::All);
  core.cube.standIn = nullptr;
  coreRole = core.role = role;
}

Place StartOf(CubeMemory& memory, OnChip which, size_t offset, uint32_t bytes) {
  std::byte* address = memory.Start(which) + offset;
  return {address, address, bytes, -1, Space::Local, which};
}

// One axis of an operand, which the MDL template loads several tiles at a time.
struct BlockAxis {
  BlockAxis(int32_t base, int32_t step, int32_t whole, bool takesSteps)
      : tile(base), block(base * (takesSteps ? std::max(step, 1) : 1)), length(whole) {}
  Slice BlockAround(Slice part) const { return NthSlice(part.first / block, block, length); }

  uint32_t tile;
  uint32_t block;
  uint32_t length;
};

}  // namespace

MatrixView LoadedByCallback(Core& core, const MatmulState& state, Side side, const Place& global, Slice rows,
                            Slice columns) {
  const auto& t = state.tiling;
  const bool isLeft = side == Side::Left;
  const bool isMdl = state.declared.isMdl;
  const BlockAxis depth(t.baseK, isLeft ? t.stepKa : t.stepKb, t.singleCoreK, isMdl);
  const BlockAxis down = isLeft ? BlockAxis(t.baseM, t.stepM, t.singleCoreM, isMdl) : depth;
  const BlockAxis across = isLeft ? depth : BlockAxis(t.baseN, t.stepN, t.singleCoreN, isMdl);
  const Slice blockRows = down.BlockAround(rows);
  const Slice blockColumns = across.BlockAround(columns);

  // L1 holds the block as it is stored, in the NZ format. Bytes are transposed in squares of 32 on their way to L0.
  const MatmulOperand& operand = isLeft ? state.a : state.b;
  const bool hasRowsAlongK = isLeft == operand.isTransposed;
  const uint32_t rowUnit = hasRowsAlongK ? std::max(kFractalRows, ElementsInBlock(operand.type)) : kFractalRows;
  const auto stored = [&](const Place& place, uint32_t height, uint32_t width) {
    if (operand.isTransposed) std::swap(height, width);
    return Nz(place, operand.type, height, width, static_cast<int64_t>(AlignUp(height, rowUnit)));
  };
  const MatrixView largest = stored({}, std::min(down.block, down.length), std::min(across.block, across.length));
  const uint64_t bytes =
      largest.columns.groupStep * FractalsFor(largest.columns.count, largest.columns.group) * BitsOf(operand.type) / 8;
  if (bytes > core.Arch().l1Bytes) {
    core.Fail(FaultKind::LocalMemoryFull, "the block that the callback for {} loads takes {} bytes, but L1 has {}",
              isLeft ? 'A' : 'B', bytes, core.Arch().l1Bytes);
  }

  const int64_t tilesInBlock = int64_t{down.block / down.tile} * (across.block / across.tile);
  const int64_t slots = std::clamp<int64_t>((isLeft ? t.depthA1 : t.depthB1) / tilesInBlock, 1,
                                            static_cast<int64_t>(core.Arch().l1Bytes / bytes));
  const int64_t alongK = (isLeft ? columns : rows).first / depth.block;
  const int64_t other = isLeft ? rows.first / down.block : columns.first / across.block;
  const int64_t number = other * FractalsFor(depth.length, depth.block) + alongK;
  CallbackMemory& own = core.cube.callbackMemories[{&state, isLeft}];
  const Place place = StartOf(own.memory, OnChip::L1, number % slots * bytes, bytes);
  const CallbackMemory::Contents wanted{state.generation, global.address, number};
  // What a callback leaves out of a block must count as undefined, as it does in the real L1.
  if (!own.slots.contains(number % slots))
    SpoilScratch(core, "Matmul", ByteSpan(place, place.address, bytes), Pipe::MTE2);
  if (std::exchange(own.slots[number % slots], wanted) != wanted) {
    const MatmulCallbacks::Load load = isLeft ? state.callbacks.loadA : state.callbacks.loadB;
    RunAsAic(core, own.memory, [&] {
      load(state, {place, place.bufferBytes}, global.address, static_cast<int>(blockRows.first / down.tile),
           static_cast<int>(blockColumns.first / across.tile), static_cast<int>(blockRows.count),
           static_cast<int>(blockColumns.count));
    });
  }
  const MatrixView block = stored(place, blockRows.count, blockColumns.count);
  return (operand.isTransposed ? block.Transposed() : block)
      .Rows(rows.first - blockRows.first, rows.count)
      .Columns(columns.first - blockColumns.first, columns.count);
}

MatrixView SumsForCallback(Core& core, const MatmulState& state, ElementType type, const Tile& tile) {
  const Place place = StartOf(core.cube.callbackMemories[{&state, true}].memory, OnChip::L0C, 0, core.Arch().l0cBytes);
  return Nz(place, type, tile.rows.count, tile.columns.count,
            static_cast<int64_t>(AlignUp(tile.rows.count, kFractalRows)), kFractalRows);
}

void StoreByCallback(Core& core, const MatmulState& state, const MatrixStore& store, const Tile& tile,
                     const std::optional<AtomicMode>& atomic) {
  const MatrixView& dst = store.dst;
  const uint32_t rows = store.src.rows.count;
  const uint32_t columns = store.src.columns.count;
  // The chip computes whole fractals, whose surplus columns come from the zeros beside B.
  const MatrixView surplus = store.src.Columns(columns, AlignUp(columns, kFractalRows) - columns);
  if (ElementsOf(surplus) != 0)
    Scatter(surplus, std::vector<std::byte>(ElementsOf(surplus) * sizeof(float)).data(), surplus.columns.count);

  AscendC::DataCopyOutParams params;
  params.cBurstNum = FractalsFor(columns);
  params.burstLen = rows * kFractalRows * sizeof(float) / kBlockBytes;
  params.dstStride = state.c.format == MatmulOperand::Format::Fractals
                         ? (dst.columns.groupStep - rows * dst.rows.step) / ElementsInBlock(dst.type)
                         : dst.rows.step;
  params.oriNSize = columns;
  params.quantScalar = store.conversion.word;
  params.cbufWorkspaceAddr = reinterpret_cast<uintptr_t>(store.conversion.words.address);
  params.curM = static_cast<int>(tile.rows.first) / state.tiling.baseM;
  params.curN = static_cast<int>(tile.columns.first) / state.tiling.baseN;
  const std::byte* corner = dst.place.address + (dst.rows.OffsetOf(0) + dst.columns.OffsetOf(0)) * BitsOf(dst.type) / 8;
  RunAsAic(core, core.cube.callbackMemories[{&state, true}].memory, [&] {
    if (atomic) SetAtomicCopies(atomic->op, atomic->type);
    state.callbacks.store(state, {store.src.place, store.src.place.bufferBytes}, corner, params);
    if (atomic) SetAtomicCopies(Op::Add, ElementType::Undefined);
  });
}

}  // namespace asctwin
