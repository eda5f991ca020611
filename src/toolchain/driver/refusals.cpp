#include "toolchain/driver/refusals.h"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "check/report/reporter.h"

namespace asctwin {
namespace {

constexpr std::string_view kRefusalsMark = "asctwin not-device-code: ";

// JSON would not take a path that is not UTF-8.
std::vector<uint8_t> BytesOfText(const std::string& text) { return {text.begin(), text.end()}; }

FaultList FaultsIn(const char* serialized) {
  FaultList faults;
  for (const nlohmann::json& one : nlohmann::json::parse(serialized + kRefusalsMark.size())) {
    const std::vector<uint8_t> file = one.at("file");
    const SourceLocation place{{file.begin(), file.end()}, one.at("line")};
    faults.Add({.kind = FaultKind::NotDeviceCode,
                .site = nullptr,
                .message = one.at("reason"),
                .subject = fmt::format("{}:{}", place.file, place.line),
                .place = place});
  }
  return faults;
}

}  // namespace

std::string Serialize(const std::vector<Refusal>& refusals) {
  nlohmann::json list;
  for (const auto& [place, reason] : refusals)
    list.push_back({{"file", BytesOfText(fs::weakly_canonical(fs::absolute(place.file)))},
                    {"line", place.line},
                    {"reason", reason}});
  return refusals.empty() ? "" : std::string(kRefusalsMark) + list.dump();
}

std::string SourceThatReports(const std::string& serialized) {
  return fmt::format(R"(extern "C" void AscTwinReportRefusals(const char*);
static const unsigned char kText[] = {{{}, 0}};
__attribute__((constructor)) static void Report() {{ AscTwinReportRefusals((const char*)kText); }})",
                     fmt::join(BytesOfText(serialized), ","));
}

void RequireDeviceCode(const fs::path& binary) {
  const std::string bytes = ReadFile(binary);
  const size_t start = bytes.find(std::string(kRefusalsMark) + "[{");
  if (start == std::string::npos) return;
  const FaultList faults = FaultsIn(&bytes[start]);
  std::string text;
  for (const auto& [fault, count] : faults.Entries()) {
    if (const Finding finding(fault); !Reporter::Instance().Suppresses(finding)) text += finding.Render(false);
  }
  if (!text.empty())
    throw Error("the chip's compiler would refuse this:\n{}ASCTWIN_SUPPRESS=not-device-code builds it all the same",
                text);
}

extern "C" void AscTwinReportRefusals(const char* serialized) try {
  if (Reporter::Instance().Mode() != CheckMode::Off) Reporter::Instance().Submit(FaultsIn(serialized));
} catch (const std::exception& error) {
  std::fprintf(stderr, "asctwin: error: %s\n", error.what());
}

}  // namespace asctwin
