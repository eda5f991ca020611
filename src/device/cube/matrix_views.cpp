#include "device/cube/matrix_views.h"

#include <bit>
#include <cstring>

#include "asctwin/numerics/small_numbers.h"
#include "device/adv/high_level.h"
#include "simd/simd.h"

namespace asctwin {
namespace {

// Calls visit(index, count, offset) for the part of the axis in each group.
template <class Visit>
ASCTWIN_INLINE void ForEachGroup(const MatrixAxis& axis, Visit visit) {
  int64_t offset = axis.OffsetOf(0);
  int64_t nextGroup = (axis.first / axis.group + 1) * axis.groupStep;
  for (uint32_t index = 0, room = axis.group - axis.first % axis.group; index < axis.count; room = axis.group) {
    const uint32_t count = std::min(room, axis.count - index);
    visit(index, count, std::exchange(offset, nextGroup));
    index += count;
    nextGroup += axis.groupStep;
  }
}

// Calls visit(row, rows, column, count, offset) for each block of rows whose elements are neighbours in memory too.
template <class Visit>
ASCTWIN_INLINE void ForEachBlock(const MatrixView& view, Visit visit) {
  const MatrixAxis& given = view.columns;
  const bool hasArrays = given.step == 1;
  ForEachGroup(given, [&](uint32_t firstColumn, uint32_t columns, int64_t across) {
    for (uint32_t column = 0; column < (hasArrays ? 1 : columns); ++column) {
      ForEachGroup(view.rows, [&](uint32_t firstRow, uint32_t rows, int64_t down) {
        visit(firstRow, rows, firstColumn + column, hasArrays ? columns : 1, down + across + column * given.step);
      });
    }
  });
}

// Calls visit(row, column, count, offset) for each row of those.
template <class Visit>
ASCTWIN_INLINE void ForEachStretch(const MatrixView& view, Visit visit) {
  ForEachBlock(view, [&](uint32_t firstRow, uint32_t rows, uint32_t column, uint32_t count, int64_t offset) {
    for (uint32_t row = 0; row < rows; ++row) visit(firstRow + row, column, count, offset + row * view.rows.step);
  });
}

// The rows of fractals are too short for a call.
ASCTWIN_INLINE void MoveRows(std::byte* dst, size_t dstStep, const std::byte* src, size_t srcStep, size_t rows,
                             size_t bytes) {
  const auto move = [=](auto size) {
    for (size_t row = 0; row < rows; ++row) std::memcpy(dst + row * dstStep, src + row * srcStep, size);
  };
  if (bytes == kBlockBytes) return move(std::integral_constant<size_t, kBlockBytes>());
  if (bytes == size_t{2} * kBlockBytes) return move(std::integral_constant<size_t, size_t{2} * kBlockBytes>());
  move(bytes);
}

// A dense matrix's rows often lie a power of two apart, and so fight over a few sets of the processor's cache. Taking
// a band of them at a time keeps those lines there until they are whole.
template <class Visit>
ASCTWIN_INLINE void ForEachBlockByBands(const MatrixView& view, Visit visit) {
  for (uint32_t first = 0; first < view.rows.count; first += kFractalRows) {
    ForEachBlock(view.Rows(first, std::min<uint32_t>(kFractalRows, view.rows.count - first)),
                 [&](uint32_t row, uint32_t rows, uint32_t column, uint32_t count, int64_t offset) {
                   visit(first + row, rows, column, count, offset);
                 });
  }
}

int ShiftOfNibble(int64_t offset) { return static_cast<int>(offset & 1) * 4; }

float ValueOfPattern(ElementType type, uint8_t bits) {
  if (type == ElementType::Int4) return static_cast<float>((bits ^ 8) - 8);
  return std::bit_cast<float>(type == ElementType::Float8E8M0 ? e8m0::Widen(bits)
                                                              : float_bits::Widen(LayoutOf(type), bits));
}

}  // namespace

Work::Transfer TransferOf(const MatrixView& given, Use use) {
  const MatrixView view = IsColumnMajor(given) ? given.Transposed() : given;
  // A step that is never taken, as that of a single row, may be of any size.
  const auto bytes = [&](uint64_t elements) { return static_cast<int64_t>(elements * BitsOf(view.type)) / 8; };
  Place first = view.place;
  first.address += bytes(view.rows.OffsetOf(0) + view.columns.OffsetOf(0));
  // In the NZ format, it is each strip that lies in one piece.
  if (view.columns.group != UINT32_MAX && view.rows.step == view.columns.group)
    return TransferAt(first, use == Use::Write, bytes(view.rows.step * view.rows.count), bytes(view.columns.groupStep));
  return TransferAt(first, use == Use::Write, bytes(view.columns.count), bytes(view.rows.step));
}

void RequireView(Core& core, const char* api, const char* name, const MatrixView& view, Use use) {
  constexpr uint64_t kMostElements = 1 << 24;
  constexpr int64_t kLongestStep = 1LL << 36;
  if (ElementsOf(view) > kMostElements) {
    core.Fail(FaultKind::BadArgument, "{}: {} has at most {} elements, but has {} x {}", api, name, kMostElements,
              view.rows.count, view.columns.count);
  }
  int64_t begin = 0;
  int64_t last = 0;
  for (const MatrixAxis& axis : {view.rows, view.columns}) {
    if (axis.first + axis.count > 1 && (axis.step < 0 || axis.step > kLongestStep))
      core.Fail(FaultKind::BadArgument, "{}: a stride of {} must be 0 to 2^36, but is {}", api, name, axis.step);
    int64_t least = INT64_MAX;
    int64_t most = INT64_MIN;
    ForEachGroup(axis, [&](uint32_t, uint32_t count, int64_t offset) {
      least = std::min(least, offset);
      most = std::max(most, offset + (count - 1) * axis.step);
    });
    begin += least;
    last += most;
  }
  const int64_t halfBytes = BitsOf(view.type) / 4;
  core.RequireReachable(view.place, begin * halfBytes / 2, ((last + 1) * halfBytes + 1) / 2, api, use == Use::Write);
  if (view.place.space == Space::Global) return;
  core.RequireAligned(view.place, AlignmentOf(view.place.memory), api, name, (BitsOf(view.type) + 7) / 8);
}

void Gather(std::byte* dense, size_t pitch, const MatrixView& view) {
  const size_t size = DenseBytesOf(view.type);
  const std::byte* const start = view.place.address;
  if (IsColumnMajor(view)) {
    std::byte* transposed = MatrixStaging<struct Gathered>(ElementsOf(view) * size);
    Gather(transposed, view.rows.count, view.Transposed());
    return simd::FindTranspose(8 * size)(dense, pitch, transposed, view.rows.count, view.columns.count,
                                         view.rows.count);
  }
  if (BitsOf(view.type) == 4) {
    return ForEachStretch(view, [&](size_t row, size_t column, uint32_t count, int64_t offset) {
      for (int64_t at = offset; at < offset + count; ++at)
        dense[row * pitch + column++] = start[at >> 1] >> ShiftOfNibble(at) & std::byte{0xF};
    });
  }
  ForEachBlockByBands(view,
                      [=, step = view.rows.step](size_t row, size_t rows, size_t column, size_t count, int64_t offset) {
                        MoveRows(dense + (row * pitch + column) * size, pitch * size, start + offset * size,
                                 step * size, rows, count * size);
                      });
}

void Scatter(const MatrixView& view, const std::byte* dense, size_t pitch) {
  const size_t size = DenseBytesOf(view.type);
  std::byte* const start = view.place.address;
  if (IsColumnMajor(view)) {
    std::byte* transposed = MatrixStaging<struct Scattered>(ElementsOf(view) * size);
    simd::FindTranspose(8 * size)(transposed, view.rows.count, dense, pitch, view.rows.count, view.columns.count);
    return Scatter(view.Transposed(), transposed, view.rows.count);
  }
  if (BitsOf(view.type) == 4) {
    return ForEachStretch(view, [&](size_t row, size_t column, uint32_t count, int64_t offset) {
      for (int64_t at = offset; at < offset + count; ++at) {
        const int shift = ShiftOfNibble(at);
        start[at >> 1] = (start[at >> 1] & std::byte{0xF0} >> shift) | dense[row * pitch + column++] << shift;
      }
    });
  }
  ForEachBlockByBands(view,
                      [=, step = view.rows.step](size_t row, size_t rows, size_t column, size_t count, int64_t offset) {
                        MoveRows(start + offset * size, step * size, dense + (row * pitch + column) * size,
                                 pitch * size, rows, count * size);
                      });
}

void GatherFloats(float* dense, const MatrixView& view) {
  if (view.type == ElementType::Float32) return Gather(reinterpret_cast<std::byte*>(dense), view.columns.count, view);
  // A few rows at a time stay in the first cache between the two steps.
  const uint32_t columns = view.columns.count;
  const uint32_t rowsAtOnce = FractalsFor(4096, columns * kFractalRows) * kFractalRows;
  std::byte* narrow = MatrixStaging<struct Narrow>(size_t{rowsAtOnce} * columns * DenseBytesOf(view.type));
  for (uint32_t row = 0; row < view.rows.count; row += rowsAtOnce) {
    const MatrixView part = view.Rows(row, std::min(rowsAtOnce, view.rows.count - row));
    float* floats = dense + size_t{row} * columns;
    Gather(narrow, columns, part);
    if (BitsOf(view.type) == 4 || view.type == ElementType::Float8E8M0) {
      for (size_t i = 0; i < ElementsOf(part); ++i)
        floats[i] = ValueOfPattern(view.type, static_cast<uint8_t>(narrow[i]));
    } else {
      LoadFloats(floats, {{narrow}, Operand::Kind::Tensor, view.type}, 0, ElementsOf(part));
    }
  }
}

void AddViewFlows(std::vector<Flow>& flows, Flow::Kind kind, const Place& place, const MatrixView& view, Use use) {
  if (ElementsOf(view) == 0) return;
  if (IsColumnMajor(view)) return AddViewFlows(flows, kind, place, view.Transposed(), use);
  const size_t before = flows.size();
  const uint32_t bits = BitsOf(view.type);
  const auto spanOf = [use](Flow& flow) -> Span& { return use == Use::Write ? flow.dst : flow.src[0]; };
  const auto add = [&](uint64_t count, int64_t offset) {
    const uint64_t first = BitAddress(view.place.address) + offset * bits;
    if (flows.size() == before || spanOf(flows.back()).EndBit() != first)
      spanOf(flows.emplace_back(Flow{kind})) = {&place, first, bits, 0};
    spanOf(flows.back()).count += count;
  };
  ForEachBlock(view, [&](uint32_t, uint32_t rows, uint32_t, uint32_t count, int64_t offset) {
    if (view.rows.step == count) return add(uint64_t{rows} * count, offset);
    for (uint32_t row = 0; row < rows; ++row) add(count, offset + row * view.rows.step);
  });
}

Span ElementAt(const MatrixView& view, uint32_t row, uint32_t column) {
  const uint32_t bits = BitsOf(view.type);
  const int64_t offset = view.rows.OffsetOf(row) + view.columns.OffsetOf(column);
  return {&view.place, BitAddress(view.place.address) + offset * bits, bits, 1};
}

void TraceElements(std::vector<Flow>& moves, const MatrixView& dst, const MatrixView& src) {
  for (uint32_t row = 0; row < src.rows.count; ++row) {
    for (uint32_t column = 0; column < src.columns.count; ++column) {
      const Flow move{Flow::Kind::Lanes, ElementAt(dst, row, column), {ElementAt(src, row, column)}};
      Flow* last = column != 0 ? &moves.back() : nullptr;
      if (last == nullptr || last->dst.EndBit() != move.dst.firstBit || last->src[0].EndBit() != move.src[0].firstBit) {
        moves.push_back(move);
        continue;
      }
      ++last->dst.count;
      ++last->src[0].count;
    }
  }
}

}  // namespace asctwin
