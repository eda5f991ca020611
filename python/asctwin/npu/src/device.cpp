// Registers the device with PyTorch. It is the only translation unit, since PyTorch's headers take most of the build.
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <ATen/ops/empty_like_native.h>
#include <torch/library.h>

#include "autograd_thread.h"
#include "capture.h"
#include "guard.h"

namespace asctwin::npu {
namespace {

struct Hooks final : at::PrivateUse1HooksInterface {
  bool isBuilt() const override { return true; }
  bool isAvailable() const override { return true; }
  bool hasPrimaryContext(c10::DeviceIndex) const override { return true; }
  c10::DeviceIndex deviceCount() const override { return 1; }
  c10::DeviceIndex getCurrentDevice() const override { return 0; }
  at::Device getDeviceFromPtr(void*) const override { return TheDevice(); }
  bool isPinnedPtr(const void* data) const override { return PinnedAllocator::Instance().Holds(data); }
  at::Allocator* getPinnedMemoryAllocator() const override { return &PinnedAllocator::Instance(); }
  void resizePrivateUse1Bytes(const c10::Storage& storage, size_t bytes) const override {
    TakeTurn();
    ResizeStorage(storage, bytes);
  }

  const at::Generator& getDefaultGenerator(c10::DeviceIndex index) const override {
    RequireIndex(index);
    return Generator::Default();
  }

  at::Generator getNewGenerator(c10::DeviceIndex index) const override {
    RequireIndex(index);
    return at::make_generator<Generator>();
  }
};

template <c10::BoxedKernel::BoxedKernelFunction* kernel>
void Implement(torch::Library& library, std::initializer_list<const char*> names) {
  for (const char* name : names) library.impl(name, torch::CppFunction::makeFromBoxedFunction<kernel>());
}

// Without it, `module.npu()` replaces the parameters, which unties shared ones and strands an optimiser.
bool CanShareDescription(const at::Tensor& a, const at::Tensor& b) {
  const auto isPlain = [](const at::Tensor& tensor) {
    return (tensor.is_cpu() || IsOnDevice(tensor)) && tensor.key_set().has(c10::DispatchKey::Dense) &&
           !tensor.key_set().has(c10::DispatchKey::Python);
  };
  return (isPlain(a) && isPlain(b)) || a.unsafeGetTensorImpl()->has_compatible_shallow_copy_type(b.key_set());
}

// Kernels take their outputs to be contiguous, and on a card these are, whatever the strides of `like`.
at::Tensor EmptyLikeOnCard(const at::Tensor& like, std::optional<at::ScalarType> type, std::optional<at::Layout> layout,
                           std::optional<at::Device> device, std::optional<bool> pinned,
                           std::optional<at::MemoryFormat> format) {
  return at::native::empty_like(like, type, layout, device, pinned, format.value_or(at::MemoryFormat::Contiguous));
}

void RecordStream(at::Tensor&, at::Stream) {}

// Python calls this once. An error here reaches it, which one in a static initialiser would not.
void Start(const c10::OperatorHandle&, torch::jit::Stack* stack) {
  Require(EnterContext());
  for (const c10::IValue& folder : torch::jit::pop(*stack).toList().vec())
    PythonLine::libraries.push_back(folder.toStringRef());
  // An operator from asctwin.load is checked whatever the process's mode, and must know which tensors are still empty.
  TrackUnwrittenMemory();
  c10::SetAllocator(kType, &DeviceAllocator::Instance());
  c10::SetStorageImplCreate(kType, MakeStorage);
  c10::impl::registerDeviceGuard(kType, new Guard);
  at::RegisterPrivateUse1HooksInterface(new Hooks);
  AutogradThread::StartIfMissed();
  stack->emplace_back(Generator::Default());
}

void Drain(const c10::OperatorHandle&, torch::jit::Stack*) { AutogradThread::Drain(); }

void NoteKernelOutput(const c10::OperatorHandle&, torch::jit::Stack* stack) {
  const at::Tensor tensor = torch::jit::pop(*stack).toTensor();
  TORCH_CHECK_NOT_IMPLEMENTED(!IsBeingCaptured(), "the loops that inductor compiles cannot be captured in a graph");
  if (IsOnDevice(tensor)) NoteTensorWritten(tensor);
}

void GetFormat(const c10::OperatorHandle&, torch::jit::Stack* stack) {
  stack->back() = static_cast<int64_t>(DescriptionOf(stack->back().toTensor().storage()).npu_format_);
}

void MakeInFormat(const c10::OperatorHandle&, torch::jit::Stack* stack) {
  const int64_t format = torch::jit::pop(*stack).toInt();
  const std::vector<int64_t> sizes = torch::jit::pop(*stack).toIntVector();
  stack->back() = NewInFormat(stack->back().toTensor(), sizes, format);
}

}  // namespace

TORCH_LIBRARY(asctwin_npu, library) {
  library.def("start(str[] libraries) -> Generator");
  library.def("drain() -> ()");
  library.def("note_written(Tensor tensor) -> ()");
  library.def("format_of(Tensor tensor) -> int");
  library.def("new_in_format(Tensor like, int[] sizes, int format) -> Tensor");
  Implement<GetFormat>(library, {"format_of"});
  Implement<MakeInFormat>(library, {"new_in_format"});
  Implement<Start>(library, {"start"});
  Implement<Drain>(library, {"drain"});
  Implement<NoteKernelOutput>(library, {"note_written"});
}

TORCH_LIBRARY_IMPL(aten, PrivateUse1, library) {
  library.impl("empty.memory_format", Empty);
  library.impl("empty_strided", EmptyStrided);
  library.impl("empty_like", EmptyLikeOnCard);
  library.impl("copy_", Copy);
  library.impl("set_", SetEmpty);
  library.impl("_local_scalar_dense", Item);
  library.impl("record_stream", RecordStream);
  library.impl("_has_compatible_shallow_copy_type", CanShareDescription);
  Implement<RunAsItIs>(
      library, {"as_strided", "view", "_reshape_alias", "unfold", "view_as_real", "view_as_complex", "is_set_to",
                "set_.source_Tensor", "set_.source_Storage", "native_dropout", "_efficientzerotensor"});
  Implement<RunAndGrow>(library, {"resize_", "set_.source_Storage_storage_offset"});
  // These have kernels for any device, which would refuse this one, or round otherwise than the CPU's.
  Implement<RunOnHost>(
      library, {"convolution", "_convolution", "convolution_backward", "native_layer_norm", "native_group_norm"});
}

TORCH_LIBRARY_IMPL(_, PrivateUse1, library) {
  library.fallback(torch::CppFunction::makeFromBoxedFunction<RunOnHost>());
}

TORCH_LIBRARY_IMPL(_, AutocastPrivateUse1, library) { library.fallback(torch::CppFunction::makeFallthrough()); }

}  // namespace asctwin::npu
