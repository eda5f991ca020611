// The arguments of one call of an operator, and what its prototype makes of them.
#pragma once

#include <optional>
#include <vector>

#include "asctwin/opdev/tensor_argument.h"
#include "framework/operator/operator.h"

namespace asctwin {

// How tiling counts an optional tensor that is not given, in GetInputShape(index) and its kin.
enum class AbsentTensors {
  AreSkipped,      // Later tensors move up, as in a graph or a hand-written layer.
  KeepTheirIndex,  // That index gives null, as in a generated aclnn call.
};

struct Call {
  explicit Call(const Operator& op) : tensors(op.Parameters().size()), attributes(op.definition.attributes.size()) {}

  // For each parameter, its tensors: none if it is absent, and any number if it is dynamic.
  std::vector<std::vector<TensorArgument>> tensors;
  // Those without a value take their defaults.
  std::vector<Attribute> attributes;
  // What a hand-written layer passes beyond the OpDef's. Host code sees them in place of its private ones.
  std::vector<Attribute> furtherAttributes;
  AbsentTensors absentTensors = AbsentTensors::AreSkipped;
};

// The combinations that fit the call, best first. A tensor whose type is Undefined fits any. None is an Error.
std::vector<const Combination*> MatchCombinations(const Operator& op, const Call& call);

// Gives each tensor the combination's type and format.
void Apply(const Operator& op, const Combination& combination, Call& call);

// Which function a node is for. They differ in the inputs whose values they get.
enum class HostStage { Inference, Tiling };

bool DependsOnValues(const Operator& op, size_t parameter, HostStage stage);

gert::ComputeNodeInfo MakeNode(const Operator& op, const Call& call, AbsentTensors absent, HostStage stage);

// Fills in the type of each output whose type is Undefined, and the shape of each that `hasShape` does not mark.
void InferOutputs(const Operator& op, Call& call, const std::vector<bool>& hasShape);

}  // namespace asctwin
