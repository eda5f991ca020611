#include "toolchain/lower/hints.h"

#include <algorithm>

namespace asctwin {
namespace {

bool StepsItsCounter(const Tokens& tokens, size_t open, size_t close) {
  std::vector<size_t> semicolons;
  for (size_t at = open + 1, depth = 0; at < close; depth += Nesting(tokens[at++])) {
    if (depth == 0 && tokens[at] == ";") semicolons.push_back(at);
  }
  if (semicolons.size() < 2) return true;
  const auto isTested = [&](std::string_view name) {
    return IsWord(name) && tokens.Find(semicolons[0], semicolons[1], name) != semicolons[1];
  };
  for (size_t at = semicolons[1] + 1; at + 1 < close; ++at) {
    const bool steps =
        (tokens[at] == "+" || tokens[at] == "-") && (tokens[at + 1] == tokens[at] || tokens[at + 1] == "=");
    if (steps && (isTested(tokens[at - 1]) || (tokens[at + 1] != "=" && isTested(tokens[at + 2])))) return true;
  }
  return false;
}

bool MayNameWarpOperation(std::string_view word) {
  const auto startsWith = [&](std::string_view prefix) { return word.starts_with(prefix); };
  constexpr std::string_view kPrefixes[] = {"asc_activemask", "asc_ballot", "asc_any", "asc_all",
                                            "asc_reduce_",    "asc_shfl",   "Warp",    "cooperative_groups"};
  return std::ranges::any_of(kPrefixes, startsWith);
}

}  // namespace

bool MayGoOnForever(const Tokens& tokens, size_t keyword) {
  if (keyword + 3 >= tokens.size() || tokens[keyword + 1] != "(") return false;
  if (tokens[keyword] == "while")
    return tokens[keyword + 3] != ")" || (tokens[keyword + 2] != "0" && tokens[keyword + 2] != "false");
  const size_t close = tokens[keyword] == "for" ? Closing(tokens, keyword + 1) : kNoToken;
  return close != kNoToken && !StepsItsCounter(tokens, keyword + 1, close);
}

bool MayDeclareOnChipVariables(const DeviceCode& code) {
  const Tokens& tokens = code.tokens;
  for (size_t keyword = code.FirstOfUsers(); keyword < tokens.size(); keyword = code.NextOfUsers(keyword)) {
    if (!MemoryOfKeyword(tokens[keyword])) continue;
    if (tokens[keyword] == kBlockLocal) return true;
    size_t at = keyword;
    while (at < tokens.size() && (IsWord(tokens[at]) || tokens[at] == "::" || tokens[at] == "<")) {
      const size_t group = IsAttribute(tokens[at]) && at + 1 < tokens.size() ? at + 1 : at;
      at = std::min(SkipGroup(tokens, group), tokens.size()) + 1;
    }
    if (at < tokens.size() && tokens[at] != "*" && tokens[at] != "&" && tokens[at] != ">" && tokens[at] != ")")
      return true;
  }
  return false;
}

bool MayPoll(const DeviceCode& code) {
  if (!code.UserMentions("volatile")) return false;
  return std::ranges::any_of(code.functions, [&](const DeviceFunction& function) {
    for (size_t at = function.body; at < function.end; ++at) {
      if (MayGoOnForever(code.tokens, at)) return true;
    }
    return false;
  });
}

bool MayUseWarps(const DeviceCode& code) {
  if (!code.HasSimtFunctions()) return false;
  for (size_t at = code.FirstOfUsers(); at < code.tokens.size(); at = code.NextOfUsers(at)) {
    if (MayNameWarpOperation(code.tokens[at])) return true;
  }
  return false;
}

}  // namespace asctwin
