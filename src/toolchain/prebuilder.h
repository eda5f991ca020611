// Compiles ahead of time what a package's calls will need.
#pragma once

#include "toolchain/package.h"

namespace asctwin {

class Prebuilder {
 public:
  Prebuilder(OperatorSource& source, const PackageOptions& options, fs::path folder)
      : source_(source), options_(options), folder_(std::move(folder)) {}

  // The host code, and the plain and checked kernels of each operator that runs on the chip.
  void BuildFor(const Chip& chip) const;
  // Returns the original's path.
  fs::path Keep(const OperatorSource::Binary& binary) const;

 private:
  void BuildKernels(const Operator& op) const;

  OperatorSource& source_;
  const PackageOptions options_;
  const fs::path folder_;
};

}  // namespace asctwin
