// Device and pinned memory. Nothing is reused, so that the checker knows the bounds and lifetime of each tensor.
#pragma once

#include <c10/core/CachingDeviceAllocator.h>
#include <c10/core/Storage.h>

#include <map>
#include <mutex>
#include <unordered_map>

#include "asctwin/torch_npu/storage.h"
#include "python_line.h"

namespace asctwin::npu {

class DeviceAllocator final : public c10::DeviceAllocator {
 public:
  // Never destroyed: tensors are freed from static destructors too.
  static DeviceAllocator& Instance() {
    static auto& allocator = *new DeviceAllocator;
    return allocator;
  }

  c10::DataPtr allocate(size_t bytes) override {
    Require(EnterContext());
    emptyCache({});
    void* address = nullptr;
    if (bytes != 0) {
      const aclError code = MallocAt(PythonLine::Current(), &address, bytes);
      TORCH_CHECK_WITH(OutOfMemoryError, code == ACL_SUCCESS, "npu out of memory: ", RecentError());
      const std::shared_ptr<void> owner(address, FreeForReuse);
      // A graph uses the same addresses at each replay, so it keeps what was allocated while it was captured.
      if (IsBeingCaptured()) CaptureTask(CurrentStream(), [owner](Stream&) {});
      const std::lock_guard lock(mutex_);
      blocks_[address] = {bytes, owner};
      bytesInUse_.increase(bytes);
    }
    return {address, address, &Free, TheDevice()};
  }

  c10::DeleterFnPtr raw_deleter() const override { return &Free; }
  void copy_data(void* to, const void* from, size_t bytes) const override {
    BeginTask(TakeTurn(), {"a copy", nullptr, {{from, bytes, false}, {to, bytes, true}}});
    CopyWithinTask(to, from, bytes);
  }
  bool initialized() override { return true; }
  void emptyCache(c10::MempoolId_t) override {
    // This is declared before the lock, so that the memory is freed after that has been released.
    std::vector<std::shared_ptr<void>> released;
    const std::lock_guard lock(mutex_);
    released.swap(freed_);
  }
  void recordStream(const c10::DataPtr&, c10::Stream) override {}

  c10::CachingDeviceAllocator::DeviceStats getDeviceStats(c10::DeviceIndex index) override {
    RequireIndex(index);
    constexpr auto kAll = static_cast<size_t>(c10::CachingAllocator::StatType::AGGREGATE);
    c10::CachingDeviceAllocator::DeviceStats stats;
    const std::lock_guard lock(mutex_);
    stats.allocated_bytes[kAll] = stats.reserved_bytes[kAll] = bytesInUse_;
    stats.active_bytes[kAll] = stats.requested_bytes[kAll] = bytesInUse_;
    return stats;
  }

  void resetAccumulatedStats(c10::DeviceIndex) override {
    const std::lock_guard lock(mutex_);
    bytesInUse_.reset_accumulated();
  }

  void resetPeakStats(c10::DeviceIndex) override {
    const std::lock_guard lock(mutex_);
    bytesInUse_.reset_peak();
  }

  std::pair<size_t, size_t> getMemoryInfo(c10::DeviceIndex index) override {
    RequireIndex(index);
    Require(EnterContext());
    // The next tensor may have what was freed, so that counts as free.
    emptyCache({});
    size_t free = 0, total = 0;
    Require(aclrtGetMemInfo(ACL_HBM_MEM, &free, &total));
    return {free, total};
  }

 private:
  static void Free(void* address) {
    if (address == nullptr) return;
    DeviceAllocator& self = Instance();
    const std::lock_guard lock(self.mutex_);
    const Block block = self.blocks_.extract(address).mapped();
    self.freed_.push_back(block.owner);
    self.bytesInUse_.decrease(block.bytes);
  }

  struct Block {
    size_t bytes;
    std::shared_ptr<void> owner;
  };

  std::mutex mutex_;
  std::unordered_map<void*, Block> blocks_;
  // On a card, a freed tensor's memory stays usable until another gets it. Adapters count on that for their workspaces.
  std::vector<std::shared_ptr<void>> freed_;
  c10::CachingAllocator::Stat bytesInUse_;
};

class PinnedAllocator final : public c10::Allocator {
 public:
  static PinnedAllocator& Instance() {
    static auto& allocator = *new PinnedAllocator;
    return allocator;
  }

  c10::DataPtr allocate(size_t bytes) override {
    void* address = nullptr;
    if (bytes != 0) {
      Require(aclrtMallocHost(&address, bytes));
      const std::lock_guard lock(mutex_);
      sizes_[reinterpret_cast<uintptr_t>(address)] = bytes;
    }
    return {address, address, &Free, c10::DeviceType::CPU};
  }

  c10::DeleterFnPtr raw_deleter() const override { return &Free; }
  void copy_data(void* to, const void* from, size_t bytes) const override { default_copy_data(to, from, bytes); }

  bool Holds(const void* pointer) {
    const auto address = reinterpret_cast<uintptr_t>(pointer);
    const std::lock_guard lock(mutex_);
    auto block = sizes_.upper_bound(address);
    return block != sizes_.begin() && (--block, address - block->first < block->second);
  }

 private:
  static void Free(void* address) {
    if (address == nullptr) return;
    {
      const std::lock_guard lock(Instance().mutex_);
      Instance().sizes_.erase(reinterpret_cast<uintptr_t>(address));
    }
    // A kernel or a copy of the program's own may still be using it.
    if (!IsBeingCaptured()) JoinCurrentStream();
    aclrtFreeHost(address);
  }

  std::mutex mutex_;
  std::map<uintptr_t, size_t> sizes_;
};

// Every storage of the device is made here, since extensions read its format.
inline c10::intrusive_ptr<c10::StorageImpl> MakeStorage(c10::StorageImpl::use_byte_size_t tag, c10::SymInt bytes,
                                                        c10::DataPtr memory, c10::Allocator* allocator,
                                                        bool isResizable) {
  if (memory == nullptr && allocator != nullptr) memory = allocator->allocate(bytes.expect_int());
  return c10::make_intrusive<torch_npu::NPUStorageImpl>(tag, std::move(bytes), std::move(memory), allocator,
                                                        isResizable);
}

inline c10::Storage NewStorage(size_t bytes) {
  return MakeStorage({}, static_cast<int64_t>(bytes), {}, &DeviceAllocator::Instance(), true);
}

inline void ResizeStorage(const c10::Storage& storage, size_t bytes) {
  TORCH_CHECK(storage.resizable(), "Trying to resize storage that is not resizable");
  c10::DataPtr resized = DeviceAllocator::Instance().allocate(bytes);
  CopyWithinTask(resized.get(), storage.data(), std::min(bytes, storage.nbytes()));
  storage.set_data_ptr_noswap(std::move(resized));
  storage.set_nbytes(bytes);
}

}  // namespace asctwin::npu
