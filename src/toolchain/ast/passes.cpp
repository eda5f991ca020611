#include "toolchain/ast/passes.h"

#include <iomanip>
#include <sstream>

#include "toolchain/lower/hints.h"

namespace asctwin {

std::string RewriteWithSyntaxTree(std::string_view text, const Parsing& parsing) {
  const DeviceCode code(text);
  const SyntaxTree tree(code, parsing);
  Edits edits;
  RewriteOnChipVariables(tree, edits);
  if (const bool mayPoll = MayPoll(code); mayPoll || MayUseWarps(code)) {
    const Effects effects(tree);
    const bool threadsMayPause = mayPoll && RewritePolling(tree, effects, edits);
    RewriteWarpFunctions(tree, effects, threadsMayPause, edits);
  }
  RemoveKeywords(code.tokens, edits);

  std::ostringstream result;
  result << edits.AppliedTo(text);
  // The compiler explains an error best. But if it is newer than libclang and sees none, it must still not go on.
  if (const auto error = tree.ErrorInDeviceCode())
    result << "\nstatic_assert(false, " << std::quoted("libclang could not read " + *error) << ");\n";
  return result.str();
}

}  // namespace asctwin
