// Writes rows element by element. Each thread has columns of its own, so duplicate indices need no atomics.
#pragma once

#include "batch.h"
#include "threads.h"

namespace index_put {

struct Store {
  template <class T>
  static THREAD_CALLEE void Apply(__gm__ T* x, T value) {
    *x = value;
  }
};

template <class Wide>
struct AddAs {
  template <class T>
  static THREAD_CALLEE void Apply(__gm__ T* x, T value) {
    *x = static_cast<T>(static_cast<Wide>(*x) + static_cast<Wide>(value));
  }
};

struct LogicalOr {
  static THREAD_CALLEE void Apply(__gm__ uint8_t* x, uint8_t value) { *x = (*x | value) != 0 ? 1 : 0; }
};

// A band is the columns of a row that one thread writes.
template <class T>
constexpr uint64_t kBandLength = 256 / sizeof(T);

// Takes the fields of a Batch one by one, since threads cannot be passed a struct.
template <class T, class Operation>
THREAD_ENTRY void WriteBands(__gm__ T* x, __gm__ const T* value, __gm__ const Tiling* tiling, uint64_t bandsPerRow,
                             __ubuf__ const Move* moves, uint32_t count, uint64_t firstRow, uint64_t firstSlice,
                             uint64_t slices) {
  const uint64_t rowLength = tiling->rowLength;
  const uint64_t valueStride = tiling->valueStride;
  const uint64_t valueRowStride = rowLength * valueStride;
  for (uint64_t band = ThreadNumber(); band < slices * bandsPerRow; band += ThreadCount()) {
    const uint64_t slice = firstSlice + band / bandsPerRow;
    const uint64_t column = band % bandsPerRow * kBandLength<T>;
    const uint64_t width = band % bandsPerRow + 1 < bandsPerRow ? kBandLength<T> : rowLength - column;
    __gm__ T* to = x + slice * tiling->sliceLength + column;
    __gm__ const T* from = value + (slice * tiling->piecesPerSlice + firstRow) * valueRowStride + column * valueStride;
    if (rowLength == 1) {
      for (uint32_t i = 0; i < count; ++i)
        Operation::Apply(to + (moves[i] >> kPlaceBits), from[(moves[i] & kPlaceMask) * valueStride]);
      continue;
    }
    for (uint32_t i = 0; i < count; ++i) {
      __gm__ T* toRow = to + (moves[i] >> kPlaceBits) * rowLength;
      __gm__ const T* fromRow = from + (moves[i] & kPlaceMask) * valueRowStride;
      for (uint64_t k = 0; k < width; ++k) Operation::Apply(toRow + k, fromRow[k * valueStride]);
    }
  }
}

class ShortRows {
 public:
  __aicore__ ShortRows(__gm__ const Tiling* tiling, GM_ADDR x, GM_ADDR value) : tiling_(tiling), x_(x), value_(value) {}

  __aicore__ void Put(const Batch& batch) const {
    switch (tiling_->write) {
      case Write::Store8: return Run<uint8_t, Store>(batch);
      case Write::Store16: return Run<uint16_t, Store>(batch);
      case Write::Store32: return Run<uint32_t, Store>(batch);
      case Write::Store64: return Run<uint64_t, Store>(batch);
      case Write::Add8: return Run<uint8_t, AddAs<uint32_t>>(batch);
      case Write::Add16: return Run<uint16_t, AddAs<uint32_t>>(batch);
      case Write::Add32: return Run<uint32_t, AddAs<uint32_t>>(batch);
      case Write::Add64: return Run<uint64_t, AddAs<uint64_t>>(batch);
      case Write::AddHalf: return Run<half, AddAs<float>>(batch);
      case Write::AddBfloat16: return Run<bfloat16_t, AddAs<float>>(batch);
      case Write::AddFloat: return Run<float, AddAs<float>>(batch);
      case Write::AddDouble: return Run<double, AddAs<double>>(batch);
      case Write::Or: return Run<uint8_t, LogicalOr>(batch);
    }
  }

 private:
  template <class T, class Operation>
  __aicore__ void Run(const Batch& batch) const {
    const uint64_t bands = kHasThreads ? (tiling_->rowLength + kBandLength<T> - 1) / kBandLength<T> : 1;
    RunThreads<WriteBands<T, Operation>>(batch.slices * bands, reinterpret_cast<__gm__ T*>(x_),
                                         reinterpret_cast<__gm__ const T*>(value_), tiling_, bands, batch.moves,
                                         batch.count, batch.firstPiece, batch.firstSlice, batch.slices);
  }

  __gm__ const Tiling* tiling_;
  GM_ADDR x_;
  GM_ADDR value_;
};

}  // namespace index_put
