// What operators ask of their arguments. Each Error names the parameter, the rule, and what was given.
#pragma once

#include "base/error.h"
#include "hostops/arguments.h"

namespace asctwin::hostops {

void RequireType(const Tensor& tensor, TypeSet allowed);
void RequireSameType(const Tensor& tensor, const Tensor& model);
// As PyTorch allows for a result: no float into an integer, and nothing but bool into bool.
void RequireHolds(const Output& out, ElementType result);

void RequireRank(const Tensor& tensor, int64_t lowest, int64_t highest);
void RequireShape(const Tensor& tensor, const Dimensions& shape);

// Counts from the end if it is negative. A tensor of rank 0 has the axis 0, as in PyTorch.
int64_t AxisOf(int64_t dim, int64_t rank, std::string_view name);
Dimensions BroadcastShape(const Tensor& first, const Tensor& second);
ElementType PromotedType(const Tensor& first, const Tensor& second);

// For a documented rule that Jittor's Ascend back end breaks, and ships with. `require` holds the call to the rule. If
// it throws an Error, the call still runs, and the checker warns of it.
template <class Require>
void Concede(const Phase& phase, Require require) {
  try {
    if (phase.brokenRules != nullptr) require();
  } catch (const Error& broken) {
    phase.brokenRules->emplace_back(broken.what());
  }
}

// For an option that the vendor's operator has.
[[noreturn]] void RefuseOption(std::string_view what);

// Such as "[2, 3]".
std::string Shown(const Dimensions& dimensions);

}  // namespace asctwin::hostops
