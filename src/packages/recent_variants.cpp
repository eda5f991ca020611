#include "packages/recent_variants.h"

#include <nlohmann/json.hpp>

#include "toolchain/cache/cache.h"

namespace asctwin {
namespace {

using RecentRow = std::tuple<std::vector<ElementType>, std::vector<ge::Format>, std::vector<bool>, uint64_t, bool>;

// The name changes with each build of asctwin, so the contents need no version.
fs::path ListOfRecent(const fs::path& project, const Operator& op) {
  return CacheFolder() / "recent" / Digest({project, op.name, std::string(op.chip.name)});
}

}  // namespace

std::vector<Variant> RecentVariants(const fs::path& project, const Operator& op) try {
  std::vector<Variant> variants;
  if (!fs::exists(ListOfRecent(project, op))) return variants;
  for (const auto& [types, formats, present, key, checked] :
       nlohmann::json::parse(ReadFile(ListOfRecent(project, op))).get<std::vector<RecentRow>>()) {
    const Variant variant{{types, formats}, present, key, checked};
    if (present.size() == types.size() && std::ranges::count(op.Combinations(), variant.combination) != 0)
      variants.push_back(variant);
  }
  return variants;
} catch (const nlohmann::json::exception&) {
  return {};
}

void NoteRecentVariant(const fs::path& project, const Operator& op, const Variant& variant) {
  static std::mutex mutex;
  static std::map<fs::path, std::vector<RecentRow>> lists;
  const std::lock_guard lock(mutex);
  const fs::path file = ListOfRecent(project, op);
  const RecentRow row{variant.combination.types, variant.combination.formats, variant.present, variant.key,
                      variant.checked};
  if (std::ranges::count(lists[file], row) != 0) return;
  lists[file].push_back(row);
  fs::create_directories(file.parent_path());
  WriteFile(file, nlohmann::json(lists[file]).dump());
}

}  // namespace asctwin
