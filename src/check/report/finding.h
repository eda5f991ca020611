// A fault as it is reported: with source lines, and with its repeats folded in.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "events/fault.h"

namespace asctwin {

std::string_view NameOf(FaultKind kind);
std::optional<FaultKind> FaultKindNamed(std::string_view name);

struct Finding {
  explicit Finding(Fault cause);

  // A race between two lines is another finding than one between either of them and a third.
  bool HasTwoSides() const;
  // The same for all repeats of one fault.
  std::string Identity() const;
  // As a compiler's diagnostic.
  std::string Render(bool colour) const;

  Fault fault;
  std::vector<SourceLocation> chain;                 // Innermost first; empty without line tables.
  std::vector<std::vector<SourceLocation>> related;  // One chain for each of the fault's remarks.
  uint64_t count = 0;
  std::set<int> cores;
};

// The text of a report file.
std::string ToJson(std::span<const Finding> findings);

}  // namespace asctwin
