#include "toolchain/ast/effects.h"

#include <algorithm>
#include <utility>

namespace asctwin {
namespace {

// Every warp operation and fence of the kernel API ends in one of these functions of the device.
unsigned EffectsOfUndefined(const Node& function) {
  // Another source's function may well be polling.
  if (function.IsUsers()) return kUsesVolatile;
  if (function.Owner().Name() != "asctwin") return 0;
  return function.Name() == "MeetWarp" ? kMeetsWarp : function.Name() == "AnnounceFence" ? kFences : 0U;
}

bool Branches(const Tokens& tokens, const Node& node) {
  if (node.Kind() != CXCursor_BinaryOperator) {
    return node.IsLoop() || node.Kind() == CXCursor_IfStmt || node.Kind() == CXCursor_SwitchStmt ||
           node.Kind() == CXCursor_ConditionalOperator;
  }
  const std::vector<Node> operands = node.Children();
  const size_t at = operands.empty() ? tokens.size() : operands[0].Last() + 1;
  if (at + 1 >= tokens.size()) return false;
  return tokens[at] == "and" || tokens[at] == "or" ||
         ((tokens[at] == "&" || tokens[at] == "|") && tokens[at + 1] == tokens[at]);
}

}  // namespace

Effects::Effects(const SyntaxTree& tree) : code_(tree.code) {
  std::vector<Node> pending;
  for (const Node& node : tree.usersNodes) {
    if (const auto definition = node.IsFunction() ? node.Definition() : std::nullopt) pending.push_back(*definition);
  }
  while (!pending.empty()) {
    const Node function = pending.back();
    pending.pop_back();
    if (functions_.contains(function)) continue;
    const Summary& summary = functions_[function] = Summarize(function);
    pending.insert(pending.end(), summary.callees.begin(), summary.callees.end());
    if (function.IsUsers()) usersFunctions.push_back(function);
  }

  for (bool grew = true; std::exchange(grew, false);) {
    for (auto& [function, summary] : functions_) {
      const unsigned before = summary.effects;
      for (const Node& callee : summary.callees) summary.effects |= OfCall(callee);
      grew |= summary.effects != before;
    }
  }
}

Effects::Summary Effects::Summarize(const Node& code) const {
  Summary summary;
  const auto add = [&](const Node& node) {
    const bool isExpression = clang_isExpression(node.Kind()) != 0;
    if (isExpression && node.IsVolatile() && node.IsUsers()) summary.effects |= kUsesVolatile;
    if (Branches(code_.tokens, node) && node.IsUsers()) summary.effects |= kBranches;
    if (!isExpression) return;
    // To name a function counts as a call, since its address may be called later.
    for (const Node& named : node.Referenced()) {
      if (!named.IsFunction()) continue;
      const std::optional<Node> definition = named.Definition();
      if (definition)
        summary.callees.push_back(*definition);
      else
        summary.effects |= EffectsOfUndefined(named);
    }
  };
  add(code);
  code.ForEachDescendant(add);
  return summary;
}

unsigned Effects::OfCall(const Node& callee) const {
  const auto known = functions_.find(callee);
  if (known == functions_.end()) return 0;
  // What threads do is not done by the code that starts them.
  const DeviceFunction* function = code_.FunctionAround(callee.Last() - 1);
  if (function != nullptr && function->hasThreads && function->keyword < callee.Token() &&
      function->end == callee.Last())
    return kStartsThreads;
  const unsigned effects = known->second.effects;
  return (effects & kMeetsWarp) != 0 ? effects : effects & ~kBranches;
}

unsigned Effects::Of(const Node& code) const {
  Summary summary = Summarize(code);
  for (const Node& callee : summary.callees) summary.effects |= OfCall(callee);
  return summary.effects;
}

}  // namespace asctwin
