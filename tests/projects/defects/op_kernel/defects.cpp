#include "defects_tiling.h"
#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void defects(GM_ADDR x, GM_ADDR scale, GM_ADDR y, GM_ADDR /*workspace*/,
                                              GM_ADDR data) {
  REGISTER_TILING_DEFAULT(DefectsTiling);
  GET_TILING_DATA(tiling, data);
  const auto has = [&](Defect defect) { return tiling.defect == defect; };
  GlobalTensor<float> xGm, scaleGm, yGm;
  xGm.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x));
  scaleGm.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(scale));
  yGm.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y));
  TPipe pipe;
  TQue<TPosition::VECIN, 1> inputs;
  TQue<TPosition::VECOUT, 1> outputs;
  pipe.InitBuffer(inputs, 1, tiling.perTile * sizeof(float));
  pipe.InitBuffer(outputs, 1, tiling.perTile * sizeof(float));  // too large

  const uint64_t begin = GetBlockIdx() * tiling.perCore;
  uint64_t end = Std::min(begin + tiling.perCore + (has(Defect::OverlapsTheShares) ? 1 : 0), tiling.count);
  if (has(Defect::SkipsTheLastTile) && end - begin > tiling.perTile) end -= (end - begin) % tiling.perTile;
  for (uint64_t at = begin; at < end; at += has(Defect::NeverEnds) ? 0 : tiling.perTile) {
    const auto count = static_cast<uint32_t>(Std::min(end - at, tiling.perTile));
    const DataCopyExtParams exact{1, static_cast<uint32_t>(count * sizeof(float)), 0, 0, 0};
    LocalTensor<float> in = inputs.AllocTensor<float>();
    DataCopyPad(in, xGm[has(Defect::StridesByBytes) ? begin + (at - begin) / sizeof(float) : at], exact, {});
    if (!has(Defect::ForgetsTheQueue)) {
      inputs.EnQue(in);
      in = inputs.DeQue<float>();
    }

    LocalTensor<float> out = outputs.AllocTensor<float>();
    Duplicate(out, 0.0F, count);
    const uint32_t skew = has(Defect::MisalignsTheTile) && count > 8 ? 1 : 0;
    const uint32_t computed = has(Defect::NarrowsTheCount) ? static_cast<uint8_t>(count) : count - skew;
    Muls(out[skew], in, scaleGm.GetValue(0), computed);  // computes
    // The element that the next core also writes gets another value, so that their order matters.
    if (has(Defect::OverlapsTheShares) && at + count > begin + tiling.perCore) out.SetValue(count - 1, 0.0F);
    inputs.FreeTensor(in);
    outputs.EnQue(out);

    out = outputs.DeQue<float>();
    const DataCopyExtParams whole{1, has(Defect::RoundsTheCopyUp) ? AlignUp(exact.blockLen, 32) : exact.blockLen, 0, 0,
                                  0};
    DataCopyPad(yGm[at], out, whole);  // writes
    outputs.FreeTensor(out);
  }
}
