// What the checker learns of an operator of PyTorch's: which bytes it touches, on which stream, and at which line.
#pragma once

#include "tensors.h"

namespace asctwin::npu {

// Calls visit(address, bytes) for exactly the tensor's elements, and not for the gaps between them.
template <class Visit>
void ForEachRun(const at::Tensor& tensor, bool skipsEveryGap, Visit visit) {
  if (tensor.numel() == 0 || tensor._is_zerotensor()) return;
  if (IsFractal(tensor.storage())) return visit(tensor.storage().data(), tensor.storage().nbytes());
  const void* const start = tensor.const_data_ptr();
  if (tensor.is_non_overlapping_and_dense()) return visit(start, tensor.nbytes());
  std::vector<std::pair<int64_t, int64_t>> axes;  // Stride in bytes, and size.
  for (int64_t axis = 0; axis < tensor.dim(); ++axis) {
    if (tensor.size(axis) > 1 && tensor.stride(axis) != 0)
      axes.emplace_back(tensor.stride(axis) * tensor.element_size(), tensor.size(axis));
  }
  std::sort(axes.begin(), axes.end());
  int64_t runBytes = tensor.element_size(), runs = 1;
  auto outer = axes.begin();
  for (; outer != axes.end() && outer->first == runBytes; ++outer) runBytes *= outer->second;
  for (auto axis = outer; axis != axes.end(); ++axis) runs *= axis->second;
  // A record of every gap would cost more than the operator.
  constexpr int64_t kMostRuns = 4096;
  if (runs > kMostRuns && !skipsEveryGap)
    return visit(start, at::detail::computeStorageNbytes(tensor.sizes(), tensor.strides(), tensor.itemsize()));
  for (int64_t run = 0; run < runs; ++run) {
    const auto* address = static_cast<const std::byte*>(start);
    int64_t rest = run;
    for (auto axis = outer; axis != axes.end(); rest /= axis->second, ++axis)
      address += rest % axis->second * axis->first;
    visit(address, runBytes);
  }
}

inline void NoteTensorWritten(const at::Tensor& tensor) {
  const size_t reach = at::detail::computeStorageNbytes(tensor.sizes(), tensor.strides(), tensor.itemsize());
  if (reach != 0 && HoldsUnwritten(tensor.const_data_ptr(), reach)) ForEachRun(tensor, IsChecking(), NoteWritten);
}

// Where and when an operator runs. A captured one has the line of its capture, and the stream of its replay.
struct Turn {
  static Turn Now() { return {TakeTurn(), IsChecking() ? PythonLine::Current() : nullptr}; }

  Stream& stream;
  const void* site;
};

inline void AddAccesses(HostTask& task, const at::Tensor& tensor, bool writes) {
  if (!IsOnDevice(tensor) || !IsChecking()) return;
  ForEachRun(tensor, false, [&](const void* address, uint64_t bytes) {
    task.accesses.push_back({address, bytes, writes});
  });
}

}  // namespace asctwin::npu
