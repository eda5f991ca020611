// The part of rewriting that needs to know what names mean. It takes the result of the lexical part, which is plain C++
// but for the keywords.
#pragma once

#include "toolchain/ast/effects.h"
#include "toolchain/lower/rewriter.h"

namespace asctwin {

std::string RewriteWithSyntaxTree(std::string_view text, const Parsing& parsing);

void RewriteOnChipVariables(const SyntaxTree& tree, Edits& edits);
// Returns whether some kernel's threads may pause for its scalar code.
bool RewritePolling(const SyntaxTree& tree, const Effects& effects, Edits& edits);
void RewriteWarpFunctions(const SyntaxTree& tree, const Effects& effects, bool signalsInStep, Edits& edits);

}  // namespace asctwin
