// x[indices] = value, or x[indices] += value. Each element of x is written by one core, in the order of the indices.
#include "locate.h"
#include "long_rows.h"
#include "post.h"
#include "short_rows.h"

namespace index_put {

class Kernel {
 public:
  __aicore__ Kernel(TPipe& pipe, const Tiling& tiling, GM_ADDR tilingAddress, GM_ADDR x, GM_ADDR value, GM_ADDR indices)
      : tiling_(tiling),
        tilingInGm_(reinterpret_cast<__gm__ const Tiling*>(tilingAddress)),
        indices_(indices),
        shortRows_(tilingInGm_, x, value),
        longRows_(pipe, tiling, x, value) {
    pipe.InitBuffer(movesBuffer_, tiling.perTile * sizeof(Move));
    moves_ = movesBuffer_.Get<Move>();
  }

  // No other core writes to these slices.
  __aicore__ void PutAlone(uint64_t firstSlice, uint64_t slices) {
    for (uint64_t first = 0; first < tiling_.piecesPerSlice; first += tiling_.perTile) {
      Locate(tilingInGm_, indices_, moves_, first, CountFrom(first));
      Put({PointerTo(moves_), CountFrom(first), first, firstSlice, slices});
    }
  }

  // In each round, every core locates one tile, and then writes what it owns of all those tiles.
  __aicore__ void PutTogether(Post& post) {
    const uint64_t cores = GetBlockNum();
    for (uint64_t round = 0; round < tiling_.piecesPerSlice; round += cores * tiling_.perTile) {
      const uint64_t first = round + GetBlockIdx() * tiling_.perTile;
      Locate(tilingInGm_, indices_, moves_, first, CountFrom(first));
      post.Exchange(moves_, CountFrom(first));
      for (uint32_t sender = 0; sender < cores; ++sender)
        Put({PointerTo(moves_), post.Receive(sender, moves_), round + uint64_t{sender} * tiling_.perTile, 0, 1});
    }
  }

 private:
  __aicore__ uint32_t CountFrom(uint64_t first) const {
    const uint64_t rest = first < tiling_.piecesPerSlice ? tiling_.piecesPerSlice - first : 0;
    return static_cast<uint32_t>(rest < tiling_.perTile ? rest : tiling_.perTile);
  }

  __aicore__ void Put(const Batch& batch) {
    if (batch.count == 0) return;
    if (tiling_.copiesRows != 0)
      longRows_.Put(batch);
    else
      shortRows_.Put(batch);
    PipeBarrier<PIPE_ALL>();
  }

  const Tiling& tiling_;
  __gm__ const Tiling* tilingInGm_;  // Threads cannot see the scalar unit's copy.
  GM_ADDR indices_;
  ShortRows shortRows_;
  LongRows longRows_;
  TBuf<TPosition::VECCALC> movesBuffer_;
  LocalTensor<Move> moves_;
};

}  // namespace index_put

extern "C" __global__ __aicore__ void index_put_v2(GM_ADDR /*x*/, GM_ADDR value, GM_ADDR /*indexedSizes*/,
                                                   GM_ADDR /*indexedStrides*/, GM_ADDR indices, GM_ADDR x,
                                                   GM_ADDR workspace, GM_ADDR tilingAddress) {
  using namespace index_put;
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIV_1_0);
  REGISTER_TILING_DEFAULT(index_put::Tiling);
  GET_TILING_DATA(tiling, tilingAddress);
  if (tiling.piecesPerSlice == 0) return;
  TPipe pipe;
  Kernel kernel(pipe, tiling, tilingAddress, x, value, indices);

  // The scalar unit writes whole cache lines. Tiling gives each core lines of its own, provided that x starts at one.
  if (!kHasThreads && tiling.copiesRows == 0 && reinterpret_cast<uint64_t>(x) % kCacheLineBytes != 0) {
    if (GetBlockIdx() == 0) kernel.PutAlone(0, tiling.slices);
  } else if (tiling.mailboxBytes == 0) {
    const uint64_t first = GetBlockIdx() * tiling.slicesPerCore;
    kernel.PutAlone(first, Std::min(tiling.slicesPerCore, tiling.slices - first));
  } else {
    Post post(pipe, tiling, GetUserWorkspace(workspace));
    kernel.PutTogether(post);
  }
}
