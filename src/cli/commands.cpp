#include "cli/commands.h"

#include <fmt/ranges.h>
#include <sys/prctl.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <sstream>

#include "base/error.h"
#include "base/settings.h"
#include "check/report/fingerprint.h"
#include "check/report/report_file.h"
#include "check/report/reporter.h"
#include "check/report/sarif.h"
#include "cli/new_project.h"
#include "cli/unit_tests.h"
#include "device/launch/watchdog.h"
#include "packages/package.h"
#include "packages/package_builder.h"
#include "runtime/api_call.h"
#include "runtime/system.h"
#include "toolchain/cache/cache_eviction.h"
#include "toolchain/driver/program.h"
#include "toolchain/project/listed_project.h"

namespace asctwin {
namespace {

void Export(const char* name, const std::string& value) {
  if (!value.empty()) setenv(name, value.c_str(), 1);
}

// A program may run in another folder, so the path becomes absolute, also where it is the variable's own.
void ExportPath(const char* name, const std::string& given) {
  if (const auto path = given.empty() ? Environment(name) : given) Export(name, fs::absolute(*path));
}

// Jittor has one device back end at a time, and prefers Ascend's. It takes an empty nvcc_path to mean no CUDA.
bool JittorHasCuda() {
  if (const char* chosen = std::getenv("nvcc_path")) return *chosen != '\0';
  for (const char* name : {"nvcc", "/usr/local/cuda/bin/nvcc", "/opt/cuda/bin/nvcc"}) {
    if (FindProgram(name)) return true;
  }
  // Given a driver, it fetches a CUDA of its own.
  return access("/dev/nvidiactl", F_OK) == 0;
}

// Builds look for these in the processor's folder too. A wheel cannot bring the links with it.
void LinkSystemFolders(const fs::path& home) {
  utsname system{};
  uname(&system);
  for (const char* name : {"include", "lib64"}) {
    const fs::path link = home / fmt::format("{}-linux", system.machine) / name;
    std::error_code error;
    if (!fs::exists(link)) fs::create_directory_symlink(fs::path("..") / name, link, error);
    if (!fs::exists(link)) {
      fmt::print(stderr,
                 "asctwin: warning: cannot make the link {}: {}; run `asctwin env` once as its folder's owner\n",
                 link.string(), error.message());
    }
  }
}

std::vector<fs::path> Paths(const Arguments& names) { return {names.begin(), names.end()}; }

// Through the environment, which both this process and a program that it starts read. Bad settings are refused now.
void ApplyChecking(const Options& options) {
  ParseCheckMode(options.check, "--check");
  std::vector<fs::path> outputs = FilesAmong(options.call.outputs);
  std::vector<fs::path> inputs = options.sources.empty() ? FilesAmong(options.call.inputs) : Paths(options.sources);
  if (!options.baseline.empty()) ReadBaseline("--baseline", inputs.emplace_back(options.baseline));
  if (!options.report.empty()) RequireOutput("--report", outputs.emplace_back(options.report), kReport, inputs);
  if (!options.sarif.empty()) RequireOutput("--sarif", outputs.emplace_back(options.sarif), kSarif, inputs);
  RequireDistinct(outputs);
  Export("ASCTWIN_CHECK", options.check);
  Export("ASCTWIN_STRICT", options.strict ? "1" : "");
  ExportPath("ASCTWIN_REPORT", options.report);
  ExportPath("ASCTWIN_SARIF", options.sarif);
  ExportPath("ASCTWIN_BASELINE", options.baseline);
  Export("ASCTWIN_SUPPRESS", fmt::format("{}", fmt::join(options.suppressions, ",")));
  ThreadCount();
  TimeoutSeconds();
  Reporter::Instance();
  // A kernel that tries to end the process fails the command in every mode.
  CountDescendantsErrors();
}

void ApplyChip(const Options& options) {
  if (!options.chip.empty()) System::Instance().ChooseChip(FindChip(options.chip));
}

// What the listener in unit_test_main.cpp has logged.
struct TestLog {
  explicit TestLog(const fs::path& path) {
    std::istringstream lines(fs::exists(path) ? ReadFile(path) : "");
    for (std::string event, detail; lines >> event && std::getline(lines, detail);) {
      planned += event == "planned" ? std::stoi(detail) : event == "skipped" ? -1 : 0;
      passed += event == "passed" ? 1 : 0;
      unfinished = event == "started" ? detail.substr(1) : "";
    }
  }

  int planned = 0;  // Without those that skipped themselves.
  int passed = 0;
  std::string unfinished;
};

struct TestTotals {
  int planned = 0;
  bool failed = false;
  std::string summary;
};

void RunUnitTests(const UnitTests& tests, const Options& options, TestTotals& totals) {
  const auto [program, leftOut] = tests.Build(options.defines, options.check != "off");
  const std::string name = fmt::format("{} tests on {}", NameOf(tests.Kind()), tests.TheChip().name);
  for (const fs::path& file : leftOut)
    totals.summary += fmt::format("{}: left out {}\n", name, file.lexically_relative(tests.Folder()).string());
  if (program.empty()) return;

  const ScratchFolder scratch(fs::temp_directory_path());
  Export("ASCTWIN_SOC", tests.TheChip().name);
  Export("ASCTWIN_UT_FOLDER", tests.MakeWorkingFolder(scratch.Path()));
  Export("ASCTWIN_UT_LOG", scratch.Path() / "log");
  const int status = RunToEnd(program, options.programArguments);
  const TestLog log(scratch.Path() / "log");
  totals.planned += log.planned;
  totals.failed |= status != 0 || log.passed != log.planned;
  totals.summary += fmt::format("{}: {} of {} passed{}\n", name, log.passed, log.planned,
                                !log.unfinished.empty()                    ? "; the program ended in " + log.unfinished
                                : status != 0 && log.passed == log.planned ? "; the program failed outside them"
                                                                           : "");
}

}  // namespace

int RunToEnd(const fs::path& program, const Arguments& arguments) {
  // Processes that the program leaves behind must still be this one's descendants, so that their findings count.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  // A debugger follows an exec, but not a child.
  const pid_t child = IsBeingDebugged() ? 0 : fork();
  if (child < 0) throw Error("cannot start {}: {}", program.string(), std::strerror(errno));
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    ReplaceProcess(Arguments{program} + arguments);
  }
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  if (!WIFSIGNALED(status)) return WEXITSTATUS(status);
  fmt::print(stderr, "asctwin: the program was ended by a signal: {}\n", strsignal(WTERMSIG(status)));
  return 128 + WTERMSIG(status);
}

int RunCommand(const Options& options) {
  ApplyChip(options);
  if (!options.architecture.empty()) {
    const Chip& largest = ChipOfArchitecture(options.architecture);
    if (!options.chip.empty() && CurrentChip().architecture != largest.architecture)
      throw Error("--soc {} is not a chip of --npu-arch={}", options.chip, options.architecture);
    System::Instance().ChooseChip(System::Instance().ChipForArchitecture(largest.architecture->number));
  }
  if (const Chip* chip = System::Instance().ChosenChip()) Export("ASCTWIN_SOC", chip->name);
  ApplyChecking(options);

  Arguments flags;
  for (const std::string& folder : options.includes) flags += {"-I", fs::absolute(folder)};
  for (const std::string& define : options.defines) flags += {"-D", define};
  const LaunchOptions launches{CurrentChip().architecture, *AutoSyncOf("--cce-auto-sync=" + options.autoSync)};
  const Checking build = WantsCheckedBuild() ? Checking::Checked : Checking::Plain;
  const fs::path program = BuildProgram(Paths(options.sources), flags, launches, build, options.debug);
  const int status = RunToEnd(program, options.programArguments);
  return ExitStatusHasFailed() ? kExitFinding : status;
}

int BuildCommand(const Options& options) {
  ApplyChip(options);
  if (!options.quiet) ShowProgress();
  auto [project, chips] = options.fromCMake ? ReadListedProject(options.folder)
                                            : ListedProject{Project::Discover(options.folder, Paths(options.includes))};
  if (options.withoutOpApi) project.layerCode.clear();
  for (const std::string& chip : chips) {
    if (LookUpChip(chip) == nullptr)
      fmt::print(stderr, "asctwin: warning: {} is not supported yet, so nothing is built for it\n", chip);
  }
  const BuiltPackage built = BuildPackage(
      project, options.package, {options.debug, options.allVariants || options.portable, options.portable, chips});
  if (!built.missingFunctions.empty()) {
    fmt::print(stderr, "asctwin: warning: a call fails if it reaches one of these, which are not supported yet: {}\n",
               fmt::join(built.missingFunctions, ", "));
  }
  if (!options.quiet) fmt::print("built {} in {}\n", fmt::join(built.functions, ", "), options.package);
  return 0;
}

int CallCommand(const Options& options) {
  ApplyChip(options);
  ApplyChecking(options);
  FileCall call = options.call;
  const auto [source, operatorName] = OpenNamed(options.folder, Paths(options.includes), options.debug);
  if (!operatorName.empty()) call.operatorName = operatorName;
  const bool completed = CallOnFiles(*source, call);
  return !completed || ExitStatusHasFailed() ? kExitFinding : 0;
}

int TestCommand(const Arguments& settings) {
  // The package says which Python started the command. In a checkout, it is that of `make setup`.
  const fs::path checkout = ToolkitHome().parent_path();
  const auto starter = Environment("ASCTWIN_PYTHON");
  const fs::path python = starter ? fs::path(*starter) : checkout / ".venv/bin/python";
  if (!fs::exists(python)) {
    throw Error(
        "`asctwin test` needs the Python package, but there is no {}; run `make setup` in a checkout, or install "
        "asctwin with pip",
        python.string());
  }
  // Not -m, which would let a file in the current folder hide one of Python's.
  constexpr const char* kStart = "import sys; sys.path[:] = filter(None, sys.path); import asctwin.sweep.__main__";
  ReplaceProcess(Arguments{python, "-c", kStart} + settings);
}

int UnitTestCommand(const Options& options) {
  if (!options.testKind.empty() && options.testKind != "host" && options.testKind != "kernel")
    throw Error("--only must be host or kernel, but got '{}'", options.testKind);
  ApplyChip(options);
  ApplyChecking(options);
  OperatorSource source(Project::Discover(options.folder, Paths(options.includes)), options.debug);
  std::vector<UnitTests> kinds;
  Arguments folders;
  for (const TestKind kind : {TestKind::Host, TestKind::Kernel}) {
    if (options.testKind.empty() || options.testKind == NameOf(kind))
      folders.push_back(kinds.emplace_back(source, kind, options.debug).Folder());
  }
  if (std::ranges::none_of(kinds, &UnitTests::Exist))
    throw Error("there are no tests: no .cpp file is in {}", fmt::join(folders, " or "));

  TestTotals totals;
  for (const UnitTests& tests : kinds) RunUnitTests(tests, options, totals);
  const bool onlyInforms = std::ranges::any_of(options.programArguments, [](const std::string& flag) {
    return flag == "--gtest_list_tests" || flag == "--help";
  });
  if (!onlyInforms) fmt::print("{}", totals.summary);
  if (ExitStatusHasFailed()) return kExitFinding;
  if (totals.failed) return kExitWrongResult;
  if (totals.planned == 0 && !onlyInforms) throw Error("no test ran");
  return 0;
}

int NewCommand(const Options& options) {
  const std::string name = WriteNewProject(options.folder);
  fmt::print(
      "wrote the operator {0}; try it with\n  asctwin call {1} -i x=x.npy -a alpha=2 -o y=y.npy\n  asctwin test {1}\n",
      name, QuoteForShell(options.folder));
  return 0;
}

int CacheCommand(const std::string& size) {
  constexpr double kMebibyte = 1 << 20;
  const uint64_t limit = CacheLimit();
  const CacheContents left = TrimCache(CacheFolder(), size.empty() ? UINT64_MAX : ParseSize(size, "--limit"));
  fmt::print("folder: {}\nresults: {}\nsize: {:.1f} MiB\nlimit: {:.1f} MiB (ASCTWIN_CACHE_LIMIT)\n",
             CacheFolder().string(), left.results, static_cast<double>(left.bytes) / kMebibyte,
             static_cast<double>(limit) / kMebibyte);
  return 0;
}

int GdbCommand(Arguments arguments) {
  const auto gdb = FindProgram("gdb");
  if (!gdb) throw Error("gdb is not installed; install your system's package of that name");
  Arguments command = {*gdb, "-q", "-ix", ToolkitHome() / "share/asctwin/debugger.py"};
  if (const auto dashes = std::ranges::find(arguments, "--");
      arguments[0].starts_with('-') && dashes != arguments.end()) {
    command += {arguments.begin(), dashes};
    arguments.erase(arguments.begin(), dashes + 1);
  }
  if (arguments.empty() || arguments[0].starts_with('-'))
    throw Error("gdb needs a command, as in `asctwin gdb run kernel.asc`; its own options come first and end with --");
  if (arguments[0] == "test")
    throw Error("gdb cannot follow a sweep into its processes; give the failing inputs to `asctwin gdb call`");
  if (arguments[0] == "run" || arguments[0] == "call") {
    arguments.insert(arguments.begin() + 1, "--debug");
    arguments.insert(arguments.begin(), ToolkitHome() / "bin/asctwin");
  }
  // On one thread, stepping stays on one core. The checker's plain paths find a fault at the line that causes it.
  for (const auto& [name, value] : {std::pair("ASCTWIN_THREADS", "1"), {"ASCTWIN_FAST_PATHS", "0"}})
    setenv(name, value, 0);
  ReplaceProcess(command + Arguments{"-iex", "set breakpoint pending on", "--args"} + arguments);
}

int EnvCommand() {
  const fs::path& home = ToolkitHome();
  for (const char* name : {"ASCEND_HOME_PATH", "ASCEND_TOOLKIT_HOME"})
    fmt::print("export {}={}\n", name, QuoteForShell(home));
  fmt::print("export ASCEND_OPP_PATH={}\n", QuoteForShell(home / "opp"));
  LinkSystemFolders(home);
  for (const auto& [name, folder] : {std::pair("LD_LIBRARY_PATH", home / "lib64"),
                                     {"LIBRARY_PATH", home / "lib64"},
                                     {"CMAKE_PREFIX_PATH", home},
                                     {"PATH", home / "tools/bisheng_compiler/bin"},
                                     {"PYTHONPATH", home / "python/site-packages"}}) {
    if (fs::exists(folder)) fmt::print("export {0}={1}\"${{{0}:+:${0}}}\"\n", name, QuoteForShell(folder));
  }
  // This turns Jittor's Ascend back end on, and names the compiler of its host code.
  if (!JittorHasCuda()) fmt::print("export tikcc_path=\"${{tikcc_path-${{cc_path:-g++}}}}\"\n");
  return 0;
}

}  // namespace asctwin
