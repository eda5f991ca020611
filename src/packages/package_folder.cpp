#include "packages/package_folder.h"

#include <fcntl.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "base/error.h"
#include "packages/package.h"
#include "toolchain/cache/cache.h"

namespace asctwin {
namespace {

// After a heading, this has a hash and a name for each file that the build wrote, and each ends with a zero byte.
constexpr const char* kFileList = "op_impl/asctwin/files";
constexpr std::string_view kFileListHeading = "asctwin package files, format 1";

// The hash of each file, by its name within the package.
using FileHashes = std::map<fs::path, std::string>;

std::string HashOfEntry(const fs::path& path) {
  if (fs::is_symlink(path)) return Hash("link to " + fs::read_symlink(path).string());
  return fs::is_regular_file(path) ? Hash(ReadFile(path)) : "";
}

bool IsThere(const fs::path& path) { return fs::exists(fs::symlink_status(path)); }

std::set<fs::path> FilesBelow(const fs::path& folder) {
  std::set<fs::path> files;
  if (!fs::is_directory(folder)) return files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_symlink() || !entry.is_directory()) files.insert(entry.path());
  }
  return files;
}

FileHashes HashesOf(const std::set<fs::path>& files, const fs::path& package) {
  FileHashes hashes;
  for (const fs::path& file : files) {
    if (IsWithin(file, package)) hashes[file.lexically_relative(package)] = HashOfEntry(file);
  }
  return hashes;
}

// A package may have no list of its files, but its manifest and its layout tell what they are.
FileHashes FilesOfUnlisted(const fs::path& package) {
  std::set<fs::path> files = OpenPackage(package)->TheProject().ReachableFiles();
  for (const char* name : {kPackageManifest, "bin/set_env.bash", "op_api/lib/libcust_opapi.so"})
    files.insert(package / name);
  for (const fs::path& file : FilesBelow(package / kPackagePrebuilt)) {
    if (file.extension() == ".so") files.insert(file);
  }
  for (const fs::path& file : FilesBelow(package / "op_api/include/aclnnop")) {
    if (ReadFile(file) == fmt::format("#include \"../{}\"\n", file.filename().string()))
      files.insert({file, package / "op_api/include" / file.filename()});
  }
  return HashesOf(files, package);
}

FileHashes FilesOfEarlierBuild(const fs::path& package) {
  if (!fs::exists(package / kFileList)) return IsPackage(package) ? FilesOfUnlisted(package) : FileHashes();
  std::istringstream list(ReadFile(package / kFileList));
  if (std::string heading; !std::getline(list, heading, '\0') || heading != kFileListHeading) {
    throw Error("{} is damaged, or from a later asctwin; choose another folder, or remove this one",
                (package / kFileList).string());
  }
  FileHashes hashes = {{kFileList, HashOfEntry(package / kFileList)}};
  for (std::string hash, name; std::getline(list, hash, '\0') && std::getline(list, name, '\0');) {
    if (IsWithin(fs::weakly_canonical((package / name).parent_path()), package)) hashes[name] = hash;
  }
  return hashes;
}

FileHashes ListFilesOf(const fs::path& draft) {
  FileHashes hashes = HashesOf(FilesBelow(draft), draft);
  std::string list = std::string(kFileListHeading) + '\0';
  for (const auto& [name, hash] : hashes) list += hash + '\0' + name.string() + '\0';
  WriteFile(draft / kFileList, list);
  hashes[kFileList] = Hash(list);
  return hashes;
}

// The step from an earlier build's files to a new one's.
struct Replacement {
  [[noreturn]] static void Refuse(const fs::path& file, std::string_view reason) {
    throw Error("the package is not replaced, since {} {}; move that file away, or choose another folder",
                file.string(), reason);
  }

  void RequireHarmless(const std::set<fs::path>& inputs) const {
    for (const fs::path& input : inputs) {
      const fs::path name = fs::weakly_canonical(input).lexically_relative(folder);
      if (earlier.contains(name) || fresh.contains(name))
        throw Error("the package would replace {}, which is an input; choose another folder", input.string());
    }
    // A stray source there would become part of the operator.
    for (const fs::path& file : FilesBelow(folder / kPackageSources)) RequireOwn(file.lexically_relative(folder));
    for (const auto& [name, hash] : earlier) RequireOwn(name);
    for (const auto& [name, hash] : fresh) RequireRoomFor(name);
  }

  void RequireRoomFor(const fs::path& name) const {
    fs::path parent;
    for (const fs::path& part : name.parent_path()) {
      parent /= part;
      // An earlier build's file or link goes away, and what lies behind a link is not in the way then.
      if (IsThere(folder / parent) && !fs::is_directory(fs::symlink_status(folder / parent))) return RequireOwn(parent);
    }
    const bool isFolderOfSources = IsWithin(name, kPackageSources) && fs::is_directory(folder / name);
    if (!isFolderOfSources) RequireOwn(name);
  }

  void RequireOwn(const fs::path& name) const {
    if (!IsThere(folder / name)) return;
    const std::string hash = HashOfEntry(folder / name);
    // A build that was killed may have put some of its files in place.
    if (fresh.contains(name) && fresh.at(name) == hash) return;
    if (!earlier.contains(name)) Refuse(folder / name, "was not written by asctwin");
    // Nobody edits a library, though it may have been stripped or damaged.
    const bool isLibrary = name.extension() == ".so" && fs::is_regular_file(fs::symlink_status(folder / name));
    if (earlier.at(name) != hash && !isLibrary) Refuse(folder / name, "has been changed since asctwin wrote it");
  }

  void RemoveStaleFiles() const {
    for (const auto& [name, hash] : earlier) {
      if (fresh.contains(name)) continue;
      fs::remove(folder / name);
      std::error_code notEmpty;
      for (fs::path parent = name.parent_path(); IsWithin(parent, kPackageSources) && !notEmpty;
           parent = parent.parent_path())
        fs::remove(folder / parent, notEmpty);
    }
  }

  void MoveIn(const fs::path& draft) const {
    for (const auto& entry : fs::recursive_directory_iterator(draft)) {
      if (!entry.is_symlink() && entry.is_directory())
        fs::create_directories(folder / entry.path().lexically_relative(draft));
    }
    std::vector<fs::path> names;
    for (const auto& [name, hash] : fresh) names.push_back(name);
    // These two describe the rest, so they come last.
    std::stable_partition(names.begin(), names.end(),
                          [](const fs::path& name) { return name != kPackageManifest && name != kFileList; });
    for (const fs::path& name : names) {
      const fs::file_status old = fs::symlink_status(folder / name);
      if (fs::is_regular_file(old) && !fs::is_symlink(draft / name)) fs::permissions(draft / name, old.permissions());
      fs::rename(draft / name, folder / name);
    }
  }

  fs::path folder;
  FileHashes earlier;
  FileHashes fresh;
};

fs::path RequirePackageOrEmpty(const fs::path& folder) {
  const fs::path file = DestinationOf(folder);
  fs::path target = fs::weakly_canonical(fs::absolute(file.empty() ? folder : file));
  if (!target.has_filename()) target = target.parent_path();
  if (!fs::exists(target) || IsPackage(target) ||
      (fs::is_directory(target) && std::ranges::all_of(fs::directory_iterator(target), ScratchFolder::IsOne)))
    return target;
  throw Error("{} is not a package, so it is not replaced; choose a new or empty folder", folder.string());
}

}  // namespace

// A folder that exists may be a file system of its own, and files can only be renamed within one.
PackageFolder::PackageFolder(const fs::path& folder)
    : folder_(RequirePackageOrEmpty(folder)), scratch_(fs::exists(folder_) ? folder_ : folder_.parent_path()) {}

void PackageFolder::Publish(const std::set<fs::path>& inputs) const {
  FileHashes fresh = ListFilesOf(Draft());
  if (!fs::exists(folder_)) return fs::rename(Draft(), folder_);
  const LockedFile againstOtherBuilds(folder_, O_RDONLY | O_DIRECTORY);
  const Replacement replacement{folder_, FilesOfEarlierBuild(folder_), std::move(fresh)};
  replacement.RequireHarmless(inputs);
  replacement.RemoveStaleFiles();
  replacement.MoveIn(Draft());
}

}  // namespace asctwin
