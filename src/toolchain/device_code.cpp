#include "toolchain/device_code.h"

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

void ReadSignature(const Tokens& tokens, DeviceFunction& function) {
  bool namesItsCore = false;
  for (size_t at = function.start; at < function.body; ++at) {
    function.isKernel |= tokens[at] == "__global__";
    function.hasThreads |= tokens[at] == "__simt_vf__";
    namesItsCore |= tokens[at] == "__aicore__";
    if (tokens[at] == "__cube__" || tokens[at] == "__vector__")
      function.cores = tokens[at] == "__cube__" ? "1, 0" : kVectorCoresAlone;
    if (tokens[at] != "(" || at == 0) continue;
    const size_t close = std::min(Closing(tokens, at), function.body);
    if (tokens[at - 1] == "__launch_bounds__")
      function.launchBound = OnOneLine(tokens, at + 1, close);
    else if (tokens[at - 1] == "__mix__")
      function.cores = OnOneLine(tokens, at + 1, close);
    else if (function.name.empty() && at > function.keyword && !IsAttribute(tokens[at - 1]))
      function.name = tokens[at - 1];
    at = close;
  }
  function.hasThreads |= function.isKernel && !namesItsCore;
}

}  // namespace

bool IsFunctionKeyword(std::string_view token) {
  return token.starts_with("__") && (token == "__aicore__" || token == "__global__" || token == "__simd_vf__" ||
                                     token == "__simt_vf__" || token == "__simt_callee__");
}

DeviceCode::DeviceCode(std::string_view preprocessed)
    : text(preprocessed), tokens(Tokenize(preprocessed)), usersParts(UsersPartsOf(preprocessed)) {
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (!IsFunctionKeyword(tokens[at])) continue;
    // What does not parse is left for the compiler to explain.
    const size_t body = FindBody(tokens, at);
    const size_t end = body == kNoToken || tokens[body] == ";" ? body : Closing(tokens, body);
    if (end == kNoToken) continue;
    ReadSignature(tokens, functions.emplace_back(DeviceFunction{{}, StartOfStatement(tokens, at), at, body, end}));
    at = end;
  }
}

const DeviceFunction* DeviceCode::FunctionAround(size_t token) const {
  const auto next = std::partition_point(functions.begin(), functions.end(),
                                         [&](const DeviceFunction& function) { return function.end <= token; });
  return next != functions.end() && next->body < token ? &*next : nullptr;
}

bool DeviceCode::Mentions(size_t first, size_t end, std::string_view word) const {
  return std::find(tokens.data() + first, tokens.data() + end, word) != tokens.data() + end;
}

bool DeviceCode::IsUsers(size_t token) const {
  const char* start = tokens[token].data();
  const auto part = std::partition_point(usersParts.begin(), usersParts.end(),
                                         [&](std::string_view other) { return other.data() + other.size() <= start; });
  return part != usersParts.end() && part->data() <= start;
}

bool DeviceCode::UserMentions(std::string_view word) const {
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at] == word && IsUsers(at)) return true;
  }
  return false;
}

}  // namespace asctwin
