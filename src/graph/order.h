// Finds a graph's nodes, and puts each after those that it depends on.
#pragma once

#include "graph/node.h"

namespace asctwin {

struct NodeOrder {
  std::vector<NodePointer> nodes;
  // The outputs and targets depend on this many of the first nodes, and on none of the rest.
  size_t neededCount = 0;
  // The first that was met, such as "'a' -> 'b' -> 'a'". Empty if there is none.
  std::string cycle;
};

NodeOrder OrderNodes(const GraphRoots& roots);

}  // namespace asctwin
