#include "device/core/local_arrays.h"

#include <algorithm>

#include "device/core/core.h"

namespace asctwin {
namespace {

// The library writes to a kernel's arrays unseen, so a byte only counts as unwritten while it still holds this.
constexpr std::byte kUnwrittenByte{0xA5};

}  // namespace

void LocalArrays::Clear() {
  arrays_.clear();
  overrun_.reset();
}

void LocalArrays::Add(std::span<std::byte> bytes, bool isDefined, Site site) {
  if (!isDefined) std::ranges::fill(bytes, kUnwrittenByte);
  arrays_.push_back({bytes, site, std::vector<bool>(isDefined ? 0 : bytes.size(), true)});
}

void LocalArrays::Remove(const void* start) {
  if (!arrays_.empty() && arrays_.back().bytes.data() == start) arrays_.pop_back();
}

void LocalArrays::OnIndexOutOfBounds(Site site, int64_t index, const char* type) { overrun_ = {site, index, type}; }

void LocalArrays::OnDeviceAccess() { overrun_.reset(); }

void LocalArrays::OnStackAccess(Site site, const std::byte* address, uint64_t bytes, bool writes, bool isCopy) {
  if (const std::optional<Overrun> overrun = std::exchange(overrun_, std::nullopt)) {
    Fault fault{FaultKind::OutOfBounds, overrun->site,
                fmt::format("this {} element {} of an array of type {}", writes ? "writes" : "reads", overrun->index,
                            overrun->type)};
    // A write would damage the frames that the core needs to go on.
    return writes ? core_.Fail(std::move(fault)) : core_.Notice(std::move(fault));
  }
  for (Array& array : arrays_) {
    const auto offset = static_cast<uint64_t>(address - array.bytes.data());
    if (offset < array.bytes.size()) return Check(array, site, offset, bytes, writes, isCopy);
  }
}

void LocalArrays::Check(Array& array, Site site, uint64_t offset, uint64_t bytes, bool writes, bool isCopy) {
  if (bytes > array.bytes.size() - offset) {
    Fault fault{FaultKind::OutOfBounds,
                site,
                fmt::format("this {} bytes [{}, {}) of a local array of {} bytes", writes ? "writes" : "reads", offset,
                            offset + bytes, array.bytes.size()),
                {{array.site, "the array is declared here"}}};
    return writes ? core_.Fail(std::move(fault)) : core_.Notice(std::move(fault));
  }
  if (array.isUnwritten.empty()) return;
  const auto first = array.isUnwritten.begin() + static_cast<ptrdiff_t>(offset);
  if (writes) return std::fill(first, first + static_cast<ptrdiff_t>(bytes), false);
  for (uint64_t at = offset; at < offset + bytes; ++at) {
    if (isCopy || !array.isUnwritten[at] || array.bytes[at] != kUnwrittenByte) return;
  }
  core_.Notice(
      {FaultKind::Uninitialized,
       site,
       fmt::format("this reads bytes [{}, {}) of a local array, which nothing has written", offset, offset + bytes),
       {{array.site, "the array is declared here"}},
       "write them first, or declare the array with = {}"});
}

void AddLocalArray(const volatile void* start, size_t bytes, bool isDefined) {
  if (watchedCore == nullptr || watchedCore->threads.Running()) return;
  watchedCore->localArrays.Add({static_cast<std::byte*>(const_cast<void*>(start)), bytes}, isDefined,
                               __builtin_return_address(0));
}

void RemoveLocalArray(const volatile void* start) {
  if (watchedCore != nullptr) watchedCore->localArrays.Remove(const_cast<const void*>(start));
}

// This is what clang's -fsanitize=array-bounds passes.
struct ArrayBoundsData {
  struct Type {
    uint16_t kind;
    uint16_t info;  // For an integer, the lowest bit says that it is signed, and the rest is the log of its bits.
    char name[1];
  };

  const char* file;
  uint32_t line;
  uint32_t column;
  const Type* array;
  const Type* index;
};

extern "C" void __asctwin_handle_out_of_bounds(const ArrayBoundsData* data, uint64_t index) {
  const int unused = (data->index->info & 1) != 0 ? std::max(0, 64 - (1 << (data->index->info >> 1))) : 0;
  if (watchedCore == nullptr) return;
  // The next access has to be seen.
  if (threadAccessLog != nullptr) threadAccessLog->Close();
  watchedCore->localArrays.OnIndexOutOfBounds(__builtin_return_address(0),
                                              static_cast<int64_t>(index << unused) >> unused, data->array->name);
}

}  // namespace asctwin
