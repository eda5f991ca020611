// The current device, and streams and events, which are those of aclrt.
#pragma once

#include <c10/core/impl/DeviceGuardImplInterface.h>

#include <array>
#include <mutex>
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

  c10::Stream getStream(c10::Device device) const override { return StreamOf(CurrentStream(), device.index()); }
  c10::Stream getDefaultStream(c10::Device device) const override { return StreamOf(nullptr, device.index()); }
  c10::Stream getNewStream(c10::Device device, int) const override { return StreamOf(NextOfPool(), device.index()); }
  c10::Stream getStreamFromGlobalPool(c10::Device device, bool) const override { return getNewStream(device, 0); }
  void synchronizeStream(const c10::Stream& stream) const override { Synchronize(HandleOf(stream)); }

  c10::Stream exchangeStream(c10::Stream stream) const override {
    return StreamOf(std::exchange(CurrentStream(), HandleOf(stream)), stream.device_index());
  }

  bool queryStream(const c10::Stream& stream) const override {
    return AskTwice(aclrtStreamQuery, HandleOf(stream), ACL_STREAM_STATUS_COMPLETE);
  }

  void synchronizeDevice(c10::DeviceIndex index) const override {
    RequireIndex(index);
    Require(EnterContext());
    Require(aclrtSynchronizeDevice());
  }

  void record(void** event, const c10::Stream& stream, c10::DeviceIndex, c10::EventFlag) const override {
    Require(EnterContext());
    if (*event == nullptr) Require(aclrtCreateEventExWithFlag(event, ACL_EVENT_SYNC | ACL_EVENT_TIME_LINE));
    Require(aclrtRecordEvent(*event, HandleOf(stream)));
  }

  void destroyEvent(void* event, c10::DeviceIndex) const noexcept override {
    if (event != nullptr) aclrtDestroyEvent(event);
  }

  void block(void* event, const c10::Stream& stream) const override {
    Require(EnterContext());
    if (event != nullptr) Require(aclrtStreamWaitEvent(HandleOf(stream), event));
  }

  bool queryEvent(void* event) const override {
    return event == nullptr || AskTwice(aclrtQueryEventStatus, event, ACL_EVENT_RECORDED_STATUS_COMPLETE);
  }

  void synchronizeEvent(void* event) const override {
    if (event != nullptr) Require(aclrtSynchronizeEvent(event));
  }

  double elapsedTime(void* start, void* end, c10::DeviceIndex) const override {
    float milliseconds = 0;
    Require(aclrtEventElapsedTime(&milliseconds, start, end));
    return milliseconds;
  }

 private:
  // Under the checker, the first query after a task always finds it running.
  template <class Status>
  static bool AskTwice(aclError (*query)(void*, Status*), void* handle, Status complete) {
    Status status;
    Require(EnterContext());
    Require(query(handle, &status));
    if (status != complete) Require(query(handle, &status));
    return status == complete;
  }

  // PyTorch never destroys a stream, so each device hands out those of a pool in turn.
  static aclrtStream NextOfPool() {
    static std::mutex mutex;
    static std::array<aclrtStream, 128> pool = {};
    static size_t taken = 0;
    Require(EnterContext());
    const std::lock_guard lock(mutex);
    aclrtStream& stream = pool[taken++ % pool.size()];
    if (stream == nullptr) Require(aclrtCreateStream(&stream));
    return stream;
  }
};

}  // namespace asctwin::npu
