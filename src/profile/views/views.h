// The forms in which a profile is shown. Each takes the profile as JSON, with its timelines.
#pragma once

#include <optional>
#include <string>

#include "base/output_files.h"

namespace asctwin::profile {

extern const OutputKind kProfileReport;
extern const OutputKind kProfileTrace;
extern const OutputKind kProfilePage;

// Without the timelines.
std::string AsReport(const std::string& profile);
// For a terminal, in msprof's terms.
std::string AsSummary(const std::string& profile);
// In Chrome's trace format.
std::string AsTrace(const std::string& profile);
// `page` is the text of share/asctwin/profile.html.
std::string AsPage(const std::string& profile, std::string page);

struct Comparison {
  std::string text;
  double worstPercent;  // By how much the kernel that has slowed most has done so.
};
// An Error unless the file is a report that Compare takes.
std::string ReadOldReport(const fs::path& path);
Comparison Compare(const std::string& old, const std::string& profile);

}  // namespace asctwin::profile
