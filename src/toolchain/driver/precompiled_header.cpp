#include "toolchain/driver/precompiled_header.h"

#include <algorithm>

namespace asctwin {
namespace {

// The first of these that a source reads is precompiled for it. So it gets no declaration that it would not have had.
constexpr std::string_view kLargeHeaders[] = {"gtest/gtest.h", "asctwin/opdev/executor.h", "asctwin/host/contexts.h"};

constexpr std::string_view kPreprocessorOptions[] = {"-D", "-U", "-I", "-include", "-isystem", "-iquote", "-idirafter"};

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

Arguments PrecompiledPreambleFlags(const Compiler& compiler, const Arguments& given, std::string_view preamble,
                                   const fs::path& cache) {
  // The preprocessor has done its work, so its flags must not tell two preambles apart.
  Arguments flags;
  for (auto flag = given.begin(); flag != given.end(); ++flag) {
    const bool takesOperand = std::ranges::count(kPreprocessorOptions, *flag) != 0;
    const auto starts = [&](std::string_view option) { return flag->starts_with(option); };
    if (takesOperand && flag + 1 != given.end()) ++flag;
    if (!takesOperand && std::ranges::none_of(kPreprocessorOptions, starts)) flags.push_back(*flag);
  }
  const auto precompile = [&](const fs::path& output) {
    const fs::path source = output.parent_path() / "preamble.ii";
    WriteFile(source, preamble);
    compiler.Run(flags + Arguments{"-w", "-c", "-Xclang", "-emit-pch", "-Xclang", "-fmodules-embed-all-files", source,
                                   "-o", output});
    return Inputs();
  };
  const Arguments recipe = Arguments{"preamble", compiler.Identity(), Hash(preamble)} + flags;
  return {"-Xclang", "-include-pch",     "-Xclang", Cached(recipe, "preamble.pch", precompile, cache),
          "-Xclang", "-fno-validate-pch"};
}

}  // namespace asctwin
