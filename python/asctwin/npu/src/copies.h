// Copies to, from and on the device.
#pragma once

#include "tasks.h"

namespace asctwin::npu {

inline bool HaveSameBytes(const at::Tensor& a, const at::Tensor& b) {
  return !a._is_zerotensor() && !b._is_zerotensor() && a.dtype() == b.dtype() && a.sizes() == b.sizes() &&
         a.strides() == b.strides() && a.is_non_overlapping_and_dense() && a.is_conj() == b.is_conj() &&
         a.is_neg() == b.is_neg();
}

inline void CopyElements(const at::Tensor& to, const at::Tensor& from) {
  const bool shareStorage = to.is_alias_of(from);
  const auto onHost = [](const at::Tensor& tensor) {
    return IsOnDevice(tensor) ? HostAlias(tensor, HostAlias(tensor.storage())) : tensor;
  };
  const at::Tensor target = onHost(to);
  const at::Tensor source = shareStorage ? HostAlias(from, target.storage()) : onHost(from);
  if (!shareStorage && target.is_cpu() && source.is_cpu() && HaveSameBytes(to, from)) {
    // This way the checker follows undefined data.
    CopyWithinTask(target.mutable_data_ptr(), source.const_data_ptr(), to.nbytes());
  } else {
    target.copy_(source);
    if (IsOnDevice(to)) NoteTensorWritten(to);
  }
  if (IsOnDevice(to)) WriteBack(to.storage(), target.storage());
}

inline void CopyInTurn(const at::Tensor& to, const at::Tensor& from, Turn turn) {
  HostTask task{"a copy", turn.site};
  AddAccesses(task, from, false);
  AddAccesses(task, to, true);
  BeginTask(turn.stream, task);
  CopyElements(to, from);
}

inline at::Tensor& Copy(at::Tensor& to, const at::Tensor& from, bool nonBlocking) {
  const at::Tensor& other = IsOnDevice(to) ? from : to;
  const bool isInBackground =
      IsOnDevice(other) || (nonBlocking && other.is_cpu() && PinnedAllocator::Instance().Holds(other.storage().data()));
  if (isInBackground && IsBeingCaptured()) {
    CaptureTask(CurrentStream(), [to = Frozen(to), from = Frozen(from), site = PythonLine::Current()](Stream& stream) {
      const c10::InferenceMode outsideAutograd;
      CopyInTurn(to, from, {stream, site});
    });
    return to;
  }
  if (!IsOnDevice(to)) Synchronize(CurrentStream());
  CopyInTurn(to, from, Turn::Now());
  if (!isInBackground || !IsOnDevice(to)) JoinCurrentStream();
  return to;
}

inline at::Scalar Item(const at::Tensor& tensor) {
  Synchronize(CurrentStream());
  const Turn turn = Turn::Now();
  HostTask task{"item", turn.site};
  AddAccesses(task, tensor, false);
  BeginTask(turn.stream, task);
  JoinCurrentStream();
  return HostAlias(tensor, HostAlias(tensor.storage())).item();
}

}  // namespace asctwin::npu
