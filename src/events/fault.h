#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "asctwin/abi/rules.h"
#include "base/source_location.h"

namespace asctwin {

// Another place that takes part in a fault.
struct Remark {
  Site site;
  std::string text;
};

// Something wrong that a kernel or a program did.
struct Fault {
  static constexpr int kHost = -1;

  FaultKind kind;
  Site site;
  std::string message;
  std::vector<Remark> related = {};
  std::string remedy = {};
  Severity severity = Severity::Error;
  int core = kHost;
  std::string subject = {};                  // Tells apart faults of one kind that may share a site.
  std::optional<SourceLocation> place = {};  // Of a fault in the source, which has no site.
};

}  // namespace asctwin
