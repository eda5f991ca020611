// Compiles ahead of time what a package's calls will need.
#pragma once

#include "packages/package_builder.h"

namespace asctwin {

class KernelBuilder;

class Prebuilder {
 public:
  Prebuilder(OperatorSource& source, const PackageOptions& options, fs::path folder)
      : source_(source), options_(options), folder_(std::move(folder)) {}

  // The host code, and the plain and checked kernels of each operator that runs on the chip.
  void BuildFor(const Chip& chip);
  // Copies it into the folder, and returns the original's path.
  fs::path Keep(const OperatorSource::Binary& binary);

  // The names of the files in the folder, by their keys.
  const std::map<std::string, std::string>& Kept() const { return kept_; }
  const std::set<fs::path>& FilesRead() const { return filesRead_; }

 private:
  void BuildKernels(const Operator& op);
  void NoteComputedIncludes(const KernelBuilder& builder, const Operator& op);

  OperatorSource& source_;
  const PackageOptions options_;
  const fs::path folder_;
  std::mutex mutex_;
  std::map<std::string, std::string> kept_;
  std::set<fs::path> filesRead_;
};

}  // namespace asctwin
