// Matches a node's ports and attributes to its operator's OpDef.
#pragma once

#include "graph/plan.h"

namespace asctwin {

struct ValueNumbers {
  // The number of the value that an input reads.
  std::function<size_t(const Edge&)> read;
  // The number of the node's first output. The others follow it.
  size_t firstOutput;
  // A number for an output that the OpDef needs and the prototype lacks.
  std::function<size_t()> spare;
};

Step Bind(const GraphNode& node, std::shared_ptr<const Operator> op, const ValueNumbers& numbers);

}  // namespace asctwin
