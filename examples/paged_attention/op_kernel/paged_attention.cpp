// Flash attention, page by page. The cube core does the two products. The vector cores keep a running softmax, so no
// row of scores is ever whole.
#include "kernel_operator.h"
#include "lib/matmul_intf.h"
#include "paged_attention_tiling.h"

using namespace AscendC;

template <class T>
__aicore__ GlobalTensor<T> TensorAt(GM_ADDR address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
  return tensor;
}

struct Tensors {
  GlobalTensor<half> query, keys, values;
  GlobalTensor<int32_t> table, lengths;
  GlobalTensor<half> y, weights;
};

class Attention {
  template <bool isTransposed>
  using InGm = MatmulType<TPosition::GM, CubeFormat::ND, half, isTransposed>;
  using InUb = MatmulType<TPosition::VECCALC, CubeFormat::ND, float>;

 public:
  __aicore__ Attention(const PagedAttentionTiling& tiling, const Tensors& tensors) : tiling_(tiling), gm_(tensors) {}

  __aicore__ void Process() {
    const uint32_t group = tiling_.group;
    scores_ = NewTensor<float>(group * tiling_.pageSize);
    sums_ = NewTensor<float>(group * tiling_.headDim);
    product_ = NewTensor<float>(group * tiling_.headDim);
    narrow_ = NewTensor<half>(group * Std::max(tiling_.pageSize, tiling_.headDim));
    maxima_ = NewTensor<float>(group * kBlock);
    totals_ = NewTensor<float>(group * kBlock);
    factors_ = NewTensor<float>(group * kBlock);
    for (uint32_t task = GetBlockIdx(); task < tiling_.sequences * tiling_.kvHeads; task += 2 * GetBlockNum())
      Attend(task / tiling_.kvHeads, task % tiling_.kvHeads);
  }

  TPipe pipe;
  Matmul<InGm<false>, InGm<true>, InUb> byKeys;
  Matmul<InGm<false>, InGm<false>, InUb> byValues;

 private:
  // The softmax keeps each row's number in a whole block.
  static constexpr uint32_t kBlock = 32 / sizeof(float);
  static constexpr uint32_t kRepeat = 256 / sizeof(float);
  static constexpr uint32_t kSoftmaxBytes = 16 << 10;

  __aicore__ void Attend(uint32_t sequence, uint32_t head) {
    const uint32_t results = tiling_.group * tiling_.headDim;
    const uint64_t first = (uint64_t{sequence} * tiling_.kvHeads + head) * results;
    const uint32_t length =
        Std::min(static_cast<uint32_t>(gm_.lengths.GetValue(sequence)), tiling_.pagesPerSequence * tiling_.pageSize);
    Duplicate(sums_, 0.0F, static_cast<int32_t>(results));
    Duplicate(totals_, 0.0F, static_cast<int32_t>(tiling_.group * kBlock));
    Duplicate(maxima_, NumericLimits<float>::Lowest(), static_cast<int32_t>(tiling_.group * kBlock));
    for (uint32_t page = 0; page * tiling_.pageSize < length; ++page) {
      const uint64_t slot = gm_.table.GetValue(uint64_t{sequence} * tiling_.pagesPerSequence + page);
      const uint64_t start = (slot * tiling_.pageSize * tiling_.kvHeads + head) * tiling_.headDim;
      const uint32_t tokens = Std::min(tiling_.pageSize, length - page * tiling_.pageSize);
      Weigh(gm_.query[first], gm_.keys[start], tokens);
      Accumulate(gm_.values[start], tokens);
    }
    if (length != 0) ByRows<true>(totals_);
    Store(gm_.y[first], sums_, results);
  }

  // The whole page is multiplied, and the softmax leaves out the slots that hold no token yet.
  __aicore__ void Weigh(const GlobalTensor<half>& queries, const GlobalTensor<half>& keys, uint32_t tokens) {
    const TCubeTiling& shape = tiling_.scores;
    const uint32_t count = tiling_.group * tiling_.pageSize;
    byKeys.SetOrgShape(shape.M, shape.N, shape.Ka, TokenStride());
    byKeys.SetTensorA(queries);
    byKeys.SetTensorB(keys, true);
    byKeys.IterateAll(scores_);
    byKeys.End();
    Muls(scores_, scores_, tiling_.scale, static_cast<int32_t>(count));
    const SoftMaxShapeInfo rows{tiling_.group, tiling_.pageSize, tiling_.group, tokens};
    SoftmaxFlashV2<float, true>(scores_, totals_, maxima_, scores_, factors_, totals_, maxima_,
                                SoftMaxFlashV2TilingFunc(rows, sizeof(float), sizeof(float), kSoftmaxBytes, true),
                                rows);
    Store(gm_.weights[GetBlockIdx() * count], scores_, count);
  }

  __aicore__ void Accumulate(const GlobalTensor<half>& values, uint32_t tokens) {
    const TCubeTiling& shape = tiling_.values;
    byValues.SetOrgShape(shape.M, TokenStride(), shape.Ka, shape.Kb, shape.N);
    byValues.SetTail(shape.M, shape.N, static_cast<int>(tokens));
    byValues.SetTensorA(gm_.weights[GetBlockIdx() * tiling_.group * tiling_.pageSize]);
    byValues.SetTensorB(values);
    byValues.IterateAll(product_);
    byValues.End();
    // What was summed so far was relative to the old maximum.
    ByRows<false>(factors_);
    Add(sums_, sums_, product_, shape.M * shape.N);
  }

  // Multiplies or divides each row of the sums by its own number.
  template <bool divides>
  __aicore__ void ByRows(const LocalTensor<float>& numbers) {
    const auto rowBlocks = static_cast<uint8_t>(tiling_.headDim / kBlock);
    const BinaryRepeatParams strides(1, 1, 0, rowBlocks, rowBlocks, 1);
    for (uint32_t column = 0; column < tiling_.headDim; column += kRepeat) {
      const uint64_t lanes = Std::min(kRepeat, tiling_.headDim - column);
      if constexpr (divides)
        Div(sums_[column], sums_[column], numbers, lanes, tiling_.group, strides);
      else
        Mul(sums_[column], sums_[column], numbers, lanes, tiling_.group, strides);
    }
  }

  __aicore__ void Store(const GlobalTensor<half>& target, const LocalTensor<float>& values, uint32_t count) {
    Cast(narrow_, values, RoundMode::CAST_RINT, count);
    Order<HardEvent::V_MTE3>();
    DataCopy(target, narrow_, count);
    Order<HardEvent::MTE3_V>();
  }

  template <HardEvent event>
  __aicore__ void Order() {
    const TEventID id = pipe.FetchEventID(event);
    SetFlag<event>(id);
    WaitFlag<event>(id);
  }

  template <class T>
  __aicore__ LocalTensor<T> NewTensor(uint32_t count) {
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, count * sizeof(T));
    return buffer.Get<T>();
  }

  __aicore__ int TokenStride() const { return static_cast<int>(tiling_.kvHeads * tiling_.headDim); }

  const PagedAttentionTiling& tiling_;
  const Tensors& gm_;
  LocalTensor<float> scores_, sums_, product_, maxima_, totals_, factors_;
  LocalTensor<half> narrow_;
};

extern "C" __global__ __aicore__ void paged_attention(GM_ADDR query, GM_ADDR keys, GM_ADDR values, GM_ADDR table,
                                                      GM_ADDR lengths, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2);
  REGISTER_TILING_DEFAULT(PagedAttentionTiling);
  GET_TILING_DATA(tilingData, tiling);
  const Tensors tensors{TensorAt<half>(query),
                        TensorAt<half>(keys),
                        TensorAt<half>(values),
                        TensorAt<int32_t>(table),
                        TensorAt<int32_t>(lengths),
                        TensorAt<half>(y),
                        TensorAt<half>(GetUserWorkspace(workspace))};
  Attention attention(tilingData, tensors);
  // The cube core stays in this call, and serves the vector cores until they return.
  REGIST_MATMUL_OBJ(&attention.pipe, GetSysWorkSpacePtr(), attention.byKeys, &tilingData.scores, attention.byValues,
                    &tilingData.values);
  attention.Process();
}
