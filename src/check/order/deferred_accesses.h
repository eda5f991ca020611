// A fast path. A core seldom comes back to the same bytes of GM, so its accesses only enter the history of its pipes
// once a later one could conflict with them.
#pragma once

#include <memory>

#include "check/context.h"
#include "check/scatter.h"

namespace asctwin {

template <class Touch>
class DeferredAccesses {
 public:
  struct Entry {
    Touch touch;
    Pipe pipe;
    bool writes;
    Range range;
    std::shared_ptr<const Scatter> scatter = nullptr;  // If there is one, the range is only its hull.
  };

  // Those that start in one tensor are kept together, and recorded together.
  template <class Record>
  void Add(Range tensor, Entry entry, Record record) {
    constexpr size_t kMostTensors = 16;
    auto list = std::ranges::find(lists_, tensor, &List::tensor);
    if (list == lists_.end() && lists_.size() == kMostTensors) {
      for (List& known : lists_) Empty(known, record);
      lists_.clear();
    }
    if (lists_.empty() || list == lists_.end()) list = lists_.insert(lists_.end(), {tensor});
    Range& hull = list->hulls[entry.pipe == Pipe::V ? 1 : 0][entry.writes ? 1 : 0];
    hull = hull.Empty() ? entry.range
                        : Range{std::min(hull.begin, entry.range.begin), std::max(hull.end, entry.range.end)};
    list->entries.push_back(std::move(entry));
  }

  // Calls record(entry, range) for all that an access within `hull` may conflict with. Threads are in order with
  // earlier ones, which they have been compared with in their own way.
  template <class Record>
  void RecordRivalsOf(Range hull, bool writes, bool isByThreads, Record record) {
    for (List& list : lists_) {
      const auto meets = [&](const Range(&hulls)[2]) {
        return hulls[1].Meets(hull) || (writes && hulls[0].Meets(hull));
      };
      if (meets(list.hulls[0]) || (!isByThreads && meets(list.hulls[1]))) Empty(list, record);
    }
  }

 private:
  struct List {
    Range tensor;
    Range hulls[2][2] = {};  // By whether they are of threads, and whether they write.
    std::vector<Entry> entries = {};
  };

  template <class Record>
  static void Empty(List& list, Record record) {
    for (const Entry& entry : list.entries) {
      if (!entry.scatter) record(entry, entry.range);
      for (const Range range : entry.scatter ? entry.scatter->Joined() : std::vector<Range>()) record(entry, range);
    }
    list.entries.clear();
    for (auto& hulls : list.hulls) hulls[0] = hulls[1] = {};
  }

  std::vector<List> lists_;
};

}  // namespace asctwin
