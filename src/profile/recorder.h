// Keeps the profiles of a process's launches, for ASCTWIN_PROFILE and for those who ask in Python.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>

#include "base/output_files.h"
#include "check/report/shared_file.h"
#include "profile/launch_profiler.h"

namespace asctwin::profile {

// Later launches are only counted, and later instructions are on no timeline.
constexpr size_t kMostLaunches = 10'000;
constexpr size_t kMostSlicesInAll = 3 * kMostSlices;

class Recorder {
 public:
  // An Error if ASCTWIN_PROFILE names a file that must not be replaced.
  static Recorder& Instance();

  bool IsOn() const { return shared_ || isListening_; }
  void Add(const LaunchRecord& launch);

  // These give a profile as JSON, with timelines. The first has all launches of this process and its descendants
  // under ASCTWIN_PROFILE, and Stop those of this process since Start.
  std::string Shared() const;
  void Start();
  std::string Stop();

 private:
  // A line of JSON for each launch, or an empty one if it is past the limit.
  struct Log {
    std::string LineFor(const LaunchRecord& launch);

    size_t launches = 0;
    size_t slices = 0;
  };

  Recorder();
  static void WriteAtExit(int status, void* recorder);

  std::mutex mutex_;
  fs::path path_;
  std::optional<SharedFile> shared_;
  Log sharedLog_;
  std::atomic<bool> isListening_ = false;
  Log ownLog_;
  std::string ownLines_;
};

inline bool IsProfiling() { return Recorder::Instance().IsOn(); }

}  // namespace asctwin::profile
