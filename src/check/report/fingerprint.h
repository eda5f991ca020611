// Recognises a finding in a later run, when its line has moved or the repository is checked out elsewhere.
#pragma once

#include <optional>
#include <set>

#include "base/files.h"
#include "check/report/finding.h"

namespace asctwin {

// The path from the root of the git repository that holds the file, if one does.
std::optional<fs::path> PathInRepository(const fs::path& file);

// Reports store this, so the way that it is made must never change.
std::string FingerprintOf(const Finding& finding);

// Those of a report's findings. `option` says what has named the file.
std::set<std::string> ReadBaseline(std::string_view option, const fs::path& report);

}  // namespace asctwin
