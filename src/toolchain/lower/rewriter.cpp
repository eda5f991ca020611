#include "toolchain/lower/rewriter.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "toolchain/lower/hints.h"
#include "toolchain/lower/kernels.h"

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

// A host program may have a blockDim of its own, as long as it has no SIMT code.
void HideThreadVariables(const DeviceCode& code, Edits& edits) {
  if (code.HasSimtFunctions() || code.UserMentions("threadIdx")) return;
  const Tokens& tokens = code.tokens;
  for (size_t at = 0, depth = 0; at + 5 < tokens.size(); depth += Nesting(tokens[at++])) {
    if (depth != 0 || tokens[at] != "using" || tokens[at + 3] != "builtin") continue;
    if (!IsTheHostsName(code, tokens[at + 5])) continue;
    edits.After(tokens[at], fmt::format(" asctwinHidden_{} = decltype(", tokens[at + 5]));
    edits.After(tokens[at + 5], ")");
  }
}

// `typedef T name __attribute__((ext_vector_type(N)))` becomes a ShortVector, as does a `vector_size` in the device
// code of a checked build. The instrumentation would not see the accesses of the built-in types.
void RewriteVectorType(const DeviceCode& code, const RewriteOptions& options, size_t at, Edits& edits) {
  const Tokens& tokens = code.tokens;
  const bool countsBytes = tokens[at] != "ext_vector_type";
  if (at < 3 || tokens[at - 3] != "__attribute__" || !code.IsUsers(at)) return;
  const size_t start = StartOfStatement(tokens, at);
  const size_t last = Closing(tokens, at - 2);
  const size_t end = tokens.Find(at, tokens.size(), ";");
  const size_t alias = tokens.Find(start, at, "using");
  if (end == tokens.size() || last >= end || (alias == at && !code.Mentions(start, at, "typedef"))) return;
  const size_t name = alias != at ? alias + 1 : last + 1 == end ? at - 4 : end - 1;

  const auto usesIt = [&](const DeviceFunction& function) {
    return code.Mentions(function.start, function.end, tokens[name]);
  };
  if (countsBytes && !(options.isChecked && std::any_of(code.functions.begin(), code.functions.end(), usesIt))) return;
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

// These have libm's names, but have the chip's subnormals and ranges. A source may also define such a name for itself.
void UseSimtMath(const DeviceCode& code, Edits& edits) {
  const Tokens& tokens = code.tokens;
  if (!code.HasSimtFunctions() || !code.Mentions(0, tokens.size(), "simt_math")) return;
  std::set<std::string_view> names = {"acoshf", "asinhf", "atan2f", "coshf", "exp10f", "exp2f", "expf",
                                      "expm1f", "hypotf", "jnf",    "powf",  "sqrtf",  "ynf"};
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

}  // namespace

void RemoveKeywords(const Tokens& tokens, Edits& edits) {
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (!IsKeyword(tokens[at])) continue;
    const bool hasArguments = TakesArguments(tokens[at]) && at + 1 < tokens.size() && tokens[at + 1] == "(";
    const size_t close = hasArguments ? Closing(tokens, at + 1) : at;
    for (size_t i = at; close != kNoToken && i <= close; ++i) edits.Remove(tokens[i]);
  }
}

bool RespellAttributes(std::string& preprocessed) {
  if (preprocessed.find("aicore]") == std::string::npos && preprocessed.find("aicore ]") == std::string::npos)
    return false;
  const Tokens tokens = Tokenize(preprocessed);
  Edits edits;
  for (size_t at = 1; at < tokens.size(); ++at) {
    const size_t open = tokens[at - 1] == "," && tokens[at - 2] == "host" ? at - 3 : at - 1;
    // After a subscript there would be an operator.
    const bool startsDeclaration = IsWord(tokens[at + 2]) || tokens[at + 2] == "~" || tokens[at + 2] == "::";
    if (tokens[at] != "aicore" || tokens[open] != "[" || tokens[at + 1] != "]" || !startsDeclaration) continue;
    for (size_t i = open; i <= at + 1; ++i) edits.Replace(tokens[i], i == at ? " __aicore__ " : "");
  }
  if (edits.Empty()) return false;
  preprocessed = edits.AppliedTo(preprocessed);
  return true;
}

bool LacksSupport(const DeviceCode& code) {
  const size_t firstUse = std::min(FirstLaunch(code), code.functions.empty() ? kNoToken : code.functions[0].start);
  return firstUse != kNoToken && !code.Mentions(0, firstUse, "CallStub");
}

std::optional<Rewritten> Rewrite(const DeviceCode& code, const RewriteOptions& options) {
  const Tokens& tokens = code.tokens;
  const bool hasSimt = options.launches.architecture->hasSimt;
  Edits edits;
  hasSimt ? HideThreadVariables(code, edits) : RequireThe950(code);
  RewriteKernels(code, options, edits);
  RewriteLaunches(code, options, edits);
  for (size_t at = 0; !code.functions.empty() && at < tokens.size(); ++at) {
    if (tokens[at] == "ext_vector_type" || tokens[at] == "vector_size") RewriteVectorType(code, options, at, edits);
  }
  // A macro would also reach the host compiler's own headers, where `__bf16` is another type.
  for (size_t at = code.FirstOfUsers(); !code.functions.empty() && at < tokens.size(); at = code.NextOfUsers(at)) {
    if (tokens[at] == "__bf16") edits.Replace(tokens[at], "::asctwin::BFloat16");
  }
  if (options.launches.architecture->hasVectorRegisters) RewriteVectorScopes(code, edits);
  if (options.isChecked) WatchLocalArrays(code, edits);
  if (hasSimt) UseSimtMath(code, edits);

  const bool hasPrintf = hasSimt && code.Mentions(0, tokens.size(), "PRINTF");
  for (const DeviceFunction& function : code.functions) {
    if (function.HasBody()) {
      if (hasPrintf) UseDevicePrintf(tokens, function, edits);
      if (hasSimt && function.hasThreads && options.isChecked) AnnounceLaunchBound(code, function, edits);
    } else if (options.isTwin && !function.isKernel && tokens[function.end - 2] != "=") {
      // This marks the symbol as one that has twins, in whichever source defines it.
      edits.Before(tokens[function.keyword], "__attribute__((visibility(\"protected\"))) ");
    }
  }
  const bool needsTree = MayDeclareOnChipVariables(code) || MayPoll(code) || (hasSimt && MayUseWarps(code));
  if (edits.Empty() && !needsTree && !options.isRespelled) return std::nullopt;
  Rewritten rewritten{edits.AppliedTo(code.text)};
  if (needsTree) return rewritten;
  RemoveKeywords(tokens, edits);
  rewritten.text = edits.AppliedTo(code.text);
  return rewritten;
}

}  // namespace asctwin
