// `asctwin-ast FILE -std=...` finishes the rewriting of a file in place. It is a program of its own, since libclang
// takes over signals and brings an LLVM, which a process that runs kernels or PyTorch cannot share.
#include <fmt/core.h>

#include "toolchain/ast/passes.h"

int main(int count, char** arguments) {
  try {
    if (count != 3) throw std::invalid_argument("usage: asctwin-ast FILE -std=STANDARD");
    asctwin::WriteFile(arguments[1], asctwin::RewriteWithSyntaxTree(asctwin::ReadFile(arguments[1]), arguments[2]));
    return 0;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
  }
}
