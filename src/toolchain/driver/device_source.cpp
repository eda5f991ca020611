#include "toolchain/driver/device_source.h"

#include "base/error.h"
#include "device/launch/twins.h"
#include "toolchain/driver/precompiled_header.h"
#include "toolchain/driver/refusals.h"
#include "toolchain/lower/kernels.h"
#include "toolchain/lower/preamble.h"
#include "toolchain/objects/core_inference.h"
#include "toolchain/objects/twin_object.h"

namespace asctwin {
namespace {

// The flags for the AIV come with the architecture's, so the AIC's take those back.
Arguments AicFlags(const Architecture& architecture) {
  return {"-U__DAV_VEC__", fmt::format("-U{}_VEC__", architecture.macroStem), "-D__DAV_CUBE__",
          fmt::format("-D{}_CUBE__", architecture.macroStem)};
}

std::string RunSyntaxTool(std::string_view text, const DeviceSource::Options& options, const fs::path& scratch,
                          const Arguments& more = {}) {
  std::string standard = "-std=c++17";
  for (const std::string& flag : options.flags) standard = flag.starts_with("-std=") ? flag : standard;
  const fs::path file = UnusedName(scratch);
  WriteFile(file, text);
  std::string said;
  const Arguments tool = {ToolkitHome() / "libexec/asctwin-ast", Compiler::ForDevice().Libclang()};
  if (RunProcess(tool + Arguments{file, standard, options.cache} + more, &said) != 0)
    throw Error("{}", said.empty() ? "libclang has crashed on this source" : said);
  return ReadFile(file);
}

// The vendor's CPU mode compiles kernels with the host's compiler, which takes all of C++.
bool IsForCpuMode(const Arguments& flags) {
  return std::ranges::any_of(flags, [](const std::string& flag) { return flag.starts_with("-DASCENDC_CPU_DEBUG"); });
}

std::string UsersTextOf(const DeviceCode& code) {
  std::string text;
  for (const std::string_view part : code.usersParts) text += part;
  return Hash(text);
}

}  // namespace

struct DeviceSource::Preprocessed {
  CoreHints hints;
  std::string usersText;
  bool mayTestCoreMacros;
};

DeviceSource::DeviceSource(fs::path source, Options options, fs::path scratch)
    : source_(std::move(source)), options_(std::move(options)), scratch_(std::move(scratch)) {
  const Preprocessed first =
      Prepare(builds_.emplace_back(Build{false, options_.checking == Checking::Checked}), options_.preprocessorFlags);
  if (hasDeviceCode_) ChooseBuilds(first);
}

DeviceSource::Preprocessed DeviceSource::Prepare(Build& build, const Arguments& moreFlags) {
  const Compiler& compiler = Compiler::ForDevice();
  const bool isTwin = build.isAic || (build.isChecked && options_.checking == Checking::Both);
  Arguments& arguments = build.arguments;
  if (build.isAic) arguments += AicFlags(*options_.launches.architecture);
  // A fortified memcpy would go around its hook.
  if (build.isChecked) arguments += {"-DASCTWIN_CHECKED", "-U_FORTIFY_SOURCE"};
  if (build.isChecked && options_.checking == Checking::Both) arguments.push_back("-DASCTWIN_CHECKED_TWIN");

  bool isRespelled = false;
  const auto preprocess = [&](const Arguments& support) {
    const Arguments flags = options_.flags + arguments + support + moreFlags + Arguments{"-DASCTWIN_KEEP_KEYWORDS"};
    std::string text = compiler.Preprocess(source_, flags, scratch_);
    isRespelled = RespellAttributes(text);
    return text;
  };
  // Host code that has neither kernels nor launches sees none of asctwin's declarations.
  std::string text = preprocess({});
  std::optional<DeviceCode> code(text);
  if (LacksSupport(*code)) code.emplace(text = preprocess({"-include", "asctwin/kernel/language/rewritten.h"}));

  const uint64_t sourceKey = std::hash<std::string>()(Digest(options_.flags + Arguments{fs::absolute(source_)}));
  const auto rewritten =
      Rewrite(*code, {options_.launches, build.isChecked, isTwin, sourceKey, options_.renamedKernel, isRespelled});
  if (build.isChecked && !code->functions.empty()) arguments += InstrumentationFlags();
  const size_t preamble = FindPreamble(*code, std::ranges::count(options_.flags, "-w") == 0);
  const auto marked = [&](std::string_view whole) { return WithPreamble(whole, preamble, scratch_); };
  if (rewritten) {
    const bool needsTree = rewritten->text.empty();
    arguments += InputFor(build, needsTree ? RunSyntaxTool(marked(rewritten->withKeywords), options_, scratch_)
                                           : marked(rewritten->text));
  } else {
    // The original gives better diagnostics, with its macros still in place.
    arguments += {"-x", "c++", source_};
  }

  const bool isFirstOfItsCore = build.isChecked == (options_.checking == Checking::Checked);
  if (options_.checksLanguage && options_.checking != Checking::Plain && isFirstOfItsCore && !code->functions.empty() &&
      !IsForCpuMode(options_.flags))
    build.toCheck = marked(rewritten ? rewritten->withKeywords : text);

  const Inputs read = compiler.InputsOf(text, options_.flags);
  const auto testsCore = [](const fs::path& file) { return ReadFile(file).find("__DAV_") != std::string::npos; };
  const bool isFirst = &build == builds_.data();
  const std::lock_guard lock(mutex_);
  inputs += read;
  if (isFirst) hasDeviceCode_ = !code->functions.empty();
  if (isFirst && options_.launches.hasLaunchFunctions) launchHeaders = LaunchHeaders(*code);
  return {CoreHints(*code), UsersTextOf(*code), isFirst && std::ranges::any_of(UsersFilesOf(text), testsCore)};
}

Arguments DeviceSource::InputFor(const Build& build, std::string_view text) const {
  const fs::path folder = UnusedName(scratch_);
  fs::create_directory(folder);
  const fs::path file = folder / source_.filename().replace_extension(".ii");
  const std::string_view preamble = PreambleOf(text);
  WriteFile(file, WithoutPreamble(text));
  if (preamble.empty()) return {file};
  return PrecompiledPreambleFlags(Compiler::ForDevice(), options_.flags + build.arguments, preamble, options_.cache) +
         Arguments{file};
}

void DeviceSource::ChooseBuilds(const Preprocessed& first) {
  CoreHints hints = first.hints;
  Build aic{true, builds_[0].isChecked};
  bool differs = hints.readsCoreType;
  if (first.mayTestCoreMacros) {
    const Preprocessed other = Prepare(aic);
    differs |= other.usersText != first.usersText;
    hints.mayUseAic |= other.hints.mayUseAic;
  }
  const bool exports = options_.isLinkedWithOthers && hints.exportsFunctions;
  differs |= options_.isLinkedWithOthers && hints.importsFunctions;
  infersCores_ = hints.mayUseAic;

  const bool hasAic = exports || (hints.mayUseAic && differs);
  aic.isCopy = !differs;
  if (hasAic && !aic.isCopy && aic.arguments.empty()) Prepare(aic);
  if (hasAic) builds_.push_back(aic);
  if (options_.checking != Checking::Both) return;
  builds_.push_back({false, true});
  if (hasAic) builds_.push_back({true, true, aic.isCopy});
}

std::string DeviceSource::Compile(Build& build) {
  if (build.isCopy) return "";
  if (build.arguments.empty()) Prepare(build);
  Arguments flags = options_.flags + Arguments{"-c", "-o", build.object};
  // The first build has given the warnings already.
  if (&build != builds_.data()) flags.push_back("-w");
  if (hasDeviceCode_) flags.push_back("-fno-lto");
  if (infersCores_) flags += {"-ffunction-sections", "-fdata-sections"};
  return Compiler::ForDevice().Run(flags + build.arguments);
}

std::string DeviceSource::CheckLanguage(const Build& build) const {
  if (build.toCheck.empty() || build.isCopy) return "";
  return RunSyntaxTool(build.toCheck, options_, scratch_, {std::to_string(options_.launches.architecture->number)});
}

void DeviceSource::AddRefusals(const std::string& refusals, const fs::path& object) const {
  const fs::path source = UnusedName(scratch_) += ".cpp";
  const fs::path alone = UnusedName(scratch_) += ".o";
  WriteFile(source, SourceThatReports(refusals));
  fs::copy_file(object, alone);
  Compiler::ForDevice().Run({"-r", "-nostdlib", "-fPIC", "-o", object, alone, source});
}

void DeviceSource::Finish(const Build& build) const {
  const bool isCheckedTwin = build.isChecked && options_.checking == Checking::Both;
  if (!build.isChecked && !build.isAic) return;
  ObjectFile file(build.object);
  if (build.isChecked) UseDeviceHooks(file);
  if (build.isAic || isCheckedTwin) MakeTwin(file, TwinSuffix(build.isAic, isCheckedTwin), !build.isCopy);
  file.Write(build.object);
}

std::string DeviceSource::CompileTo(const fs::path& object) {
  for (Build& build : builds_) build.object = builds_.size() == 1 ? object : UnusedName(scratch_) += ".o";
  Arguments warnings(builds_.size());
  Arguments refusals(builds_.size());
  // The language is checked beside the compiles, which take longer. A compile error is the better one, so it comes
  // first.
  ForEachInParallel(2 * builds_.size(), [&](size_t job) {
    const size_t i = job % builds_.size();
    job == i ? warnings[i] = Compile(builds_[i]) : refusals[i] = CheckLanguage(builds_[i]);
  });
  if (!hasDeviceCode_) return warnings[0];

  for (size_t i = 1; i < builds_.size(); ++i) {
    if (builds_[i].isCopy) fs::copy_file(builds_[i - 1].object, builds_[i].object);
  }
  if (infersCores_) {
    ObjectFile forAiv(builds_[0].object);
    ObjectFile forAic(builds_[builds_.size() > 1 && builds_[1].isAic ? 1 : 0].object);
    InferCores(forAiv, forAic);
    forAiv.Write(builds_[0].object);
  }
  Arguments objects;
  for (const Build& build : builds_) {
    Finish(build);
    objects.push_back(build.object);
  }
  if (builds_.size() > 1) Compiler::ForDevice().Run(Arguments{"-r", "-nostdlib", "-o", object} + objects);
  if (const auto first = std::ranges::max(refusals, {}, &std::string::size); !first.empty()) AddRefusals(first, object);
  return warnings[0];
}

}  // namespace asctwin
