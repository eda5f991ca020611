#include "cli/new_project.h"

#include <cctype>

#include "base/error.h"
#include "toolchain/cache/cache.h"
#include "toolchain/project/project.h"

namespace asctwin {
namespace {

std::string Replaced(std::string text, const std::string& from, const std::string& to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

}  // namespace

std::string WriteNewProject(const fs::path& folder) {
  constexpr size_t kLongestName = 64;
  const fs::path target = folder.has_filename() ? folder : folder.parent_path();
  const std::string given = target.filename();
  const auto belongs = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_' || letter == '-'; };
  if (given.empty() || given.size() > kLongestName || std::isalpha(static_cast<unsigned char>(given[0])) == 0 ||
      !std::all_of(given.begin(), given.end(), belongs)) {
    throw Error("an operator's name is a letter and then up to {} letters, digits and underscores, but got '{}'",
                kLongestName - 1, given);
  }
  if (fs::exists(target)) throw Error("{} already exists", target.string());

  std::string name = ToCamelCase(given, true);
  const auto renamed = [&](const std::string& text) {
    return Replaced(Replaced(text, "my_operator", ToSnakeCase(name)), "MyOperator", name);
  };
  const fs::path model = ToolkitHome() / "share/asctwin/my_operator";
  const ScratchFolder scratch(target.parent_path());
  for (const auto& entry : fs::recursive_directory_iterator(model)) {
    if (!entry.is_regular_file() || entry.path().extension() == ".pyc") continue;
    const fs::path path = scratch.Path() / renamed(entry.path().lexically_relative(model));
    fs::create_directories(path.parent_path());
    WriteFile(path, renamed(ReadFile(entry.path())));
  }
  fs::rename(scratch.Path(), target);
  return name;
}

}  // namespace asctwin
