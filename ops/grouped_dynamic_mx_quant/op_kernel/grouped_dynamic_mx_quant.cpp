// For the 950: finds each task's rows among the groups, and moves their blocks through the UB.
#include "../inc/tiles.h"
#include "mx_block.h"

namespace library {

// The rows of x that one group has, and the rows of mxscale. It may leave the last of those unused.
class Groups {
 public:
  __aicore__ explicit Groups(GM_ADDR groupIndex) : ends_(TensorAt<int32_t>(groupIndex)), end_(ends_.GetValue(0)) {}

  // Every core looks at every group, so that none of them writes if one is bad. Asserts may be compiled out.
  __aicore__ bool AreValid(const MxTiling& tiling) const {
    int32_t start = 0;
    for (int64_t group = 0; group < tiling.groups; ++group) {
      const int32_t end = ends_.GetValue(group);
      const bool inOrder = start <= end && end <= tiling.rows;
      ascendc_assert(inOrder, "group_index[%ld] must be from %d to the %ld rows of x, but is %d\n", group, start,
                     tiling.rows, end);
      if (!inOrder) return false;
      start = end;
    }
    ascendc_assert(start == tiling.rows, "group_index must end at the %ld rows of x, but ends at %d\n", tiling.rows,
                   start);
    return start == tiling.rows;
  }

  // Moves forward to the group that owns a row of mxscale, and gives the first row of x that this stands for.
  __aicore__ int64_t Seek(int64_t scaleRow) {
    while (scaleRow >= FirstScaleRow(group_ + 1, end_)) {
      start_ = end_;
      end_ = ends_.GetValue(++group_);
    }
    return start_ + (scaleRow - FirstScaleRow(group_, start_)) * kPairRows;
  }
  __aicore__ int64_t End() const { return end_; }

 private:
  static __aicore__ int64_t FirstScaleRow(int64_t group, int64_t start) { return start / kPairRows + group; }

  GlobalTensor<int32_t> ends_;
  int64_t group_ = 0;
  int64_t start_ = 0;
  int64_t end_;
};

template <class X, class Y>
class MxQuant {
 public:
  __aicore__ MxQuant(TPipe& pipe, GM_ADDR x, GM_ADDR y, GM_ADDR mxscale, const MxTiling& tiling)
      : tiling_(tiling), x_(TensorAt<X>(x)), y_(TensorAt<uint8_t>(y)) {
    pipe.InitBuffer(xQueue_, kBuffers, kBlockRows * tiling.stripColumns * sizeof(X));
    pipe.InitBuffer(yQueue_, kBuffers, kBlockRows * tiling.stripColumns * sizeof(Y));
    scales_.Init(pipe, mxscale, tiling.stripColumns);
  }

  // Cores take tasks in turn, which spreads a run of short groups over all of them.
  __aicore__ void Run(Groups& groups) {
    constexpr uint16_t kUnusedPair = kScaleOfOne << 8 | kScaleOfOne;
    for (int64_t task = GetBlockIdx(); task < tiling_.tasks; task += GetBlockNum()) {
      const int64_t scaleRow = task / tiling_.strips;
      const int64_t column = task % tiling_.strips * tiling_.stripColumns;
      columns_ = static_cast<uint32_t>(Std::min(tiling_.columns - column, int64_t{tiling_.stripColumns}));
      pitch_ = CeilDivision(columns_, kRegisterColumns) * kRegisterColumns;
      const int64_t first = groups.Seek(scaleRow);
      const int64_t end = Std::min(first + kPairRows, groups.End());

      const LocalTensor<uint16_t> pairs = scales_.Take();
      Duplicate(pairs, first < end ? uint16_t{0} : kUnusedPair, pitch_);
      for (int64_t row = first; row < end; row += kBlockRows) {
        const auto rows = static_cast<uint16_t>(Std::min(end - row, int64_t{kBlockRows}));
        RunBlock(row * tiling_.columns + column, rows, pairs, row == first ? 0 : 8);
      }
      scales_.Write(pairs, scaleRow * tiling_.columns + column, columns_);
    }
  }

 private:
  template <class T>
  static __aicore__ __ubuf__ T* Raw(const LocalTensor<T>& tensor) {
    return reinterpret_cast<__ubuf__ T*>(tensor.GetPhyAddr());
  }

  // The gap between rows counts bytes in GM, and whole 32-byte blocks in the UB.
  template <class T>
  __aicore__ int64_t GlobalGap() const {
    return (tiling_.columns - columns_) * sizeof(T);
  }
  template <class T>
  __aicore__ int64_t LocalGap() const {
    return (pitch_ - columns_) * sizeof(T) / ONE_BLK_SIZE;
  }

  __aicore__ void RunBlock(int64_t corner, uint16_t rows, const LocalTensor<uint16_t>& pairs, int16_t shift) {
    LocalTensor<X> x = xQueue_.template AllocTensor<X>();
    DataCopyPad(x, x_[corner], DataCopyExtParams(rows, columns_ * sizeof(X), GlobalGap<X>(), LocalGap<X>(), 0), {});
    xQueue_.EnQue(x);
    x = xQueue_.template DeQue<X>();

    LocalTensor<uint8_t> y = yQueue_.template AllocTensor<uint8_t>();
    asc_vf_call<QuantiseBlock<X, Y>>(Raw(y), Raw(pairs), Raw(x), rows, pitch_, shift,
                                     tiling_.roundsScaleUp ? kCarryAboveTop : 0);
    xQueue_.FreeTensor(x);

    yQueue_.EnQue(y);
    y = yQueue_.template DeQue<uint8_t>();
    DataCopyPad(y_[corner], y, DataCopyExtParams(rows, columns_ * sizeof(Y), LocalGap<Y>(), GlobalGap<Y>(), 0));
    yQueue_.FreeTensor(y);
  }

  const MxTiling& tiling_;
  GlobalTensor<X> x_;
  GlobalTensor<uint8_t> y_;
  TQue<TPosition::VECIN, 1> xQueue_;
  TQue<TPosition::VECOUT, 1> yQueue_;
  Writer<uint16_t> scales_;
  uint32_t columns_ = 0;  // Of the current task.
  uint32_t pitch_ = 0;
};

}  // namespace library

template <class X, class Y>
__global__ __aicore__ void grouped_dynamic_mx_quant(GM_ADDR x, GM_ADDR groupIndex, GM_ADDR y, GM_ADDR mxscale,
                                                    GM_ADDR /*workspace*/, GM_ADDR tilingAddress) {
  REGISTER_TILING_DEFAULT(library::MxTiling);
  GET_TILING_DATA(tiling, tilingAddress);
  library::Groups groups(groupIndex);
  if (!groups.AreValid(tiling)) return;

  // While this control bit is set, a Cast ignores its own SatMode.
  constexpr int8_t kGlobalSaturation = 60;
  const int64_t before = AscendC::GetCtrlSpr<kGlobalSaturation, kGlobalSaturation>();
  AscendC::SetCtrlSpr<kGlobalSaturation, kGlobalSaturation>(0);
  AscendC::TPipe pipe;
  library::MxQuant<X, Y>(pipe, x, y, mxscale, tiling).Run(groups);
  AscendC::SetCtrlSpr<kGlobalSaturation, kGlobalSaturation>(before);
}
