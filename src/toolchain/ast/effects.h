// What a piece of device code may do, itself or through the functions that it calls.
#pragma once

#include <unordered_map>

#include "toolchain/ast/syntax_tree.h"

namespace asctwin {

enum Effect : unsigned {
  kUsesVolatile = 1,
  kFences = 2,
  kMeetsWarp = 4,
  kBranches = 8,  // It is only passed on from the user's functions that also meet their warp.
  kStartsThreads = 16,
};

class Effects {
 public:
  explicit Effects(const SyntaxTree& tree);

  // A set of Effect bits.
  unsigned Of(const Node& code) const;

  // The user's functions, with every instance of a template that some code calls.
  std::vector<Node> usersFunctions;

 private:
  struct Summary {
    unsigned effects = 0;
    std::vector<Node> callees;
  };

  Summary Summarize(const Node& code) const;
  unsigned OfCall(const Node& callee) const;

  const DeviceCode& code_;
  std::unordered_map<Node, Summary, Node::Hash> functions_;
};

}  // namespace asctwin
