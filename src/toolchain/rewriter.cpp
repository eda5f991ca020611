#include "toolchain/rewriter.h"

#include <algorithm>
#include <set>

#include "device/error.h"

namespace asctwin {
namespace {

[[noreturn]] void RefuseBelowThe950(const DeviceCode& code, size_t at, std::string_view prefix = "") {
  throw Error("{}: only the 950 has {}{}; choose it with --soc 950 or --npu-arch=dav-3510", code.PlaceOf(at), prefix,
              code.tokens[at]);
}

// A source may declare such a name for itself, and then it is not only used as a namespace.
void RefuseNamespaceOfThe950(const DeviceCode& code, std::string_view name) {
  const Tokens& tokens = code.tokens;
  size_t firstUse = kNoToken;
  for (size_t at = 2; at + 1 < tokens.size(); ++at) {
    if (tokens[at] != name) continue;
    const bool endsUsing = tokens[at + 1] == ";" && (tokens[at - 1] == "namespace" || tokens[at - 2] == "AscendC");
    if (tokens[at + 1] != "::" && !endsUsing) return;
    firstUse = std::min(firstUse, at);
  }
  if (firstUse != kNoToken) RefuseBelowThe950(code, firstUse, "AscendC::");
}

void RequireThe950(const DeviceCode& code) {
  for (size_t at = 0; at < code.tokens.size(); ++at) {
    const std::string_view token = code.tokens[at];
    if (token == "__simd_vf__" || token == "__simt_vf__" || token == "__VEC_SCOPE__") RefuseBelowThe950(code, at);
    if (token != "threadIdx" && token != "blockIdx" && token != "blockDim" && token != "gridDim") continue;
    const DeviceFunction* function = code.FunctionAround(at);
    if (function != nullptr && code.tokens[at + 1] == "." && (function->hasThreads || token == "threadIdx"))
      RefuseBelowThe950(code, at);
  }
  for (const std::string_view name : {"Reg", "MicroAPI", "Simt"}) RefuseNamespaceOfThe950(code, name);
}

// Whether host code has this name, and no device code reads an axis of it.
bool IsTheHostsName(const DeviceCode& code, std::string_view name) {
  bool onHost = false;
  for (size_t at = 0; at + 1 < code.tokens.size(); ++at) {
    if (code.tokens[at] != name || !code.IsUsers(at)) continue;
    const bool onDevice = code.FunctionAround(at) != nullptr;
    if (onDevice && code.tokens[at + 1] == ".") return false;
    onHost |= !onDevice;
  }
  return onHost;
}

bool HasSimtFunctions(const DeviceCode& code) {
  return std::ranges::any_of(code.functions, [&](const DeviceFunction& function) {
    return function.hasThreads || code.Mentions(function.start, function.body, "__simt_callee__");
  });
}

// A host program may have a blockDim of its own, as long as it has no SIMT code.
void HideThreadVariables(const DeviceCode& code, Edits& edits) {
  if (HasSimtFunctions(code) || code.UserMentions("threadIdx")) return;
  const Tokens& tokens = code.tokens;
  for (size_t at = 0, depth = 0; at + 5 < tokens.size(); depth += Nesting(tokens[at++])) {
    if (depth != 0 || tokens[at] != "using" || tokens[at + 3] != "builtin") continue;
    if (!IsTheHostsName(code, tokens[at + 5])) continue;
    edits.After(tokens[at], fmt::format(" asctwinHidden_{} = decltype(", tokens[at + 5]));
    edits.After(tokens[at + 5], ")");
  }
}

// `typedef T name __attribute__((ext_vector_type(N)))` becomes a ShortVector, which g++ lacks otherwise. So does a
// `vector_size` in device code, where the checker would not see its accesses.
void RewriteVectorType(const DeviceCode& code, const RewriteOptions& options, size_t at, Edits& edits) {
  const Tokens& tokens = code.tokens;
  const bool countsBytes = tokens[at] != "ext_vector_type";
  if (at < 3 || tokens[at - 3] != "__attribute__" || !code.IsUsers(at)) return;
  const size_t start = StartOfStatement(tokens, at);
  const size_t last = Closing(tokens, at - 2);
  const size_t end = std::find(tokens.begin() + static_cast<ptrdiff_t>(at), tokens.end(), ";") - tokens.begin();
  const size_t alias = std::find(&tokens[start], &tokens[at], "using") - tokens.data();
  if (end == tokens.size() || last >= end || (alias == at && !code.Mentions(start, at, "typedef"))) return;
  const size_t name = alias != at ? alias + 1 : last + 1 == end ? at - 4 : end - 1;

  const auto usesIt = [&](const DeviceFunction& function) {
    return code.Mentions(function.start, function.end, tokens[name]);
  };
  if (countsBytes && !(options.missesWideVectors && std::any_of(code.functions.begin(), code.functions.end(), usesIt)))
    return;
  const std::string form = fmt::format(", ({}), {}>", OnOneLine(tokens, at + 2, Closing(tokens, at + 1)), countsBytes);
  for (size_t i = at - 3; i <= last; ++i) edits.Remove(tokens[i]);
  if (alias != at) {
    edits.After(tokens[alias + 2], " ::asctwin::CompilerVector<");
    edits.Before(tokens[end], form);
  } else {
    edits.Replace(tokens[name], fmt::format("asctwinLane{}", at));
    edits.After(tokens[end],
                fmt::format(" using {} = ::asctwin::CompilerVector<asctwinLane{}{};", tokens[name], at, form));
  }
}

// The kernel API's printf keeps the cores' text in order, and knows half.
void UseDevicePrintf(const Tokens& tokens, const DeviceFunction& function, Edits& edits) {
  for (size_t at = function.body; at < function.end; ++at) {
    const std::string_view before = tokens[at - 1];
    if (tokens[at] == "printf" && tokens[at + 1] == "(" && before != "::" && before != "." && before != "->")
      edits.Before(tokens[at], "::AscendC::");
  }
}

// These have libm's names, but treat subnormals as the chip does. A source may also define such a name for itself.
void UseSimtMath(const DeviceCode& code, Edits& edits) {
  const Tokens& tokens = code.tokens;
  if (!HasSimtFunctions(code) || !code.Mentions(0, tokens.size(), "simt_math")) return;
  std::set<std::string_view> names = {"atan2f", "exp10f", "exp2f", "expf", "expm1f", "hypotf", "powf", "sqrtf"};
  for (const DeviceFunction& function : code.functions) names.erase(function.name);
  for (const DeviceFunction& function : code.functions) {
    for (size_t at = function.body; at < function.end; ++at) {
      if (tokens[at + 1] != "(" || !names.contains(tokens[at])) continue;
      const std::string_view before = tokens[at - 1];
      const bool isQualified =
          before == "::" && tokens[at - 2] != "return" && (IsWord(tokens[at - 2]) || tokens[at - 2] == ">");
      if (isQualified || before == "." || before == "->") continue;
      edits.Before(tokens[at], before == "::" ? "asctwin::simt_math::" : " ::asctwin::simt_math::");
    }
  }
}

void AnnounceLaunchBound(const DeviceCode& code, const DeviceFunction& function, Edits& edits) {
  std::string bound = function.launchBound;
  for (const DeviceFunction& other : code.functions) {
    if (bound.empty() && !other.HasBody() && other.name == function.name) bound = other.launchBound;
  }
  edits.After(code.tokens[function.body],
              fmt::format(" ::asctwin::AnnounceLaunchBound({});", bound.empty() ? "1024" : bound));
}

void RemoveKeywords(const Tokens& tokens, Edits& edits) {
  for (size_t at = 0; at < tokens.size(); ++at) {
    const std::string_view token = tokens[at];
    if (!token.starts_with("__")) continue;
    if (IsFunctionKeyword(token) || MemoryOfKeyword(token) || token == "__cube__" || token == "__vector__" ||
        token == "__kfc_workspace__")
      edits.Remove(token);
    if ((token != "__launch_bounds__" && token != "__mix__") || at + 1 == tokens.size() || tokens[at + 1] != "(")
      continue;
    for (size_t i = at, close = Closing(tokens, at + 1); close != kNoToken && i <= close; ++i) edits.Remove(tokens[i]);
  }
}

}  // namespace

size_t EndOfStatement(const Tokens& tokens, size_t at, size_t limit) {
  if (at >= limit) return limit;
  const std::string_view first = tokens[at];
  if (first == "{") return std::min(Closing(tokens, at), limit);
  if (first == "do") return EndOfStatement(tokens, EndOfStatement(tokens, at + 1, limit) + 1, limit);
  if (first == "if" || first == "for" || first == "while" || first == "switch") {
    const size_t close = std::min(Closing(tokens, at + (tokens[at + 1] == "constexpr" ? 2 : 1)), limit);
    const size_t end = EndOfStatement(tokens, close + 1, limit);
    return first == "if" && end < limit && tokens[end + 1] == "else" ? EndOfStatement(tokens, end + 2, limit) : end;
  }
  for (int depth = 0; at < limit && (depth != 0 || tokens[at] != ";"); ++at) depth += Nesting(tokens[at]);
  return at;
}

size_t SkipGroup(const Tokens& tokens, size_t at) {
  if (Nesting(tokens[at]) > 0) return Closing(tokens, at);
  for (int depth = tokens[at] == "<" ? 1 : 0; depth > 0;) {
    if (++at == tokens.size() || tokens[at] == ";") return kNoToken;
    depth += tokens[at] == "<" ? 1 : tokens[at] == ">" ? -1 : 0;
    if (Nesting(tokens[at]) > 0 && (at = Closing(tokens, at)) == kNoToken) break;
  }
  return at;
}

std::optional<std::string> Rewrite(const DeviceCode& code, const RewriteOptions& options) {
  const Tokens& tokens = code.tokens;
  const bool is950 = options.launches.architecture->HasVectorRegisters();
  Edits edits;
  is950 ? HideThreadVariables(code, edits) : RequireThe950(code);
  RewriteKernelTypes(code, edits);
  RewriteLaunches(code, options, edits);
  const bool scalarCodePolls = is950 && ScalarCodeMayPollThreads(code);
  if (is950) RewriteWarpFunctions(code, scalarCodePolls, edits);
  RewriteLocalVariables(code, edits);
  for (size_t at = 0; !code.functions.empty() && at < tokens.size(); ++at) {
    if (tokens[at] == "ext_vector_type" || tokens[at] == "vector_size") RewriteVectorType(code, options, at, edits);
  }
  RewritePolling(code, scalarCodePolls, edits);
  if (is950) RewriteVectorScopes(code, edits);
  if (is950) UseSimtMath(code, edits);

  const bool hasPrintf = is950 && code.Mentions(0, tokens.size(), "PRINTF");
  for (const DeviceFunction& function : code.functions) {
    if (function.HasBody()) {
      if (hasPrintf) UseDevicePrintf(tokens, function, edits);
      if (is950 && function.hasThreads && options.build != DeviceBuild::Plain)
        AnnounceLaunchBound(code, function, edits);
    } else if (options.build == DeviceBuild::CheckedTwin && tokens[function.end - 2] != "=") {
      // This marks the symbol as one that has a checked twin, in whichever source defines it.
      edits.Replace(tokens[function.keyword], "__attribute__((visibility(\"protected\")))");
    }
  }
  if (edits.Empty()) return std::nullopt;
  RemoveKeywords(tokens, edits);
  return edits.AppliedTo(code.text);
}

}  // namespace asctwin
