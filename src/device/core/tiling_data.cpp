#include "device/core/tiling_data.h"

#include <algorithm>

#include "device/core/core.h"

namespace asctwin {
namespace {

// It is huge if `address` comes before `start`.
uint64_t BytesFrom(const void* start, const void* address) {
  return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(start);
}

// Shipped tiling functions count on the zeros, and their kernels load fields that they never use. So this only warns.
void CheckTilingField(const Core& core, uint64_t offset, uint64_t bytes, Site site) {
  const LaunchTiling& tiling = core.request->tiling;
  const bool isSaved = offset < tiling.bytes;
  if (isSaved && !std::ranges::binary_search(tiling.unsetFields, offset)) return;
  core.Notice(
      {FaultKind::Uninitialized,
       site,
       fmt::format("this loads bytes [{}, {}) of the tiling data, {}", offset, offset + bytes,
                   isSaved ? "a field that tiling never set" : fmt::format("but tiling saved only {}", tiling.bytes)),
       {},
       isSaved ? "set it in the tiling function; GetTilingData applies none of the struct's initialisers"
               : "use one struct on both sides, and call SetDataSize after SaveToBuffer",
       Severity::Warning});
}

}  // namespace

void RequireTilingSource(const void* source) {
  Core* const core = watchedCore;
  if (core == nullptr) return;
  const LaunchTiling& tiling = core->request->tiling;
  if (tiling.address == nullptr || BytesFrom(tiling.address, source) <= tiling.bytes) return;
  if (source != nullptr && !core->request->device->memory.IsReserved(source)) return;
  core->Fail(
      {FaultKind::BadArgument,
       __builtin_return_address(0),
       "the tiling data is in the kernel's last argument, but this reads it from another",
       {},
       "a kernel takes the inputs, the outputs, the workspace and then the tiling data, whatever it names them"});
}

void WatchTilingCopy(TilingCopy& copy) {
  Core* const core = watchedCore;
  if (core == nullptr || core->threads.Running()) return;
  const LaunchTiling& tiling = core->request->tiling;
  const uint64_t offset = BytesFrom(tiling.address, copy.source);
  if (tiling.address == nullptr || offset > tiling.bytes) return;
  if (tiling.unsetFields.empty() && offset + copy.bytes <= tiling.bytes) return;
  copy.outer = std::exchange(core->tilingCopies, &copy);
}

void ForgetTilingCopy(const TilingCopy& copy) {
  if (watchedCore != nullptr && watchedCore->tilingCopies == &copy) watchedCore->tilingCopies = copy.outer;
}

void CheckTilingAccess(Core& core, const void* address, uint64_t bytes, bool writes, Site site) {
  const LaunchTiling& tiling = core.request->tiling;
  // A longer load only moves a struct or an array.
  const bool loadsField = !writes && bytes <= sizeof(uint64_t);
  if (const uint64_t offset = BytesFrom(tiling.address, address); offset < tiling.bytes)
    return loadsField ? CheckTilingField(core, offset, bytes, site) : void();
  for (TilingCopy* copy = core.tilingCopies; copy != nullptr; copy = copy->outer) {
    const uint64_t offset = BytesFrom(copy->address, address);
    if (offset >= copy->bytes) continue;
    if (loadsField) CheckTilingField(core, BytesFrom(tiling.address, copy->source) + offset, bytes, site);
    // A kernel that fills in fields itself may know better than its tiling.
    if (writes) copy->bytes = 0;
  }
}

}  // namespace asctwin
