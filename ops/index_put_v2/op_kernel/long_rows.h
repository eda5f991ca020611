// Copies rows through the UB as bytes. To accumulate, the copies add as they write.
#pragma once

#include "batch.h"
#include "op_kernel/tiles.h"
#include "threads.h"

namespace index_put {

class LongRows {
 public:
  __aicore__ LongRows(TPipe& pipe, const Tiling& tiling, GM_ADDR x, GM_ADDR value)
      : tiling_(tiling),
        rowBytes_(tiling.rowLength * tiling.elementBytes),
        x_(library::TensorAt<uint8_t>(x)),
        value_(library::TensorAt<uint8_t>(value)) {
    if (tiling.copiesRows == 0) return;
    if (tiling.valueStride != 0)
      pipe.InitBuffer(queue_, library::kBuffers, kMostPieceBytes);
    else
      RepeatTheValue(pipe);
  }

  __aicore__ void Put(const Batch& batch) {
    ChooseAtomic();
    const uint32_t perBuffer = kMostPieceBytes / SlotBytes();
    for (uint64_t slice = batch.firstSlice; slice < batch.firstSlice + batch.slices; ++slice) {
      const GlobalTensor<uint8_t> x = x_[slice * tiling_.sliceLength * tiling_.elementBytes];
      if (tiling_.valueStride == 0) {
        CopyOut(x, repeated_.Get<uint8_t>(), 0, batch.moves, batch.count);
        continue;
      }
      for (uint32_t done = 0; done < batch.count; done += perBuffer) {
        const uint32_t count = Std::min(batch.count - done, perBuffer);
        LocalTensor<uint8_t> pieces =
            CopyIn(slice * tiling_.piecesPerSlice + batch.firstPiece, batch.moves + done, count);
        CopyOut(x, pieces, SlotBytes(), batch.moves + done, count);
        queue_.FreeTensor(pieces);
      }
    }
    SetAtomicNone();
  }

 private:
  __aicore__ uint64_t OffsetOf(uint64_t piece) const {
    return piece / tiling_.piecesPerRow * rowBytes_ + piece % tiling_.piecesPerRow * kMostPieceBytes;
  }
  __aicore__ uint32_t BytesOf(uint64_t piece) const {
    const uint64_t rest = rowBytes_ - piece % tiling_.piecesPerRow * kMostPieceBytes;
    return static_cast<uint32_t>(rest < kMostPieceBytes ? rest : kMostPieceBytes);
  }

  // As many pieces as fit share a buffer, and so one pair of flags.
  __aicore__ uint32_t SlotBytes() const { return AlignUp(BytesOf(0), ONE_BLK_SIZE); }

  __aicore__ LocalTensor<uint8_t> CopyIn(uint64_t firstPiece, __ubuf__ const Move* moves, uint32_t count) {
    const LocalTensor<uint8_t> pieces = queue_.AllocTensor<uint8_t>();
    for (uint32_t i = 0; i < count; ++i) {
      const uint64_t piece = firstPiece + (moves[i] & kPlaceMask);
      DataCopyPad(pieces[i * SlotBytes()], value_[OffsetOf(piece)], library::Exactly<uint8_t>(BytesOf(piece)), {});
    }
    queue_.EnQue(pieces);
    return queue_.DeQue<uint8_t>();
  }

  __aicore__ void CopyOut(const GlobalTensor<uint8_t>& x, const LocalTensor<uint8_t>& pieces, uint32_t slotBytes,
                          __ubuf__ const Move* moves, uint32_t count) const {
    for (uint32_t i = 0; i < count; ++i) {
      const uint64_t piece = moves[i] >> kPlaceBits;
      // An earlier copy may have the same destination.
      PipeBarrier<PIPE_MTE3>();
      DataCopyPad(x[OffsetOf(piece)], pieces[i * slotBytes], library::Exactly<uint8_t>(BytesOf(piece)));
    }
  }

  // By the scalar unit, since the 910B has no Duplicate of 64 bits.
  __aicore__ void RepeatTheValue(TPipe& pipe) {
    uint64_t word = 0;
    for (uint32_t i = 0; i < sizeof word; ++i) word |= uint64_t{value_.GetValue(i % tiling_.elementBytes)} << 8 * i;
    const uint32_t words = Ceil(BytesOf(0), sizeof word);
    pipe.InitBuffer(repeated_, words * sizeof word);
    __ubuf__ uint64_t* repeated = PointerTo(repeated_.Get<uint64_t>());
    for (uint32_t i = 0; i < words; ++i) repeated[i] = word;
    PipeBarrier<PIPE_ALL>();
  }

  __aicore__ void ChooseAtomic() const {
    switch (tiling_.write) {
      case Write::Add8: return SetAtomicAdd<int8_t>();
      case Write::Add16: return SetAtomicAdd<int16_t>();
      case Write::Add32: return SetAtomicAdd<int32_t>();
      case Write::AddHalf: return SetAtomicAdd<half>();
      case Write::AddBfloat16: return SetAtomicAdd<bfloat16_t>();
      case Write::AddFloat: return SetAtomicAdd<float>();
      case Write::Or: return SetAtomicMax<int8_t>();
      default: return;
    }
  }

  const Tiling& tiling_;
  uint64_t rowBytes_;
  GlobalTensor<uint8_t> x_;
  GlobalTensor<uint8_t> value_;
  TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue_;
  TBuf<TPosition::VECCALC> repeated_;
};

}  // namespace index_put
