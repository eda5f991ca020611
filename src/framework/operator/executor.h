// One call of an operator, tiled and ready to launch.
#pragma once

#include <memory>
#include <vector>

#include "framework/operator/call.h"
#include "runtime/launch.h"

namespace asctwin {

// What the operator's tiling function decided.
struct Tiling {
  std::vector<std::byte> data;
  uint64_t key = 0;
  uint32_t blocks = 0;
  uint64_t workspaceBytes = 0;    // With the system's part.
  uint32_t localMemoryBytes = 0;  // The UB that the kernel keeps from the SIMT cache. 0 if tiling did not say.
  bool initializesOutputs = false;
  bool asksForBatchMode = false;
};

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
  void Tile();

  std::shared_ptr<const Operator> op_;
  Call call_;
  Tiling tiling_;
  Variant variant_;
  Kernel kernel_{};
};

}  // namespace asctwin
