// The plan that tiling makes for the kernel.
//
// A *row* is the part of x behind its last indexed axis, and a *piece* is a row or a part of a long one. The pieces of
// `value` are numbered in order, and the kernel finds the piece of x that each goes to. A *slice* is one position of
// the axes before the first indexed one, where those are shared out among the cores; otherwise x is one slice.
#pragma once

#include <cstdint>

namespace index_put {

constexpr uint32_t kMostAxes = 9;
constexpr uint32_t kMostPerTile = 8192;
constexpr uint32_t kMostPieceBytes = 16 << 10;
constexpr uint32_t kCacheLineBytes = 64;

// A move holds the number of a piece of x, and below that the place of a piece of `value` in its tile.
using Move = uint64_t;
constexpr uint32_t kPlaceBits = 16;
constexpr Move kPlaceMask = (Move{1} << kPlaceBits) - 1;

// A mailbox holds where the moves for each core start, and then the moves.
constexpr uint32_t kMostCores = 127;
constexpr uint32_t kHeaderBytes = (kMostCores + 1) * sizeof(uint32_t);
constexpr uint32_t kMailboxesPerCore = 2;

// Piece p of `value` is at position p / step % size of this axis. In x, that is `stride` pieces for each position, or
// for each unit of the index found there.
struct Axis {
  uint64_t step;
  uint64_t size;
  uint64_t stride;
  int64_t length;
  int32_t number;
  int32_t indexTensor;  // Negative for an axis that is taken whole.
};

// Signed and unsigned integers add alike.
enum class Write : uint32_t {
  Store8,
  Store16,
  Store32,
  Store64,
  Add8,
  Add16,
  Add32,
  Add64,
  AddHalf,
  AddBfloat16,
  AddFloat,
  AddDouble,
  Or,
};

struct Tiling {
  Axis axes[kMostAxes];
  uint32_t axisCount;
  uint32_t indexBytes;

  uint64_t slices;
  uint64_t slicesPerCore;
  uint64_t sliceLength;
  uint64_t piecesPerSlice;
  uint64_t piecesPerRow;
  uint64_t rowLength;
  uint32_t perTile;
  uint32_t elementBytes;

  Write write;
  uint32_t valueStride;   // 0 if one value goes everywhere, or else 1.
  uint32_t copiesRows;    // Whether rows are worth a copy each.
  uint32_t mailboxBytes;  // 0 if each core has slices of its own, and so nothing to send.
  uint32_t groupBits;     // 2^groupBits neighbouring pieces of x have one owner.
};

}  // namespace index_put
