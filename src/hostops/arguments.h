// The arguments of a natively computed operator, as its function gets them.
//
// That function is called in both phases, and has this shape:
//
//   void Example(const Phase& phase, const Tensor& self, const Output& out) {
//     RequireShape(out, self.shape);  // An Error is 161002.
//     if (phase.onlyChecks) return;
//     ...                             // Only now do the tensors have memory, and no input overlaps an output.
//   }
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "asctwin/opdev/tensor_argument.h"

struct aclTensor;

namespace asctwin::hostops {

struct Phase {
  bool onlyChecks;
  TypeSet types;  // Those of the operator's row, to which its first tensor has been held.
  std::vector<std::string>* brokenRules = nullptr;  // Where Concede notes them. Null if nobody asks.
};

struct Tensor : TensorArgument {
  int64_t Rank() const { return std::ssize(shape); }

  std::string name;  // The parameter's, for errors.
  std::shared_ptr<aclTensor> handle;
};

// Its elements are distinct in memory.
struct Output : Tensor {
  // For a result whose size depends on the data: the caller's tensor becomes a dense one of this shape.
  void Report(const Dimensions& resultShape) const;
};

// An aclScalar. long double holds every 64-bit integer exactly.
struct Number {
  // The low 64 bits of an integer.
  int64_t Wrapped() const {
    return value >= -0x1p63L && value < 0x1p64L ? static_cast<int64_t>(static_cast<__int128>(value)) : 0;
  }

  std::string name;
  ElementType type;
  long double value;
};

}  // namespace asctwin::hostops
