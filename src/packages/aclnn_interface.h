// The aclnn functions of a project, which only pass their calls on to asctwin.
#pragma once

#include "packages/operator_source.h"
#include "toolchain/build/aclnn_layer.h"

namespace asctwin {

// Generated pairs give way to hand-written functions of their names.
class AclnnInterface {
 public:
  AclnnInterface(const Project& project, const std::vector<std::shared_ptr<const Operator>>& operators,
                 const AclnnLayer& layer);

  // The second phases.
  const Arguments& Functions() const { return functions_; }
  // The headers also go into the folder's aclnnop, where programs look for those of built-in operators.
  void WriteHeaders(const fs::path& folder) const;
  // `objects` go into the library too.
  void Link(const fs::path& library, const fs::path& scratch, const Arguments& objects = {}) const;
  // For cache recipes.
  Arguments Identity() const;

 private:
  Arguments functions_;
  std::map<std::string, std::string> headers_;
  std::string definitions_;
};

// A library with the source's aclnn functions, for this process alone: it needs no package around it. If there is an
// `example`, the library also holds that program, whose `main` can then be called.
fs::path BuildLooseInterface(const std::shared_ptr<OperatorSource>& source, const Chip& chip, const fs::path& example);

// The aclnn functions of this library then run the source's operators.
void AttachSource(const fs::path& library, std::shared_ptr<OperatorSource> source);

}  // namespace asctwin
