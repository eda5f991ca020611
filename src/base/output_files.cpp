#include "base/output_files.h"

#include <fstream>
#include <set>

#include "base/error.h"

namespace asctwin {

bool StartsWith(const fs::path& file, std::string_view magic) {
  std::string start(magic.size(), '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start == magic;
}

void RequireOutput(std::string_view option, const fs::path& path, const OutputKind& kind,
                   const std::vector<fs::path>& inputs) {
  const fs::path file = DestinationOf(path);
  if (path.empty() || fs::is_directory(path) || (!file.empty() && !fs::is_directory(fs::absolute(file).parent_path())))
    throw Error("{} cannot write {}: it must be a file in a folder that exists", option, path.string());
  if (!fs::exists(file)) return;
  for (const fs::path& input : inputs) {
    if (std::error_code ignored; fs::equivalent(file, input, ignored))
      throw Error("{} would replace {}, which is an input; choose another file", option, path.string());
  }
  if (!fs::is_empty(file) && !kind.isOne(file))
    throw Error("{} would replace {}, which is not {}; choose another file, or remove it", option, path.string(),
                kind.name);
}

void RequireDistinct(const std::vector<fs::path>& outputs) {
  std::set<fs::path> files;
  for (const fs::path& output : outputs) {
    const fs::path file = DestinationOf(output);
    if (!file.empty() && !files.insert(fs::weakly_canonical(fs::absolute(file))).second)
      throw Error("two outputs would be written to {}; give each a file of its own", output.string());
  }
}

}  // namespace asctwin
