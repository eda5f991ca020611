// The host's C++ compiler, set up for Ascend C.
#pragma once

#include <optional>

#include "toolchain/cache.h"
#include "toolchain/rewriter.h"

namespace asctwin {

class Compiler {
 public:
  // CXX, or else clang++, or else g++.
  static const Compiler& Instance();

  // g++, if this is clang and g++ is installed. Operators' host code is written for it, and some is only valid there.
  const Compiler* HostFallback() const;

  const Arguments& Command() const { return command_; }
  // For cache recipes. It changes when the compiler does, or a variable of the environment that the compiler obeys.
  std::string Identity() const;

  // asctwin's headers, and what keeps line numbers exact.
  Arguments HostFlags() const;
  Arguments KernelFlags(const Architecture& architecture, bool portable = false) const;
  // Has the compiler call a hook before each load and store.
  Arguments InstrumentationFlags() const;
  bool IsClang() const { return Described().isClang; }
  // The folders of headers that it searches of its own accord.
  const std::vector<fs::path>& SystemIncludes() const { return Described().systemIncludes; }

  // An Error with the compiler's own words if it fails. Otherwise returns its warnings.
  std::string Run(const Arguments& arguments) const;
  std::string Preprocess(const fs::path& source, const Arguments& flags, const fs::path& scratch) const;
  // What the result of Preprocess with these flags depends on.
  Inputs InputsOf(std::string_view preprocessed, const Arguments& flags) const;

 private:
  struct Description {
    bool isClang;
    std::vector<fs::path> systemIncludes;
  };

  explicit Compiler(Arguments command);
  const Description& Described() const;

  Arguments command_;
  mutable CompileMutex mutex_;
  mutable std::optional<Description> description_;
};

// Register code is inline, so it is built for the instruction set of this machine unless it must be portable.
Arguments ProcessorFlags(const Architecture& architecture, bool portable = false);

// One build of a source, as the compiler can take it.
class PreparedSource {
 public:
  // A source that needs rewriting becomes a file of the same stem in `scratch`. `preprocessorFlags` are only for the
  // first step.
  PreparedSource(const Compiler& compiler, const fs::path& source, Arguments flags, const LaunchOptions& options,
                 DeviceBuild build, const fs::path& scratch, const Arguments& preprocessorFlags = {});

  // Returns the compiler's warnings.
  std::string CompileTo(const fs::path& object) const;

  // Only right for a source whose meaning does not depend on the order of its includes.
  void UsePrecompiledHeader();
  // A class with a const container as a member has a default constructor for g++, but for clang 14 only if the member
  // has an initializer. This has clang read copies of the files that have one.
  void InitializeConstContainers(const fs::path& scratch);

  Arguments arguments;  // That name it to the compiler.
  Inputs inputs;
  bool hasDeviceCode;

 private:
  const Compiler& compiler_;
  Arguments flags_;
  DeviceBuild build_;
  bool isRewritten_ = false;
};

// Of a kernel flag that turns auto-sync on or off: which.
std::optional<bool> AutoSyncOf(std::string_view flag);

Arguments OptimizationFlags(bool debug);
// asctwin's libraries, to be found again at run time.
Arguments LinkFlags();

// Says on stderr what takes time: always after ShowProgress, and otherwise only on a terminal.
void Progress(std::string_view text);
void ShowProgress();

}  // namespace asctwin
