// What asctwin-ast does once it has loaded libclang. `FILE -std=... CACHE` finishes the rewriting of a file in place.
// With the number of an architecture after those, it replaces the file with what that chip's compiler would refuse.
#include "toolchain/ast/device_language.h"
#include "toolchain/ast/passes.h"

namespace asctwin {

static std::string Checked(const std::string& text, const Parsing& parsing, int number) {
  if (ArchitectureNumbered(number) == nullptr) throw std::invalid_argument("there is no such architecture");
  const DeviceCode code(text);
  return Serialize(CheckDeviceLanguage(SyntaxTree(code, parsing), *ArchitectureNumbered(number)));
}

}  // namespace asctwin

extern "C" int AscTwinRunSyntaxTool(int count, char** arguments) {
  using namespace asctwin;
  try {
    if (count != 4 && count != 5)
      throw std::invalid_argument("usage: asctwin-ast LIBCLANG FILE -std=STANDARD CACHE [ARCHITECTURE]");
    const std::string text = ReadFile(arguments[1]);
    const Parsing parsing{arguments[2], arguments[3]};
    WriteFile(arguments[1],
              count == 4 ? RewriteWithSyntaxTree(text, parsing) : Checked(text, parsing, std::atoi(arguments[4])));
    return 0;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
  }
}
