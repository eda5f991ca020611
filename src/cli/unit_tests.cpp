#include "cli/unit_tests.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "base/error.h"
#include "runtime/system.h"
#include "toolchain/build/host_linker.h"
#include "toolchain/build/kernel_builder.h"
#include "toolchain/driver/compiler.h"
#include "toolchain/driver/device_source.h"
#include "toolchain/project/source_files.h"

namespace asctwin {
namespace {

bool AnyMentions(const std::set<fs::path>& files, std::string_view word) {
  return std::ranges::any_of(files,
                             [&](const fs::path& file) { return ReadFile(file).find(word) != std::string::npos; });
}

std::set<fs::path> ReachedFrom(const std::vector<fs::path>& sources, const std::vector<fs::path>& folders) {
  std::set<fs::path> files(sources.begin(), sources.end());
  FollowIncludes(files, folders, nullptr);
  return files;
}

// What name/tests/ut/op_kernel may hold in place of the generated tiling structs.
fs::path TilingHeaderIn(const fs::path& folder) {
  return folder / (folder.parent_path().parent_path().parent_path().filename().string() + "_tiling_def.h");
}

// AddOpTestCase([name] "chips" "options" ...), which is how a repository adds a kernel's tests.
struct KernelTestCase {
  bool IsFor(const Chip& chip) const {
    return std::ranges::any_of(chips, [&](const Chip* listed) { return listed->family == chip.family; });
  }

  std::vector<const Chip*> chips;
  Arguments defines;
  bool testsHoldKernel = false;
};

std::vector<KernelTestCase> KernelTestCasesIn(const std::vector<CMakeCall>& calls) {
  std::vector<KernelTestCase> cases;
  for (const CMakeCall& call : calls) {
    if (call.name != "addoptestcase") continue;
    KernelTestCase& one = cases.emplace_back();
    for (std::string argument : call.words) {
      std::ranges::replace(argument, ';', ' ');
      std::istringstream words(argument);
      for (std::string word; words >> word;) {
        if (const Chip* chip = LookUpChip(word)) one.chips.push_back(chip);
        if (word.starts_with("-D")) one.defines.push_back(word);
        one.testsHoldKernel |= word == "MULTI_KERNEL_TARGET";
      }
    }
  }
  return cases;
}

// The one for this chip, or else the first.
KernelTestCase CaseFor(const std::vector<KernelTestCase>& cases, const Chip& chip) {
  const auto found = std::ranges::find_if(cases, [&](const KernelTestCase& one) { return one.IsFor(chip); });
  return found != cases.end() ? *found : cases.empty() ? KernelTestCase() : cases.front();
}

// A repository's CMake functions go by name, so other files there may be stale. A rule that no file fits is not
// applied.
template <class Rule>
void KeepNamed(std::vector<fs::path>& files, Rule fits) {
  const auto misfits = [&](const fs::path& file) { return !fits(file.stem().string()); };
  if (!std::ranges::all_of(files, misfits)) std::erase_if(files, misfits);
}

struct KernelCompile {
  fs::path Of(const fs::path& source) const {
    const Compiler& compiler = Compiler::ForDevice();
    const Arguments all = compiler.KernelFlags(*launches.architecture) + flags;
    const Arguments recipe = {"kernel test", compiler.Identity(), source, prelude,
                              fmt::format("{} {}", launches.autoSync, static_cast<int>(checking))};
    return Cached(recipe + all, "test.o", [&](const fs::path& output) {
      Progress("compiling " + source.filename().string());
      const fs::path whole = output.parent_path() / "test.asctwin.cpp";
      WriteFile(whole, prelude + IncludeLine(source));
      DeviceSource prepared(whole, {all, launches, checking, true}, output.parent_path());
      prepared.CompileTo(output);
      return prepared.inputs;
    });
  }

  std::string prelude;
  Arguments flags;
  LaunchOptions launches;
  Checking checking;
};

}  // namespace

std::string_view NameOf(TestKind kind) { return kind == TestKind::Host ? "host" : "kernel"; }

UnitTests::UnitTests(OperatorSource& source, TestKind kind, bool debug)
    : source_(source),
      project_(source.TheProject()),
      kind_(kind),
      debug_(debug),
      folder_(project_.folder / fmt::format("tests/ut/op_{}", NameOf(kind))),
      root_(project_.repository) {
  if (root_.empty()) root_ = project_.folder;
  calls_ = RunCMakeFiles({project_.folder, folder_}, {"ENABLE_TEST", "UT_TEST_ALL"});
  chip_ = &ChooseChip();
}

// Tests of the aclnn layer need the vendor's stubs of its runtime, and are no part of either kind.
std::vector<fs::path> UnitTests::AllFiles() const {
  std::vector<fs::path> files;
  for (const fs::path& file : CodeUnder(folder_)) {
    if (IsSource(file) && !file.filename().string().starts_with("test_aclnn_")) files.push_back(file);
  }
  return files;
}

std::vector<fs::path> UnitTests::FilesFor(const Chip& chip) const {
  std::vector<fs::path> files = AllFiles();
  std::erase_if(files, [&](const fs::path& file) {
    return file.parent_path() != folder_ && file.parent_path() != folder_ / chip.architecture->directory;
  });
  return files;
}

// Tests in the folder itself may be for any chip, so one that has tests of its own comes first.
const Chip& UnitTests::ChooseChip() const {
  if (const Chip* chosen = System::Instance().ChosenChip()) return *chosen;
  std::vector<const Chip*> chips = {&source_.ChipToUse()};
  for (const std::string& name : source_.Defined().chips) chips.push_back(&FindChip(name));
  const auto cases = kind_ == TestKind::Kernel ? KernelTestCasesIn(calls_) : std::vector<KernelTestCase>();
  return **std::ranges::max_element(chips, {}, [&](const Chip* chip) {
    return std::pair(CaseFor(cases, *chip).IsFor(*chip), FilesFor(*chip).size());
  });
}

std::vector<fs::path> UnitTests::HelperFolders() const {
  if (kind_ == TestKind::Host || root_ == project_.folder) return {root_ / "tests/ut/common"};
  return {root_ / "tests/ut/op_kernel", root_ / "tests/ut/common"};
}

// Without the project's own folders, all operators of a repository can share what is compiled.
std::vector<fs::path> UnitTests::Includes(bool withProject) const {
  std::vector<fs::path> folders = HelperFolders();
  for (const fs::path& folder : project_.hostIncludes) {
    if (withProject || root_ == project_.folder || !IsWithin(folder, project_.folder)) folders.push_back(folder);
  }
  return folders;
}

Arguments UnitTests::HostTestFlags(bool withProject) const {
  // Tests are written to reach into the classes that they test.
  const Arguments flags = Arguments{"-O0", "-fno-access-control", "-DBUILD_SOC_VERSION=" + chip_->BuildName()} +
                          project_.hostFlags + IncludeFlags(project_.hostPreludes, "-include") +
                          IncludeFlags(Includes(withProject)) + IncludeFlags(project_.fallbackIncludes, "-idirafter");
  return flags + Arguments{"-isystem", ToolkitHome() / "include/base/context_builder"};
}

// The main function, the helpers whose headers the tests reach, and GoogleTest.
Arguments UnitTests::CompileSupport(const std::vector<fs::path>& tests) const {
  const std::vector<fs::path> helperFolders = HelperFolders();
  std::vector<fs::path> helpers;
  std::set<fs::path> reached(tests.begin(), tests.end());
  for (size_t known = 0; known != reached.size();) {
    FollowIncludes(reached, Includes(true), nullptr);
    known = reached.size();
    for (fs::path file : std::set(reached)) {
      if (std::ranges::count(helperFolders, file.parent_path()) != 0 && fs::exists(file.replace_extension(".cpp")) &&
          reached.insert(file).second)
        helpers.push_back(file);
    }
  }
  const auto compile = [&](const std::vector<fs::path>& sources) {
    return CompileHost(project_, debug_, sources, HostTestFlags(false));
  };
  // This comes first, since it says so if GoogleTest is missing.
  Arguments inputs = compile({fs::canonical(ToolkitHome() / "share/asctwin/unit_test_main.cpp")});
  inputs += compile(helpers);
  if (AnyMentions(reached, "gmock/gmock.h")) inputs.push_back("-lgmock");
  return inputs + Arguments{"-lgtest"};
}

fs::path UnitTests::BuildHostTests(std::vector<fs::path>& tests) const {
  if (std::ranges::count(calls_, "add_modules_ut_sources", &CMakeCall::name) != 0)
    KeepNamed(tests,
              [](const std::string& stem) { return stem.ends_with("_tiling") || stem.ends_with("_infershape"); });
  const Arguments support = CompileSupport(tests);
  // The operator's own errors are the ones to report.
  source_.HostBinary(*chip_);
  const Arguments objects = CompileHost(project_, debug_, tests, HostTestFlags(true));
  return LinkHost(project_, chip_, source_.Defined().operators,
                  std::bind_front(CompileHost, std::cref(project_), debug_), objects + support);
}

fs::path UnitTests::BuildKernelTests(std::vector<fs::path>& tests, const Arguments& defines, bool checked) const {
  const Arguments names = source_.OperatorNames(*chip_);
  const std::vector<KernelTestCase> cases = KernelTestCasesIn(calls_);
  const KernelTestCase testCase = CaseFor(cases, *chip_);

  std::vector<fs::path> kernels;
  std::string structs;
  KernelSettings settings;
  for (const std::string& name : names) {
    const auto op = source_.Find(name, *chip_);
    const fs::path kernel = KernelBuilder(project_, *op, debug_).Source();
    if (std::ranges::count(kernels, kernel) == 0) kernels.push_back(kernel);
    if (names.size() != 1) continue;
    structs = CpuModeTilingStructs(*op);
    settings = project_.SettingsFor(name, *chip_);
    if (!cases.empty())
      KeepNamed(tests, [&](const std::string& stem) { return stem.starts_with("test_" + kernel.stem().string()); });
  }
  const Arguments support = CompileSupport(tests);

  // A test that includes a kernel's source, as it must for a template, has no need of it again.
  const std::set<fs::path> reached = ReachedFrom(tests, Includes(true));
  const bool testsHoldKernel = std::ranges::any_of(
      reached, [&](const fs::path& file) { return IsSource(file) && IsWithin(file, project_.folder / "op_kernel"); });
  std::vector<fs::path> sources = tests;
  if (!testsHoldKernel && !testCase.testsHoldKernel) sources.insert(sources.end(), kernels.begin(), kernels.end());

  if (AnyMentions(ReachedFrom(kernels, project_.kernelIncludes), "REGISTER_TILING_DEFAULT")) structs.clear();
  // The project's own, or else another operator's that the tests include.
  fs::path tiling = TilingHeaderIn(folder_);
  for (const fs::path& file : reached) {
    if (!fs::exists(tiling) && file == TilingHeaderIn(file.parent_path())) tiling = file;
  }
  KernelCompile compile{
      "#include \"asctwin/kernel/language/operator_entry.h\"\n" + (fs::exists(tiling) ? IncludeLine(tiling) : structs),
      {"-std=c++17", "-w", "-O0", debug_ ? "-g" : "-g1", "-DASCTWIN_OPERATOR", "-D__CCE_KT_TEST__=1",
       "-DASCENDC_CPU_DEBUG=1", "-DKERNELUT=1", fmt::format("-DUT_SOC_VERSION=\"{}\"", chip_->name)},
      {chip_->architecture, settings.autoSync.value_or(true)},
      checked ? Checking::Checked : Checking::Plain};
  compile.flags += settings.defines + testCase.defines + KernelIncludeFlags(project_);
  for (const std::string& define : defines) compile.flags += {"-D", define};
  for (const fs::path& folder : Includes(true)) compile.flags += {"-I", folder};
  compile.flags += {"-isystem", ToolkitHome() / "include/base/context_builder"};

  Arguments inputs(sources.size());
  ForEachInParallel(sources.size(), [&](size_t i) { inputs[i] = compile.Of(sources[i]); });
  inputs += support + LinkFlags();
  const Compiler& compiler = Compiler::ForDevice();
  return Cached(Arguments{"kernel tests", compiler.Identity()} + inputs, "kernel_tests", [&](const fs::path& output) {
    compiler.Run(inputs + Arguments{"-o", output});
    return Inputs();
  });
}

UnitTests::Program UnitTests::Build(const Arguments& defines, bool checked) const {
  std::vector<fs::path> tests = FilesFor(*chip_);
  Program program;
  if (!tests.empty())
    program.path = kind_ == TestKind::Host ? BuildHostTests(tests) : BuildKernelTests(tests, defines, checked);
  std::ranges::copy_if(CodeUnder(folder_), std::back_inserter(program.leftOut),
                       [&](const fs::path& file) { return IsSource(file) && std::ranges::count(tests, file) == 0; });
  return program;
}

fs::path UnitTests::MakeWorkingFolder(const fs::path& scratch) const {
  const fs::path mirror = scratch / "repository";
  fs::path folder = mirror / "build/tests/ut" / folder_.filename();
  fs::create_directories(folder);
  for (const fs::path& entry : fs::directory_iterator(root_)) {
    if (entry.filename() != "build") fs::create_symlink(entry, mirror / entry.filename());
  }
  return folder;
}

}  // namespace asctwin
