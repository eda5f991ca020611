#include "base/source_location.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <set>

#include "base/modules.h"

namespace asctwin {
namespace {

// Null for a module without debug information. Files stay open, as the modules stay loaded.
Dwarf* DebugInformation(const std::string& path) {
  static auto& opened = *new std::map<std::string, Dwarf*>;
  const auto [entry, isNew] = opened.try_emplace(path);
  if (isNew) entry->second = dwarf_begin(open(entry->first.c_str(), O_RDONLY | O_CLOEXEC), DWARF_C_READ);
  return entry->second;
}

// Appends the functions around `address`, outermost first.
bool FindFunctions(Dwarf_Die* parent, Dwarf_Addr address, std::vector<Dwarf_Die>& functions) {
  Dwarf_Die child;
  for (int status = dwarf_child(parent, &child); status == 0; status = dwarf_siblingof(&child, &child)) {
    const int tag = dwarf_tag(&child);
    const bool isFunction = tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine;
    if (isFunction && dwarf_haspc(&child, address) == 1) {
      functions.push_back(child);
      FindFunctions(&child, address, functions);
      return true;
    }
    // Namespaces, classes, blocks and the functions around a lambda may all hold the one that is sought.
    if (tag != DW_TAG_inlined_subroutine && FindFunctions(&child, address, functions)) return true;
  }
  return false;
}

int NumberOf(Dwarf_Die& entry, unsigned attribute) {
  Dwarf_Attribute found;
  Dwarf_Word value = 0;
  dwarf_formudata(dwarf_attr(&entry, attribute, &found), &value);
  return static_cast<int>(value);
}

std::string TextOf(Dwarf_Die& entry, unsigned attribute) {
  Dwarf_Attribute found;
  const char* text = dwarf_formstring(dwarf_attr_integrate(&entry, attribute, &found));
  return text != nullptr ? text : "";
}

std::string PathIn(Dwarf_Die& unit, const char* file) {
  std::error_code ignored;
  return file != nullptr ? fs::weakly_canonical(fs::path(TextOf(unit, DW_AT_comp_dir)) / file, ignored).string() : "";
}

std::vector<SourceLocation> InlinedChain(Dwarf_Die& unit, Dwarf_Addr address) {
  Dwarf_Line* row = dwarf_getsrc_die(&unit, address);
  Dwarf_Files* files = nullptr;
  if (row == nullptr || dwarf_getsrcfiles(&unit, &files, nullptr) != 0) return {};

  std::vector<SourceLocation> chain(1);
  chain[0].file = PathIn(unit, dwarf_linesrc(row, nullptr, nullptr));
  dwarf_lineno(row, &chain[0].line);
  dwarf_linecol(row, &chain[0].column);
  std::vector<Dwarf_Die> functions;
  FindFunctions(&unit, address, functions);
  for (auto function = functions.rbegin(); function != functions.rend(); ++function) {
    chain.back().function = TextOf(*function, DW_AT_name);
    if (dwarf_tag(&*function) != DW_TAG_inlined_subroutine) break;
    chain.push_back({PathIn(unit, dwarf_filesrc(files, NumberOf(*function, DW_AT_call_file), nullptr, nullptr)),
                     NumberOf(*function, DW_AT_call_line), NumberOf(*function, DW_AT_call_column), ""});
  }
  return chain;
}

bool IsNotTheUsers(const SourceLocation& location) {
  const std::string& file = location.file;
  return location.line == 0 || file.empty() || file.find("/include/asctwin/") != std::string::npos ||
         file.find("/include/c++/") != std::string::npos || file.starts_with("/usr/include/") ||
         file.ends_with(".asctwin.cpp");
}

// libdw is not made for threads.
std::mutex debugMutex;

// A node's address is the site that stands for its line.
struct StandIns {
  std::mutex mutex;
  std::map<std::pair<int, std::string>, SourceLocation> byLine;
  std::set<Site> sites;
};

StandIns& TheStandIns() {
  static auto& standIns = *new StandIns;
  return standIns;
}

bool IsStandIn(Site site) {
  const std::lock_guard lock(TheStandIns().mutex);
  return TheStandIns().sites.contains(site);
}

using LineListener = std::function<void(uint64_t begin, uint64_t end, const char* file, int line)>;

// A line that only calls an inlined function has no row in the table of lines.
void TellOfInlinedCalls(Dwarf_Die* parent, Dwarf_Files* files, const LineListener& tell) {
  Dwarf_Die child;
  for (int status = dwarf_child(parent, &child); status == 0; status = dwarf_siblingof(&child, &child)) {
    Dwarf_Addr base = 0;
    Dwarf_Addr begin = 0;
    Dwarf_Addr end = 0;
    for (ptrdiff_t at = 0;
         dwarf_tag(&child) == DW_TAG_inlined_subroutine && (at = dwarf_ranges(&child, at, &base, &begin, &end)) > 0;) {
      tell(begin, end, dwarf_filesrc(files, NumberOf(child, DW_AT_call_file), nullptr, nullptr),
           NumberOf(child, DW_AT_call_line));
    }
    TellOfInlinedCalls(&child, files, tell);
  }
}

void TellOfLines(Dwarf_Die& unit, const LineListener& tell) {
  Dwarf_Lines* rows = nullptr;
  Dwarf_Files* files = nullptr;
  size_t count = 0;
  if (dwarf_getsrclines(&unit, &rows, &count) != 0 || dwarf_getsrcfiles(&unit, &files, nullptr) != 0) return;
  for (size_t i = 0; i + 1 < count; ++i) {
    Dwarf_Line* row = dwarf_onesrcline(rows, i);
    Dwarf_Addr begin = 0;
    Dwarf_Addr end = 0;
    int line = 0;
    bool endsSequence = false;
    dwarf_lineaddr(row, &begin);
    dwarf_lineaddr(dwarf_onesrcline(rows, i + 1), &end);
    dwarf_lineno(row, &line);
    dwarf_lineendsequence(row, &endsSequence);
    if (!endsSequence) tell(begin, end, dwarf_linesrc(row, nullptr, nullptr), line);
  }
  TellOfInlinedCalls(&unit, files, tell);
}

}  // namespace

void ForEachUserLine(const std::string& library,
                     const std::function<void(uint64_t begin, uint64_t end, const std::string& file, int line)>& tell) {
  const std::lock_guard lock(debugMutex);
  Dwarf* debug = DebugInformation(library);
  Dwarf_Die unit;
  for (Dwarf_CU* at = nullptr;
       debug != nullptr && dwarf_get_units(debug, at, &at, nullptr, nullptr, &unit, nullptr) == 0;) {
    // By libdw's own pointers. A file that is not the user's has an empty path.
    std::map<const char*, std::string> paths;
    TellOfLines(unit, [&](uint64_t begin, uint64_t end, const char* file, int line) {
      const auto [known, isNew] = paths.try_emplace(file);
      if (isNew && !IsNotTheUsers({PathIn(unit, file), 1})) known->second = PathIn(unit, file);
      if (line != 0 && !known->second.empty()) tell(begin, end, known->second, line);
    });
  }
}

Site SiteStandingFor(const SourceLocation& location) {
  auto& [mutex, byLine, sites] = TheStandIns();
  const std::lock_guard lock(mutex);
  return *sites.insert(&byLine.try_emplace({location.line, location.file}, location).first->second).first;
}

std::vector<SourceLocation> Locate(Site site) {
  if (IsStandIn(site)) return {*static_cast<const SourceLocation*>(site)};
  const std::optional<Module> module = ModuleAt(site);
  if (!module || module->bias == ModuleAt(&debugMutex)->bias) return {};
  const std::lock_guard lock(debugMutex);
  // A fault repeats on every core and in every launch, and the search is slow.
  static auto& located = *new std::map<Site, std::vector<SourceLocation>>;
  if (const auto known = located.find(site); known != located.end()) return known->second;
  Dwarf* debug = DebugInformation(module->path);
  const Dwarf_Addr address = reinterpret_cast<uintptr_t>(site) - 1 - module->bias;

  // clang writes no table from addresses to units, so they are searched in turn.
  Dwarf_Die unit;
  for (Dwarf_CU* at = nullptr;
       debug != nullptr && dwarf_get_units(debug, at, &at, nullptr, nullptr, &unit, nullptr) == 0;) {
    if (dwarf_haspc(&unit, address) != 1) continue;
    std::vector<SourceLocation> chain = InlinedChain(unit, address);
    std::erase_if(chain, IsNotTheUsers);
    return located[site] = chain;
  }
  return {};
}

std::string SourceLine(const SourceLocation& location) {
  std::ifstream file(location.file, std::ios::binary);
  std::string line;
  for (int number = 0; number < location.line; ++number) {
    if (!std::getline(file, line)) return "";
  }
  if (line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
  if (line.ends_with('\r')) line.pop_back();
  return line;
}

Site FirstUserSite(std::span<const Site> stack) {
  const auto found = std::find_if(stack.begin(), stack.end(), [](Site site) { return !Locate(site).empty(); });
  return found != stack.end() ? *found : nullptr;
}

std::string Describe(Site site) {
  if (const auto chain = Locate(site); !chain.empty()) return fmt::format("{}:{}", chain[0].file, chain[0].line);
  const std::optional<Module> module = ModuleAt(site);
  if (!module) return "<unknown line>";
  std::error_code ignored;
  return fmt::format("{}+{:#x}", fs::canonical(module->path, ignored).string(),
                     reinterpret_cast<uintptr_t>(site) - module->bias);
}

}  // namespace asctwin
