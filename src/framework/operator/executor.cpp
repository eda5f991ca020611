#include "framework/operator/executor.h"

#include "asctwin/acl/descriptors.h"
#include "device/global_memory.h"
#include "framework/operator/recording.h"
#include "numerics/elements.h"
#include "runtime/api_call.h"
#include "runtime/memory/device_memory.h"
#include "runtime/system.h"
#include "simd/simd.h"

namespace asctwin {
namespace {

// For each output whose shape the kernel decides: the rank, and room for eight dimensions.
constexpr size_t kWordsPerReportedShape = 9;

// Gathers the addresses that a kernel takes, and owns the memory that is only made for one launch.
class KernelArguments {
 public:
  KernelArguments(const Operator& op, const Call& call) : op_(op), call_(call) {
    for (size_t i = 0; i < call.tensors.size(); ++i) {
      const auto input = op.InPlaceInput(i);
      const bool shared = input && SameMemory(call.tensors[*input], call.tensors[i]);
      dense_.push_back(shared ? dense_[*input] : std::vector<std::byte*>());
      for (size_t member = 0; !shared && member < call.tensors[i].size(); ++member)
        dense_[i].push_back(MakeDense(i, call.tensors[i][member]));
      for (size_t member = 0; IsChecking() && member < dense_[i].size(); ++member) NoteRegion(i, member);
      const bool isList = op.Parameters()[i].presence == ops::DYNAMIC;
      addresses.push_back(isList ? MakeList(i) : dense_[i].empty() ? nullptr : dense_[i][0]);
    }
  }

  std::byte* AddBytes(const void* data, uint64_t bytes, const char* name, Region::Role role = Region::Role::Input) {
    std::byte* address = owned_.emplace_back(CopyToDevice(data, bytes)).get();
    if (IsChecking()) regions.push_back({RangeOf(address, bytes), role, name});
    return address;
  }

  void InitializeOutputs(const Combination& combination) {
    const size_t row =
        std::find(op_.Combinations().begin(), op_.Combinations().end(), combination) - op_.Combinations().begin();
    for (size_t i = op_.InputCount(); i < dense_.size(); ++i) {
      const auto& values = op_.Parameters()[i].initialValues;
      for (size_t member = 0; !values.empty() && member < dense_[i].size(); ++member) {
        const TensorArgument& tensor = call_.tensors[i][member];
        const simd::Loop fill = simd::FindElementwise(Op::Copy, tensor.type);
        if (fill == nullptr) throw Error("InitValue is not supported for {}", NameOf(tensor.type));
        uint64_t element = 0;
        StoreNumber(&element, tensor.type, values[row % values.size()].value);
        fill(dense_[i][member], {&element, true}, {}, tensor.Count());
        NoteWritten(dense_[i][member], tensor.Bytes());
      }
    }
  }

  // For a launch that the checker has not watched.
  void NoteOutputsWritten() const {
    for (size_t i = op_.InputCount(); i < dense_.size(); ++i) {
      for (size_t member = 0; member < dense_[i].size(); ++member) {
        const TensorArgument& tensor = call_.tensors[i][member];
        NoteWritten(dense_[i][member], dense_[i][member] == tensor.Data() ? tensor.Reach() : tensor.Bytes());
      }
    }
  }

  // Copies results into the outputs that are not contiguous.
  void WriteBack() const {
    for (size_t i = op_.InputCount(); i < dense_.size(); ++i) {
      for (size_t member = 0; member < dense_[i].size(); ++member) {
        const TensorArgument& tensor = call_.tensors[i][member];
        if (!tensor.hostValues && !tensor.IsContiguous() && dense_[i][member] != tensor.Data())
          tensor.CopyFrom(dense_[i][member]);
      }
    }
  }

  std::vector<void*> addresses;
  std::vector<Region> regions;

 private:
  static bool SameMemory(const std::vector<TensorArgument>& a, const std::vector<TensorArgument>& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [](const auto& x, const auto& y) { return x.Data() == y.Data() && x.strides == y.strides; });
  }

  std::byte* MakeDense(size_t parameter, const TensorArgument& tensor) {
    if (tensor.hostValues || (tensor.Count() == 0 && tensor.Data() == nullptr))
      return owned_.emplace_back(CopyToDevice(tensor.Data(), tensor.Bytes())).get();
    RequireDeviceMemory(tensor, op_.Label(parameter));
    if (tensor.IsContiguous() || op_.Parameters()[parameter].takesStrides) return tensor.Data();
    if (BitsOf(tensor.type) < 8)
      throw Error("{} must be contiguous, since its type is {}", op_.Label(parameter), NameOf(tensor.type));
    // Outputs too, since a kernel may add to them or leave some of them alone.
    std::byte* dense = owned_.emplace_back(AllocateOnDevice(tensor.Bytes())).get();
    tensor.CopyTo(dense);
    return dense;
  }

  void NoteRegion(size_t parameter, size_t member) {
    const ops::OpParamDef& declared = op_.Parameters()[parameter];
    const TensorArgument& tensor = call_.tensors[parameter][member];
    const bool mayStayUnwritten =
        op_.InPlaceInput(parameter) || declared.shapeFromKernel || declared.takesStrides ||
        !declared.initialValues.empty() || std::any_of(regions.begin(), regions.end(), [&](const Region& earlier) {
          return earlier.range.begin == reinterpret_cast<uintptr_t>(dense_[parameter][member]);
        });
    const auto role = !op_.IsOutput(parameter) ? Region::Role::Input
                      : mayStayUnwritten       ? Region::Role::InPlace
                                               : Region::Role::Output;
    regions.push_back(
        {RangeOf(dense_[parameter][member], declared.takesStrides ? tensor.Reach() : tensor.Bytes()), role,
         fmt::format("{}{} ({})", op_.Label(parameter),
                     declared.presence == ops::DYNAMIC ? fmt::format("[{}]", member) : "", Describe(tensor)),
         CurrentDevice().memory.Nearest(dense_[parameter][member]).value_or(Allocation()).isPadded});
  }

  // In the layout that ListTensorDesc reads. The first header also holds the count, and each other its index.
  std::byte* MakeList(size_t parameter) {
    const auto& tensors = call_.tensors[parameter];
    std::vector<uint64_t> words = {0};
    for (size_t member = 0; member < tensors.size(); ++member) {
      const Dimensions& shape = tensors[member].KernelShape();
      words.push_back((member == 0 ? tensors.size() : member) << 32 | shape.size());
      words.insert(words.end(), shape.begin(), shape.end());
      if (shape.empty()) words.push_back(0xFFFFFFFF);
    }
    words[0] = words.size() * sizeof(uint64_t);
    for (const std::byte* data : dense_[parameter]) words.push_back(reinterpret_cast<uintptr_t>(data));
    return AddBytes(words.data(), words.size() * sizeof(uint64_t), "a tensor list");
  }

  const Operator& op_;
  const Call& call_;
  std::vector<std::vector<std::byte*>> dense_;
  std::vector<DeviceBuffer> owned_;
};

void TakeReportedShapes(const Operator& op, Call& call, const uint64_t* words) {
  for (size_t i = op.InputCount(); i < call.tensors.size(); ++i) {
    if (!op.Parameters()[i].shapeFromKernel) continue;
    const uint64_t* report = std::exchange(words, words + kWordsPerReportedShape);
    if (call.tensors[i].empty()) continue;
    // Bit 31 of the rank only says that the words have 64 bits.
    const size_t rank = std::min<size_t>(*report & 0xFF, kWordsPerReportedShape - 1);
    TensorArgument& output = call.tensors[i][0];
    const TensorArgument reported = TensorArgument::Dense(output.type, Dimensions(report + 1, report + 1 + rank));
    if (reported.Count() > output.Count())
      throw Error("the kernel reports {} as {}, but it has room for {}", op.Label(i), Describe(reported),
                  Describe(output));
    output.shape = output.storageShape = reported.shape;
    output.strides = reported.strides;
  }
}

}  // namespace

void RequireDeviceMemory(const TensorArgument& tensor, const std::string& label) {
  if (tensor.Count() == 0) return;
  if (tensor.Data() == nullptr) throw Error("{} has no memory", label).WithCode(ACLNN_ERR_PARAM_NULLPTR);
  if (!CurrentDevice().memory.IsMapped(tensor.Data(), tensor.Reach())) {
    throw Error("{} must be in memory from aclrtMalloc, but its {} bytes at {} are not", label, tensor.Reach(),
                tensor.storage);
  }
  if (IsChecking()) CheckWithinAllocation(tensor.Data(), tensor.Reach(), label);
}

void RequireWorkspace(const void* workspace, uint64_t bytes, uint64_t needed) {
  if (needed != 0 && workspace == nullptr)
    throw Error("the workspace must not be null, since {} bytes are needed", needed).WithCode(ACLNN_ERR_PARAM_NULLPTR);
  if (bytes < needed) throw Error("the workspace must have {} bytes, but has {}", needed, bytes);
  if (needed != 0 && IsChecking()) CheckWithinAllocation(workspace, needed, "the workspace");
}

Executor::Executor(std::shared_ptr<const Operator> op, Call call) : op_(std::move(op)), call_(std::move(call)) {
  variant_.combination = *MatchCombinations(*op_, call_).front();
  Apply(*op_, variant_.combination, call_);
  bool hasOutputs = false;
  bool hasWork = op_->definition.aiCore.launchesWhenEmpty;
  for (size_t i = 0; i < call_.tensors.size(); ++i) {
    variant_.present.push_back(!call_.tensors[i].empty());
    for (const TensorArgument& tensor : call_.tensors[i]) {
      hasOutputs |= op_->IsOutput(i);
      hasWork |= op_->IsOutput(i) && tensor.Count() != 0;
    }
  }
  if (hasOutputs && !hasWork) {
    if (IsChecking()) tiling_.failure = CheckTilingOfEmptyCall(*op_, call_);
    return;
  }
  tiling_ = RunTiling(*op_, call_);
  variant_.key = tiling_.key;
  variant_.checked = WantsCheckedBuild();
  kernel_ = op_->KernelFor(variant_);
}

TaskOutcome Executor::Run(void* workspace, uint64_t workspaceBytes, Stream& stream) {
  const bool runs = stream.RunsTasks();
  if (tiling_.failure) stream.Fail(Error("{}", *tiling_.failure).WithCode(ACL_ERROR_RT_VECTOR_CORE_EXCEPTION));
  if (!Launches() || !runs) return {!Launches()};
  const uint64_t needed = tiling_.workspaceBytes;
  RequireWorkspace(workspace, workspaceBytes, needed);

  KernelArguments arguments(*op_, call_);
  Record(*op_, call_);
  if (tiling_.initializesOutputs) arguments.InitializeOutputs(variant_.combination);
  const std::byte* shapes = nullptr;
  if (op_->ReportsShapes()) {
    const std::vector<uint64_t> words(kWordsPerReportedShape * (call_.tensors.size() - op_->InputCount()));
    shapes =
        arguments.AddBytes(words.data(), words.size() * sizeof(uint64_t), "the output shapes", Region::Role::Workspace);
    arguments.addresses.push_back(const_cast<std::byte*>(shapes));
  }
  // The kernel's part comes after the system's, whether or not tiling asked for that much.
  std::byte* ownPart = CurrentDevice().memory.MissingWorkspace();
  if (needed > kSystemWorkspaceBytes) {
    ownPart = static_cast<std::byte*>(workspace) + kSystemWorkspaceBytes;
    const uint64_t ownBytes = needed - kSystemWorkspaceBytes;
    if (IsChecking())
      arguments.regions.push_back({RangeOf(ownPart, ownBytes), Region::Role::Workspace,
                                   fmt::format("the workspace ({} bytes after the system's part)", ownBytes)});
  }
  arguments.addresses.push_back(ownPart);
  arguments.addresses.push_back(arguments.AddBytes(tiling_.data.data(), tiling_.data.size(), "the tiling data"));

  auto* systemPart = reinterpret_cast<uint8_t*>(ownPart - kSystemWorkspaceBytes);
  LaunchRequest request{
      .device = &CurrentDevice(), .chip = &op_->chip, .blocks = tiling_.blocks, .systemWorkspace = systemPart};
  request.workspaceBytes = needed;
  request.mayStartInParts = !tiling_.asksForBatchMode;
  if (IsChecking()) request.tiling = {arguments.addresses.back(), tiling_.data.size(), tiling_.unsetFields};
  if (tiling_.localMemoryBytes != 0) request.dynamicLocalBytes = tiling_.localMemoryBytes;
  const TaskOutcome outcome = Submit(stream, {std::move(request), kernel_.autoSync, std::move(arguments.regions)},
                                     kernel_.entry, arguments.addresses.data());
  if (!outcome.completed) return outcome;
  if (!IsChecking()) arguments.NoteOutputsWritten();
  arguments.WriteBack();
  if (shapes != nullptr) TakeReportedShapes(*op_, call_, reinterpret_cast<const uint64_t*>(shapes));
  return outcome;
}

}  // namespace asctwin
