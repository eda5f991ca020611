#include "cli/profile_command.h"

#include <fmt/format.h>

#include "base/error.h"
#include "profile/recorder.h"
#include "profile/views/views.h"
#include "toolchain/driver/program.h"

namespace asctwin {
namespace {

// An operator is a folder or a bare name.
bool NamesProgram(const Options& options) {
  const fs::path first = options.sources[0];
  return first.has_extension() && !fs::is_directory(first);
}

void RequireOutputs(const Options& options, const ProfileOptions& wanted) {
  std::vector<fs::path> inputs = FilesAmong(options.call.inputs);
  inputs.insert(inputs.end(), options.sources.begin(), options.sources.end());
  if (!wanted.compare.empty()) inputs.emplace_back(wanted.compare);
  std::vector<fs::path> outputs = FilesAmong(options.call.outputs);
  for (const auto& [option, path, kind] : {std::tuple("--report", wanted.report, profile::kProfileReport),
                                           {"--trace", wanted.trace, profile::kProfileTrace},
                                           {"--html", wanted.page, profile::kProfilePage}}) {
    if (!path.empty()) RequireOutput(option, outputs.emplace_back(path), kind, inputs);
  }
  RequireDistinct(outputs);
}

int RunCase(const Options& options, const std::string& oneCase) {
  Arguments arguments = {"test", options.folder, "--case", oneCase,     "--check",
                         "off",  "--budget",     "0",      "--timeout", "1e6"};
  if (!options.chip.empty()) arguments += {"--soc", options.chip};
  if (!options.call.operatorName.empty()) arguments += {"--op", options.call.operatorName};
  for (const std::string& folder : options.includes) arguments += {"-I", folder};
  return RunToEnd(ToolkitHome() / "bin/asctwin", arguments);
}

int RunSubject(Options options, const ProfileOptions& wanted) {
  options.check = "off";
  if (NamesProgram(options)) {
    if (!wanted.oneCase.empty() || !options.call.inputs.empty() || !options.call.attributes.empty() ||
        !options.call.outputs.empty())
      throw Error("--case, -i, -a and -o are for an operator, but {} is a program's source", options.sources[0]);
    return RunCommand(options);
  }
  if (options.sources.size() > 1 || !options.defines.empty() || !options.architecture.empty() ||
      !options.programArguments.empty())
    throw Error("further files, -D, --npu-arch and -- are for a program, but {} is no source file", options.sources[0]);
  options.folder = std::exchange(options.sources, {})[0];
  return wanted.oneCase.empty() ? CallCommand(options) : RunCase(options, wanted.oneCase);
}

}  // namespace

int ProfileCommand(Options options, const ProfileOptions& wanted) {
  RequireOutputs(options, wanted);
  const std::string old = wanted.compare.empty() ? "" : profile::ReadOldReport(wanted.compare);
  // The file is never written. Its name leads the processes that run kernels to this one's record.
  const ScratchFolder scratch(fs::temp_directory_path());
  setenv("ASCTWIN_PROFILE", (scratch.Path() / "profile.json").c_str(), 1);
  const profile::Recorder& recorder = profile::Recorder::Instance();
  const int status = RunSubject(std::move(options), wanted);

  const std::string whole = recorder.Shared();
  fmt::print("{}", profile::AsSummary(whole));
  // The times of a run that has failed must not pass for a baseline.
  if (status != 0) return status;
  if (!wanted.report.empty()) WriteFile(wanted.report, profile::AsReport(whole));
  if (!wanted.trace.empty()) WriteFile(wanted.trace, profile::AsTrace(whole));
  if (!wanted.page.empty())
    WriteFile(wanted.page, profile::AsPage(whole, ReadFile(ToolkitHome() / "share/asctwin/profile.html")));
  if (old.empty()) return 0;
  const profile::Comparison comparison = profile::Compare(old, whole);
  fmt::print("{}", comparison.text);
  if (!wanted.mostSlowdown || comparison.worstPercent <= *wanted.mostSlowdown) return 0;
  fmt::print("failed: an estimate has grown by {:.1f}%, and --max-slowdown allows {}%\n", comparison.worstPercent,
             *wanted.mostSlowdown);
  return kExitWrongResult;
}

}  // namespace asctwin
