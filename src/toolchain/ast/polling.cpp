// Lets code that polls a volatile word take turns with whoever is to change it.
#include <set>

#include "toolchain/ast/passes.h"
#include "toolchain/lower/hints.h"
#include "toolchain/lower/kernels.h"

namespace asctwin {
namespace {

// Threads and cores only take turns when asked to, so a loop that may poll must ask.
void LetLoopsGiveWay(const DeviceCode& code, const Effects& effects, Edits& edits) {
  std::set<size_t> bodies;
  for (const Node& function : effects.usersFunctions) {
    function.ForEachDescendant([&](const Node& loop) {
      if (!loop.IsLoop() || code.FunctionAround(loop.First()) == nullptr) return;
      const std::optional<Node> body = loop.Body();
      const size_t keyword = loop.Kind() == CXCursor_DoStmt && body ? loop.Children().back().First() - 2 : loop.First();
      if (body && MayGoOnForever(code.tokens, keyword) && (effects.Of(loop) & kUsesVolatile) != 0)
        bodies.insert(body->First());
    });
  }
  for (const size_t body : bodies) edits.After(code.tokens[body - 1], " if (::asctwin::CountTurn(), false) {} else");
}

// The scalar unit goes on beside a SIMT function, and the two can signal through volatile words.
bool LetThreadsPause(const DeviceCode& code, const Effects& effects, Edits& edits) {
  std::set<size_t> bodies;
  for (const Node& function : effects.usersFunctions) {
    const std::optional<Node> body = function.Owner().Name() == kKernelHolder ? function.Body() : std::nullopt;
    const DeviceFunction* kernel = body ? code.FunctionAround(body->First()) : nullptr;
    constexpr unsigned kSignalsToThreads = kUsesVolatile | kStartsThreads;
    if (kernel != nullptr && !kernel->hasThreads && (effects.Of(function) & kSignalsToThreads) == kSignalsToThreads)
      bodies.insert(body->First());
  }
  for (const size_t body : bodies) edits.After(code.tokens[body], " ::asctwin::LetThreadsPause();");
  return !bodies.empty();
}

// Register code must wait for paused threads as other work of pipe V does, but never calls the device.
void FinishThreadsBeforeRegisterCode(const DeviceCode& code, Edits& edits) {
  const Tokens& tokens = code.tokens;
  for (const DeviceFunction& function : code.functions) {
    if (function.HasBody() && code.Mentions(function.start, function.body, "__simd_vf__"))
      edits.After(tokens[function.body], " ::asctwin::FinishThreads();");
    for (size_t at = function.body; at < function.end; ++at) {
      if (tokens[at] == "asctwinScope") edits.After(tokens[at + 1], " ::asctwin::FinishThreads(),");
    }
  }
}

}  // namespace

bool RewritePolling(const SyntaxTree& tree, const Effects& effects, Edits& edits) {
  LetLoopsGiveWay(tree.code, effects, edits);
  if (!LetThreadsPause(tree.code, effects, edits)) return false;
  FinishThreadsBeforeRegisterCode(tree.code, edits);
  return true;
}

}  // namespace asctwin
