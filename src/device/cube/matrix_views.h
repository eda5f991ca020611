// Checks, reads and writes the elements of a view, and tells observers where they are.
#pragma once

#include <algorithm>
#include <vector>

#include "asctwin/abi/matrices.h"
#include "device/core/operands.h"

namespace asctwin {

inline uint64_t ElementsOf(const MatrixView& view) { return uint64_t{view.rows.count} * view.columns.count; }
// Whether it is its transpose whose rows are arrays.
inline bool IsColumnMajor(const MatrixView& view) { return view.columns.step != 1 && view.rows.step == 1; }
// In a dense copy, an element of 4 bits takes the low half of a byte.
inline uint32_t DenseBytesOf(ElementType type) { return std::max(BitsOf(type) / 8, 1U); }

// Its stretches in GM, if it is there.
Work::Transfer TransferOf(const MatrixView& view, Use use);

// Fails unless the view lies in its memory, and is aligned.
void RequireView(Core& core, const char* api, const char* name, const MatrixView& view, Use use);

// Between a view and a dense, row-major array whose rows start `pitch` elements apart.
void Gather(std::byte* dense, size_t pitch, const MatrixView& view);
void Scatter(const MatrixView& view, const std::byte* dense, size_t pitch);
// Also converts. The rows have no gaps.
void GatherFloats(float* dense, const MatrixView& view);

// Adds flows of this kind that write or read all of the view. They point at `place`, which stands for the view's own.
void AddViewFlows(std::vector<Flow>& flows, Flow::Kind kind, const Place& place, const MatrixView& view, Use use);
inline void AddViewFlows(std::vector<Flow>& flows, const MatrixView& view, Use use) {
  AddViewFlows(flows, Flow::Kind::Shuffle, view.place, view, use);
}
// Adds a flow of lanes from each element of `src` to the same one of `dst`.
void TraceElements(std::vector<Flow>& moves, const MatrixView& dst, const MatrixView& src);
Span ElementAt(const MatrixView& view, uint32_t row, uint32_t column);

// Host memory that lasts until the next call with the same tag.
template <class Tag, class T = std::byte>
T* MatrixStaging(size_t count) {
  static thread_local std::vector<T> memory;
  if (memory.size() < count) memory.resize(count);
  return memory.data();
}

}  // namespace asctwin
