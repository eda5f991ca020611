#include "cli/compile_commands.h"

#include <fmt/format.h>
#include <wordexp.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/output_files.h"
#include "numerics/elements.h"
#include "runtime/system.h"
#include "toolchain/build/kernel_builder.h"
#include "toolchain/driver/program.h"
#include "toolchain/project/source_files.h"

namespace asctwin {
namespace {

using Json = nlohmann::json;
using FlagsByFile = std::map<fs::path, Arguments>;

constexpr const char* kDatabaseName = "compile_commands.json";
// The format has no room for a key of asctwin's, so this flag marks its entries.
constexpr const char* kOwnMark = "-DASCTWIN_EDITOR";

Json EntriesIn(const fs::path& database) { return Json::parse(ReadFile(database), nullptr, false); }

bool IsOwnDatabase(const fs::path& file) {
  const Json entries = EntriesIn(file);
  return entries.is_array() && std::all_of(entries.begin(), entries.end(), [](const Json& entry) {
           return entry.contains("file") && entry.contains("arguments") &&
                  std::count(entry["arguments"].begin(), entry["arguments"].end(), kOwnMark) != 0;
         });
}

Json EntryFor(const fs::path& folder, const fs::path& file, const Arguments& flags) {
  // The compiler's own path lets clangd find the standard library that goes with it.
  Arguments words = {FindProgram(Compiler::ForDevice().Command().back()).value_or("clang++"), kOwnMark};
  for (size_t i = 0; i < flags.size(); ++i) {
    // clangd does not know the options of the code generator. Unlike a build, it should show warnings.
    if (flags[i] == "-mllvm")
      ++i;
    else if (flags[i] != "-w")
      words.push_back(flags[i]);
  }
  return {{"directory", folder}, {"file", file}, {"arguments", words + Arguments{"-c", file}}};
}

void WriteDatabase(const fs::path& file, const Json& entries) {
  WriteFile(file, entries.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

// The entries of other files stay, so that the programs of one folder can each have flags of their own.
void AddToDatabase(const fs::path& folder, const FlagsByFile& files) {
  const fs::path database = folder / kDatabaseName;
  RequireOutput("compile-commands", database, {"a database of asctwin's", IsOwnDatabase});
  Json entries = Json::array();
  for (const Json& entry : fs::exists(database) && !fs::is_empty(database) ? EntriesIn(database) : Json::array()) {
    const fs::path file = entry["file"].get<std::string>();
    if (!files.contains(file) && fs::exists(file)) entries.push_back(entry);
  }
  for (const auto& [file, flags] : files) entries.push_back(EntryFor(folder, file, flags));
  WriteDatabase(database, entries);
  fmt::print("wrote {}\n", database.string());
}

const Combination& CombinationWith(const Operator& op, const std::string& typeName) {
  for (const Combination& combination : op.Combinations()) {
    if (typeName.empty() || std::ranges::count(combination.types, ElementTypeNamed(typeName)) != 0) return combination;
  }
  throw Error("--type must be one of the types of {}, but is '{}'", op.name, typeName);
}

// Headers get entries too, since clangd would otherwise guess a kernel's flags from the host file of the same name.
// A file that is written for this chip goes to `own`, and any other one to `shared`. The first entry of a file stays.
void AddKernel(const Project& project, const Operator& op, const std::string& type, FlagsByFile& own,
               FlagsByFile& shared) {
  const KernelBuilder builder(project, op, false);
  const Combination& combination = CombinationWith(op, type);
  const std::vector<Variant> variants = builder.VariantsOf(combination, 1);
  if (variants.empty())
    throw Error("the kernel of {} has no tiling key for these types; choose others with --type", op.name);
  auto [flags, prelude] = builder.FlagsAndPrelude(variants[0]);
  const fs::path directory = op.chip.architecture->directory;
  // The build cache may be cleared, so this lies where clangd keeps its own files.
  const fs::path header = project.folder / ".cache/asctwin" / directory / (ToSnakeCase(op.name) + "_prelude.h");
  fs::create_directories(header.parent_path());
  WriteFile(header, prelude);
  flags += {"-include", header};
  own.try_emplace(builder.Source(), Arguments{"-x", "c++"} + flags);
  // Many a kernel's header counts on the source having included this first.
  flags += {"-include", "kernel_operator.h"};
  for (const fs::path& folder : project.kernelFolders) {
    for (const fs::path& file : CodeUnder(folder)) {
      const bool isForThisChip = std::ranges::count(file.lexically_relative(folder), directory) != 0;
      (isForThisChip ? own : shared).try_emplace(file, Arguments{"-x", IsSource(file) ? "c++" : "c++-header"} + flags);
    }
  }
}

FlagsByFile KernelFilesOf(OperatorSource& source, const Options& options, const std::string& type) {
  FlagsByFile own;
  FlagsByFile shared;
  const Chip& chosen = source.ChipToUse();
  for (const std::string& name : source.OperatorNames(chosen))
    AddKernel(source.TheProject(), *source.Find(name, chosen), type, own, shared);
  for (const Chip* chip : LargestChips()) {
    if (!options.chip.empty() || chip->architecture == chosen.architecture || !source.Lists(*chip)) continue;
    for (const std::string& name : source.OperatorNames(*chip)) {
      if (source.RunsOn(name, *chip)) AddKernel(source.TheProject(), *source.Find(name, *chip), "", own, shared);
    }
  }
  own.merge(shared);
  return own;
}

void DescribeProject(const fs::path& folder, const Options& options, const std::string& type) {
  OperatorSource source(Project::Discover(folder, {options.includes.begin(), options.includes.end()}), false);
  const Project& project = source.TheProject();
  FlagsByFile files;
  const auto add = [&](const fs::path& file, const Arguments& flags) {
    files[file] = Arguments{"-x", IsSource(file) ? "c++" : "c++-header", "-std=c++17"} +
                  Compiler::ForDevice().HostFlags() + flags;
  };
  for (const fs::path& file : CodeUnder(project.folder / "op_host")) add(file, project.HostFlagsOf(project));
  for (const fs::path& file : project.layerCode) add(file, project.LayerFlags());
  // A kernel's types come from host code that compiles. Until it does, the editor can help with that.
  try {
    for (const auto& [file, flags] : KernelFilesOf(source, options, type)) files[file] = flags;
  } catch (const Error&) {
    if (!fs::exists(project.folder / kDatabaseName)) AddToDatabase(project.folder, files);
    throw;
  }
  AddToDatabase(project.folder, files);
}

void DescribeProgram(const fs::path& file, const Options& options) {
  Arguments line = {file};
  if (!options.architecture.empty()) line.push_back("--npu-arch=" + options.architecture);
  for (const std::string& folder : options.includes) line += {"-I", fs::absolute(folder)};
  for (const std::string& define : options.defines) line += {"-D", define};
  const FlagsByFile files = EditorFlags(line, Driver::Cc);
  if (files.empty()) throw Error("a source must end in .asc or .cpp, but got {}", file.string());
  AddToDatabase(file.parent_path(), files);
}

Arguments WordsOf(const std::string& command) {
  wordexp_t words = {};
  if (wordexp(command.c_str(), &words, WRDE_NOCMD) != 0) return {};
  Arguments result(words.we_wordv, words.we_wordv + words.we_wordc);
  wordfree(&words);
  return result;
}

Arguments LinesOf(const fs::path& file) {
  Arguments lines;
  std::ifstream text(file);
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  return lines;
}

// For Ninja, CMake exports the commands of every language. For Make it leaves ASC's out, so they come from its rules.
Json AscCommandsInMakefiles(const fs::path& build) {
  Json entries = Json::array();
  for (const fs::path target : LinesOf(build / "CMakeFiles/TargetDirectories.txt")) {
    for (std::string rule : LinesOf(target / "build.make")) {
      if (rule.find(" -c -x asc ") == std::string::npos) continue;
      if (rule.starts_with("\tcd ")) rule.erase(0, rule.find(" && ") + 4);
      for (const std::string& line : LinesOf(target / "flags.make")) {
        const size_t equals = line.find(" = ");
        const std::string use = "$(" + line.substr(0, equals) + ")";
        if (const size_t at = rule.find(use); equals != std::string::npos && at != std::string::npos)
          rule.replace(at, use.size(), line.substr(equals + 3));
      }
      entries.push_back({{"directory", target.parent_path().parent_path()}, {"command", rule}});
    }
  }
  return entries;
}

// clangd cannot follow the commands of asctwin's compiler. The others stay as they are.
void TranslateDatabase(const fs::path& build) {
  const fs::path database = build / kDatabaseName;
  Json entries = fs::exists(database) ? EntriesIn(database) : Json::array();
  if (!entries.is_array()) throw Error("{} must hold a list of commands; configure again", database.string());
  for (const Json& entry : AscCommandsInMakefiles(build)) entries.push_back(entry);
  // The latest entry of a file takes the place of what an earlier translation has left.
  std::map<std::string, Json> byFile;
  for (const Json& entry : entries) {
    const Arguments words = entry.contains("command") ? WordsOf(entry["command"]) : Arguments();
    auto first = std::ranges::find_if(
        words, [](const fs::path& word) { return word.filename() == "bisheng" || word.filename() == "asctwin"; });
    // Only a launcher, such as ccache, may come before the compiler.
    if (first == words.end() || first - words.begin() > 1 || first + 1 == words.end()) continue;
    const bool isCc = first->ends_with("asctwin") && *++first == "cc";
    for (const auto& [file, flags] : EditorFlags({first + 1, words.end()}, isCc ? Driver::Cc : Driver::Bisheng))
      byFile[file] = EntryFor(entry.value("directory", ""), file, flags);
  }
  Json translated = Json::array();
  for (const Json& entry : entries) {
    if (entry.contains("file") && !byFile.contains(entry["file"])) translated.push_back(entry);
  }
  for (const auto& [file, entry] : byFile) translated.push_back(entry);
  WriteDatabase(database, translated);
}

}  // namespace

int CompileCommandsCommand(const Options& options, const std::string& type) {
  if (!options.chip.empty()) System::Instance().ChooseChip(FindChip(options.chip));
  for (const std::string& name : options.sources) {
    if (!fs::exists(name)) throw Error("there is no file or folder {}", name);
    const fs::path path = fs::absolute(name).lexically_normal();
    if (fs::exists(path / "CMakeCache.txt"))
      TranslateDatabase(path);
    else if (fs::is_directory(path))
      DescribeProject(path, options, type);
    else
      DescribeProgram(path, options);
  }
  return 0;
}

}  // namespace asctwin
