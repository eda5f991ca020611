// What each RowFormula computes.
#pragma once

#include "asctwin/abi/row_formulas.h"

namespace asctwin {

// `operands` has one row of floats for each result, and then for each source. A result for the whole row goes in its
// first.
void ApplyToRow(RowFormula formula, const Rows& rows, float* const* operands);

}  // namespace asctwin
