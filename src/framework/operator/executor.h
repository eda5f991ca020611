// One call of an operator, tiled and ready to launch.
#pragma once

#include <memory>
#include <vector>

#include "framework/operator/call.h"
#include "framework/operator/tiling.h"
#include "runtime/launch.h"

namespace asctwin {

void RequireDeviceMemory(const TensorArgument& tensor, const std::string& label);
void RequireWorkspace(const void* workspace, uint64_t bytes, uint64_t needed);

class Executor {
 public:
  // Checks the call, tiles it and finds its kernel. Outputs must have their types and shapes.
  Executor(std::shared_ptr<const Operator> op, Call call);

  // Memory may be given or replaced up to here. Outputs whose shapes the kernel decides have them afterwards.
  TaskOutcome Run(void* workspace, uint64_t workspaceBytes, Stream& stream);

  const Operator& Op() const { return *op_; }
  Call& Arguments() { return call_; }
  const Call& Arguments() const { return call_; }
  const Tiling& TilingResult() const { return tiling_; }
  const Variant& ChosenVariant() const { return variant_; }
  // False where every output is empty, so that there is nothing to do.
  bool Launches() const { return kernel_.entry != nullptr; }

 private:
  std::shared_ptr<const Operator> op_;
  Call call_;
  Tiling tiling_;
  Variant variant_;
  Kernel kernel_{};
};

}  // namespace asctwin
