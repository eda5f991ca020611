#include "toolchain/driver/compiler.h"

#include <unistd.h>

#include <atomic>
#include <cctype>
#include <cstdio>
#include <cstring>
#include <sstream>

#include "base/error.h"
#include "base/settings.h"
#include "toolchain/cache/header_search.h"
#include "toolchain/driver/compiler_messages.h"
#include "toolchain/driver/missing_api.h"
#include "toolchain/lower/tokens.h"

namespace asctwin {
namespace {

std::atomic<bool> progressShown = false;

// Empty if CXX names no compiler, or asctwin itself.
Arguments ChosenCommand() {
  const std::string chosen = Environment("CXX").value_or("");
  if (chosen.ends_with("bisheng")) return {};
  if (FindProgram(chosen)) return {chosen};
  Arguments words;
  std::istringstream text(chosen);
  for (std::string word; text >> word;) words.push_back(word);
  // A build that sets CXX to `asctwin cc` must not make that call itself.
  return !words.empty() && words.back() == "cc" ? Arguments{} : words;
}

constexpr int kOldestClang = 14;
constexpr int kOldestGcc = 7;

std::string HowToInstallClang() {
  const char* command = FindProgram("apt-get") ? "apt-get install clang"
                        : FindProgram("dnf")   ? "dnf install clang"
                        : FindProgram("yum")   ? "yum install clang"
                                               : "your system's package manager";
  return fmt::format(
      "asctwin needs clang++ {} or newer. Install it with `{}`, or if that one is older, with `conda install -c "
      "conda-forge clangxx libclang`",
      kOldestClang, command);
}

// `said` is what the compiler prints under -v.
void RequireRecentEnough(const std::string& name, const std::string& said, bool isClang) {
  const std::string mark = isClang ? "clang version " : "gcc version ";
  const size_t at = said.find(mark);
  if (at == std::string::npos) return;
  const int version = std::atoi(&said[at + mark.size()]), oldest = isClang ? kOldestClang : kOldestGcc;
  if (version >= oldest) return;
  throw Error("the C++ compiler '{}' has version {}, but must have {} or newer; {}{}", name, version, oldest,
              HowToInstallClang(), isClang ? "" : ", and set CXX=clang++");
}

}  // namespace

const Compiler& Compiler::ForDevice() {
  if (static const bool isChosen = !ChosenCommand().empty(); isChosen && ForHost().IsClang()) return ForHost();
  static const Compiler clang({"clang++"});
  return clang;
}

const Compiler& Compiler::ForHost() {
  static const Compiler compiler(!ChosenCommand().empty() ? ChosenCommand()
                                                          : Arguments{FindProgram("g++") ? "g++" : "clang++"});
  return compiler;
}

Compiler::Compiler(Arguments command) : command_(std::move(command)) {
  if (!FindProgram(command_[0]))
    throw Error("the C++ compiler '{}' was not found; {}", command_[0], HowToInstallClang());
}

std::string Compiler::Identity() const {
  std::string identity;
  for (const std::string& word : command_) {
    const auto program = FindProgram(word);
    identity += program ? fmt::format("{} {};", fs::canonical(*program).string(),
                                      fs::last_write_time(*program).time_since_epoch().count())
                        : word + ';';
  }
  for (const char* variable : {"CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "LD_RUN_PATH", "COMPILER_PATH",
                               "GCC_EXEC_PREFIX", "CCC_OVERRIDE_OPTIONS", "SOURCE_DATE_EPOCH"}) {
    if (const auto value = Environment(variable)) identity += fmt::format("{}={};", variable, *value);
  }
  return identity;
}

const Compiler::Description& Compiler::Described() const {
  const std::lock_guard lock(mutex_);
  if (description_) return *description_;
  std::string said;
  if (RunProcess(Arguments{"env", "-u", "CPATH", "-u", "CPLUS_INCLUDE_PATH", "LC_ALL=C"} + command_ +
                     Arguments{"-v", "-E", "-x", "c++", "/dev/null"},
                 &said) != 0)
    throw Error("the C++ compiler '{}' does not work:\n{}", command_[0], said);
  Description description{said.find("clang version") != std::string::npos};
  RequireRecentEnough(command_[0], said, description.isClang);
  std::istringstream lines(said.substr(std::min(said.find("#include <...> search starts here:"), said.size())));
  for (std::string line; std::getline(lines, line) && line != "End of search list.";) {
    if (line.starts_with(' ')) description.systemIncludes.emplace_back(line.substr(1));
  }
  return description_.emplace(std::move(description));
}

fs::path Compiler::Libclang() const {
  // Its own headers lie in lib/clang/VERSION/include.
  for (const fs::path& folder : SystemIncludes()) {
    const fs::path clang = folder.parent_path().parent_path();
    if (clang.filename() != "clang") continue;
    for (const char* libraries : {"../../lib", "../../lib64"}) {
      std::error_code ignored;
      for (const fs::path& file : fs::directory_iterator(clang / libraries, ignored)) {
        const std::string name = file.filename();
        const bool isNumbered = name.starts_with("libclang-") && std::isdigit(name[std::strlen("libclang-")]) != 0;
        if ((isNumbered || name.starts_with("libclang.so")) && fs::exists(file)) return file;
      }
    }
  }
  throw Error("there is no libclang beside '{}'; {}", command_[0], HowToInstallClang());
}

Arguments Compiler::HostFlags() const {
  const Arguments flags = {"-isystem", fs::canonical(ToolkitHome() / "include"), "-fPIC", "-fno-strict-aliasing",
                           "-fno-optimize-sibling-calls"};
  // Code that is merged from two places has the line of neither.
  if (!IsClang())
    return flags +
           Arguments{"-Wno-narrowing", "-fno-crossjumping", "-fno-tree-tail-merge", "-fno-ipa-icf", "-fno-gnu-unique"};
  return flags + Arguments{"-Qunused-arguments",
                           "-Wno-unknown-warning-option",
                           "-Wno-c++11-narrowing",
                           "-Wno-missing-template-arg-list-after-template-kw",
                           "-Wno-parentheses-equality",
                           "-mllvm",
                           "-enable-tail-merge=0",
                           "-mllvm",
                           "-simplifycfg-sink-common=false",
                           "-mllvm",
                           "-simplifycfg-hoist-common=false"};
}

Arguments Compiler::KernelFlags(const Architecture& architecture, bool portable) const {
  return HostFlags() +
         Arguments{fmt::format("-D__NPU_ARCH__={}", architecture.number),
                   fmt::format("-D__CCE_AICORE__={}", architecture.coreVersion),
                   fmt::format("-D{}__", architecture.macroStem), fmt::format("-D{}_VEC__", architecture.macroStem),
                   "-D__DAV_VEC__", "-D__CCE__", "-fdeclspec",
                   // Otherwise a debugger gets no members of a class whose constructors have no debug information.
                   "-fstandalone-debug", "-include", "asctwin/kernel/language/keywords.h", "-ffp-contract=off",
                   "-fwrapv", "-fno-finite-loops", "-fno-semantic-interposition", "-fstack-clash-protection"} +
         ProcessorFlags(architecture, portable);
}

Arguments InstrumentationFlags() {
  return {"-fno-sanitize=all", "-fsanitize=thread,array-bounds", "-U__SANITIZE_THREAD__",
          // The accesses of a loop only join into ranges if they come from one instruction.
          "-fno-unroll-loops",
          // There are no hooks for wide vectors, and by default none for the read of `+=`.
          "-fno-vectorize", "-fno-slp-vectorize", "-mllvm", "-tsan-instrument-read-before-write", "-mllvm",
          "-tsan-distinguish-volatile", "-mllvm", "-tsan-instrument-func-entry-exit=0", "-mllvm",
          "-tsan-instrument-atomics=0"};
}

Arguments ProcessorFlags([[maybe_unused]] const Architecture& architecture, [[maybe_unused]] bool portable) {
#ifdef __x86_64__
  if (portable || !architecture.hasVectorRegisters) return {};
  if (HostVectorBits() == 512) return {"-march=x86-64-v4", "-mprefer-vector-width=512"};
  if (HostVectorBits() == 256) return {"-march=x86-64-v3"};
#endif
  return {};
}

std::string Compiler::Run(const Arguments& arguments) const {
  std::string output;
  if (RunProcess(command_ + arguments, &output) == 0) return output;
  while (output.ends_with('\n')) output.pop_back();
  throw Error("compiling failed:\n{}{}", ForTheUser(output), MissingApiNote(output));
}

std::string Compiler::Preprocess(const fs::path& source, const Arguments& flags, const fs::path& scratch) const {
  const fs::path output = UnusedName(scratch);
  Run(flags + Arguments{"-E", "-x", "c++", source, "-o", output});
  return ReadFile(output);
}

Inputs Compiler::InputsOf(std::string_view preprocessed, const Arguments& flags) const {
  const std::set<fs::path> read = FilesOf(preprocessed);
  return {read, PathsSought(read, command_ + flags, SystemIncludes())};
}

std::optional<bool> AutoSyncOf(std::string_view flag) {
  if (flag == "--cce-auto-sync" || flag == "--cce-auto-sync=on") return true;
  if (flag == "--cce-auto-sync=off") return false;
  if (flag.starts_with("--cce-auto-sync=")) throw Error("--cce-auto-sync must be on or off, but got '{}'", flag);
  return std::nullopt;
}

Arguments OptimizationFlags(bool debug) { return debug ? Arguments{"-O0", "-g"} : Arguments{"-O2", "-g1"}; }

Arguments LinkFlags() {
  const fs::path libraries = ToolkitHome() / "lib64";
  // The toolchain is linked even where it is not used, so that a package takes this one and not that of its builder.
  return {"-L", libraries, "-Xlinker", "-rpath", "-Xlinker", libraries,
          // conda's linker does not look in the system's folders for what these libraries need in turn.
          "-Wl,--allow-shlib-undefined", "-Wl,--push-state,--no-as-needed",
#ifdef ASCTWIN_SANITIZER_LIBRARY
          ASCTWIN_SANITIZER_LIBRARY,
#endif
          "-lasctwin_toolchain", "-Wl,--as-needed", "-lge_runner", "-lasctwin_graph", "-Wl,--pop-state", "-lopapi",
          "-lasctwin_hostops", "-lnnopbase", "-lascendcl", "-lasctwin_device",
          "-Wl,--wrap=exit,--wrap=quick_exit,--wrap=_exit,--wrap=_Exit", "-pthread"};
}

void Progress(std::string_view text) {
  if (progressShown || isatty(STDERR_FILENO) != 0) fmt::print(stderr, "asctwin: {}\n", text);
}

void ShowProgress() { progressShown = true; }

}  // namespace asctwin
