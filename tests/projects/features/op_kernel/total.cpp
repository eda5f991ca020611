// Each core sums one row into the workspace. The first core then sums those, so it must wait for all the others.
#include "count_tiling.h"
#include "tile.h"

__aicore__ inline void SumIntoFirst(Tile<float>& tile, uint32_t count) {
  float sum = 0;
  for (uint32_t i = 0; i < count; ++i) sum += tile.values.GetValue(i);
  tile.values.SetValue(0, sum);
}

extern "C" __global__ __aicore__ void total(GM_ADDR x, GM_ADDR sum, GM_ADDR rows, GM_ADDR workspace, GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(CountTiling, data, tiling);
  TPipe pipe;
  Tile<float> tile(pipe);
  GM_ADDR partials = GetUserWorkspace(workspace);
  tile.Load(x + GetBlockIdx() * data.count * sizeof(float), data.count);
  SumIntoFirst(tile, data.count);
  tile.Store(partials + GetBlockIdx() * sizeof(float), 1);
  SyncAll();
  if (GetBlockIdx() != 0) return;
  tile.Load(partials, GetBlockNum());
  if (rows != nullptr) tile.Store(rows, GetBlockNum());
  SumIntoFirst(tile, GetBlockNum());
  tile.Store(sum, 1);
}
