#include "check/reporter.h"

#include <fnmatch.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <sstream>
#include <utility>

#include "device/error.h"
#include "device/files.h"
#include "device/settings.h"

namespace asctwin {
namespace {

// The report file still gets them all.
constexpr size_t kMostPrinted = 50;

__thread CheckScope* currentScope;

bool UsesColour() { return isatty(STDERR_FILENO) != 0 && !Environment("NO_COLOR") && Environment("TERM") != "dumb"; }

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

CheckMode Reporter::Mode() const { return currentScope != nullptr ? currentScope->mode : mode_; }

Reporter& Reporter::Instance() {
  static Reporter& reporter = *new Reporter;
  return reporter;
}

Reporter::Reporter()
    : mode_(ParseCheckMode(Environment("ASCTWIN_CHECK").value_or("off"), "ASCTWIN_CHECK")),
      reportPath_(Environment("ASCTWIN_REPORT")),
      suppressions_(Suppression::ParseList(Environment("ASCTWIN_SUPPRESS").value_or(""))) {
  // The program may change its folder later.
  if (reportPath_) reportPath_ = fs::absolute(*reportPath_);
  WriteReport();
}

void Reporter::WriteReport() const {
  if (reportPath_) WriteFile(*reportPath_, ToJson(findings_.All()));
}

std::optional<std::string> Reporter::Submit(const FaultList& faults) {
  if (faults.Entries().empty()) return std::nullopt;
  const std::lock_guard lock(mutex_);
  std::set<size_t> fresh;
  std::optional<size_t> firstError;
  for (const auto& [fault, count] : faults.Entries()) {
    const Finding finding(fault);
    if (std::any_of(suppressions_.begin(), suppressions_.end(),
                    [&](const Suppression& rule) { return rule.Covers(finding); }))
      continue;
    const auto [index, isFresh] = findings_.Add(finding, count);
    if (currentScope != nullptr)
      currentScope->findings.Add(finding, count);
    else if (isFresh)
      fresh.insert(index);
    if (fault.severity == Severity::Error && !firstError) firstError = index;
  }

  std::fflush(stdout);
  for (const size_t index : fresh) {
    if (index < kMostPrinted) fmt::print(stderr, "{}", findings_.All()[index].Render(UsesColour()));
    if (index == kMostPrinted) fmt::print(stderr, "asctwin: further findings go only to the report file\n");
  }
  WriteReport();
  return firstError ? std::optional(findings_.All()[*firstError].Render(false)) : std::nullopt;
}

std::optional<std::string> Reporter::Submit(Fault fault) {
  FaultList one;
  one.Add(std::move(fault));
  return Submit(one);
}

int Reporter::ErrorCount() const {
  const std::lock_guard lock(mutex_);
  return static_cast<int>(std::count_if(findings_.All().begin(), findings_.All().end(), [](const Finding& finding) {
    return finding.fault.severity == Severity::Error;
  }));
}

}  // namespace asctwin
