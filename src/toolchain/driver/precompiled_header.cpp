#include "toolchain/driver/precompiled_header.h"

#include <algorithm>

namespace asctwin {
namespace {

// The first of these that a source reads is precompiled for it. So it gets no declaration that it would not have had.
constexpr std::string_view kLargeHeaders[] = {"gtest/gtest.h", "asctwin/opdev/executor.h", "asctwin/host/contexts.h"};

// So that projects share the result.
Arguments WithoutProjectFolders(const Arguments& flags) {
  Arguments kept;
  for (auto flag = flags.begin(); flag != flags.end(); ++flag) {
    if (*flag == "-I" || *flag == "-idirafter") {
      ++flag;
    } else {
      kept.push_back(*flag);
    }
  }
  return kept;
}

fs::path Precompiled(const Compiler& compiler, const Arguments& flags, const fs::path& header) {
  return Cached(Arguments{"header", compiler.Identity(), header} + flags, "header.h.gch", [&](const fs::path& output) {
    // The cache goes by contents, so clang must not go by times.
    const Arguments forClang = {"-fpch-instantiate-templates", "-Xclang", "-fno-pch-timestamp"};
    compiler.Run(flags + (compiler.IsClang() ? forClang : Arguments{}) +
                 Arguments{"-x", "c++-header", header, "-o", output});
    return compiler.InputsOf(compiler.Preprocess(header, flags, output.parent_path()), flags);
  });
}

}  // namespace

Arguments PrecompiledHeaderFlags(const Compiler& compiler, const Arguments& flags, const std::set<fs::path>& inputs) {
  for (const std::string_view name : kLargeHeaders) {
    const auto header =
        std::ranges::find_if(inputs, [&](const fs::path& file) { return file.native().ends_with(name); });
    if (header == inputs.end()) continue;
    fs::path precompiled = Precompiled(compiler, WithoutProjectFolders(flags), *header);
    // g++ looks for the file with .gch after the name that it is given.
    return compiler.IsClang() ? Arguments{"-include-pch", precompiled}
                              : Arguments{"-include", precompiled.replace_extension()};
  }
  return {};
}

}  // namespace asctwin
