// A graph that has been checked and put in order. It shares nothing that can change with the nodes it was made from.
#pragma once

#include "framework/operator/operator.h"
#include "graph/descriptions.h"
#include "graph/node.h"

namespace asctwin {

// Each tensor of a run has a number.
struct Slot {
  size_t value;
  Declared declared;
};

// One call of an operator.
struct Step {
  std::string label;
  std::shared_ptr<const Operator> op;
  // For each parameter: its tensors, and for an output the input that it overwrites.
  std::vector<std::vector<Slot>> slots;
  std::vector<std::optional<size_t>> overwrites;
  std::vector<Attribute> attributes;
};

struct Plan {
  struct Source {
    std::string label;
    Slot slot;
  };

  // In the order of RunGraph's inputs.
  std::vector<Source> feeds;
  std::vector<std::pair<Source, ge::Tensor>> constants;
  std::vector<Step> steps;
  std::vector<Slot> results;
  // For each value: how often steps and results read it.
  std::vector<size_t> readCounts;
};

// An Error for whatever is wrong that does not depend on the inputs.
Plan MakePlan(const GraphRoots& roots);

}  // namespace asctwin
