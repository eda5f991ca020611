#include "hostops/host_call.h"

#include <fmt/ranges.h>

#include "check/report/reporter.h"
#include "framework/aclnn/descriptors.h"
#include "framework/operator/executor.h"
#include "hostops/checks.h"
#include "hostops/loops/strided_iterator.h"
#include "numerics/elements.h"
#include "runtime/memory/device_memory.h"

namespace asctwin::hostops {
namespace {

TypeSet TypesNamed(std::string_view words) {
  using namespace types;
  TypeSet set = kNone;
  while (!words.empty()) {
    const std::string_view word = words.substr(0, words.find(' '));
    words.remove_prefix(std::min(word.size() + 1, words.size()));
    set |= word == "floats"     ? kFloats | kBF16
           : word == "integers" ? kInts8 | kI16 | kI32 | kI64
           : word == "unsigned" ? kU16 | kU32 | kU64
                                : SetOf(ElementTypeNamed(word).value_or(ElementType::Undefined));
  }
  return set;
}

// Copies one argument of the C function.
struct Reader {
  template <class T>
  Argument operator()(T value) const {
    return value;
  }
  template <class T>
  Argument operator()(const T* handle) const {
    if (handle != nullptr) return Read(handle);
    if (given.marks.ends_with('?')) return {};
    throw Error("{} must not be null", given.name).WithCode(ACLNN_ERR_PARAM_NULLPTR);
  }
  Argument operator()(aclDataType type) const {
    const bool isKnown = type >= 0 && static_cast<int>(type) < kElementTypeLimit;
    return isKnown ? static_cast<ElementType>(type) : ElementType::Undefined;
  }

  Argument Read(const aclTensor* handle) const { return TensorOf(handle, given.name); }
  Argument Read(const aclTensorList* handle) const {
    std::vector<Output> tensors;
    const auto list = Resolve(handle);
    for (const aclTensor* member : list->values)
      tensors.push_back(TensorOf(member, fmt::format("{}[{}]", given.name, tensors.size())));
    return tensors;
  }
  Argument Read(const aclScalar* handle) const {
    const TensorArgument value = Resolve(handle)->value;
    if (!IsReal(value.type)) throw Error("{} must be a real number, but is {}", given.name, NameOf(value.type));
    return Number{given.name, value.type, LoadNumber(value.Data(), value.type)};
  }
  static Argument Read(const aclIntArray* handle) { return Resolve(handle)->values; }
  static Argument Read(const aclBoolArray* handle) {
    const auto flags = Resolve(handle);
    return std::vector<bool>(flags->values.begin(), flags->values.end());
  }
  static Argument Read(const char* text) { return std::string(text); }

  Output TensorOf(const aclTensor* handle, std::string name) const {
    if (handle == nullptr) throw Error("{} must not be null", name).WithCode(ACLNN_ERR_PARAM_NULLPTR);
    const auto tensor = Resolve(handle);
    Output read{{tensor->Value(), std::move(name), tensor}};
    try {
      read.Validate();
      RequireWalkable(read);
      if (given.marks.starts_with('!')) RequireDistinctElements(read);
    } catch (const Error& error) {
      throw Error("{}: {}", read.name, error.what());
    }
    return read;
  }

  const Given& given;
};

struct Describer {
  std::string operator()(std::monostate) const { return "null"; }
  std::string operator()(const Output& tensor) const { return Describe(tensor); }
  std::string operator()(const Number& number) const { return fmt::format("{}", static_cast<double>(number.value)); }
  std::string operator()(ElementType type) const { return std::string(NameOf(type)); }
  template <class T>
  std::string operator()(const std::vector<T>& values) const {
    std::vector<std::string> each;
    each.reserve(values.size());
    for (const T& value : values) each.push_back((*this)(value));
    return fmt::format("[{}]", fmt::join(each, ", "));
  }
  template <class T>
  std::string operator()(const T& value) const {
    return fmt::format("{}", value);
  }
};

std::span<Output> TensorsIn(Argument& argument) {
  if (auto* tensors = std::get_if<std::vector<Output>>(&argument)) return *tensors;
  auto* tensor = std::get_if<Output>(&argument);
  return {tensor, tensor != nullptr ? 1U : 0U};
}

Range ExtentOf(const Tensor& tensor) { return tensor.hostValues ? Range{} : RangeOf(tensor.Data(), tensor.Reach()); }

class HostCall final : public ExecutorTask {
 public:
  HostCall(const HostOperator& op, std::initializer_list<Given> all) : op_(op), types_(TypesNamed(op.types)) {
    arguments_.reserve(all.size());
    parameters_.reserve(all.size());
    for (const Given& given : all) {
      arguments_.push_back(std::visit(Reader{given}, given.value));
      parameters_.push_back({given.name, given.marks.starts_with('!')});
    }
    const auto first = std::ranges::find_if(arguments_, [](Argument& one) { return !TensorsIn(one).empty(); });
    if (first != arguments_.end()) RequireType(TensorsIn(*first).front(), types_);
    hasWarned_ = Invoke(true, arguments_);
  }

  uint64_t WorkspaceBytes() const override { return 0; }

  void Run(void*, uint64_t, Stream& stream) override {
    if (!stream.RunsTasks()) return;
    std::vector<Argument> bound = arguments_;
    std::vector<Tensor*> inputs, outputs;
    std::vector<TaskAccess> accesses;
    for (size_t i = 0; i < bound.size(); ++i) {
      for (Output& tensor : TensorsIn(bound[i])) {
        if (!isSnapshot_) tensor.storage = tensor.handle->GetStorageAddr();
        if (!tensor.hostValues) RequireDeviceMemory(tensor, tensor.name);
        (parameters_[i].isWritten ? outputs : inputs).push_back(&tensor);
        accesses.push_back({ExtentOf(tensor), parameters_[i].isWritten});
      }
    }
    if (IsChecking()) NoteTask(stream.number, accesses);
    for (Tensor* input : inputs) KeepApart(*input, outputs);
    Invoke(false, bound);
    for (const Tensor* output : outputs) NoteWritten(output->Data(), output->Reach());
  }

  std::shared_ptr<ExecutorTask> Snapshot() const override {
    auto copy = std::make_shared<HostCall>(*this);
    copy->isSnapshot_ = true;
    for (Argument& argument : copy->arguments_) {
      for (Output& tensor : TensorsIn(argument)) tensor.storage = tensor.handle->GetStorageAddr();
    }
    return copy;
  }

  void Rebind(const Position&, const aclTensor& tensor, void* address) override { tensor.SetStorageAddr(address); }

  std::string Describe() const override {
    std::vector<std::string> each;
    each.reserve(arguments_.size());
    for (size_t i = 0; i < arguments_.size(); ++i)
      each.push_back(fmt::format("{}={}", parameters_[i].name, std::visit(Describer(), arguments_[i])));
    return fmt::format("{}", fmt::join(each, ", "));
  }

 private:
  struct Parameter {
    const char* name;
    bool isWritten;
  };

  // Runs one phase. True if the checker has warned of the rules that it conceded. Some only show with the data.
  bool Invoke(bool onlyChecks, const std::vector<Argument>& arguments) const {
    std::vector<std::string> brokenRules;
    op_.function({onlyChecks, types_, IsChecking() && !hasWarned_ ? &brokenRules : nullptr}, arguments.data());
    if (brokenRules.empty()) return false;
    Reporter::Instance().Submit(
        {FaultKind::BadArgument,
         CurrentCall().site,
         fmt::format("{}: {}", CurrentCall().name, fmt::join(brokenRules, "; ")),
         {},
         "the call runs here, since Jittor makes such calls, but the vendor's operator may refuse it",
         Severity::Warning});
    return true;
  }

  // The strided iterator sees to this for an elementwise operator, and spares it the copy where it works in place.
  void KeepApart(Tensor& input, const std::vector<Tensor*>& outputs) const {
    const auto overlaps = [&](const Tensor* output) { return !ExtentOf(input).Within(ExtentOf(*output)).Empty(); };
    if (op_.isElementwise || std::ranges::none_of(outputs, overlaps)) return;
    std::vector<std::byte> copy(input.Data(), input.Data() + input.Reach());
    input.hostValues = std::move(copy);
    input.offset = 0;
  }

  const HostOperator& op_;
  TypeSet types_;
  std::vector<Parameter> parameters_;
  std::vector<Argument> arguments_;
  bool hasWarned_ = false;
  bool isSnapshot_ = false;  // Its tensors keep the memory that they had.
};

}  // namespace

void Output::Report(const Dimensions& resultShape) const {
  TensorArgument result = Dense(type, resultShape);
  result.offset = offset;
  *handle = aclTensor(result, handle->Memory());
}

aclnnStatus Prepare(ApiCall call, const HostOperator& op, std::initializer_list<Given> given, uint64_t* workspaceSize,
                    aclOpExecutor** executor) noexcept {
  return Guard(call, ACLNN_ERR_PARAM_INVALID, [&] {
    NotNull(executor, "executor", ACLNN_ERR_PARAM_NULLPTR) = nullptr;
    NotNull(workspaceSize, "workspaceSize", ACLNN_ERR_PARAM_NULLPTR) = 0;
    *executor = Publish(aclOpExecutor{std::make_shared<HostCall>(op, given)});
  });
}

}  // namespace asctwin::hostops
