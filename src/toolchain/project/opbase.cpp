#include "toolchain/project/opbase.h"

#include <algorithm>

#include "base/error.h"
#include "base/settings.h"
#include "toolchain/project/source_files.h"

namespace asctwin {
namespace {

bool IsOpbase(const fs::path& folder) {
  std::error_code ignored;
  return fs::is_directory(folder / "pkg_inc/op_common", ignored) && fs::is_directory(folder / "src/op_common", ignored);
}

fs::path FindOpbase(const std::vector<fs::path>& candidates) {
  if (const auto chosen = Environment("ASCTWIN_OPBASE")) {
    if (IsOpbase(*chosen)) return fs::canonical(*chosen);
    throw Error(
        "--opbase or ASCTWIN_OPBASE must name a copy of opbase, with pkg_inc/op_common and src/op_common, but is {}",
        *chosen);
  }
  const auto found = std::ranges::find_if(candidates, IsOpbase);
  return found != candidates.end() ? fs::canonical(*found) : fs::path();
}

}  // namespace

void AddOpbase(Project& project, const std::vector<fs::path>& candidates) {
  project.opbase = FindOpbase(candidates);
  if (project.opbase.empty()) return;
  for (const char* top : {"pkg_inc", "include"}) {
    for (const char* folder : {"", "op_common", "op_common/op_host"}) {
      const fs::path include = project.opbase / top / folder;
      if (!fs::is_directory(include)) continue;
      // Host code keeps asctwin's log and helpers. For kernels this is the user's code, to be rewritten and checked.
      project.fallbackIncludes.push_back(fs::canonical(include));
      project.kernelIncludes.push_back(fs::canonical(include));
    }
  }
  OperatorFolder& code = project.dependencies.emplace_back(OperatorFolder{project.opbase});
  for (const fs::path& file : CodeUnder(project.opbase / "src/op_common")) {
    if (IsSource(file)) code.hostSources.try_emplace(file);
  }
}

}  // namespace asctwin
