// The host's C++ compiler, set up for Ascend C.
#pragma once

#include <mutex>
#include <optional>

#include "device/chip.h"
#include "toolchain/cache.h"

namespace asctwin {

class Compiler {
 public:
  // CXX, or else clang++, or else g++.
  static const Compiler& Instance();

  // g++, if this is clang and g++ is installed. Operators' host code is written for it, and some is only valid there.
  const Compiler* HostFallback() const;

  const Arguments& Command() const { return command_; }
  // For cache recipes: changes when the compiler does.
  const std::string& Identity() const { return identity_; }

  // asctwin's headers, and what keeps line numbers exact.
  Arguments HostFlags() const;
  Arguments KernelFlags(const Architecture& architecture) const;

  // An Error with the compiler's own words if it fails. Otherwise returns its warnings.
  std::string Run(const Arguments& arguments) const;
  std::string Preprocess(const fs::path& source, const Arguments& flags, const fs::path& scratch) const;

 private:
  explicit Compiler(Arguments command);
  bool IsClang() const;

  Arguments command_;
  std::string identity_;
  mutable std::once_flag asked_;
  mutable bool isClang_ = false;
};

struct LaunchOptions {
  const Architecture* architecture;
  bool autoSync = true;
};

// A source as the compiler can take it.
struct PreparedSource {
  Arguments arguments;
  std::set<fs::path> inputs;
};
// A source with `<<<>>>` becomes a file of the same stem in `scratch`.
PreparedSource PrepareSource(const Compiler& compiler, const fs::path& source, const Arguments& flags,
                             const LaunchOptions& options, const fs::path& scratch);

// Of a kernel flag that turns auto-sync on or off: which.
std::optional<bool> AutoSyncOf(std::string_view flag);

Arguments OptimizationFlags(bool debug);
// asctwin's libraries, to be found again at run time.
Arguments LinkFlags();

// Says on stderr what takes time: always after ShowProgress, and otherwise only on a terminal.
void Progress(std::string_view text);
void ShowProgress();

}  // namespace asctwin
