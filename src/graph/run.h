// Runs a plan: infers each step's types and shapes from its actual inputs, and launches it.
#pragma once

#include "graph/plan.h"

namespace asctwin {

std::vector<ge::Tensor> RunPlan(const Plan& plan, const std::vector<ge::Tensor>& inputs);

}  // namespace asctwin
