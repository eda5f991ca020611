// From code addresses to the user's source lines.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace asctwin {

// A return address: the byte before it belongs to the instruction that is meant.
using Site = const void*;

struct SourceLocation {
  std::string file;
  int line = 0;
  int column = 0;
  std::string function = {};
};

// The chain of inlined calls at `site`, innermost first, without asctwin's and the system's headers.
// Empty where the code has no line tables.
std::vector<SourceLocation> Locate(Site site);

// For a line that has no code of its own, such as one of Python. Equal lines get the same site.
Site SiteStandingFor(const SourceLocation& location);

// The text of its line. Empty if the file is gone.
std::string SourceLine(const SourceLocation& location);

// Tells of each stretch of a library's file that holds the code of a line, without the headers that Locate omits.
void ForEachUserLine(const std::string& library,
                     const std::function<void(uint64_t begin, uint64_t end, const std::string& file, int line)>& tell);

// The first site of a call stack that has a location, or null.
Site FirstUserSite(std::span<const Site> stack);

// "file:line", or the module and offset where there are no line tables.
std::string Describe(Site site);

}  // namespace asctwin
