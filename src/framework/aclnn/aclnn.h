// The aclnn interface that an OpDef implies. The generator and the call itself both go by this list.
#pragma once

#include <span>
#include <vector>

#include "asctwin/acl/package_entry.h"
#include "framework/operator/operator.h"

namespace asctwin {

struct AclnnParameter {
  enum class Kind { Tensor, TensorList, Scalar, ScalarList, IntArray, FloatArray, BoolArray, Bool, Int, Float, String };
  Kind kind;
  bool isAttribute;
  size_t index;  // Among the operator's parameters, or its attributes.
};

// Inputs, attributes and then outputs, without those that were added after `version`.
// An in-place output is passed as its input, and a list of lists cannot be passed, so it keeps its default.
std::vector<AclnnParameter> AclnnSignature(const Operator& op, uint32_t version);
uint32_t LatestVersion(const Operator& op);

// The first phase.
void PrepareAclnn(std::shared_ptr<const Operator> op, uint32_t version, std::span<const AscTwinArgument> arguments,
                  uint64_t* workspaceSize, aclOpExecutor** executor);

}  // namespace asctwin
