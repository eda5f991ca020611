#include "toolchain/lower/device_code.h"

#include <algorithm>

namespace asctwin {
namespace {

// After a constructor's initialiser in braces comes a comma, or the body.
size_t FindBody(const Tokens& tokens, size_t at) {
  bool initialises = false;
  for (; at < tokens.size() && tokens[at] != ";"; ++at) {
    initialises |= tokens[at] == ":";
    const bool isInitialiser = initialises && (IsWord(tokens[at - 1]) || tokens[at - 1] == ">");
    if (tokens[at] == "{" && !isInitialiser) break;
    if (Nesting(tokens[at]) < 0) return kNoToken;
    if (Nesting(tokens[at]) > 0 && (at = Closing(tokens, at)) == kNoToken) return kNoToken;
  }
  return at < tokens.size() ? at : kNoToken;
}

// A specialisation has template arguments between its name and its parameters.
size_t NameBefore(const Tokens& tokens, size_t first, size_t parameters) {
  for (size_t at = first + 1; at < parameters; ++at) {
    if (tokens[at] == "<" && SkipGroup(tokens, at) == parameters - 1) return at - 1;
  }
  return parameters - 1;
}

void ReadSignature(const Tokens& tokens, DeviceFunction& function) {
  bool namesItsCore = false;
  for (size_t at = function.start; at < function.body; ++at) {
    function.isKernel |= tokens[at] == "__global__";
    function.hasThreads |= tokens[at] == "__simt_vf__";
    namesItsCore |= tokens[at] == "__aicore__";
    if (tokens[at] == "__cube__" || tokens[at] == "__vector__")
      function.cores = tokens[at] == "__cube__" ? kAicAlone : kAivAlone;
    if (tokens[at] != "(" || at == 0) continue;
    const size_t close = std::min(Closing(tokens, at), function.body);
    if (tokens[at - 1] == "__launch_bounds__")
      function.launchBound = OnOneLine(tokens, at + 1, close);
    else if (tokens[at - 1] == "__mix__")
      function.cores = OnOneLine(tokens, at + 1, close);
    else if (tokens[at - 1] == "__schedmode__")
      function.scheduleMode = OnOneLine(tokens, at + 1, close);
    else if (function.name.empty() && at > function.keyword && !IsAttribute(tokens[at - 1]))
      std::tie(function.name, function.parameters) = std::pair(tokens[NameBefore(tokens, function.keyword, at)], at);
    at = close;
  }
  function.hasThreads |= function.isKernel && !namesItsCore;
}

}  // namespace

bool IsFunctionKeyword(std::string_view token) {
  return token.starts_with("__") && (token == "__aicore__" || token == "__global__" || token == "__simd_vf__" ||
                                     token == "__simt_vf__" || token == "__simt_callee__");
}

std::optional<std::string_view> MemoryOfKeyword(std::string_view token) {
  constexpr std::pair<std::string_view, std::string_view> kKeywords[] = {
      {"__ubuf__", "UB"}, {"__cbuf__", "L1"},      {"__ca__", "L0A"},   {"__cb__", "L0B"},
      {"__cc__", "L0C"},  {"__biasbuf__", "Bias"}, {"__fbuf__", "Fix"}, {kBlockLocal, ""}};
  for (const auto& [keyword, memory] : kKeywords) {
    if (token == keyword) return memory;
  }
  return std::nullopt;
}

bool TakesArguments(std::string_view keyword) {
  return keyword == "__launch_bounds__" || keyword == "__mix__" || keyword == "__schedmode__" ||
         keyword == "__task_type__";
}

bool IsKeyword(std::string_view token) {
  return token.starts_with("__") &&
         (IsFunctionKeyword(token) || MemoryOfKeyword(token) || TakesArguments(token) || token == "__gm__" ||
          token == "__cube__" || token == "__vector__" || token == "__kfc_workspace__");
}

std::string WithoutKeywords(const Tokens& tokens, size_t first, size_t end) {
  Tokens kept;
  for (size_t at = first; at < std::min(end, tokens.size()); ++at) {
    if (!IsKeyword(tokens[at])) kept.push_back(tokens[at]);
  }
  return OnOneLine(kept, 0, kept.size());
}

DeviceCode::DeviceCode(std::string_view preprocessed)
    : text(preprocessed), tokens(Tokenize(preprocessed)), usersParts(UsersPartsOf(preprocessed)) {
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (!IsFunctionKeyword(tokens[at])) continue;
    // What does not parse is left for the compiler to explain.
    const size_t body = FindBody(tokens, at);
    const size_t end = body == kNoToken || tokens[body] == ";" ? body : Closing(tokens, body);
    if (end == kNoToken) continue;
    DeviceFunction function{{}, StartOfStatement(tokens, at), at, body, end};
    ReadSignature(tokens, function);
    // A lambda has no name, and may have no parameters.
    if (function.parameters == kNoToken) std::tie(function.parameters, function.isKernel) = std::pair(body, false);
    functions.push_back(std::move(function));
    at = end;
  }
}

const DeviceFunction* DeviceCode::FunctionAround(size_t token) const {
  const auto next = std::partition_point(functions.begin(), functions.end(),
                                         [&](const DeviceFunction& function) { return function.end <= token; });
  return next != functions.end() && next->body < token ? &*next : nullptr;
}

bool DeviceCode::Mentions(size_t first, size_t end, std::string_view word) const {
  return tokens.Find(first, end, word) != end;
}

bool DeviceCode::HasSimtFunctions() const {
  return std::ranges::any_of(functions, [&](const DeviceFunction& function) {
    return function.hasThreads || Mentions(function.start, function.body, "__simt_callee__");
  });
}

bool DeviceCode::IsUsers(size_t token) const {
  const char* start = tokens[token].data();
  const auto part = std::partition_point(usersParts.begin(), usersParts.end(),
                                         [&](std::string_view other) { return other.data() + other.size() <= start; });
  return part != usersParts.end() && part->data() <= start;
}

size_t DeviceCode::UsersFrom(size_t token) const {
  while (token < tokens.size() && !IsUsers(token)) {
    const auto next = std::partition_point(usersParts.begin(), usersParts.end(),
                                           [&](std::string_view part) { return part.data() <= tokens[token].data(); });
    if (next == usersParts.end()) return tokens.size();
    token = std::partition_point(tokens.begin(), tokens.end(),
                                 [&](std::string_view one) { return one.data() < next->data(); }) -
            tokens.begin();
  }
  return token;
}

bool DeviceCode::UserMentions(std::string_view word) const {
  for (size_t at = FirstOfUsers(); at < tokens.size(); at = NextOfUsers(at)) {
    if (tokens[at] == word) return true;
  }
  return false;
}

}  // namespace asctwin
