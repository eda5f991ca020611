// Array loops, compiled for each instruction set and chosen at run time.
//
// Each Find function returns null for a combination that has no loop. Arrays need no alignment, and no loop touches an
// element past its count. A destination may be one of its sources. Integers wrap, and the 16-bit floats are computed
// in float and rounded once, to nearest even.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "asctwin/numerics/element_type.h"
#include "asctwin/numerics/operations.h"

namespace asctwin::simd {

struct Source {
  const void* data = nullptr;
  bool repeated = false;  // One element stands for all.
};

// dst[i] = op(a[i], b[i]). Exp and Ln are within 1 ulp, and Rsqrt is 1 / Sqrt; the rest round correctly.
// With `flush`, Exp, Ln, Sqrt, Rsqrt, Reciprocal and Div take subnormal operands and results as zero.
using Loop = void (*)(void* dst, Source a, Source b, size_t count);
Loop FindElementwise(Op op, ElementType type, bool flush = false);

// dst[i] = op(src[2i], src[2i + 1]) for Add, Max or Min: one level of a reduction tree.
using PairLoop = void (*)(void* dst, const void* src, size_t pairs);
PairLoop FindPairwise(Op op, ElementType type);

// Turns each of `count` values into exp(value - max) / sum. Only the first `used`, at least one, go into max and sum.
struct SoftMaxTotals {
  float max;
  float sum;
};
SoftMaxTotals SoftMax(float* values, size_t used, size_t count);

float SumOfSquares(const float* values, size_t count);

// Bit i of dst = a[i] compared with b[i]. The last byte is filled up with zeros.
Loop FindCompare(Comparison comparison, ElementType type);

// dst[i] = bit (firstBit + i) of `bits` ? a[i] : b[i].
using SelectLoop = void (*)(void* dst, const void* bits, size_t firstBit, Source a, Source b, size_t count);
SelectLoop FindSelect(uint32_t elementBits);

// dst[i] = src[i] as another type, in the modes that NarrowFloat describes. Between two floats of one type, it rounds
// to a whole number, and takes -0 as +0. `overflow` only counts where the result's range is narrower, and not for float
// results or for signed integers that are widened to unsigned ones, which saturate. An odd count of 4-bit results
// leaves the last half byte alone. Finding a loop takes a few nanoseconds.
using ConvertLoop = void (*)(void* dst, const void* src, size_t count);
ConvertLoop FindConvert(ElementType to, ElementType from, Rounding rounding, Overflow overflow);
// Integer results saturate, and floats do not.
inline ConvertLoop FindConvert(ElementType to, ElementType from, Rounding rounding) {
  const bool whole = (SetOf(to) & (types::kInts | types::kI4)) != 0;
  return FindConvert(to, from, rounding, whole ? Overflow::Saturate : Overflow::Natural);
}

// dst[i] = the element offsets[i] bytes past `base`; offsets are below 2^31. May read 3 bytes past a narrow element.
using GatherLoop = void (*)(void* dst, const void* base, const uint32_t* offsets, size_t count);
GatherLoop FindGather(uint32_t elementBits);

// Fills the 32 bytes at dst + i * step with src[i].
using SpreadLoop = void (*)(void* dst, size_t step, const void* src, size_t count);
SpreadLoop FindSpread(uint32_t elementBits);

// dst[column][row] = src[row][column], between arrays that do not overlap. Their rows start a step of elements apart.
using TransposeLoop = void (*)(void* dst, size_t dstStep, const void* src, size_t srcStep, size_t rows, size_t columns);
TransposeLoop FindTranspose(uint32_t elementBits);

// Copies to or from main memory, between arrays that do not overlap. memcpy is slower here, as it uses string
// instructions at these sizes. `bypassCache` is for results that would only push useful data out of the cache;
// FinishBypassing must follow before another thread looks. As many bytes are prefetched from `upcoming`, unless it is
// null.
using TransferLoop = void (*)(void* dst, const void* src, size_t bytes, const void* upcoming);
TransferLoop FindTransfer(bool bypassCache);
void FinishBypassing();

uint32_t Largest(const uint32_t* values, size_t count);

// Keeps later Find calls to vectors of at most this width.
void LimitTargets(int vectorBits);
// The instruction sets that both this build and this machine have, best first.
std::vector<std::string> Targets();
// For tests: makes later Find calls choose from this set, or from the best again if `name` is empty.
void UseTarget(const std::string& name);

}  // namespace asctwin::simd
