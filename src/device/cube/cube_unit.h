// The arithmetic of the cube unit. These announce their work, but leave all checks of their operands to the caller.
#pragma once

#include <optional>

#include "asctwin/abi/matrices.h"
#include "device/copy/atomic_copy.h"
#include "device/core/core.h"

namespace asctwin {

void RunProduct(Core& core, const MatrixProduct& product, Origin origin);
void RunStore(Core& core, const MatrixStore& store, const std::optional<AtomicMode>& atomic, Origin origin);

// The words that it reads, as one row. Empty unless it has one for each column.
MatrixView WordsOf(const MatrixStore& store);

// Orders a product or a store on `pipe` after the other pipe's work on these sums, as far as unit flags do.
void FollowUnitFlags(Core& core, const char* api, Pipe pipe, const MatrixView& sums, UnitFlag flag);

}  // namespace asctwin
