// The aclnn pair of an operator, as source text.
#pragma once

#include <string>

#include "framework/operator/operator.h"

namespace asctwin {

struct AclnnSource {
  std::string header;
  std::string definitions;
  std::vector<std::string> functions;  // The second phases.
};

AclnnSource GenerateAclnn(const Operator& op);

}  // namespace asctwin
