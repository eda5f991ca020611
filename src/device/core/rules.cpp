// Words the findings for broken limits.
#include "asctwin/abi/rules.h"

#include "device/core/core.h"

namespace asctwin {
namespace {

std::string RuleOf(const Limit& limit) {
  if (limit.lowest <= limit.value && limit.value <= limit.highest)
    return fmt::format("a multiple of {}", limit.multiple);
  if (limit.lowest == limit.highest) return std::to_string(limit.lowest);
  if (limit.highest == INT64_MAX) return fmt::format("at least {}", limit.lowest);
  return fmt::format("{} {} {}", limit.lowest, limit.highest - 1 == limit.lowest ? "or" : "to", limit.highest);
}

}  // namespace

void Core::Notice(const char* api, const Limit& broken) const {
  if (!Wants(kBrokenRules)) return;
  Notice({.kind = FaultKind::BadArgument,
          .site = site,
          .message = fmt::format("{}: {} must be {}, but is {}", api, broken.name, RuleOf(broken), broken.value),
          .severity = broken.severity,
          .subject = broken.name});
}

void NoticeLimit(const char* api, Limit limit) { EnterWithStripsWaiting().Notice(api, limit); }

void NoticeRule(FaultKind kind, Severity severity, const char* message, const char* remedy) {
  const Core& core = EnterWithStripsWaiting();
  if (core.Wants(kBrokenRules)) core.Notice({kind, core.site, message, {}, remedy, severity});
}

}  // namespace asctwin
