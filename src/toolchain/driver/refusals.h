// What the chip's compiler would refuse in a source. The list goes into the source's binary, so that a cached one
// still knows it: `cc` and `build` then refuse the binary, and a checked process reports the list when it loads that.
#pragma once

#include <vector>

#include "base/files.h"
#include "base/source_location.h"

namespace asctwin {

struct Refusal {
  SourceLocation place;
  std::string reason;
};

// One line of text, which is empty if there are none.
std::string Serialize(const std::vector<Refusal>& refusals);
// A source that holds that text, and reports it.
std::string SourceThatReports(const std::string& serialized);
// An Error that lists the binary's refusals, unless it has none that are not suppressed.
void RequireDeviceCode(const fs::path& binary);

}  // namespace asctwin
