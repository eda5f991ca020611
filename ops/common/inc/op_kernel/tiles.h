// The copy-compute-copy loop, and the queues that it goes through.
#pragma once

#include "kernel_operator.h"
#include "split.h"

namespace library {

using namespace AscendC;

// With two buffers in a queue, one tile is copied while another is computed.
constexpr uint8_t kBuffers = 2;

template <class T>
__aicore__ inline GlobalTensor<T> TensorAt(GM_ADDR address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
  return tensor;
}

template <class T>
__aicore__ inline DataCopyExtParams Exactly(uint32_t count) {
  return {1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
}

template <class T>
class Reader {
 public:
  __aicore__ void Init(TPipe& pipe, GM_ADDR address, uint32_t perTile) {
    source_ = TensorAt<T>(address);
    pipe.InitBuffer(queue_, kBuffers, perTile * sizeof(T));
  }
  __aicore__ LocalTensor<T> Read(uint64_t first, uint32_t count) {
    const LocalTensor<T> tile = queue_.template AllocTensor<T>();
    DataCopyPad(tile, source_[first], Exactly<T>(count), {});
    queue_.EnQue(tile);
    return queue_.template DeQue<T>();
  }
  __aicore__ void Release(LocalTensor<T>& tile) { queue_.FreeTensor(tile); }

 private:
  GlobalTensor<T> source_;
  TQue<TPosition::VECIN, 1> queue_;
};

template <class T>
class Writer {
 public:
  __aicore__ void Init(TPipe& pipe, GM_ADDR address, uint32_t perTile) {
    destination_ = TensorAt<T>(address);
    pipe.InitBuffer(queue_, kBuffers, perTile * sizeof(T));
  }
  __aicore__ LocalTensor<T> Take() { return queue_.template AllocTensor<T>(); }
  __aicore__ void Write(const LocalTensor<T>& tile, uint64_t first, uint32_t count) {
    queue_.EnQue(tile);
    LocalTensor<T> ready = queue_.template DeQue<T>();
    DataCopyPad(destination_[first], ready, Exactly<T>(count));
    queue_.FreeTensor(ready);
  }

 private:
  GlobalTensor<T> destination_;
  TQue<TPosition::VECOUT, 1> queue_;
};

// Calls work.Compute(y, inputs, count) on each tile of this core's share. It may overwrite the inputs' tiles.
template <class T, int kInputs, class Work>
__aicore__ inline void ForEachTile(TPipe& pipe, GM_ADDR const (&inputs)[kInputs], GM_ADDR output, const Split& split,
                                   Work& work) {
  Reader<T> readers[kInputs];
  Writer<T> writer;
  for (int i = 0; i < kInputs; ++i) readers[i].Init(pipe, inputs[i], split.perTile);
  writer.Init(pipe, output, split.perTile);

  const uint64_t begin = GetBlockIdx() * split.perCore;
  const uint64_t end = Std::min(begin + split.perCore, split.count);
  for (uint64_t first = begin; first < end; first += split.perTile) {
    const auto count = static_cast<uint32_t>(Std::min(end - first, static_cast<uint64_t>(split.perTile)));
    LocalTensor<T> tiles[kInputs];
    for (int i = 0; i < kInputs; ++i) tiles[i] = readers[i].Read(first, count);
    const LocalTensor<T> y = writer.Take();
    work.Compute(y, tiles, count);
    for (int i = 0; i < kInputs; ++i) readers[i].Release(tiles[i]);
    writer.Write(y, first, count);
  }
}

}  // namespace library
