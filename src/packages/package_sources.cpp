#include "packages/package_sources.h"

#include <fmt/format.h>

#include <algorithm>

#include "toolchain/build/aclnn_layer.h"
#include "toolchain/build/kernel_builder.h"
#include "toolchain/cache/header_search.h"
#include "toolchain/driver/compiler.h"

namespace asctwin {
namespace {

// The folders of the compiler's and asctwin's own headers. g++ names those by their real paths, and clang does not.
std::set<fs::path> SystemFolders() {
  // What the cache holds was generated, and will be again.
  std::set<fs::path> folders = {ToolkitHome() / "include", GeneratedFolder()};
  for (const Compiler* compiler : {&Compiler::ForHost(), &Compiler::ForDevice()})
    folders.insert(compiler->SystemIncludes().begin(), compiler->SystemIncludes().end());
  for (const fs::path& folder : std::set(folders)) folders.insert(fs::weakly_canonical(folder));
  for (const fs::path& entry : fs::directory_iterator(ToolkitHome() / "include")) {
    if (fs::is_symlink(entry)) folders.insert(fs::weakly_canonical(entry));
  }
  return folders;
}

// Every machine that can compile the package has those headers itself.
std::set<fs::path> WithoutSystemHeaders(std::set<fs::path> files) {
  const std::set<fs::path> folders = SystemFolders();
  std::erase_if(files, [&](const fs::path& file) {
    const fs::path real = fs::weakly_canonical(file);
    return std::ranges::any_of(folders,
                               [&](const fs::path& one) { return IsWithin(file, one) || IsWithin(real, one); });
  });
  return files;
}

// Calls `change` with each path that a project holds.
template <class Change>
void ForEachPath(Project& project, Change change) {
  const auto changeFolder = [&](OperatorFolder& owner) {
    change(owner.folder);
    for (const auto& [source, directory] : std::exchange(owner.hostSources, {})) {
      fs::path path = source;
      change(path);
      owner.hostSources[path] = directory;
    }
    for (const fs::path& old : std::exchange(owner.layerCode, {})) {
      fs::path path = old;
      change(path);
      owner.layerCode.insert(path);
    }
  };
  changeFolder(project);
  std::ranges::for_each(project.dependencies, changeFolder);
  for (auto& [name, folder] : project.neighbours) change(folder);
  for (auto* paths : {&project.hostIncludes, &project.kernelIncludes, &project.kernelFolders, &project.hostPreludes,
                      &project.layerIncludes, &project.fallbackIncludes})
    std::ranges::for_each(*paths, change);
  for (fs::path* path : {&project.opbase, &project.repository}) {
    if (!path->empty()) change(*path);
  }
}

}  // namespace

PackageSources::PackageSources(Project original, const std::set<fs::path>& read) : project_(std::move(original)) {
  const std::set<fs::path> own = WithoutSystemHeaders(read);
  for (const fs::path& file : own) Add(file);
  // The package will be compiled in another environment.
  for (const fs::path& folder : EnvironmentIncludes()) {
    const auto wasFoundThere = [&](const fs::path& file) { return file.native().starts_with((folder / "").native()); };
    if (std::ranges::none_of(own, wasFoundThere)) continue;
    project_.hostIncludes.push_back(fs::canonical(folder));
    project_.kernelIncludes.push_back(fs::canonical(folder));
  }
  for (const fs::path& file : project_.ReachableFiles()) Add(file);
  ForEachPath(project_, [&](const fs::path& path) { Add(path); });
}

// Follows the path as the system does, and notes what it passes on the way.
void PackageSources::Add(const fs::path& spelled) {
  // Opening a package makes the links to its neighbours anew, so those are not copied.
  const fs::path neighbours = fs::weakly_canonical(NeighbourLinksFolder());
  const bool isOfNeighbour = IsWithin(spelled, NeighbourLinksFolder());
  fs::path at = isOfNeighbour ? neighbours : "/";
  const fs::path rest = isOfNeighbour ? spelled.lexically_relative(NeighbourLinksFolder()) : fs::absolute(spelled);
  for (const fs::path& part : rest.relative_path()) {
    if (part == ".." && !IsWithin(at, neighbours)) folders_.insert(at);
    at = part == ".." ? at.parent_path() : part == "." || part.empty() ? at : at / part;
    if (!fs::is_symlink(at)) continue;
    if (!IsWithin(at, neighbours)) links_[at] = fs::canonical(at);
    at = fs::canonical(at);
  }
  (fs::is_regular_file(at) ? files_ : folders_).insert(at);
}

// An absolute path would go on naming the original.
std::string PackageSources::TextOf(const fs::path& file) const {
  std::string text = ReadFile(file);
  for (const auto& [name, isQuoted] : HeaderNames(text).spelled) {
    if (!name.starts_with('/') || !files_.contains(fs::weakly_canonical(name))) continue;
    const std::string absolute = isQuoted ? '"' + name + '"' : '<' + name + '>';
    const std::string relative = '"' + fs::relative(name, file.parent_path()).string() + '"';
    for (size_t at = 0; (at = text.find(absolute, at)) != std::string::npos;)
      text.replace(at, absolute.size(), relative);
  }
  return text;
}

Project PackageSources::CopyTo(const fs::path& folder) const {
  // The copy keeps the project folder's name, which may be that of its kernel.
  fs::path root = project_.folder.parent_path();
  const auto widen = [&](const fs::path& path) {
    while (!IsWithin(path, root)) root = root.parent_path();
  };
  std::ranges::for_each(files_, widen);
  std::ranges::for_each(folders_, widen);
  for (const auto& [link, target] : links_) std::ranges::for_each(std::array{link, target}, widen);

  const auto place = [&](const fs::path& path) {
    fs::path copy = folder / path.lexically_relative(root);
    fs::create_directories(copy.parent_path());
    return copy;
  };
  for (const fs::path& original : folders_) fs::create_directories(place(original).lexically_normal());
  for (const fs::path& file : files_) WriteFile(place(file), TextOf(file));
  for (const auto& [link, target] : links_)
    fs::create_symlink(target.lexically_relative(link.parent_path()), place(link));

  Project copy = project_;
  ForEachPath(copy, [&](fs::path& path) { path = path.lexically_relative(root); });
  return copy;
}

}  // namespace asctwin
