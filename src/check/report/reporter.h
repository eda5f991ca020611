// Where every finding of the process ends up: on stderr, and in the report file.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "check/report/finding.h"
#include "events/fault.h"

namespace asctwin {

class ReportFile;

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

// Findings in the order that they first happened, with the repeats at one source line folded in.
class FindingList {
 public:
  struct Added {
    size_t index;
    bool isFresh;  // It is new, or an error that has taken the place of a warning.
  };

  Added Add(const Finding& finding, uint64_t count);
  const std::vector<Finding>& All() const { return findings_; }

 private:
  std::vector<Finding> findings_;
  std::map<std::string, size_t> byIdentity_;
};

struct TracedAccess {
  uint64_t begin;
  uint64_t end;
  bool writes;
  int core;
  Site site;
};

// While it lives, this thread's calls are checked in a mode of its own, and their findings come here and not to stderr.
class CheckScope {
 public:
  explicit CheckScope(CheckMode mode);
  ~CheckScope();
  CheckScope(const CheckScope&) = delete;
  CheckScope& operator=(const CheckScope&) = delete;

  // Null if there is none.
  static CheckScope* Current();

  const CheckMode mode;
  FindingList findings;
  // If this is set, checked launches add what their cores touched in GM.
  std::optional<std::vector<TracedAccess>> trace;

 private:
  CheckScope* outer_;
};

class Reporter {
 public:
  // Reads ASCTWIN_CHECK and the other variables of the checker on first use, and starts the report files.
  static Reporter& Instance();

  CheckMode Mode() const;
  // Whether faults of Severity::Strict are reported. Otherwise Submit drops them.
  bool IsStrict() const { return isStrict_; }

  // Whether a suppression or the baseline covers it.
  bool Suppresses(const Finding& finding) const;
  // For a fault that has just happened, while the kernel is still on the stack.
  void ShowToDebugger(const Fault& fault) const;

  // Returns the text of the first error among them that is not suppressed.
  std::optional<std::string> Submit(const FaultList& faults);
  std::optional<std::string> Submit(Fault fault);

  // For a test runner, which shows each test's findings itself. This turns the checker on, unless ASCTWIN_CHECK is set.
  void StartCollecting();
  // Those since the last call, also where an earlier test has had them too.
  std::vector<Finding> TakeCollected();

  // Says, once, that the checker has reached one of its limits and so checks less.
  void NoteLimit(const char* limit);
  std::vector<std::string> Notes() const;

 private:
  Reporter();
  std::optional<Finding> ToReport(const Fault& fault) const;

  std::atomic<CheckMode> mode_;
  bool isStrict_;
  std::vector<const ReportFile*> reports_;
  std::set<std::string> baseline_;
  std::vector<Suppression> suppressions_;

  mutable std::mutex mutex_;
  FindingList findings_;
  std::optional<FindingList> collected_;
  std::map<const char*, std::string> notesByLimit_;
  std::atomic<bool> hasNewNotes_ = false;
};

}  // namespace asctwin
