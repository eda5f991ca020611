// Keeps the line at which a kernel has set each mode of its core. Every core starts from the defaults here, but on the
// chip it starts as the kernel before it has left it.
#pragma once

#include <array>
#include <cstdint>

#include "base/source_location.h"

namespace asctwin {

class Core;

enum class CoreMode : uint8_t { Counter, Mask, Atomic, LoopIn, LoopOut, DequantScale };

class Modes {
 public:
  explicit Modes(Core& core) : core_(core) {}

  // For a new block.
  void Clear() {
    setAt_ = {};
    areInitialized_ = false;
  }
  // A TPipe or InitSocState has given the modes their defaults.
  void NoteInitialized() { areInitialized_ = true; }
  void NoteSet(CoreMode mode, Site site) { setAt_[static_cast<int>(mode)] = site; }

  // The instruction in progress depends on this mode.
  void RelyOn(CoreMode mode, const char* api) {
    if (!areInitialized_ && SiteOf(mode) == nullptr) NoticeInherited(api);
  }
  void RelyOnDequantScale(const char* api);
  // For a kernel that has returned.
  void NoticeThoseLeftOn() const;

 private:
  Site SiteOf(CoreMode mode) const { return setAt_[static_cast<int>(mode)]; }
  void NoticeInherited(const char* api);

  Core& core_;
  std::array<Site, static_cast<int>(CoreMode::DequantScale) + 1> setAt_ = {};
  bool areInitialized_ = false;
};

}  // namespace asctwin
