#include "toolchain/aclnn_layer.h"

#include <algorithm>
#include <cctype>
#include <sstream>

#include "device/error.h"
#include "toolchain/repository.h"
#include "toolchain/source_files.h"

namespace asctwin {
namespace {

Arguments ExportedFunctions(const fs::path& library) {
  std::string listing;
  if (RunProcess({"nm", "-DP", "--defined-only", library}, &listing) != 0)
    throw Error("cannot list the functions of op_api: {}", listing);
  Arguments functions;
  std::istringstream lines(listing);
  for (std::string name, kind, rest; lines >> name >> kind && std::getline(lines, rest);) {
    const bool isPlainName = std::all_of(
        name.begin(), name.end(), [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; });
    if (kind == "T" && name.starts_with("aclnn") && isPlainName) functions.push_back(name);
  }
  return functions;
}

}  // namespace

AclnnLayer ReadLayer(const Project& project, const fs::path& library) {
  AclnnLayer layer{ExportedFunctions(library)};
  std::set<fs::path> headers = project.LayerCode();
  std::erase_if(headers, [](const fs::path& file) {
    return file.extension() != ".h" || !file.filename().native().starts_with("aclnn");
  });
  FollowIncludes(headers, project.LayerIncludes(), nullptr);
  for (const fs::path& header : headers) layer.headers[header.filename()] = header;
  return layer;
}

// A layer in a repository draws on the other operators there, and on the whole of the vendor's library.
bool NeedsMoreThanAsctwinHas(const Project& project, std::string_view complaint) {
  const auto says = [&](std::string_view words) { return complaint.find(words) != std::string_view::npos; };
  return says("file not found") || says("No such file") || says("undefined reference") ||
         !Repository(project.folder, {}).Root().empty();
}

std::string FirstError(const std::string& complaint) {
  std::istringstream lines(complaint);
  for (std::string line; std::getline(lines, line);) {
    if (line.find("error: ") != std::string::npos || line.find("undefined reference") != std::string::npos) return line;
  }
  return complaint;
}

}  // namespace asctwin
