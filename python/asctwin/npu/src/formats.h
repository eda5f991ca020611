// CPU storages that stand for those of the device. PyTorch's kernels know no formats, so they get FRACTAL_NZ unpacked.
#pragma once

#include <c10/core/CPUAllocator.h>

#include <cstring>

#include "allocators.h"

namespace asctwin::npu {

inline bool IsFractal(const c10::Storage& storage) { return !IsBaseFormat(DescriptionOf(storage).npu_format_); }

// Calls visit(offset in rows, offset in fractals, bytes) for each row of each fractal that holds elements.
template <class Visit>
void ForEachFractalRow(const torch_npu::NPUStorageDesc& description, Visit visit) {
  const at::IntArrayRef sizes = description.base_sizes_;
  const auto item = static_cast<int64_t>(description.data_type_.itemsize());
  const int64_t rows = sizes[sizes.size() - 2];
  const int64_t rowBytes = sizes.back() * item;
  const int64_t width = description.storage_sizes_.back() * item;
  const int64_t stripBytes = (rows + kFractalRows - 1) / kFractalRows * kFractalRows * width;
  const int64_t matrices = c10::multiply_integers(sizes.begin(), sizes.end() - 2);
  for (int64_t matrix = 0, strip = 0; matrix < matrices; ++matrix) {
    for (int64_t column = 0; column < rowBytes; column += width, strip += stripBytes) {
      for (int64_t row = 0; row < rows; ++row)
        visit((matrix * rows + row) * rowBytes + column, strip + row * width, std::min(width, rowBytes - column));
    }
  }
}

// In a base format, the result does not own the memory. If it has to grow, it moves to the host's.
inline c10::Storage HostAlias(const c10::Storage& storage) {
  constexpr c10::Storage::use_byte_size_t kBytes;
  if (!IsFractal(storage))
    return {kBytes, storage.nbytes(), c10::DataPtr(storage.mutable_data(), at::kCPU), c10::GetCPUAllocator(), true};
  c10::Storage plain(kBytes, static_cast<int64_t>(storage.nbytes()), c10::GetCPUAllocator(), false);
  auto* rows = static_cast<std::byte*>(plain.mutable_data());
  ForEachFractalRow(DescriptionOf(storage), [&](int64_t inRows, int64_t inFractals, int64_t bytes) {
    std::memcpy(rows + inRows, static_cast<const std::byte*>(storage.data()) + inFractals, bytes);
  });
  return plain;
}

// After a kernel has written to the alias.
inline void WriteBack(const c10::Storage& device, const c10::Storage& host) {
  if (host.data() == device.data()) return;
  if (!IsFractal(device)) {
    if (host.nbytes() > device.nbytes()) ResizeStorage(device, host.nbytes());
    return CopyWithinTask(device.mutable_data(), host.data(), host.nbytes());
  }
  auto* fractals = static_cast<std::byte*>(device.mutable_data());
  std::fill_n(fractals, device.nbytes(), std::byte());
  ForEachFractalRow(DescriptionOf(device), [&](int64_t inRows, int64_t inFractals, int64_t bytes) {
    std::memcpy(fractals + inFractals, static_cast<const std::byte*>(host.data()) + inRows, bytes);
  });
  NoteWritten(fractals, device.nbytes());
}

}  // namespace asctwin::npu
