#include "toolchain/project/cmake_calls.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <cctype>
#include <map>
#include <sstream>

#include "base/error.h"
#include "chip/chip.h"
#include "toolchain/cache/cache.h"

namespace asctwin {
namespace {

constexpr int kMostSeconds = 60;

bool IsInCapitals(const std::string& word) {
  return word.size() > 2 && word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == std::string::npos &&
         word != "OFF" && word != "FALSE" && word != "TRUE";
}

std::string NameUsedIn(const std::string& text, const Chip& chip) {
  for (const std::string& name : chip.BuildNames()) {
    if (text.find(name) != std::string::npos) return name;
  }
  return chip.BuildName();
}

struct CMakeRun {
  CMakeRun(const fs::path& file, const Arguments& arguments) {
    // pip installs one beside the package, in an environment that need not be on the path.
    const fs::path cmake = FindProgram("cmake").value_or(ToolkitHome() / "../../cmake/data/bin/cmake");
    if (!fs::exists(cmake)) throw Error("reading {} needs cmake; install it with `pip install cmake`", file.string());
    // A loop that never ends must not hang the command.
    const Arguments start = {"timeout",      std::to_string(kMostSeconds), cmake, "-B",
                             scratch.Path(), "-DNOTES=" + notes.string()};
    hasSucceeded = RunProcess(start + arguments, &said) == 0;
    if (said.empty()) said = fmt::format("it took over {} s", kMostSeconds);
  }

  const ScratchFolder scratch{fs::temp_directory_path()};
  const fs::path notes = scratch.Path() / "notes";
  bool hasSucceeded;
  std::string said;
};

}  // namespace

Arguments CMakeCall::After(std::string_view keyword) const {
  auto first = std::find(words.begin(), words.end(), keyword);
  if (first != words.end()) ++first;
  return {first, std::find_if(first, words.end(), IsInCapitals)};
}

std::string CMakeCall::ValueOf(std::string_view keyword) const {
  const auto found = std::ranges::find(words, keyword);
  return words.end() - found > 1 ? found[1] : "";
}

std::vector<CMakeCall> ReadCMakeNotes(const fs::path& notes) {
  std::vector<CMakeCall> calls;
  std::string chip;
  std::istringstream lines(ReadFile(notes));
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    CMakeCall& call = calls.emplace_back();
    std::getline(words, call.name, ';');
    for (std::string word; std::getline(words, word, ';');) {
      if (!word.empty()) call.words.push_back(word);
    }
    if (call.name == "chip" && call.words.size() == 1) chip = call.words[0];
    call.chip = chip;
  }
  return calls;
}

std::vector<CMakeCall> RunCMakeFiles(const std::vector<fs::path>& folders, const Arguments& variables,
                                     const fs::path& root) {
  Arguments files;
  for (const fs::path& folder : folders) {
    if (fs::exists(folder / "CMakeLists.txt")) files.push_back(folder / "CMakeLists.txt");
  }
  if (files.empty()) return {};
  std::string text;
  for (const std::string& file : files) text += ReadFile(file);
  Arguments chips;
  for (const Chip* chip : LargestChips()) chips.push_back(NameUsedIn(text, *chip));
  Arguments arguments = {"-DROOT=" + (root.empty() ? folders[0] : root).string(), "-DFOLDER=" + folders[0].string(),
                         fmt::format("-DFILES={}", fmt::join(files, ";")),
                         fmt::format("-DCHIPS={}", fmt::join(chips, ";"))};
  for (const std::string& variable : variables) arguments.push_back("-D" + variable + "=ON");
  const CMakeRun run(files[0], arguments + Arguments{"-P", ToolkitHome() / "share/cmake/read/OperatorFolder.cmake"});
  if (!run.hasSucceeded) throw Error("CMake cannot read {}: {}", files[0], run.said);
  return ReadCMakeNotes(run.notes);
}

ConfiguredRepository ConfigureRepository(const fs::path& root, const fs::path& operatorFolder,
                                         const std::string& chip) {
  // With a make program named, CMake needs none to be installed.
  const CMakeRun run(root / "CMakeLists.txt",
                     {"-S", ToolkitHome() / "share/cmake/read/repository", "-G", "Unix Makefiles",
                      "-DCMAKE_MAKE_PROGRAM=true", "-DROOT=" + root.string(), "-DFOLDER=" + operatorFolder.string(),
                      "-DASCEND_OP_NAME=" + operatorFolder.filename().string(), "-DASCEND_COMPUTE_UNIT=" + chip});
  const std::vector<CMakeCall> notes = fs::exists(run.notes) ? ReadCMakeNotes(run.notes) : std::vector<CMakeCall>();
  if (!notes.empty() && notes.back().name == "end") return {notes};
  const size_t lastError = run.said.rfind("CMake Error");
  const std::string complaint = run.said.substr(lastError == std::string::npos ? 0 : lastError);
  return {{}, complaint.substr(0, complaint.find("\nCall Stack"))};
}

}  // namespace asctwin
