#include "toolchain/compiler.h"

#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <sstream>

#include "device/error.h"
#include "device/settings.h"
#include "toolchain/tokens.h"

namespace asctwin {
namespace {

std::atomic<bool> progressShown = false;

std::optional<fs::path> FindProgram(const std::string& name) {
  const auto runs = [](const fs::path& path) { return access(path.c_str(), X_OK) == 0 && !fs::is_directory(path); };
  if (name.find('/') != std::string::npos) return runs(name) ? std::optional<fs::path>(name) : std::nullopt;
  std::istringstream folders(Environment("PATH").value_or("/usr/bin:/bin"));
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (runs(fs::path(folder) / name)) return fs::path(folder) / name;
  }
  return std::nullopt;
}

Arguments ChosenCommand() {
  const std::string chosen = Environment("CXX").value_or("");
  if (FindProgram(chosen)) return {chosen};
  Arguments words;
  std::istringstream text(chosen);
  for (std::string word; text >> word;) words.push_back(word);
  // A build that sets CXX to `asctwin cc` must not make that call itself.
  if (!words.empty() && words.back() != "cc") return words;
  return {FindProgram("clang++") ? "clang++" : "g++"};
}

}  // namespace

const Compiler& Compiler::Instance() {
  static const Compiler compiler(ChosenCommand());
  return compiler;
}

const Compiler* Compiler::HostFallback() const {
  if (!IsClang() || !FindProgram("g++")) return nullptr;
  static const Compiler fallback({"g++"});
  return &fallback;
}

Compiler::Compiler(Arguments command) : command_(std::move(command)) {
  if (!FindProgram(command_[0]))
    throw Error("the C++ compiler '{}' was not found; install clang++ or g++, or set CXX", command_[0]);
  for (const std::string& word : command_) {
    const auto program = FindProgram(word);
    identity_ += program ? fmt::format("{} {};", fs::canonical(*program).string(),
                                       fs::last_write_time(*program).time_since_epoch().count())
                         : word;
  }
}

bool Compiler::IsClang() const {
  std::call_once(asked_, [this] { isClang_ = Run({"--version"}).find("clang") != std::string::npos; });
  return isClang_;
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

Arguments Compiler::KernelFlags(const Architecture& architecture) const {
  return HostFlags() + Arguments{fmt::format("-D__NPU_ARCH__={}", architecture.number),
                                 fmt::format("-D__CCE_AICORE__={}", architecture.coreVersion),
                                 "-include",
                                 "asctwin/kernel/language.h",
                                 "-ffp-contract=off",
                                 "-fwrapv",
                                 "-fno-finite-loops",
                                 "-fstack-clash-protection"};
}

std::string Compiler::Run(const Arguments& arguments) const {
  std::string output;
  if (RunProcess(command_ + arguments, &output) == 0) return output;
  while (output.ends_with('\n')) output.pop_back();
  throw Error("compiling failed:\n{}", output);
}

std::string Compiler::Preprocess(const fs::path& source, const Arguments& flags, const fs::path& scratch) const {
  const fs::path output = TemporarySibling(scratch / "text");
  Run(flags + Arguments{"-E", "-x", "c++", source, "-o", output});
  return ReadFile(output);
}

PreparedSource PrepareSource(const Compiler& compiler, const fs::path& source, const Arguments& flags,
                             const LaunchOptions& options, const fs::path& scratch) {
  const std::string text = compiler.Preprocess(source, flags, scratch);
  const auto rewritten = RewriteLaunches(text, fmt::format("{}, {}", options.architecture->number, options.autoSync));
  // The original gives better diagnostics, with its macros still in place.
  if (!rewritten) return {{"-x", "c++", source, "-x", "none"}, FilesOf(text)};
  const fs::path folder = TemporarySibling(scratch / "source");
  fs::create_directory(folder);
  const fs::path path = folder / source.filename().replace_extension(".ii");
  WriteFile(path, *rewritten);
  return {{path}, FilesOf(text)};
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
  return {"-L",
          libraries,
          "-Xlinker",
          "-rpath",
          "-Xlinker",
          libraries,
          "-Wl,--push-state,--no-as-needed",
          "-lasctwin_toolchain",
          "-Wl,--pop-state",
          "-lnnopbase",
          "-lascendcl",
          "-lasctwin_device",
          "-pthread"};
}

void Progress(std::string_view text) {
  if (progressShown || isatty(STDERR_FILENO) != 0) fmt::print(stderr, "asctwin: {}\n", text);
}

void ShowProgress() { progressShown = true; }

}  // namespace asctwin
