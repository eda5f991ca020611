#include "toolchain/driver/compiler_messages.h"

#include <fmt/format.h>

#include <sstream>

namespace asctwin {
namespace {

void ReplaceAll(std::string& text, std::string_view old, std::string_view with) {
  for (size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + with.size()))
    text.replace(at, old.size(), with);
}

// Empty unless the first error is an assertion in asctwin's headers.
std::string RefusedCall(const std::string& complaint) {
  std::istringstream lines(complaint);
  std::string reason;
  for (std::string line; std::getline(lines, line);) {
    const bool isOurs = line.find("/include/asctwin/") < line.find(": ");
    if (line.find(": error: ") != std::string::npos) {
      if (!reason.empty() || !isOurs || line.find("static") == std::string::npos) break;
      // The assertion's message follows its condition, which clang puts in single quotes.
      reason = line.substr(line.rfind('\'', line.ends_with('"') ? line.rfind(" \"") : line.size()) + 1);
      std::erase(reason, '"');
      reason.erase(0, reason.find_first_not_of(": "));
    } else if (const size_t note = line.find(": note: in instantiation of "); note != line.npos && !isOurs) {
      const size_t open = line.find('\'', note);
      return reason.empty() ? ""
                            : fmt::format("{}: error: {}, in {}\n", line.substr(0, note), reason,
                                          line.substr(open + 1, line.rfind('\'') - open - 1));
    }
  }
  return "";
}

}  // namespace

std::string ForTheUser(std::string complaint) {
  for (const std::string_view space : {"asctwin::", ""}) {
    ReplaceAll(complaint, fmt::format("{}Float16Format<5>", space), "half");
    ReplaceAll(complaint, fmt::format("{}Float16Format<8>", space), "bfloat16_t");
  }
  ReplaceAll(complaint, "'half' (aka 'half')", "'half'");
  ReplaceAll(complaint, "'bfloat16_t' (aka 'bfloat16_t')", "'bfloat16_t'");
  return RefusedCall(complaint) + complaint;
}

}  // namespace asctwin
