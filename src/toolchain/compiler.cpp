#include "toolchain/compiler.h"

#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstring>
#include <sstream>

#include "device/error.h"
#include "device/settings.h"
#include "toolchain/checked_object.h"
#include "toolchain/header_search.h"
#include "toolchain/missing_api.h"
#include "toolchain/precompiled_header.h"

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

// Turns each line such as `const std::map<K, V> name;` into one with `name{};`, which means the same.
std::string WithConstContainersInitialized(std::string text) {
  for (size_t at = 0; (at = text.find("const std::", at + 1)) != std::string::npos;) {
    const size_t before = text.find_last_not_of(" \t", at - 1);
    const size_t end = text.find_first_of(";=({&*\n", at);
    if (before == std::string::npos || text[before] != '\n' || end == std::string::npos || text[end] != ';') continue;
    // It may also be the second line of a typedef or of an extern declaration.
    const size_t previous = text.find_last_not_of(" \t\r\n", before);
    const bool startsDeclaration = previous != std::string::npos && std::strchr(";:{}", text[previous]) != nullptr;
    if (startsDeclaration && text.find('>', at) < end && text[end - 1] != '>') text.insert(end, "{}");
  }
  return text;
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
  std::istringstream lines(said.substr(std::min(said.find("#include <...> search starts here:"), said.size())));
  for (std::string line; std::getline(lines, line) && line != "End of search list.";) {
    if (line.starts_with(' ')) description.systemIncludes.emplace_back(line.substr(1));
  }
  return description_.emplace(std::move(description));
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
                   "-include",
                   "asctwin/kernel/language.h",
                   "-ffp-contract=off",
                   "-fwrapv",
                   "-fno-finite-loops",
                   "-fno-semantic-interposition",
                   "-fstack-clash-protection"} +
         ProcessorFlags(architecture, portable);
}

Arguments Compiler::InstrumentationFlags() const {
  // The accesses of a loop only join into ranges if they come from one instruction.
  const Arguments flags = {"-fno-unroll-loops", "-fno-sanitize=all", "-fsanitize=thread", "-U__SANITIZE_THREAD__",
                           "-fno-lto"};
  // g++ would expand these three after it has placed its hooks.
  if (!IsClang()) {
    return flags + Arguments{"--param=tsan-distinguish-volatile=1",
                             "--param=tsan-instrument-func-entry-exit=0",
                             "-Wno-tsan",
                             "-fno-builtin-memcpy",
                             "-fno-builtin-memmove",
                             "-fno-builtin-memset",
                             "-fno-tree-loop-distribute-patterns"};
  }
  // clang has no hooks for wide vectors, and by default none for the read of `+=`.
  return flags +
         Arguments{"-fno-vectorize", "-fno-slp-vectorize",         "-mllvm", "-tsan-instrument-read-before-write",
                   "-mllvm",         "-tsan-distinguish-volatile", "-mllvm", "-tsan-instrument-func-entry-exit=0",
                   "-mllvm",         "-tsan-instrument-atomics=0"};
}

Arguments ProcessorFlags([[maybe_unused]] const Architecture& architecture, [[maybe_unused]] bool portable) {
#ifdef __x86_64__
  if (!portable && architecture.HasVectorRegisters() && __builtin_cpu_supports("avx2") &&
      __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2"))
    return {"-march=x86-64-v3"};
#endif
  return {};
}

std::string Compiler::Run(const Arguments& arguments) const {
  std::string output;
  if (RunProcess(command_ + arguments, &output) == 0) return output;
  while (output.ends_with('\n')) output.pop_back();
  throw Error("compiling failed:\n{}{}", output, MissingApiNote(output));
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

PreparedSource::PreparedSource(const Compiler& compiler, const fs::path& source, Arguments flags,
                               const LaunchOptions& options, DeviceBuild build, const fs::path& scratch,
                               const Arguments& preprocessorFlags)
    : compiler_(compiler), flags_(std::move(flags)), build_(build) {
  const uint64_t sourceKey = std::hash<std::string>()(Digest(flags_ + Arguments{fs::absolute(source)}));
  const bool checked = build != DeviceBuild::Plain;
  // A fortified memcpy would go around its hook.
  if (checked) flags_ += {"-DASCTWIN_CHECKED", "-U_FORTIFY_SOURCE"};
  const std::string text =
      compiler.Preprocess(source, flags_ + preprocessorFlags + Arguments{"-DASCTWIN_KEEP_KEYWORDS"}, scratch);
  const DeviceCode code(text);
  inputs = compiler.InputsOf(text, flags_);
  hasDeviceCode = !code.functions.empty();
  if (checked && hasDeviceCode) flags_ += compiler.InstrumentationFlags();

  // The original gives better diagnostics, with its macros still in place.
  arguments = {"-x", "c++", source};
  if (const auto rewritten = Rewrite(code, {options, build, checked && compiler.IsClang(), sourceKey})) {
    const fs::path folder = UnusedName(scratch);
    fs::create_directory(folder);
    arguments = {folder / source.filename().replace_extension(".ii")};
    WriteFile(arguments[0], *rewritten);
    isRewritten_ = true;
  }
}

void PreparedSource::UsePrecompiledHeader() {
  if (!isRewritten_) flags_ += PrecompiledHeaderFlags(compiler_, flags_, inputs.read);
}

void PreparedSource::InitializeConstContainers(const fs::path& scratch) {
  if (isRewritten_ || !compiler_.IsClang()) return;
  for (const fs::path& file : inputs.read) {
    if (file.native().starts_with("/usr/") || file.native().find(';') != std::string::npos) continue;
    const std::string text = fs::is_regular_file(file) ? ReadFile(file) : "";
    const std::string changed = WithConstContainersInitialized(text);
    if (changed == text) continue;
    const fs::path copy = UnusedName(scratch);
    WriteFile(copy, changed);
    flags_ += {"-Xclang", "-remap-file", "-Xclang", fmt::format("{};{}", file.string(), copy.string())};
  }
}

std::string PreparedSource::CompileTo(const fs::path& object) const {
  const bool isTwin = build_ == DeviceBuild::CheckedTwin;
  // The plain build has given the warnings already.
  std::string warnings =
      compiler_.Run(flags_ + Arguments{"-c", "-o", object} + (isTwin ? Arguments{"-w"} : Arguments{}) + arguments);
  if (build_ != DeviceBuild::Plain && hasDeviceCode) FinishCheckedObject(object, isTwin);
  return warnings;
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
#ifdef ASCTWIN_SANITIZER_LIBRARY
          ASCTWIN_SANITIZER_LIBRARY,
#endif
          "-lasctwin_toolchain",
          "-Wl,--as-needed",
          "-lge_runner",
          "-lasctwin_graph",
          "-Wl,--pop-state",
          "-lopapi",
          "-lasctwin_hostops",
          "-lnnopbase",
          "-lascendcl",
          "-lasctwin_device",
          "-Wl,--wrap=exit,--wrap=quick_exit,--wrap=_exit,--wrap=_Exit",
          "-pthread"};
}

void Progress(std::string_view text) {
  if (progressShown || isatty(STDERR_FILENO) != 0) fmt::print(stderr, "asctwin: {}\n", text);
}

void ShowProgress() { progressShown = true; }

}  // namespace asctwin
