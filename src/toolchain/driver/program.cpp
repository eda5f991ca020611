#include "toolchain/driver/program.h"

#include <algorithm>
#include <cstdio>
#include <list>
#include <sstream>

#include "base/error.h"
#include "base/settings.h"
#include "runtime/system.h"
#include "toolchain/driver/compiler_output.h"
#include "toolchain/driver/refusals.h"
#include "toolchain/project/source_files.h"

namespace asctwin {
namespace {

bool IsAmong(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

bool IsProgramSource(const fs::path& path) {
  return IsAmong(path.extension().native(), {".asc", ".cpp", ".cc", ".cxx", ".c++", ".C", ".c"});
}

// The vendor's compiler has these types built in for its own language.
Arguments BuiltinsFor(bool isAsc) {
  return isAsc ? Arguments{"-include", "asctwin/kernel/language/builtins.h"} : Arguments{};
}

Arguments PackageIncludes() {
  Arguments flags;
  for (const fs::path& package : CustomPackages()) flags += {"-I", package / "op_api/include"};
  return flags;
}

// What installers have put under ASCEND_OPP_PATH, in the order of its `load_priority=a,b`.
std::vector<fs::path> InstalledVendors() {
  const auto root = Environment("ASCEND_OPP_PATH");
  std::error_code ignored;
  if (!root || !fs::is_regular_file(*root + "/vendors/config.ini", ignored)) return {};
  std::string text = ReadFile(*root + "/vendors/config.ini");
  constexpr std::string_view kKey = "load_priority";
  text.erase(0, text.find(kKey));
  text = text.substr(0, text.find('\n')).erase(0, kKey.size());
  std::replace_if(
      text.begin(), text.end(), [](char letter) { return letter == ',' || letter == '='; }, ' ');
  std::vector<fs::path> folders;
  std::istringstream names(text);
  for (std::string name; names >> name;) folders.push_back(fs::path(*root) / "vendors" / name);
  return folders;
}

// g++'s command line, sorted by what each step needs.
struct CommandLine {
  explicit CommandLine(const Arguments& arguments) {
    for (size_t i = 0; i < arguments.size(); ++i) {
      const std::string& flag = arguments[i];
      Arguments words = {flag};
      if (IsAmong(flag,
                  {"-o",       "-x",       "-I",      "-D",         "-U",  "-L",      "-l",         "-include",
                   "-imacros", "-isystem", "-iquote", "-idirafter", "-MF", "-MT",     "-MQ",        "-Xlinker",
                   "-Xclang",  "-mllvm",   "-z",      "-u",         "-T",  "--param", "--npu-arch", "--npu-soc"})) {
        if (++i == arguments.size()) throw Error("{} needs a value", flag);
        words.push_back(arguments[i]);
      }
      Take(words);
    }
    // CMake may also give -dc when it links.
    const auto isSource = [](const Input& input) { return input.isSource; };
    if (compilesApart && std::any_of(inputs.begin(), inputs.end(), isSource)) stopAfter.push_back("-c");
    options.hasLaunchFunctions = !launchHeaders.empty();
    if (options.hasLaunchFunctions && Defines("HAVE_WORKSPACE"))
      options.workspaceFromEnd = Defines("HAVE_TILING") ? 2 : 1;
  }

  bool Defines(const std::string& macro) const {
    return std::ranges::any_of(flags,
                               [&](const std::string& flag) { return (flag + '=').starts_with("-D" + macro + '='); });
  }

  void Take(const Arguments& words) {
    const std::string& flag = words[0];
    const auto value = [&](size_t prefix) { return words.size() > 1 ? words[1] : flag.substr(prefix); };
    if (flag.starts_with("--npu-arch")) {
      options.architecture = ChipOfArchitecture(value(flag.find('=') + 1)).architecture;
    } else if (flag.starts_with("--launch-headers=")) {
      launchHeaders = value(flag.find('=') + 1);
    } else if (flag.starts_with("--cce-aicore-arch=")) {
      options.architecture =
          ChipOfArchitecture(flag.find("c310") != std::string::npos ? "dav-3510" : "dav-2201").architecture;
    } else if (flag.starts_with("--npu-soc") || flag.starts_with("--cce-soc-version=")) {
      options.architecture = FindChip(value(flag.find('=') + 1)).architecture;
    } else if (const auto autoSync = AutoSyncOf(flag)) {
      options.autoSync = *autoSync;
    } else if (flag.starts_with("--run-mode=")) {
      if (!IsAmong(flag, {"--run-mode=npu", "--run-mode=cpu", "--run-mode=sim"}))
        throw Error("--run-mode must be npu, cpu or sim, but got '{}'", flag);
      if (flag.ends_with("cpu")) flags.push_back("-DASCENDC_CPU_DEBUG=1");
    } else if (flag == "--enable-simt" || flag == "--sanitizer") {
      // A kernel says for itself that it is SIMT, and always gets a checked build.
    } else if (IsAmong(flag, {"-Xhost-start", "-Xhost-end", "-Xaicore-start", "-Xaicore-end",
                              "-forward-options-to-host-compiler"})) {
      // One compiler takes both sides, and so the flags between these.
    } else if (flag == "-s") {
      // Findings need the symbols and the line table.
    } else if (flag == "-dc") {
      // Device functions can always be linked across sources.
      compilesApart = true;
    } else if (flag == "-lib" || flag == "--cce-build-static-lib") {
      throw Error("{} is not supported yet; compile with -c and archive with ar, or use CMake", flag);
    } else if (flag.starts_with("--cce-") || (flag == "-mllvm" && words[1].starts_with("-cce-"))) {
      // These tune the vendor's code generator.
    } else if (flag.starts_with("-x")) {
      language = value(2);
    } else if (flag.starts_with("-o")) {
      output = value(2);
    } else if (!flag.starts_with('-')) {
      const bool isSource = language == "none" ? IsProgramSource(flag) : IsAmong(language, {"asc", "cce", "c++", "c"});
      hasAsc |= isSource && (language == "asc" || flag.ends_with(".asc"));
      hasCce |= isSource && language == "cce";
      inputs.push_back({words, isSource, language == "c" || (language == "none" && flag.ends_with(".c"))});
    } else if (flag.starts_with("-l") || flag.starts_with("-Wl,") || flag == "-Xlinker") {
      inputs.push_back({words, false});
    } else if (IsAmong(flag, {"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only"})) {
      stopAfter.push_back(flag);
    } else if (flag.starts_with("-MF") && IsCode(value(3))) {
      throw Error("-MF would replace the source {}; choose another file", value(3));
    } else {
      (flag.starts_with("-M") ? dependencyFlags : flags) += words;
    }
  }

  // A rewritten source is already preprocessed, so its list of dependencies comes from the earlier step.
  Arguments DependencyFlagsFor(const fs::path& source) const {
    const auto has = [&](std::string_view prefix) {
      return std::any_of(dependencyFlags.begin(), dependencyFlags.end(),
                         [&](const std::string& flag) { return flag.starts_with(prefix); });
    };
    if (!has("-MD") && !has("-MMD")) return {};
    const fs::path target = output.empty() ? source.filename().replace_extension(".o") : fs::path(output);
    Arguments all = dependencyFlags;
    if (!has("-MF")) all += {"-MF", fs::path(target).replace_extension(".d")};
    if (!has("-MT") && !has("-MQ")) all += {"-MQ", target};
    return all;
  }

  bool Has(std::string_view stop) const { return std::ranges::count(stopAfter, stop) != 0; }
  bool OnlyPreprocesses() const { return Has("-E") || Has("-M") || Has("-MM"); }

  // The files that the compiler writes if -o names none.
  std::vector<fs::path> DefaultOutputs() const {
    if (stopAfter.empty()) return {"a.out"};
    std::vector<fs::path> files;
    for (const auto& [words, isSource, isC] : inputs) {
      if (isSource && !OnlyPreprocesses() && !Has("-fsyntax-only"))
        files.push_back(fs::path(words[0]).filename().replace_extension(Has("-S") ? ".s" : ".o"));
    }
    return files;
  }

  struct Input {
    Arguments words;
    bool isSource;
    bool isC = false;
  };
  LaunchOptions options{CurrentChip().architecture};
  std::string language = "none";
  std::string output;
  std::string launchHeaders;  // The folder that ascendc_library wants them in.
  bool hasAsc = false;
  bool hasCce = false;
  bool compilesApart = false;
  Arguments flags;
  Arguments dependencyFlags;
  Arguments stopAfter;
  std::vector<Input> inputs;  // With the linker's flags, whose order among them matters.
};

Arguments OutputAndLibraries(const CommandLine& line) {
  Arguments flags = line.output.empty() ? Arguments{} : Arguments{"-o", line.output};
  if (!line.stopAfter.empty()) return flags;
  for (const fs::path& package : CustomPackages())
    flags += {"-L", package / "op_api/lib", "-Xlinker", "-rpath", "-Xlinker", package / "op_api/lib"};
  return flags + LinkFlags();
}

// These sources are plain C and C++, and see none of the device's macros.
int DriveForHost(const CommandLine& line) {
  Arguments command = Compiler::ForDevice().Command() +
                      Arguments{"-Qunused-arguments", "-isystem", ToolkitHome() / "include"} + line.flags +
                      line.dependencyFlags + line.stopAfter;
  for (const auto& [words, isSource, isC] : line.inputs)
    command += (isSource ? Arguments{"-x", isC ? "c" : "c++"} : Arguments{"-x", "none"}) + words;
  return RunProcess(command + OutputAndLibraries(line));
}

// A header that has not changed keeps its time, so that what includes it is not built again.
void WriteLaunchHeaders(const DeviceSource& source, const fs::path& folder) {
  for (const auto& [name, text] : source.launchHeaders) {
    if (!fs::exists(folder / name) || ReadFile(folder / name) != text) WriteFile(folder / name, text);
  }
}

int Drive(const CommandLine& line) {
  const Compiler& compiler = Compiler::ForDevice();
  const bool hasFlag =
      std::any_of(line.flags.begin(), line.flags.end(), [](const std::string& flag) { return flag.starts_with("-g"); });
  const Arguments flags = Arguments{"-std=c++17"} + (hasFlag ? Arguments{} : Arguments{"-g1"}) +
                          compiler.KernelFlags(*line.options.architecture) + BuiltinsFor(line.hasAsc) + line.flags +
                          PackageIncludes();
  const bool onlyPreprocesses = line.OnlyPreprocesses();
  const ScratchFolder scratch(fs::temp_directory_path());
  Arguments command =
      compiler.Command() + flags + line.stopAfter + (onlyPreprocesses ? line.dependencyFlags : Arguments{});
  const bool links = line.stopAfter.empty();
  const bool makesObjects =
      links || std::count(line.stopAfter.begin(), line.stopAfter.end(), "-c") == std::ssize(line.stopAfter);
  const size_t flagsAlone = command.size();
  for (const auto& [words, isSource, isC] : line.inputs) {
    if (!isSource || onlyPreprocesses) {
      command += isSource ? Arguments{"-x", "c++", words[0]} : words;
      continue;
    }
    const fs::path source = words[0];
    DeviceSource prepared(source, {flags, line.options, Checking::Both, true, line.DependencyFlagsFor(source)},
                          scratch.Path());
    WriteLaunchHeaders(prepared, line.launchHeaders);
    if (!prepared.HasDeviceCode() || !makesObjects) {
      command += prepared.FirstBuild() + Arguments{"-x", "none"};
      continue;
    }
    const fs::path object = UnusedName(scratch.Path()) += ".o";
    fmt::print(stderr, "{}", prepared.CompileTo(object));
    RequireDeviceCode(object);
    links ? command.push_back(object)
          : WriteFile(line.output.empty() ? source.stem().string() + ".o" : line.output, ReadFile(object));
  }
  if (command.size() == flagsAlone) return 0;
  // A language that no file follows gets a warning.
  if (command.back() == "none") command.resize(command.size() - 2);
  return RunProcess(command + OutputAndLibraries(line));
}

}  // namespace

std::vector<fs::path> CustomPackages() {
  std::vector<fs::path> packages;
  std::istringstream list(Environment("ASCEND_CUSTOM_OPP_PATH").value_or(""));
  std::vector<fs::path> folders;
  for (std::string folder; std::getline(list, folder, ':');) folders.emplace_back(folder);
  for (const fs::path& folder : InstalledVendors()) folders.push_back(folder);
  for (fs::path folder : folders) {
    // The folder of the library, or of a link to it, stands for its package.
    if (!folder.empty() && fs::exists(folder / "libcust_opapi.so"))
      folder = fs::canonical(folder / "libcust_opapi.so").parent_path() / "../..";
    if (!fs::exists(folder / "op_api/lib/libcust_opapi.so")) continue;
    if (std::count(packages.begin(), packages.end(), fs::canonical(folder)) == 0)
      packages.push_back(fs::canonical(folder));
  }
  return packages;
}

fs::path BuildProgram(const std::vector<fs::path>& sources, const Arguments& flags, const LaunchOptions& options,
                      Checking checking, bool debug) {
  const Compiler& compiler = Compiler::ForDevice();
  for (const fs::path& source : sources) {
    if (!fs::is_regular_file(source)) throw Error("there is no file {}", source.string());
    if (!IsProgramSource(source)) throw Error("a source must end in .asc or .cpp, but got {}", source.string());
  }
  const Arguments common = Arguments{"-std=c++17"} + OptimizationFlags(debug) + flags + PackageIncludes();
  Arguments objects(sources.size());
  ForEachInParallel(sources.size(), [&](size_t i) {
    const fs::path source = fs::absolute(sources[i]);
    const Arguments recipe = {"object", compiler.Identity(), source,
                              fmt::format("{} {} {} {}", options.architecture->number, options.autoSync,
                                          static_cast<int>(checking), sources.size() > 1)};
    objects[i] =
        Cached(recipe + common + ProcessorFlags(*options.architecture), "program.o", [&](const fs::path& output) {
          Progress("compiling " + sources[i].string());
          const Arguments all =
              compiler.KernelFlags(*options.architecture) + BuiltinsFor(source.extension() == ".asc") + common;
          DeviceSource prepared(source, {all, options, checking, sources.size() > 1}, output.parent_path());
          fmt::print(stderr, "{}", prepared.CompileTo(output));
          return prepared.inputs;
        });
  });

  Arguments libraries = LinkFlags();
  std::set<fs::path> packageFiles;
  for (const fs::path& package : CustomPackages())
    packageFiles.insert(*libraries.insert(libraries.begin() + static_cast<ptrdiff_t>(packageFiles.size()),
                                          package / "op_api/lib/libcust_opapi.so"));
  return Cached(Arguments{"program", compiler.Identity()} + objects + libraries, sources[0].stem(),
                [&](const fs::path& output) {
                  compiler.Run(objects + libraries + Arguments{"-o", output});
                  return Inputs{packageFiles};
                });
}

std::map<fs::path, Arguments> EditorFlags(const Arguments& arguments, Driver driver) {
  const CommandLine line(arguments);
  std::map<fs::path, Arguments> flags;
  for (const auto& [words, isSource, isC] : line.inputs) {
    if (!isSource) continue;
    if (driver == Driver::Bisheng && !line.hasAsc && !line.hasCce) {
      flags[words[0]] = Arguments{"-x", isC ? "c" : "c++", "-isystem", ToolkitHome() / "include"} + line.flags;
      continue;
    }
    flags[words[0]] = Arguments{"-x",
                                "cuda",
                                "--cuda-host-only",
                                "-nocudainc",
                                "-nocudalib",
                                "-Xclang",
                                "-fcuda-allow-variadic-functions",
                                "-std=c++17",
                                "-include",
                                "asctwin/kernel/language/editor.h"} +
                      Compiler::ForDevice().KernelFlags(*line.options.architecture) + BuiltinsFor(line.hasAsc) +
                      line.flags + PackageIncludes();
  }
  return flags;
}

int DriveCompiler(const Arguments& arguments, Driver driver) {
  CommandLine line(arguments);
  if (line.inputs.empty()) return RunProcess(Compiler::ForDevice().Command() + line.flags + line.stopAfter);

  std::vector<fs::path> inputs;
  for (const auto& [words, isSource, isC] : line.inputs) inputs.emplace_back(words[0]);
  const bool isText = line.OnlyPreprocesses() || line.Has("-S");
  std::list<CompilerOutput> outputs;
  if (!line.output.empty()) {
    line.output = outputs.emplace_back("-o", line.output, isText, inputs).Path();
  } else {
    for (const fs::path& file : line.DefaultOutputs()) outputs.emplace_back("compiling", file, isText, inputs);
  }
  const int status = driver == Driver::Bisheng && !line.hasAsc && !line.hasCce ? DriveForHost(line) : Drive(line);
  if (status == 0) std::ranges::for_each(outputs, &CompilerOutput::Keep);
  return status;
}

}  // namespace asctwin
