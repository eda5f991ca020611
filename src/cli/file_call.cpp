#include "cli/file_call.h"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "cli/npy.h"
#include "cli/tiling_fields.h"
#include "framework/operator/executor.h"
#include "framework/operator/formats.h"
#include "numerics/elements.h"
#include "runtime/memory/device_memory.h"
#include "runtime/system.h"
#include "toolchain/build/kernel_builder.h"

namespace asctwin {
namespace {

using Json = nlohmann::json;
using Named = std::map<std::string, Arguments>;

Named ByName(const Arguments& entries, std::string_view option, const Arguments& known, const Operator& op) {
  Named named;
  for (const std::string& entry : entries) {
    const size_t equals = entry.find('=');
    if (equals == std::string::npos) throw Error("{} takes NAME=VALUE, but got '{}'", option, entry);
    const std::string name = entry.substr(0, equals);
    if (std::count(known.begin(), known.end(), name) == 0)
      throw Error("{} of {} takes the names [{}], but got '{}'", option, op.name, fmt::join(known, ", "), name);
    named[name].push_back(entry.substr(equals + 1));
  }
  return named;
}

// Empty if the text is not a T.
template <class T>
std::optional<T> ParseValue(std::string text) {
  constexpr size_t kDeepest = 2;
  if constexpr (std::is_same_v<T, float>) {
    char* end = nullptr;
    const float value = std::strtof(text.c_str(), &end);
    return !text.empty() && *end == '\0' ? std::optional(value) : std::nullopt;
  } else if constexpr (std::is_same_v<T, bool>) {
    text = ToLower(text);
    return text == "true" || text == "1"    ? std::optional(true)
           : text == "false" || text == "0" ? std::optional(false)
                                            : std::nullopt;
  } else if constexpr (std::is_same_v<T, int64_t>) {
    const Json value = Json::parse(text, nullptr, false);
    return value.is_number_integer() && (!value.is_number_unsigned() || value.get<uint64_t>() <= INT64_MAX)
               ? std::optional(value.get<T>())
               : std::nullopt;
  } else {
    // A list may have brackets or not.
    std::erase(text, ' ');
    if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
    T list;
    size_t depth = 0;
    for (size_t at = 0, start = 0; !text.empty() && at <= text.size(); ++at) {
      if (at < text.size() && (depth += text[at] == '[' ? 1 : text[at] == ']' ? -1 : 0) > kDeepest) return std::nullopt;
      if (at < text.size() && (text[at] != ',' || depth != 0)) continue;
      const auto element = ParseValue<typename T::value_type>(text.substr(start, at - start));
      if (!element) return std::nullopt;
      list.push_back(*element);
      start = at + 1;
    }
    return list;
  }
}

template <class T>
T Require(const std::string& name, const std::string& text, const char* expected) {
  if (auto value = ParseValue<T>(text)) return *value;
  throw Error("{} must be {}, but is '{}'", name, expected, text);
}

Attribute ParseAttribute(const ops::OpAttrDef& declared, const std::string& text) {
  using Type = Attribute::Type;
  const std::string name = "attribute " + declared.name;
  switch (declared.value.GetType()) {
    case Type::Bool: return Attribute(Require<bool>(name, text, "true or false"));
    case Type::Int: return Attribute(Require<int64_t>(name, text, "a 64-bit integer"));
    case Type::Float: return Attribute(Require<float>(name, text, "a number"));
    case Type::ListBool: return Attribute(Require<std::vector<bool>>(name, text, "a list such as true,false"));
    case Type::ListInt: return Attribute(Require<Dimensions>(name, text, "a list of integers such as 1,2"));
    case Type::ListFloat: return Attribute(Require<std::vector<float>>(name, text, "a list of numbers such as 0.5,2"));
    case Type::ListListInt:
      return Attribute(Require<std::vector<Dimensions>>(name, text, "a list of lists such as [[1,2],[3]]"));
    default: return Attribute(text);
  }
}

TensorArgument AsMatrices(const TensorArgument& tensor) {
  if (!IsFractalNz(tensor.format)) return tensor;
  TensorArgument matrices = TensorArgument::Dense(tensor.type, tensor.shape);
  UnpackFractals(tensor, matrices.hostValues.emplace(matrices.Bytes()).data());
  return matrices;
}

class Caller {
 public:
  Caller(const Operator& op, const FileCall& request) : op_(op), call_(op), hasShape_(op.Parameters().size()) {
    Arguments names[2];
    for (size_t i = 0; i < op.Parameters().size(); ++i)
      names[op.IsOutput(i) ? 1 : 0].push_back(op.Parameters()[i].name);
    Arguments attributeNames;
    for (const ops::OpAttrDef& attribute : op.definition.attributes) attributeNames.push_back(attribute.name);
    inputs_ = ByName(request.inputs, "-i", names[0], op);
    outputs_ = ByName(request.outputs, "-o", names[1], op);
    shapes_ = ByName(request.shapes, "--shape", names[1], op);
    types_ = ByName(request.types, "--dtype", names[0] + names[1], op);
    formats_ = ByName(request.formats, "--format", names[0] + names[1], op);
    Named attributes = ByName(request.attributes, "-a", attributeNames, op);
    for (size_t i = 0; i < attributeNames.size(); ++i) {
      if (attributes.contains(attributeNames[i]))
        call_.attributes[i] = ParseAttribute(op.definition.attributes[i], attributes[attributeNames[i]].back());
    }
    for (size_t i = 0; i < op.Parameters().size(); ++i) op.IsOutput(i) ? DeclareOutput(i) : LoadInput(i);
    InferOutputs(op, call_, hasShape_);
    for (size_t i = op.InputCount(); i < call_.tensors.size(); ++i) {
      for (TensorArgument& tensor : call_.tensors[i]) {
        SetFormat(tensor, tensor.format);
        if (tensor.Data() == nullptr) tensor.storage = memory_.emplace_back(AllocateOnDevice(tensor.Bytes())).get();
      }
    }
  }

  const Call& TheCall() const { return call_; }

  void WriteOutputs(const Call& finished) {
    for (size_t i = op_.InputCount(); i < finished.tensors.size(); ++i) {
      const Arguments& files = outputs_[op_.Parameters()[i].name];
      for (size_t member = 0; member < std::min(files.size(), finished.tensors[i].size()); ++member)
        WriteNpy(files[member], AsMatrices(finished.tensors[i][member]));
    }
  }

 private:
  std::optional<ElementType> TypeFor(const std::string& name) const {
    if (!types_.contains(name)) return std::nullopt;
    if (const auto type = ElementTypeNamed(types_.at(name).back())) return type;
    throw Error("--dtype takes a type such as float32 or bfloat16, but got '{}'", types_.at(name).back());
  }

  ge::Format FormatFor(const std::string& name) const {
    return formats_.contains(name) ? FormatNamed(formats_.at(name).back()) : ge::FORMAT_ND;
  }

  void LoadInput(size_t i) {
    const ops::OpParamDef& parameter = op_.Parameters()[i];
    TypeSet declared = types::kNone;
    for (const ge::DataType type : parameter.types) {
      if (type < kElementTypeLimit) declared |= SetOf(static_cast<ElementType>(type));
    }
    for (const std::string& file : inputs_[parameter.name]) {
      TensorArgument& tensor = call_.tensors[i].emplace_back(ReadNpy(file, TypeFor(parameter.name), declared));
      if (parameter.passing != ops::OpParamDef::Passing::Tensor) continue;
      const std::vector<std::byte> values = std::exchange(tensor.hostValues, std::nullopt).value();
      SetFormat(tensor, FormatFor(parameter.name));
      const bool isNz = IsFractalNz(tensor.format);
      memory_.push_back(isNz ? AllocateOnDevice(tensor.Bytes()) : CopyToDevice(values.data(), tensor.Bytes()));
      tensor.storage = memory_.back().get();
      if (isNz) PackFractals(tensor, values.data());
    }
    if (parameter.presence == ops::DYNAMIC && listLength_ == 0) listLength_ = call_.tensors[i].size();
  }

  void DeclareOutput(size_t i) {
    const ops::OpParamDef& parameter = op_.Parameters()[i];
    const Arguments& files = outputs_[parameter.name];
    if (const auto input = op_.InPlaceInput(i)) {
      call_.tensors[i] = call_.tensors[*input];
      hasShape_[i] = true;
      return;
    }
    const Arguments& shapes = shapes_[parameter.name];
    hasShape_[i] = !shapes.empty();
    const size_t count = !files.empty() ? files.size() : parameter.presence == ops::DYNAMIC ? listLength_ : 1;
    for (size_t member = 0; member < count; ++member) {
      const Dimensions shape = shapes.empty() ? Dimensions()
                                              : Require<Dimensions>("--shape", shapes[member % shapes.size()],
                                                                    "a list of integers such as 2,3");
      TensorArgument& tensor = call_.tensors[i].emplace_back(TensorArgument::Dense(ElementType::UInt8, shape));
      tensor.type = TypeFor(parameter.name).value_or(ElementType::Undefined);
      tensor.format = FormatFor(parameter.name);
    }
  }

  const Operator& op_;
  Call call_;
  Named inputs_;
  Named outputs_;
  Named shapes_;
  Named types_;
  Named formats_;
  std::vector<bool> hasShape_;
  size_t listLength_ = 0;
  std::vector<DeviceBuffer> memory_;
};

void PrintTiling(const Project& project, Executor& executor) {
  const Operator& op = executor.Op();
  fmt::print("{} on {}\n", op.name, op.chip.name);
  for (size_t i = 0; i < op.Parameters().size(); ++i) {
    for (const TensorArgument& tensor : executor.Arguments().tensors[i])
      fmt::print("  {}: {}\n", op.Label(i), Describe(tensor));
  }
  if (!executor.Launches()) return fmt::print("  every output is empty, so nothing is launched\n");
  const Tiling& tiling = executor.TilingResult();
  fmt::print("  tiling key: {}\n  cores: {} of {}\n  workspace: {} bytes\n  tiling data: {} bytes\n", tiling.key,
             tiling.blocks, op.chip.VectorCores(), tiling.workspaceBytes, tiling.data.size());
  for (const std::string& field :
       DescribeTilingData(KernelBuilder(project, op, true).Build(executor.ChosenVariant()), tiling.data))
    fmt::print("    {}\n", field);
}

}  // namespace

std::vector<fs::path> FilesAmong(const Arguments& entries) {
  std::vector<fs::path> files;
  for (const std::string& entry : entries) {
    if (const size_t equals = entry.find('='); equals != std::string::npos)
      files.emplace_back(entry.substr(equals + 1));
  }
  return files;
}

bool CallOnFiles(OperatorSource& source, const FileCall& request) {
  for (const fs::path& output : FilesAmong(request.outputs))
    RequireOutput("-o", output, kNpyFile, FilesAmong(request.inputs));
  const auto op = source.Find(request.operatorName, source.ChipToUse());
  System::Instance().ChooseChip(op->chip);
  Caller caller(*op, request);
  Call call = caller.TheCall();
  call.absentTensors = source.HowAbsentTensorsCount();
  Executor executor(op, std::move(call));
  if (request.verbose) PrintTiling(source.TheProject(), executor);

  const uint64_t workspaceBytes = executor.TilingResult().workspaceBytes;
  Stream stream(nullptr);
  const TaskOutcome outcome = executor.Run(AllocateOnDevice(workspaceBytes).get(), workspaceBytes, stream);
  if (request.verbose && executor.Launches())
    fmt::print("  UB used: {} of {} bytes\n", outcome.localBytesUsed, op->chip.architecture->ubBytes);
  if (outcome.completed) caller.WriteOutputs(executor.Arguments());
  return outcome.completed;
}

}  // namespace asctwin
