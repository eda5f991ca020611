#include "toolchain/project/cmake_calls.h"

#include <fmt/format.h>
#include <algorithm>
#include <cctype>
#include <map>
#include <sstream>

#include "base/error.h"
#include "chip/chip.h"
#include "toolchain/driver/cache.h"

namespace asctwin {
namespace {

constexpr int kMostSeconds = 60;

bool IsInCapitals(const std::string& word) {
  return word.size() > 2 && word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == std::string::npos &&
         word != "OFF" && word != "FALSE" && word != "TRUE";
}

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

std::vector<CMakeCall> RunCMakeFiles(const std::vector<fs::path>& folders, const Arguments& variables) {
  Arguments files;
  for (const fs::path& folder : folders) {
    if (fs::exists(folder / "CMakeLists.txt")) files.push_back(folder / "CMakeLists.txt");
  }
  if (files.empty()) return {};
  if (!FindProgram("cmake")) throw Error("reading {} needs cmake, which is not installed", files[0]);

  Arguments chips;
  for (const Chip* chip : LargestChips()) chips.push_back(chip->BuildName());
  const ScratchFolder scratch(fs::temp_directory_path());
  const fs::path notes = scratch.Path() / "notes";
  // A loop that never ends must not hang the command.
  Arguments command = {"timeout",
                       std::to_string(kMostSeconds),
                       "cmake",
                       "-DFOLDER=" + folders[0].string(),
                       fmt::format("-DFILES={}", fmt::join(files, ";")),
                       fmt::format("-DCHIPS={}", fmt::join(chips, ";")),
                       "-DNOTES=" + notes.string()};
  for (const std::string& variable : variables) command.push_back("-D" + variable + "=ON");
  std::string said;
  if (RunProcess(command + Arguments{"-P", ToolkitHome() / "share/cmake/ReadOperatorFolder.cmake"}, &said) != 0)
    throw Error("CMake cannot read {}: {}", files[0],
                said.empty() ? fmt::format("it took over {} s", kMostSeconds) : said);
  return ReadCMakeNotes(notes);
}

}  // namespace asctwin
