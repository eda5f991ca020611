// Runs a Matmul's callbacks as the cube core would, on an L1 and an L0C that are the object's own.
#pragma once

#include "asctwin/abi/matmul.h"
#include "device/copy/atomic_copy.h"
#include "device/core/core.h"
#include "device/matmul/tiles.h"

namespace asctwin {

// The part of A or B in L1. If the block that holds it is not there yet, the callback loads that from `global`.
MatrixView LoadedByCallback(Core& core, const MatmulState& state, Side side, const Place& global, Slice rows,
                            Slice columns);

// Where the callback for C expects a tile's sums.
MatrixView SumsForCallback(Core& core, const MatmulState& state, ElementType type, const Tile& tile);
void StoreByCallback(Core& core, const MatmulState& state, const MatrixStore& store, const Tile& tile,
                     const std::optional<AtomicMode>& atomic);

}  // namespace asctwin
