// One call of an operator on files, with its arguments given as text: `asctwin call`.
#pragma once

#include "packages/operator_source.h"

namespace asctwin {

// Each entry is NAME=VALUE. A dynamic parameter's name repeats.
struct FileCall {
  std::string operatorName;
  Arguments inputs;
  Arguments outputs;
  Arguments attributes;
  Arguments shapes;
  Arguments types;
  Arguments formats;
  bool verbose = false;
};

// The files that entries of -i or -o name.
std::vector<fs::path> FilesAmong(const Arguments& entries);

// Whether the kernel ran to its end, in which case the outputs have been written.
bool CallOnFiles(OperatorSource& source, const FileCall& request);

}  // namespace asctwin
