#include "check/report/reporter.h"

#include <fnmatch.h>
#include <unistd.h>

#include <fmt/format.h>
#include <algorithm>
#include <cstdio>
#include <sstream>
#include <utility>

#include "base/error.h"
#include "base/settings.h"
#include "check/report/exit_status.h"
#include "check/report/fingerprint.h"
#include "check/report/report_file.h"
#include "check/report/sarif.h"
#include "device/launch/debugger.h"

namespace asctwin {
namespace {

// The report file still gets them all.
constexpr size_t kMostPrinted = 50;

__thread CheckScope* currentScope;

bool UsesColour() { return isatty(STDERR_FILENO) != 0 && !Environment("NO_COLOR") && Environment("TERM") != "dumb"; }

bool ParseStrict(const std::string& text) {
  if (text != "0" && text != "1") throw Error("ASCTWIN_STRICT must be 0 or 1, but is '{}'", text);
  return text == "1";
}

// A race or undefined data often only follows from an earlier mistake, whose remedy is then the one to try.
std::vector<FaultList::Entry> CausesFirst(std::vector<FaultList::Entry> entries) {
  const auto isCause = [](const FaultList::Entry& entry) {
    const FaultKind kind = entry.fault.kind;
    return kind != FaultKind::PipeRace && kind != FaultKind::CoreRace && kind != FaultKind::Uninitialized &&
           kind != FaultKind::UnwrittenOutput && kind != FaultKind::StreamRace &&
           entry.fault.severity == Severity::Error;
  };
  const auto effects = std::stable_partition(entries.begin(), entries.end(), isCause);
  std::set<Site> causes;
  for (auto cause = entries.begin(); cause != effects; ++cause) causes.insert(cause->fault.site);
  causes.erase(nullptr);
  for (auto effect = effects; effect != entries.end(); ++effect) {
    Fault& fault = effect->fault;
    const bool follows =
        causes.contains(fault.site) || (!fault.related.empty() && causes.contains(fault.related[0].site));
    if (follows && fault.severity == Severity::Error)
      fault.remedy = "this may only follow from the finding above at the same call; fix that first";
  }
  return entries;
}

// A program may start its children before it first uses asctwin itself.
bool GatherFromDescendants() try {
  if (Environment("ASCTWIN_CHECK") == "error") CountDescendantsErrors();
  if (const auto path = Environment("ASCTWIN_REPORT")) ReportFile::At(*path, ReportFile::Form::Report);
  if (const auto path = Environment("ASCTWIN_SARIF")) ReportFile::At(*path, ReportFile::Form::Sarif);
  return true;
} catch (const std::exception&) {
  // The Reporter meets the same failure at the first use, where it can be told.
  return false;
}

[[maybe_unused]] const bool kGathersFromLoad = GatherFromDescendants();

}  // namespace

CheckMode ParseCheckMode(std::string_view text, std::string_view source) {
  if (text == "off") return CheckMode::Off;
  if (text == "warn") return CheckMode::Warn;
  if (text == "error") return CheckMode::Error;
  throw Error("{} must be off, warn or error, but is '{}'", source, text);
}

std::vector<Suppression> Suppression::ParseList(std::string_view text) {
  std::vector<Suppression> rules;
  std::istringstream list{std::string(text)};
  for (std::string rule; std::getline(list, rule, ',');) {
    const size_t colon = rule.find(':');
    const std::string name = rule.substr(0, colon);
    const auto kind = FaultKindNamed(name);
    if (!kind && name != "*")
      throw Error("a suppression is KIND or KIND:FILE, with a kind such as pipe-race or *, but got '{}'", rule);
    rules.push_back({kind, colon == std::string::npos ? "*" : rule.substr(colon + 1)});
  }
  return rules;
}

bool Suppression::Covers(const Finding& finding) const {
  const std::string file = finding.chain.empty() ? "" : finding.chain[0].file;
  return (!kind || kind == finding.fault.kind) &&
         (fnmatch(files.c_str(), file.c_str(), 0) == 0 || fnmatch(("*/" + files).c_str(), file.c_str(), 0) == 0);
}

void FaultList::Add(Fault fault, uint64_t count) {
  const Site other = fault.related.empty() ? nullptr : fault.related[0].site;
  const auto [entry, isNew] =
      index_.try_emplace({fault.kind, fault.severity, fault.core, fault.site, other, fault.subject}, entries_.size());
  if (isNew) entries_.push_back({std::move(fault), 0});
  entries_[entry->second].count += count;
}

FindingList::Added FindingList::Add(const Finding& finding, uint64_t count) {
  const auto [known, isNew] = byIdentity_.try_emplace(finding.Identity(), findings_.size());
  if (isNew) findings_.push_back(finding);
  Finding& kept = findings_[known->second];
  const bool replaces = finding.fault.severity > kept.fault.severity;
  if (replaces) kept = finding;
  if (finding.fault.severity == kept.fault.severity) {
    kept.count += count;
    if (finding.fault.core != Fault::kHost) kept.cores.insert(finding.fault.core);
  }
  return {known->second, isNew || replaces};
}

CheckScope::CheckScope(CheckMode mode) : mode(mode), outer_(std::exchange(currentScope, this)) {}

CheckScope::~CheckScope() { currentScope = outer_; }

CheckScope* CheckScope::Current() { return currentScope; }

CheckMode Reporter::Mode() const { return currentScope != nullptr ? currentScope->mode : mode_.load(); }

Reporter& Reporter::Instance() {
  static Reporter& reporter = *new Reporter;
  return reporter;
}

Reporter::Reporter()
    : mode_(ParseCheckMode(Environment("ASCTWIN_CHECK").value_or("off"), "ASCTWIN_CHECK")),
      isStrict_(ParseStrict(Environment("ASCTWIN_STRICT").value_or("0"))),
      suppressions_(Suppression::ParseList(Environment("ASCTWIN_SUPPRESS").value_or(""))) {
  if (mode_ == CheckMode::Error) CountDescendantsErrors();
  std::vector<fs::path> inputs;
  if (const auto path = Environment("ASCTWIN_BASELINE"))
    baseline_ = ReadBaseline("ASCTWIN_BASELINE", inputs.emplace_back(*path));
  for (const auto& [variable, kind, form] : {std::tuple("ASCTWIN_REPORT", kReport, ReportFile::Form::Report),
                                             {"ASCTWIN_SARIF", kSarif, ReportFile::Form::Sarif}}) {
    const auto path = Environment(variable);
    if (!path) continue;
    RequireOutput(variable, *path, kind, inputs);
    reports_.emplace_back(&ReportFile::At(*path, form))->Add({});
  }
}

bool Reporter::Suppresses(const Finding& finding) const {
  return std::ranges::any_of(suppressions_, [&](const Suppression& rule) { return rule.Covers(finding); }) ||
         (!baseline_.empty() && baseline_.contains(FingerprintOf(finding)));
}

std::optional<Finding> Reporter::ToReport(const Fault& fault) const {
  if (fault.severity == Severity::Strict && !isStrict_) return std::nullopt;
  Finding finding(fault);
  finding.fault.severity = std::max(fault.severity, Severity::Warning);
  return Suppresses(finding) ? std::nullopt : std::optional(std::move(finding));
}

void Reporter::ShowToDebugger(const Fault& fault) const {
  if (!DebuggerWantsFindings()) return;
  if (const auto finding = ToReport(fault)) StopAtFinding(finding->Render(false));
}

std::optional<std::string> Reporter::Submit(const FaultList& faults) {
  if (faults.Entries().empty() && !hasNewNotes_) return std::nullopt;
  hasNewNotes_ = false;
  const std::vector<std::string> notes = Notes();
  const std::lock_guard lock(mutex_);
  FindingList batch;
  std::set<size_t> fresh;
  std::optional<size_t> firstError;
  for (const auto& [fault, count] : CausesFirst(faults.Entries())) {
    const std::optional<Finding> reported = ToReport(fault);
    if (!reported) continue;
    const Finding& finding = *reported;
    if (DebuggerWantsFindings()) StopAtFinding(finding.Render(false));
    const auto [index, isFresh] = findings_.Add(finding, count);
    batch.Add(finding, count);
    if (currentScope != nullptr)
      currentScope->findings.Add(finding, count);
    else if (collected_)
      collected_->Add(finding, count);
    else if (isFresh)
      fresh.insert(index);
    if (fault.severity == Severity::Error && !firstError) firstError = index;
  }

  std::fflush(stdout);
  for (const size_t index : fresh) {
    if (index < kMostPrinted) fmt::print(stderr, "{}", findings_.All()[index].Render(UsesColour()));
    if (index == kMostPrinted) fmt::print(stderr, "asctwin: further findings go only to the report file\n");
  }
  // A call with a scope of its own gets its findings back, and its caller decides what they mean.
  if (firstError && mode_ == CheckMode::Error && currentScope == nullptr) FailExitStatus();
  for (const ReportFile* report : reports_) report->Add(batch.All(), notes);
  return firstError ? std::optional(findings_.All()[*firstError].Render(false)) : std::nullopt;
}

std::optional<std::string> Reporter::Submit(Fault fault) {
  FaultList one;
  one.Add(std::move(fault));
  return Submit(one);
}

void Reporter::StartCollecting() {
  const std::lock_guard lock(mutex_);
  if (!Environment("ASCTWIN_CHECK")) mode_ = CheckMode::Warn;
  collected_.emplace();
}

std::vector<Finding> Reporter::TakeCollected() {
  const std::lock_guard lock(mutex_);
  return collected_ ? std::exchange(*collected_, {}).All() : std::vector<Finding>();
}

void Reporter::NoteLimit(const char* limit) {
  const std::lock_guard lock(mutex_);
  if (notesByLimit_.contains(limit)) return;
  const std::string& note = notesByLimit_[limit] = fmt::format("the checker has reached a limit: {}", limit);
  fmt::print(stderr, "asctwin: note: {}\n", note);
  // This may be a core's thread, which has nobody to throw to. So the report gets the note when the launch has ended.
  hasNewNotes_ = true;
}

std::vector<std::string> Reporter::Notes() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> notes;
  for (const auto& [limit, note] : notesByLimit_) notes.push_back(note);
  return notes;
}

}  // namespace asctwin
