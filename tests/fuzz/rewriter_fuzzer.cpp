// Any text is rewritten or refused with an Error, and a rewritten text has the lines that it had.
#include <algorithm>
#include <cstdlib>

#include "base/error.h"
#include "toolchain/lower/kernels.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace asctwin;
  // A copy without spare room lets the sanitizer see a read past the end.
  constexpr std::string_view kMarker = "# 1 \"user.asc\"\n";
  std::vector<char> bytes(kMarker.size() + size);
  std::copy(data, data + size, std::ranges::copy(kMarker, bytes.begin()).out);
  const std::string_view text(bytes.data(), bytes.size());

  const DeviceCode code(text);
  const CoreHints hints(code);
  LacksSupport(code);
  for (const int architecture : {2201, 3510}) {
    try {
      const auto rewritten = Rewrite(code, {{ArchitectureNumbered(architecture)}, size % 2 == 0, size % 3 == 0});
      // A raw string may hold a line break, and so may a copy of it.
      if (rewritten && text.find("R\"") == text.npos && text.find('\\') == text.npos &&
          std::ranges::count(rewritten->withKeywords, '\n') != std::ranges::count(text, '\n'))
        std::abort();
    } catch (const Error&) {
    }
  }
  return 0;
}
