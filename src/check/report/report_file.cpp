#include "check/report/report_file.h"

#include <unistd.h>

#include <fmt/format.h>
#include <cstdlib>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "check/report/sarif.h"

namespace asctwin {
namespace {

using Json = nlohmann::ordered_json;

bool IsReport(const fs::path& file) {
  const Json content = Json::parse(ReadFile(file), nullptr, false);
  return content.contains("format") && content.contains("findings");
}

// As FindingList does it within one process.
void FoldInto(Json& known, const Json& repeat) {
  if (known["severity"] == repeat["severity"]) {
    auto cores = known["cores"].get<std::set<int>>();
    cores.merge(repeat["cores"].get<std::set<int>>());
    known["cores"] = cores;
    known["count"] = known["count"].get<uint64_t>() + repeat["count"].get<uint64_t>();
  } else if (repeat["severity"] == "error") {
    known = repeat;
  }
}

// What the processes share: the report, and a hash of each finding's identity.
struct ReportState {
  explicit ReportState(const std::string& text) {
    const Json state = Json::parse(text, nullptr, false);
    report = state.is_object() ? state["report"] : Json::parse(ToJson({}));
    if (state.is_object()) state["identities"].get_to(identities);
  }

  void Add(std::span<const Finding> findings) {
    const Json entries = Json::parse(ToJson(findings))["findings"];
    for (size_t i = 0; i < findings.size(); ++i) {
      const size_t identity = std::hash<std::string>()(findings[i].Identity());
      if (const auto known = std::ranges::find(identities, identity); known != identities.end()) {
        FoldInto(report["findings"][known - identities.begin()], entries[i]);
      } else {
        identities.push_back(identity);
        report["findings"].push_back(entries[i]);
      }
    }
  }

  void Add(const std::string& note) {
    Json& notes = report["notes"];
    if (std::find(notes.begin(), notes.end(), note) == notes.end()) notes.push_back(note);
  }

  std::string Text() const { return Json{{"report", report}, {"identities", identities}}.dump(); }
  std::string ReportText() const { return report.dump(2) + "\n"; }

  Json report;
  std::vector<size_t> identities;
};

}  // namespace

constexpr OutputKind kReport{"a report of asctwin's", IsReport};

ReportFile& ReportFile::At(const fs::path& path, Form form) {
  static std::mutex mutex;
  static auto& reports = *new std::map<fs::path, ReportFile>;
  // The program may change its folder later.
  const fs::path absolute = fs::absolute(path);
  const std::lock_guard lock(mutex);
  if (const auto known = reports.find(absolute); known != reports.end()) return known->second;
  ReportFile& report = reports.emplace(absolute, ReportFile(absolute, form)).first->second;
  if (report.isStream_) on_exit(WriteStreamAtExit, &report);
  return report;
}

ReportFile::ReportFile(fs::path path, Form form)
    : path_(std::move(path)), form_(form), isStream_(DestinationOf(path_).empty()) {
  const fs::path file = isStream_ ? path_ : fs::weakly_canonical(DestinationOf(path_));
  const std::string name = fmt::format("asctwin-report-{:x}", fs::hash_value(file));
  const std::vector<SharedFile> shared = SharedFile::OfAncestors(name);
  state_ = shared.empty() ? SharedFile::Create(name) : shared.front();
  if (shared.empty()) firstProcess_ = getpid();
}

void ReportFile::Add(std::span<const Finding> findings, std::span<const std::string> notes) const {
  state_->Update([&](std::string& text) {
    ReportState state(text);
    state.Add(findings);
    for (const std::string& note : notes) state.Add(note);
    if (!isStream_) Write(state.ReportText());
    text = state.Text();
  });
}

void ReportFile::Write(const std::string& report) const {
  WriteFile(path_, form_ == Form::Sarif ? AsSarif(report) : report);
}

void ReportFile::WriteStreamAtExit(int, void* report) try {
  const auto& self = *static_cast<const ReportFile*>(report);
  if (self.firstProcess_ != getpid() || self.state_->IsEmpty()) return;
  std::fflush(stdout);
  self.state_->Update([&](std::string& text) { self.Write(ReportState(text).ReportText()); });
} catch (const Error& error) {
  fmt::print(stderr, "asctwin: error: {}\n", error.what());
  constexpr int kExitBadInput = 2;
  std::exit(kExitBadInput);
}

}  // namespace asctwin
