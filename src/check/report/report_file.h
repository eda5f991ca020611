// The report that ASCTWIN_REPORT or ASCTWIN_SARIF names. It holds the findings of a process together with those of its
// descendants.
#pragma once

#include <sys/types.h>

#include "base/output_files.h"
#include "check/report/finding.h"
#include "check/report/shared_file.h"

namespace asctwin {

extern const OutputKind kReport;

class ReportFile {
 public:
  enum class Form { Report, Sarif };

  // The process's one for this path. It joins the report of an ancestor that has the same, and writes nothing yet.
  static ReportFile& At(const fs::path& path, Form form);

  // Also rewrites the file, so that a crash loses nothing. A stream is written only once, when its first process exits.
  void Add(std::span<const Finding> findings, std::span<const std::string> notes = {}) const;

 private:
  ReportFile(fs::path path, Form form);
  void Write(const std::string& report) const;
  static void WriteStreamAtExit(int status, void* report);

  const fs::path path_;
  const Form form_;
  const bool isStream_;
  pid_t firstProcess_ = 0;
  std::optional<SharedFile> state_;
};

}  // namespace asctwin
