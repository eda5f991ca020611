// y[i] = 2 * x[i], for lists of tensors.
#include "kernel_operator_list_tensor_intf.h"
#include "tile.h"

extern "C" __global__ __aicore__ void double_each(GM_ADDR x, GM_ADDR y, GM_ADDR, GM_ADDR) {
  ListTensorDesc inputs(x), outputs(y);
  TPipe pipe;
  Tile<float> tile(pipe);
  for (uint32_t i = 0; i < inputs.GetSize(); ++i) {
    uint64_t shape[8];
    TensorDesc<float> description;
    description.SetShapeAddr(shape);
    inputs.GetDesc(description, i);
    uint32_t count = 1;
    for (uint32_t axis = 0; axis < description.GetDim(); ++axis) count *= description.GetShape(axis);
    if (count == 0) continue;
    tile.Load(inputs.GetDataPtr<uint8_t>(i), count);
    Muls(tile.values, tile.values, 2.0F, count);
    tile.Store(outputs.GetDataPtr<uint8_t>(i), count);
  }
}
