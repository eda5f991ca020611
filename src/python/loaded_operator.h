// asctwin._native.Operator.
#pragma once

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "packages/operator_source.h"
#include "python/bindings.h"

namespace asctwin {

// Its address, type, shape, strides (empty if it is contiguous), and a Contents, or kHostValues.
using View = std::tuple<uintptr_t, std::string_view, Dimensions, Dimensions, int>;
using Views = std::vector<std::vector<View>>;
constexpr int kHostValues = 3;

struct LoadedOperator {
  LoadedOperator(const fs::path& word, const std::string& name, const std::string& soc,
                 const std::vector<fs::path>& includes, bool debug);

  DirectCall CallOf(const Views& views, const nb::list& attributes) const;

  std::shared_ptr<OperatorSource> source;
  std::shared_ptr<const Operator> op;
  AbsentTensors absentTensors;
  std::vector<ge::Format> formats;  // For each parameter. If it is empty, all tensors are in ND.
};

nb::class_<LoadedOperator> BindOperator(nb::module_& module);
// What only `asctwin test` needs.
void BindSweep(nb::module_& module, nb::class_<LoadedOperator> loaded);

}  // namespace asctwin
