#include "toolchain/precompiled_header.h"

#include <algorithm>

namespace asctwin {
namespace {

struct Choice {
  std::string_view ifItReads;
  std::string_view header;
};

// The first that applies.
constexpr Choice kChoices[] = {{"gtest/gtest.h", "asctwin/testing/host_tests.h"},
                               {"asctwin/opdev/executor.h", "asctwin/opdev/executor.h"},
                               {"asctwin/host/contexts.h", "asctwin/host/op_def.h"}};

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

fs::path Precompiled(const Compiler& compiler, const Arguments& flags, std::string_view name) {
  const fs::path header = fs::canonical(ToolkitHome() / "include") / name;
  return Cached(Arguments{"header", compiler.Identity(), header} + flags, "header.pch", [&](const fs::path& output) {
    // The cache goes by contents, so clang must not go by times.
    compiler.Run(flags + Arguments{"-fpch-instantiate-templates", "-Xclang", "-fno-pch-timestamp", "-x", "c++-header",
                                   header, "-o", output});
    return compiler.InputsOf(compiler.Preprocess(header, flags, output.parent_path()), flags);
  });
}

}  // namespace

Arguments PrecompiledHeaderFlags(const Compiler& compiler, const Arguments& flags, const std::set<fs::path>& inputs) {
  if (!compiler.IsClang()) return {};
  for (const Choice& choice : kChoices) {
    if (std::ranges::any_of(inputs, [&](const fs::path& file) { return file.native().ends_with(choice.ifItReads); }))
      return {"-include-pch", Precompiled(compiler, WithoutProjectFolders(flags), choice.header)};
  }
  return {};
}

}  // namespace asctwin
