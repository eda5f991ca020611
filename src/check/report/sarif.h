// Findings as SARIF 2.1.0, which code hosts show beside the lines of a change.
#pragma once

#include "base/output_files.h"

namespace asctwin {

extern const OutputKind kSarif;

// From the text of a report.
std::string AsSarif(const std::string& report);

}  // namespace asctwin
