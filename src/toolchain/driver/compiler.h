// The C++ compilers, set up for Ascend C. Each has one role, as with the vendor.
#pragma once

#include <optional>

#include "chip/chip.h"
#include "toolchain/cache/cache.h"

namespace asctwin {

class Compiler {
 public:
  // For kernels and the programs around them: CXX if that is a clang, or else clang++.
  static const Compiler& ForDevice();
  // For an operator's host code, which is written for g++: CXX, or else g++, or clang++ on a system without that.
  static const Compiler& ForHost();

  const Arguments& Command() const { return command_; }
  // For cache recipes. It changes when the compiler does, or a variable of the environment that the compiler obeys.
  std::string Identity() const;

  // asctwin's headers, and what keeps line numbers exact.
  Arguments HostFlags() const;
  Arguments KernelFlags(const Architecture& architecture, bool portable = false) const;
  bool IsClang() const { return Described().isClang; }
  // The folders of headers that it searches of its own accord.
  const std::vector<fs::path>& SystemIncludes() const { return Described().systemIncludes; }

  // That of this clang, so that the two read C++ alike.
  fs::path Libclang() const;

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

// These have clang call a hook before each load and store.
Arguments InstrumentationFlags();

// Of a kernel flag that turns auto-sync on or off: which.
std::optional<bool> AutoSyncOf(std::string_view flag);

Arguments OptimizationFlags(bool debug);
// asctwin's libraries, to be found again at run time.
Arguments LinkFlags();

// Says on stderr what takes time: always after ShowProgress, and otherwise only on a terminal.
void Progress(std::string_view text);
void ShowProgress();

}  // namespace asctwin
