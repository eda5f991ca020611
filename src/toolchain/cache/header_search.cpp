#include "toolchain/cache/header_search.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <sstream>

#include "base/settings.h"

namespace asctwin {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

std::string_view Skip(std::string_view text, std::string_view letters) {
  return text.substr(std::min(text.find_first_not_of(letters), text.size()));
}

std::string_view AfterWord(std::string_view text) { return Skip(Skip(text, "abcdefghijklmnopqrstuvwxyz_"), " \t"); }

// Calls `visit` with each directive after its #, with continued lines joined.
template <class Visit>
void ForEachDirective(std::string_view code, Visit visit) {
  const auto takeLine = [&] {
    const std::string_view line = code.substr(0, code.find('\n'));
    code.remove_prefix(std::min(line.size() + 1, code.size()));
    return line.substr(0, line.find_last_not_of('\r') + 1);
  };
  while (!code.empty()) {
    const std::string_view line = Skip(takeLine(), " \t\xEF\xBB\xBF");
    if (!line.starts_with('#')) continue;
    std::string directive(line.substr(1));
    while (directive.ends_with('\\')) directive.replace(directive.size() - 1, 1, takeLine());
    visit(Skip(directive, " \t"));
  }
}

void TakeOperand(std::string_view text, HeaderNames& names) {
  const bool isQuoted = text.starts_with('"');
  const size_t end = isQuoted || text.starts_with('<') ? text.find(isQuoted ? '"' : '>', 1) : kNowhere;
  if (end != kNowhere) names.spelled.push_back({std::string(text.substr(1, end - 1)), isQuoted});
  names.hasComputed |= end == kNowhere;
}

// A word may be a header's name if it is in quotes or angle brackets, or has a file's ending.
void TakePossibleNames(std::string_view text, Arguments& possible) {
  constexpr std::string_view kSeparators = " \t\"<>(),=";
  for (size_t at = 0; (at = text.find_first_not_of(kSeparators, at)) != kNowhere;) {
    const std::string_view word = text.substr(at, text.find_first_of(kSeparators, at) - at);
    const bool isEnclosed = at > 0 && (text[at - 1] == '"' || text[at - 1] == '<');
    const bool hasEnding = word.find('.') != kNowhere && std::isalpha(static_cast<unsigned char>(word.back())) != 0;
    if (isEnclosed || hasEnding) possible.emplace_back(word);
    at += word.size();
  }
}

std::vector<fs::path> IncludesAmong(const Arguments& flags) {
  std::vector<fs::path> folders;
  for (size_t i = 0; i < flags.size(); ++i) {
    for (const std::string_view option : {"-I", "-isystem", "-iquote", "-idirafter"}) {
      if (flags[i] == option && i + 1 < flags.size())
        folders.emplace_back(flags[i + 1]);
      else if (flags[i].starts_with(option))
        folders.emplace_back(flags[i].substr(option.size()));
    }
  }
  return folders;
}

class SoughtPaths {
 public:
  // A folder that is missing stands for all names within it, which keeps the set small.
  void Add(const fs::path& folder, const fs::path& name) {
    fs::path path = folder;
    for (auto part = name.begin(); part != name.end() && (name.is_absolute() || IsFolder(path)); ++part) path /= *part;
    all.insert(std::move(path));
  }

  std::set<std::string> all;

 private:
  bool IsFolder(const std::string& path) {
    const auto [known, isNew] = isFolder_.try_emplace(path);
    std::error_code ignored;
    if (isNew) known->second = fs::is_directory(path.empty() ? "." : path, ignored);
    return known->second;
  }

  std::map<std::string, bool> isFolder_;
};

}  // namespace

HeaderNames::HeaderNames(std::string_view code) {
  ForEachDirective(code, [&](std::string_view directive) {
    if (directive.starts_with("include") || directive.starts_with("import"))
      return TakeOperand(AfterWord(directive), *this);
    if (!directive.starts_with("if") && !directive.starts_with("elif") && !directive.starts_with("define")) return;
    TakePossibleNames(directive, possible);
    for (size_t at = 0; (at = directive.find("__has_include", at + 1)) != kNowhere;) {
      if (const std::string_view call = AfterWord(directive.substr(at)); call.starts_with('('))
        TakeOperand(Skip(call.substr(1), " \t"), *this);
    }
  });
}

std::vector<fs::path> EnvironmentIncludes() {
  std::vector<fs::path> folders;
  for (const char* variable : {"CPATH", "CPLUS_INCLUDE_PATH"}) {
    const auto value = Environment(variable);
    std::istringstream list(value ? *value + ':' : "");
    for (std::string folder; std::getline(list, folder, ':');) folders.emplace_back(folder.empty() ? "." : folder);
  }
  return folders;
}

std::set<fs::path> PathsSought(const std::set<fs::path>& read, const Arguments& flags,
                               const std::vector<fs::path>& systemIncludes) {
  std::vector<fs::path> folders = IncludesAmong(flags);
  std::ranges::copy(EnvironmentIncludes(), std::back_inserter(folders));
  std::ranges::copy(systemIncludes, std::back_inserter(folders));

  SoughtPaths sought;
  std::set<std::string> names;
  Arguments possible;
  std::set<fs::path> computingFolders;
  for (const fs::path& file : read) {
    const HeaderNames named(ReadFile(file));
    for (const auto& [name, isQuoted] : named.spelled) {
      names.insert(name);
      if (isQuoted) sought.Add(file.parent_path(), name);
    }
    possible += named.possible;
    if (named.hasComputed) computingFolders.insert(file.parent_path());
  }
  if (!computingFolders.empty()) {
    for (const std::string& flag : flags) TakePossibleNames(flag, possible);
    names.insert(possible.begin(), possible.end());
    std::ranges::copy(computingFolders, std::back_inserter(folders));
  }
  // However a file was named, it was found as one of these names.
  for (const fs::path& folder : folders) {
    const std::string prefix = folder / "";
    for (const fs::path& file : read) {
      if (file.native().starts_with(prefix)) names.insert(file.native().substr(prefix.size()));
    }
  }
  for (const fs::path name : names) {
    for (const fs::path& folder : folders) sought.Add(folder, name);
  }
  return {sought.all.begin(), sought.all.end()};
}

}  // namespace asctwin
