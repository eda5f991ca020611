// The current device, streams and events. Work is done when it is submitted, so a stream is only a number, and an event
// only a time.
#pragma once

#include <c10/core/impl/DeviceGuardImplInterface.h>

#include <atomic>
#include <chrono>
#include <utility>

#include "runtime.h"

namespace asctwin::npu {

class Guard final : public c10::impl::DeviceGuardImplInterface {
 public:
  c10::DeviceType type() const override { return kType; }
  c10::DeviceIndex deviceCount() const noexcept override { return 1; }
  c10::Device getDevice() const override { return TheDevice(); }
  void uncheckedSetDevice(c10::Device) const noexcept override { EnterContext(); }

  void setDevice(c10::Device device) const override {
    RequireIndex(device.index());
    Require(EnterContext());
  }

  c10::Device exchangeDevice(c10::Device device) const override {
    setDevice(device);
    return TheDevice();
  }

  c10::Stream getStream(c10::Device device) const override { return StreamOn(device, currentStream_); }
  c10::Stream getDefaultStream(c10::Device device) const override { return StreamOn(device, 0); }
  c10::Stream getNewStream(c10::Device device, int) const override { return StreamOn(device, ++lastStream_); }
  c10::Stream getStreamFromGlobalPool(c10::Device device, bool) const override { return getNewStream(device, 0); }
  bool queryStream(const c10::Stream&) const override { return IsIdle(); }
  void synchronizeStream(const c10::Stream&) const override { Synchronize(); }

  c10::Stream exchangeStream(c10::Stream stream) const override {
    return StreamOn(stream.device(), std::exchange(currentStream_, stream.id()));
  }

  void synchronizeDevice(c10::DeviceIndex index) const override {
    RequireIndex(index);
    Synchronize();
  }

  void record(void** event, const c10::Stream&, c10::DeviceIndex, c10::EventFlag) const override {
    if (*event == nullptr) *event = new Time;
    *static_cast<Time*>(*event) = std::chrono::steady_clock::now();
  }

  void destroyEvent(void* event, c10::DeviceIndex) const noexcept override { delete static_cast<Time*>(event); }
  void block(void*, const c10::Stream&) const override {}
  bool queryEvent(void*) const override { return IsIdle(); }
  void synchronizeEvent(void*) const override { Synchronize(); }

  double elapsedTime(void* start, void* end, c10::DeviceIndex) const override {
    return std::chrono::duration<double, std::milli>(*static_cast<Time*>(end) - *static_cast<Time*>(start)).count();
  }

 private:
  using Time = std::chrono::steady_clock::time_point;

  // It is not while a host function that the program has launched on the default stream is pending.
  static bool IsIdle() {
    aclrtStreamStatus status;
    Require(EnterContext());
    Require(aclrtStreamQuery(nullptr, &status));
    // Under the checker, the first query after a task always finds it running.
    if (status != ACL_STREAM_STATUS_COMPLETE) Require(aclrtStreamQuery(nullptr, &status));
    return status == ACL_STREAM_STATUS_COMPLETE;
  }

  static c10::Stream StreamOn(c10::Device device, c10::StreamId id) {
    RequireIndex(device.index());
    return c10::Stream(c10::Stream::UNSAFE, TheDevice(), id);
  }

  static inline thread_local c10::StreamId currentStream_ = 0;
  static inline std::atomic<c10::StreamId> lastStream_ = 0;
};

}  // namespace asctwin::npu
