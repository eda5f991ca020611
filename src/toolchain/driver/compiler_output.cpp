#include "toolchain/driver/compiler_output.h"

#include <algorithm>

#include "base/output_files.h"

namespace asctwin {
namespace {

bool IsCompiledCode(const fs::path& file) {
  constexpr std::string_view kElf = "\177ELF";
  constexpr std::string_view kBitcode = "BC\xC0\xDE";
  constexpr std::string_view kClangHeader = "CPCH";
  constexpr std::string_view kGccHeader = "gpch";
  return std::ranges::any_of(std::array{kElf, kBitcode, kClangHeader, kGccHeader},
                             [&](std::string_view magic) { return StartsWith(file, magic); });
}

// Text has no mark of its origin, so this goes by the endings and first lines that compilers use.
bool IsCompilersText(const fs::path& file) {
  const auto hasEnding = [&](std::string_view ending) { return file.extension() == ending; };
  const auto hasStart = [&](std::string_view start) { return StartsWith(file, start); };
  return std::ranges::any_of(std::array{".i", ".ii", ".s", ".ll", ".d"}, hasEnding) ||
         std::ranges::any_of(std::array{"# 0 \"", "# 1 \"", "\t.text", "\t.file", "\t.arch"}, hasStart);
}

}  // namespace

CompilerOutput::CompilerOutput(std::string_view option, const fs::path& path, bool isText,
                               const std::vector<fs::path>& inputs)
    : path_(path == "-" ? fs::path() : DestinationOf(path)) {
  if (path_.empty() && !fs::is_directory(path)) {
    path_ = path;
    return;
  }
  RequireOutput(option, path, {"a compiler's output", isText ? IsCompilersText : IsCompiledCode}, inputs);
  if (!fs::exists(path_)) return;
  scratch_.emplace(path_.parent_path());
  fs::copy_file(path_, Backup());
  // Make must still take the old file for out of date.
  fs::last_write_time(Backup(), fs::last_write_time(path_));
}

CompilerOutput::~CompilerOutput() {
  std::error_code ignored;
  if (scratch_) fs::rename(Backup(), path_, ignored);
}

void CompilerOutput::Keep() {
  if (scratch_ && fs::exists(path_)) {
    constexpr fs::perms kRun = fs::perms::owner_exec;
    const fs::perms old = fs::status(Backup()).permissions();
    // A program must run, even in the place of a file that did not.
    fs::permissions(path_, old | (fs::status(path_).permissions() & kRun));
  }
  scratch_.reset();
}

}  // namespace asctwin
