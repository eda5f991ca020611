// One tile of the UB, whose every step waits for all pipes, so that these kernels need no queues.
#pragma once

#include "kernel_operator.h"

using namespace AscendC;

template <class T>
class Tile {
 public:
  __aicore__ explicit Tile(TPipe& pipe) {
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, 1024 * sizeof(T));
    values = buffer.Get<T>();
  }

  __aicore__ void Load(GM_ADDR from, uint32_t count) {
    PipeBarrier<PIPE_ALL>();
    DataCopyPad(values, Global(from), Length(count), {});
    PipeBarrier<PIPE_ALL>();
  }

  __aicore__ void Store(GM_ADDR to, uint32_t count) {
    PipeBarrier<PIPE_ALL>();
    DataCopyPad(Global(to), values, Length(count));
    PipeBarrier<PIPE_ALL>();
  }

  LocalTensor<T> values;

 private:
  __aicore__ static DataCopyExtParams Length(uint32_t count) {
    return {1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
  }

  __aicore__ static GlobalTensor<T> Global(GM_ADDR address) {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
    return tensor;
  }
};
