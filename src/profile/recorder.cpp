#include "profile/recorder.h"

#include <fmt/format.h>

#include <sstream>

#include "base/error.h"
#include "base/settings.h"
#include "profile/launch_report.h"
#include "profile/views/views.h"

namespace asctwin::profile {
namespace {

std::string ProfileOfLines(const std::string& text) {
  std::string launches;
  size_t leftOut = 0;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (line.empty())
      ++leftOut;
    else
      launches += (launches.empty() ? "" : ",") + line;
  }
  return fmt::format(R"({{"format":1,"launches":[{}],"launches_left_out":{}}})", launches, leftOut);
}

}  // namespace

Recorder& Recorder::Instance() {
  // It is never destroyed, since programs launch kernels from their own static destructors.
  static Recorder& recorder = *new Recorder;
  return recorder;
}

Recorder::Recorder() {
  const auto path = Environment("ASCTWIN_PROFILE");
  if (!path) return;
  // The program may change its folder later.
  path_ = fs::absolute(*path);
  RequireOutput("ASCTWIN_PROFILE", path_, kProfileReport);
  const std::string name = fmt::format("asctwin-profile-{:x}", fs::hash_value(path_));
  const std::vector<SharedFile> inherited = SharedFile::OfAncestors(name);
  shared_ = inherited.empty() ? SharedFile::Create(name) : inherited.front();
  if (inherited.empty()) on_exit(WriteAtExit, this);
}

void Recorder::WriteAtExit(int, void* recorder) try {
  const auto& self = *static_cast<const Recorder*>(recorder);
  // A path whose folder has gone was that of `asctwin profile`, which has written its own outputs.
  if (fs::exists(self.path_.parent_path())) WriteFile(self.path_, AsReport(self.Shared()));
} catch (const std::exception& error) {
  fmt::print(stderr, "asctwin: error: {}\n", error.what());
  constexpr int kExitBadInput = 2;
  std::exit(kExitBadInput);
}

std::string Recorder::Log::LineFor(const LaunchRecord& launch) {
  if (++launches > kMostLaunches) return "\n";
  for (const auto& [key, core] : launch.cores) slices += core.slices.size();
  return ReportOn(launch, slices <= kMostSlicesInAll).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) +
         '\n';
}

void Recorder::Add(const LaunchRecord& launch) {
  const std::lock_guard lock(mutex_);
  if (shared_) shared_->Append(sharedLog_.LineFor(launch));
  if (isListening_) ownLines_ += ownLog_.LineFor(launch);
}

std::string Recorder::Shared() const {
  std::string lines;
  if (shared_) shared_->Update([&](const std::string& text) { lines = text; });
  return ProfileOfLines(lines);
}

void Recorder::Start() {
  if (isListening_.exchange(true)) throw Error("a profile is being taken already, and they cannot be nested");
}

std::string Recorder::Stop() {
  const std::lock_guard lock(mutex_);
  isListening_ = false;
  ownLog_ = {};
  return ProfileOfLines(std::exchange(ownLines_, {}));
}

}  // namespace asctwin::profile
