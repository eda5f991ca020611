// Where every finding of the process ends up: on stderr, and in the report file.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "check/finding.h"

namespace asctwin {

enum class CheckMode { Off, Warn, Error };

// An Error names the choices. `source` says where the text came from.
CheckMode ParseCheckMode(std::string_view text, std::string_view source);

// One rule of ASCTWIN_SUPPRESS: "kind" or "kind:glob", where the kind may be "*".
struct Suppression {
  static std::vector<Suppression> ParseList(std::string_view text);
  bool Covers(const Finding& finding) const;

  std::optional<FaultKind> kind;
  std::string files;
};

// Faults in the order that they first happened, with a count for those at the same code addresses.
class FaultList {
 public:
  struct Entry {
    Fault fault;
    uint64_t count;
  };

  void Add(Fault fault, uint64_t count = 1);
  const std::vector<Entry>& Entries() const { return entries_; }

 private:
  std::vector<Entry> entries_;
  std::map<std::tuple<FaultKind, Severity, int, Site, Site, std::string>, size_t> index_;
};

class Reporter {
 public:
  // Reads ASCTWIN_CHECK, ASCTWIN_REPORT and ASCTWIN_SUPPRESS on first use, and starts the report file.
  static Reporter& Instance();

  CheckMode Mode() const { return mode_; }

  // Returns the text of the first error among them that is not suppressed.
  std::optional<std::string> Submit(const FaultList& faults);
  std::optional<std::string> Submit(Fault fault);
  int ErrorCount() const;

 private:
  Reporter();
  void WriteReport() const;

  CheckMode mode_;
  std::optional<std::string> reportPath_;
  std::vector<Suppression> suppressions_;

  mutable std::mutex mutex_;
  std::vector<Finding> findings_;
  std::map<std::string, size_t> byIdentity_;
};

}  // namespace asctwin
