// What the kernel language needs: compiling the Ascend C that it writes, and launching it.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "device/launch/launch.h"
#include "python/bindings.h"
#include "python/direct_launch.h"
#include "runtime/system.h"
#include "toolchain/driver/generated_kernel.h"

namespace asctwin {
namespace {

using BufferFields = std::tuple<size_t, uintptr_t, uint64_t, bool, int>;

class LoadedKernel {
 public:
  LoadedKernel(const std::string& source, std::string_view soc, bool checked, bool debug, bool autoSync,
               const std::optional<fs::path>& cache)
      : chip_(FindChip(soc)),
        entry_(Load({source, chip_.architecture, checked, debug, cache.value_or(CacheFolder())})),
        autoSync_(autoSync) {}

  // Null where there is nothing to tell.
  nb::object Launch(uint32_t blocks, uintptr_t stream, const nb::bytes& arguments,
                    const std::vector<BufferFields>& buffers, std::optional<std::string_view> check) const {
    const auto* first = static_cast<const std::byte*>(arguments.data());
    DirectLaunch launch{
        &chip_, entry_, autoSync_, blocks, reinterpret_cast<aclrtStream>(stream), {first, first + arguments.size()},
        {}};
    for (const auto& [offset, address, bytes, isWritable, contents] : buffers) {
      launch.buffers.push_back(
          {offset, reinterpret_cast<std::byte*>(address), bytes, isWritable, static_cast<Contents>(contents)});
    }
    const auto mode = check ? std::optional(ParseCheckMode(*check, "check")) : std::nullopt;
    const DirectResult result = [&] {
      const nb::gil_scoped_release released;
      return LaunchDirectly(launch, mode);
    }();
    if (result.failure.empty() && result.findings.empty()) return nb::none();
    return ToPython(result);
  }

 private:
  const Chip& chip_;
  void (*entry_)(void*);
  bool autoSync_;
};

const char* ProcessCheckMode() {
  const CheckMode mode = Reporter::Instance().Mode();
  return mode == CheckMode::Off ? "off" : mode == CheckMode::Warn ? "warn" : "error";
}

// Its full name, its cube cores, and the bytes of its L1, L0C and UB.
auto DescribeChip(std::string_view name) {
  const Chip& chip = name.empty() ? CurrentChip() : FindChip(name);
  return std::tuple(chip.name, chip.cubeCores, chip.architecture->l1Bytes, chip.architecture->l0cBytes,
                    chip.architecture->ubBytes);
}

}  // namespace

void BindKernels(nb::module_& module) {
  module.attr("MAX_BLOCKS") = kMaxBlocks;
  module.def("check_mode", ProcessCheckMode);
  module.def("describe_chip", DescribeChip);
  nb::class_<LoadedKernel>(module, "Kernel")
      .def(nb::init<std::string, std::string_view, bool, bool, bool, std::optional<fs::path>>(), nb::arg(), nb::arg(),
           nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::call_guard<nb::gil_scoped_release>())
      .def("launch", &LoadedKernel::Launch, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
}

}  // namespace asctwin
