// The kernel of concat and split, which differ only in the direction of their copies.
#pragma once

#include "jagged_tiling.h"
#include "kernel_operator_list_tensor_intf.h"
#include "tiles.h"

namespace library {

enum class Direction { Concat, Split };

// Every core writes the same number of words, so its share may start and end anywhere in a slice, or in a row.
template <Direction kDirection>
class Jagged {
 public:
  __aicore__ Jagged(GM_ADDR partList, GM_ADDR merged, const __tiling_data_ptr__ JaggedTiling* tiling)
      : tiling_(tiling),
        rowWords_(tiling->rowWords),
        begin_(GetBlockIdx() * tiling->split.perCore),
        end_(begin_ + tiling->split.perCore),
        merged_(TensorAt<Word>(merged)) {
    ListTensorDesc list(partList);
    for (int part = 0; part < kParts; ++part) parts_[part].SetGlobalBuffer(list.GetDataPtr<__gm__ Word>(part));
  }

  __aicore__ void Run(TPipe& pipe) {
    // Fill borrows the UB that no queue has yet, so it goes first.
    ZeroTails();
    pipe.InitBuffer(queue_, kBuffers, tiling_->split.perTile * sizeof(Word));

    uint32_t slice = FirstSlice();
    for (position_ = StartOf(slice); slice < tiling_->slices && position_ < end_; ++slice) {
      const uint64_t firstOfB = Offset(kB, slice);
      const uint64_t restOfB = Std::min(firstOfB + tiling_->prefixRows, Offset(kB, slice + 1));
      MoveRows(kB, firstOfB, restOfB);
      MoveRows(kA, Offset(kA, slice), Offset(kA, slice + 1));
      MoveRows(kB, restOfB, Offset(kB, slice + 1));
    }
  }

 private:
  static constexpr int kA = 0;
  static constexpr int kB = 1;

  struct Piece {
    uint64_t skipped;
    uint64_t count;
  };

  __aicore__ uint64_t Offset(int part, uint32_t slice) const { return tiling_->offsets[part][slice]; }
  __aicore__ uint64_t StartOf(uint32_t slice) const { return (Offset(kA, slice) + Offset(kB, slice)) * rowWords_; }

  // The last slice that starts at or before this core's share.
  __aicore__ uint32_t FirstSlice() const {
    uint32_t slice = 0;
    for (uint32_t step = kMostOffsets / 2; step != 0; step /= 2) {
      if (slice + step <= tiling_->slices && StartOf(slice + step) <= begin_) slice += step;
    }
    return slice;
  }

  // Steps over some rows of the work, and says which of their words fall to this core.
  __aicore__ Piece Advance(uint64_t rows) {
    const uint64_t start = position_;
    position_ += rows * rowWords_;
    const uint64_t first = Std::max(start, begin_);
    const uint64_t end = Std::min(position_, end_);
    return {first - start, end > first ? end - first : 0};
  }

  __aicore__ void ZeroTails() {
    position_ = StartOf(tiling_->slices);
    if constexpr (kDirection == Direction::Concat) {
      Zero(merged_[position_], tiling_->zeroRows[0]);
    } else {
      for (int part = 0; part < kParts; ++part)
        Zero(parts_[part][Offset(part, tiling_->slices) * rowWords_], tiling_->zeroRows[part]);
    }
  }

  __aicore__ void Zero(const GlobalTensor<Word>& tail, uint64_t rows) {
    const Piece piece = Advance(rows);
    if (piece.count == 0) return;
    GlobalTensor<Word> own = tail[piece.skipped];
    Fill(own, piece.count, Word{0});
    PipeBarrier<PIPE_ALL>();
  }

  __aicore__ void MoveRows(int part, uint64_t firstRow, uint64_t endRow) {
    const GlobalTensor<Word> inMerged = merged_[position_];
    const GlobalTensor<Word> inPart = parts_[part][firstRow * rowWords_];
    const Piece piece = Advance(endRow - firstRow);
    if constexpr (kDirection == Direction::Concat)
      Move(inMerged[piece.skipped], inPart[piece.skipped], piece.count);
    else
      Move(inPart[piece.skipped], inMerged[piece.skipped], piece.count);
  }

  __aicore__ void Move(const GlobalTensor<Word>& to, const GlobalTensor<Word>& from, uint64_t count) {
    const uint64_t perTile = tiling_->split.perTile;
    for (uint64_t done = 0; done < count; done += perTile) {
      const DataCopyExtParams length = Exactly<Word>(static_cast<uint32_t>(Std::min(count - done, perTile)));
      LocalTensor<Word> tile = queue_.template AllocTensor<Word>();
      DataCopyPad(tile, from[done], length, {});
      queue_.EnQue(tile);
      tile = queue_.template DeQue<Word>();
      DataCopyPad(to[done], tile, length);
      queue_.FreeTensor(tile);
    }
  }

  const __tiling_data_ptr__ JaggedTiling* tiling_;
  const uint64_t rowWords_;
  const uint64_t begin_;
  const uint64_t end_;
  uint64_t position_ = 0;
  GlobalTensor<Word> merged_;
  GlobalTensor<Word> parts_[kParts];
  // Leads from the copy in straight to the copy out.
  TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue_;
};

template <Direction kDirection>
__aicore__ inline void MoveJagged(GM_ADDR partList, GM_ADDR merged, GM_ADDR tilingAddress) {
  REGISTER_TILING_DEFAULT(library::JaggedTiling);
  // A core needs few of the offsets, so it reads them where they are.
  GET_TILING_DATA_PTR_WITH_STRUCT(JaggedTiling, tiling, tilingAddress);
  TPipe pipe;
  Jagged<kDirection>(partList, merged, tiling).Run(pipe);
}

}  // namespace library
