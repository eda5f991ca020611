// The aclnn pair of an operator, as source text.
#pragma once

#include <set>
#include <string>

#include "base/files.h"
#include "framework/operator/operator.h"

namespace asctwin {

struct AclnnSource {
  std::string header;
  std::string definitions;
  std::vector<std::string> functions;  // The second phases.
};

// The pair that users call lies in a package. The inner one lies in a hand-written layer, which alone calls it.
enum class AclnnPair { Public, Inner };

AclnnSource GenerateAclnn(const Operator& op, AclnnPair pair = AclnnPair::Public);

// The spellings of the operator's name in the names of its headers.
std::set<std::string> HeaderStems(const Operator& op, const fs::path& projectFolder);

}  // namespace asctwin
