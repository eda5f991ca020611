// asctwin._native, which knows tensors only by their addresses.
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "base/error.h"
#include "check/report/fingerprint.h"
#include "check/report/sarif.h"
#include "profile/recorder.h"
#include "profile/views/views.h"
#include "python/loaded_operator.h"
#include "runtime/memory/device_memory.h"
#include "runtime/system.h"

namespace asctwin {
namespace {

auto DeviceBytes(size_t count) {
  std::byte* memory = AllocateOnDevice(count).release();
  const nb::capsule owner(memory, [](void* address) noexcept { FreeDeviceMemory()(static_cast<std::byte*>(address)); });
  return nb::ndarray<nb::numpy, uint8_t>(memory, {count}, owner);
}

uintptr_t AddressOf(nb::handle array) {
#if defined(Py_LIMITED_API) && Py_LIMITED_API < 0x030B0000
  // The stable ABI only has buffers from Python 3.11 on.
  return nb::cast<uintptr_t>(array.attr("__array_interface__")["data"][0]);
#else
  Py_buffer buffer;
  if (PyObject_GetBuffer(array.ptr(), &buffer, PyBUF_SIMPLE) != 0) throw nb::python_error();
  const auto address = reinterpret_cast<uintptr_t>(buffer.buf);
  PyBuffer_Release(&buffer);
  return address;
#endif
}

void Translate(const std::exception_ptr& thrown, void*) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const nb::object type = nb::module_::import_("asctwin._errors").attr("Error");
    const nb::object raised = type(Text(error.what()));
    constexpr const char* kCauses[] = {"refusal", "crash", "bad tiling", "unknown shape"};
    raised.attr("code") = error.CodeOr(0);
    raised.attr("_cause") = kCauses[static_cast<int>(error.TheCause())];
    PyErr_SetObject(type.ptr(), raised.ptr());
  }
}

}  // namespace

nb::str Text(std::string_view bytes) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "replace"));
}

nb::tuple ToPython(const DirectResult& result) {
  nb::list texts;
  for (const Finding& finding : result.findings) texts.append(Text(finding.Render(false)));
  return nb::make_tuple(Text(result.failure), ToJson(result.findings), texts);
}

}  // namespace asctwin

NB_MODULE(_native, module) {
  using namespace asctwin;
  // PyTorch's registry holds operators until the process ends.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(Translate);
  module.def("device_bytes", DeviceBytes);
  module.def("address_of", AddressOf);
  module.def("checker_notes", [] { return Reporter::Instance().Notes(); });
  module.def("destination_of", [](const fs::path& path) {
    const fs::path file = DestinationOf(path);
    return file.empty() ? std::nullopt : std::optional(file);
  });
  module.def("write_file", [](const fs::path& path, const nb::bytes& content) {
    WriteFile(path, {content.c_str(), content.size()});
  });
  module.def("as_sarif", AsSarif);
  module.def("read_baseline", [](const std::string& option, const fs::path& path) { ReadBaseline(option, path); });
  module.def("start_profile", [] { profile::Recorder::Instance().Start(); });
  module.def("stop_profile", [] { return profile::Recorder::Instance().Stop(); });
  module.def("profile_report", profile::AsReport);
  module.def("profile_summary", profile::AsSummary);
  module.def("profile_trace", profile::AsTrace);
  module.def("profile_page", profile::AsPage);
  module.def("is_profiling", profile::IsProfiling);
  BindKernels(module);
  BindMatmulTiling(module);
  BindSweep(module, BindOperator(module));
}
