// `asctwin-ast FILE -std=...` finishes the rewriting of a file in place. With the number of an architecture after
// those, it replaces the file with what that chip's compiler would refuse. It is a program of its own, since libclang
// takes over signals and brings an LLVM, which a process that runs kernels or PyTorch cannot share.
#include "toolchain/ast/device_language.h"
#include "toolchain/ast/passes.h"

namespace asctwin {

static std::string Checked(const std::string& text, const std::string& standard, int number) {
  if (ArchitectureNumbered(number) == nullptr) throw std::invalid_argument("there is no such architecture");
  const DeviceCode code(text);
  return Serialize(CheckDeviceLanguage(SyntaxTree(code, standard), *ArchitectureNumbered(number)));
}

}  // namespace asctwin

int main(int count, char** arguments) {
  using namespace asctwin;
  try {
    if (count != 3 && count != 4) throw std::invalid_argument("usage: asctwin-ast FILE -std=STANDARD [ARCHITECTURE]");
    const std::string text = ReadFile(arguments[1]);
    WriteFile(arguments[1], count == 3 ? RewriteWithSyntaxTree(text, arguments[2])
                                       : Checked(text, arguments[2], std::atoi(arguments[3])));
    return 0;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
  }
}
