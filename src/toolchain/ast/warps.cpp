// Brings lanes that have branched apart together again. The device lets those go first whose warp operation comes
// first in the source, which is only right within one function and one turn of a loop.
#include <fmt/format.h>

#include <map>
#include <set>

#include "toolchain/ast/passes.h"

namespace asctwin {
namespace {

// A template has the places that any of its instances needs.
struct Places {
  std::set<size_t> inlined;  // The tokens that an attribute of a function can follow.
  std::map<size_t, size_t> turns;
  std::map<size_t, size_t> signals;
};

// A statement's first and last token, with the semicolon that the tree leaves out.
std::pair<size_t, size_t> TokensOf(const Tokens& tokens, const Node& statement) {
  const size_t last = statement.Last();
  const bool lacksEnd = tokens[last] != ";" && last + 1 < tokens.size() && tokens[last + 1] == ";";
  return {statement.First(), lacksEnd ? last + 1 : last};
}

// An inlined operation also has the place of its caller.
void FindPlaceToInline(const DeviceCode& code, const Node& callable, const Node& body, Places& places) {
  const Tokens& tokens = code.tokens;
  if (callable.Kind() == CXCursor_LambdaExpr) {
    const size_t captures = Closing(tokens, callable.First());
    if (captures < body.First() && tokens[captures + 1] == "(") places.inlined.insert(Closing(tokens, captures + 1));
    return;
  }
  const DeviceFunction* function = code.FunctionAround(body.First() + 1);
  if (function == nullptr || function->body != body.First() || function->isKernel || function->hasThreads) return;
  const auto says = [&](std::string_view word) { return code.Mentions(function->start, function->body, word); };
  if (!says("noinline") && !says("__noinline__")) places.inlined.insert(function->keyword);
}

void FindPlaces(const DeviceCode& code, const Effects& effects, const Node& node, bool signalsInStep, Places& places) {
  if (const std::optional<Node> body = node.Body()) {
    const unsigned done = effects.Of(*body);
    if (!node.IsLoop() && (done & kMeetsWarp) != 0) FindPlaceToInline(code, node, *body, places);
    if (node.IsLoop() && (done & kMeetsWarp) != 0 && (done & kBranches) != 0)
      places.turns.insert(TokensOf(code.tokens, *body));
  }
  if (!signalsInStep || node.Kind() != CXCursor_CompoundStmt) return;
  for (const Node& statement : node.Children()) {
    const bool isPlain = clang_isExpression(statement.Kind()) != 0 || statement.Kind() == CXCursor_DeclStmt;
    if (isPlain && (effects.Of(statement) & (kUsesVolatile | kFences)) != 0)
      places.signals.insert(TokensOf(code.tokens, statement));
  }
}

}  // namespace

void RewriteWarpFunctions(const SyntaxTree& tree, const Effects& effects, bool signalsInStep, Edits& edits) {
  const DeviceCode& code = tree.code;
  Places places;
  for (const Node& function : effects.usersFunctions) {
    const DeviceFunction* around = code.FunctionAround(function.Last() - 1);
    // A kernel's code is in a function of its own within the stub, which is found by itself.
    const bool isStub = around != nullptr && around->isKernel && around->end == function.Last();
    if (around == nullptr || isStub || (effects.Of(function) & kMeetsWarp) == 0) continue;
    FindPlaces(code, effects, function, signalsInStep, places);
    function.ForEachDescendant([&](const Node& node) { FindPlaces(code, effects, node, signalsInStep, places); });
  }

  const Tokens& tokens = code.tokens;
  for (const size_t at : places.inlined) edits.After(tokens[at], " __attribute__((always_inline)) ");
  // The lanes then all see one value of a volatile word, and have all done their part when one of them passes a fence.
  for (const auto& [first, last] : places.signals) {
    edits.Before(tokens[first], "::asctwin::RejoinWarp(); ");
    edits.After(tokens[last], " ::asctwin::RejoinWarp();");
  }
  for (const auto& [first, last] : places.turns) {
    edits.After(tokens[first - 1], fmt::format(" {{ const ::asctwin::TurnOfWarp asctwinTurn{}; ", first));
    edits.After(tokens[last], " }");
  }
}

}  // namespace asctwin
