#include "graph/order.h"

#include <fmt/format.h>

#include <unordered_map>

namespace asctwin {
namespace {

// Depth first, on a stack of its own, since a graph may be deeper than the thread's.
class Walk {
 public:
  void From(const NodePointer& root) {
    if (root) Enter(root);
    while (!path_.empty()) {
      Visit& visit = path_.back();
      if (visit.next < visit.predecessors.size()) {
        Enter(visit.predecessors[visit.next++]);
        continue;
      }
      isOnPath_[visit.node.get()] = false;
      order.nodes.push_back(std::move(visit.node));
      path_.pop_back();
    }
  }

  NodeOrder order;

 private:
  struct Visit {
    NodePointer node;
    std::vector<NodePointer> predecessors;
    size_t next = 0;
  };

  void Enter(const NodePointer& node) {
    const auto [entry, isNew] = isOnPath_.try_emplace(node.get(), true);
    if (isNew) {
      path_.push_back({node, node->Predecessors()});
    } else if (entry->second && order.cycle.empty()) {
      order.cycle = DescribeCycleThrough(*node);
    }
  }

  std::string DescribeCycleThrough(const GraphNode& start) const {
    constexpr size_t kMostNamed = 8;
    std::string text = fmt::format("'{}'", start.name);
    size_t length = 0;
    for (auto visit = path_.rbegin(); visit->node.get() != &start; ++visit) {
      if (++length <= kMostNamed) text += fmt::format(" -> '{}'", visit->node->name);
    }
    if (length > kMostNamed) text += fmt::format(" -> {} more", length - kMostNamed);
    return fmt::format("{} -> '{}'", text, start.name);
  }

  std::vector<Visit> path_;
  std::unordered_map<const GraphNode*, bool> isOnPath_;
};

}  // namespace

NodeOrder OrderNodes(const GraphRoots& roots) {
  Walk walk;
  for (const GraphRoots::Output& output : roots.outputs) walk.From(output.node);
  for (const NodePointer& target : roots.targets) walk.From(target);
  walk.order.neededCount = walk.order.nodes.size();
  for (const NodePointer& input : roots.inputs) walk.From(input);
  for (const NodePointer& added : roots.added) walk.From(added);
  return std::move(walk.order);
}

}  // namespace asctwin
