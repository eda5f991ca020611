// Tells each kernel which cores it runs on. The vendor compiles a mixed kernel once for each kind of core; here one
// build serves both, and asks at run time which it is on.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "toolchain/rewriter.h"

namespace asctwin {
namespace {

using Names = std::set<std::string_view>;

const Names kCubeNames = {"Mmad", "Fixpipe", "LoadData", "MatmulImpl", "RegisterMatmuls", "RegisterMatmulClients"};
const Names kVectorNames = {"VECIN", "VECOUT", "VECCALC", "UB", "__ubuf__", "AIV", "RegisterMatmulClients"};

bool HasAny(const Names& names, const Names& wanted) {
  return std::ranges::any_of(wanted, [&](std::string_view name) { return names.contains(name); });
}

// The token before the `<...>` that ends at `at`, or `at` itself.
size_t BeforeTemplateArguments(const Tokens& tokens, size_t at) {
  for (int depth = 0; at > 0 && (depth != 0 || tokens[at] == ">"); --at)
    depth += tokens[at] == ">" ? 1 : tokens[at] == "<" ? -1 : 0;
  return at;
}

// What a declaration at namespace scope declares. A member that is defined outside its class counts as that class.
std::string_view NameDeclared(const Tokens& tokens, size_t start, size_t end) {
  for (size_t at = start + 1, angles = 0; at < end; ++at) {
    const std::string_view before = tokens[at - 1];
    if (angles == 0 && (before == "class" || before == "struct" || before == "using")) return tokens[at];
    angles += tokens[at] == "<" ? 1 : tokens[at] == ">" ? -1 : 0;
    if (tokens[at] != "(") continue;
    if (angles == 0 && !IsAttribute(before) && before != "__mix__")
      return at > 2 && tokens[at - 2] == "::" ? tokens[BeforeTemplateArguments(tokens, at - 3)] : before;
    at = std::min(Closing(tokens, at), end);
  }
  return tokens[end - 1];
}

// Follows names through the user's functions, classes and aliases.
class Mentions {
 public:
  explicit Mentions(const DeviceCode& code) : tokens_(code.tokens) {
    for (size_t at = 0, start = 0; at < tokens_.size(); ++at) {
      const bool opensScope =
          tokens_[at] == "{" && at > 0 && (tokens_[at - 1].ends_with('"') || code.Mentions(start, at, "namespace"));
      if (tokens_[at] == "{" && !opensScope && (at = Closing(tokens_, at)) == kNoToken) return;
      if (!opensScope && tokens_[at] != ";" && tokens_[at] != "}") continue;
      if (!opensScope && at > start && code.IsUsers(at))
        declarations_.emplace(NameDeclared(tokens_, start, at), std::pair(start, at));
      start = at + 1;
    }
  }

  Names From(const DeviceFunction& function) const {
    Names names;
    for (std::vector pending{std::pair(function.body, function.end)}; !pending.empty();) {
      const auto [first, end] = pending.back();
      pending.pop_back();
      for (size_t at = first; at < end; ++at) {
        if (!IsWord(tokens_[at]) || !names.insert(tokens_[at]).second) continue;
        for (auto [one, last] = declarations_.equal_range(tokens_[at]); one != last; ++one)
          pending.push_back(one->second);
      }
    }
    return names;
  }

 private:
  const Tokens& tokens_;
  std::multimap<std::string_view, std::pair<size_t, size_t>> declarations_;
};

// From the kernel's KERNEL_TASK_TYPEs: an expression that needs a last operand unless `isComplete`.
struct StatedTypes {
  StatedTypes(const Tokens& tokens, const DeviceFunction& kernel) {
    std::string otherwise;
    for (size_t at = kernel.body; at < kernel.end; ++at) {
      if (tokens[at] != "TaskType" || tokens[at - 2] != "asctwin") continue;
      const size_t close = Closing(tokens, at + 1);
      const size_t comma = std::find(&tokens[at], &tokens[close], ",") - tokens.data();
      const std::string cores = fmt::format("::asctwin::CoresOf({})", OnOneLine(tokens, at + 2, comma));
      hasCube |= !tokens[comma - 1].starts_with("KERNEL_TYPE_") || tokens[comma - 1].find("_AIC") != std::string::npos;
      if (comma == close)
        otherwise = cores;
      else
        expression += fmt::format("({}) ? {} : ", OnOneLine(tokens, comma + 1, close), cores);
    }
    expression += otherwise;
    isComplete = !otherwise.empty();
  }

  std::string expression;
  bool isComplete;
  bool hasCube = false;
};

void AskAtRunTime(const DeviceCode& code, Edits& edits) {
  const Tokens& tokens = code.tokens;
  for (size_t at = 0, lastIf = 0, removed = 0; at < tokens.size(); ++at) {
    if (tokens[at] == "constexpr" && tokens[at - (at > 0 ? 1 : 0)] == "if") lastIf = at;
    // Where it must be a constant, the compiler then refuses it, which is better than one answer for both kinds.
    if (tokens[at] != "g_coreType" || (code.FunctionAround(at) == nullptr && !code.IsUsers(at))) continue;
    edits.Replace(tokens[at], "asctwinCoreType()");
    if (lastIf != removed && Closing(tokens, lastIf + 1) > at) edits.Remove(tokens[removed = lastIf]);
  }
}

}  // namespace

void RewriteKernelTypes(const DeviceCode& code, Edits& edits) {
  const Tokens& tokens = code.tokens;
  bool mentionsCube = false;
  for (const DeviceFunction& function : code.functions) {
    for (size_t at = function.body; !mentionsCube && at < function.end && code.IsUsers(function.end); ++at)
      mentionsCube = kCubeNames.contains(tokens[at]);
  }
  const auto mentions = mentionsCube || code.UserMentions("MatmulImpl") ? std::optional<Mentions>(code) : std::nullopt;
  bool hasCube = mentions.has_value();
  for (const DeviceFunction& kernel : code.functions) {
    if (!kernel.isKernel || !kernel.HasBody()) continue;
    const StatedTypes stated(tokens, kernel);
    std::string cores = kernel.cores;
    if (cores.empty() && !stated.isComplete && mentions) {
      const Names names = mentions->From(kernel);
      if (HasAny(names, kCubeNames)) cores = HasAny(names, kVectorNames) ? "1, 2" : "1, 0";
    }
    if (stated.hasCube || (!cores.empty() && cores != kVectorCoresAlone)) {
      hasCube = true;
      const std::string last = stated.isComplete ? "" : fmt::format("::asctwin::CoresPerBlock{{{}}}", cores);
      edits.After(tokens[kernel.body], fmt::format(" ::asctwin::RunOn({}{});", stated.expression, last));
    }
    for (size_t at = kernel.start; at < kernel.body; ++at) {
      if (tokens[at] != "__kfc_workspace__") continue;
      while (tokens[at + 1] != "," && tokens[at + 1] != ")" && at < kernel.body) ++at;
      edits.After(tokens[kernel.body], fmt::format(" ::asctwin::CoreRegisters().systemWorkspace = {};", tokens[at]));
    }
  }
  if (hasCube) AskAtRunTime(code, edits);
}

}  // namespace asctwin
