// What infershape, type inference and tiling functions are given.
#pragma once

#include <algorithm>

#include "asctwin/host/attributes.h"
#include "asctwin/host/platform.h"
#include "asctwin/host/tensors.h"

namespace gert {

// Where one parameter's tensors are among the operator's. An absent optional has none, and a dynamic one any number.
struct AnchorInstanceInfo {
  size_t GetInstanceStart() const { return start; }
  size_t GetInstanceNum() const { return count; }

  size_t start;
  size_t count;
};

}  // namespace gert

namespace asctwin {

template <class Element>
Element* ElementOrNull(Element* elements, size_t count, size_t index) {
  return index < count ? elements + index : nullptr;
}

// The inputs or the outputs of one call.
struct NodeSide {
  // Takes up the next index, which then gives null.
  void AddAbsent() {
    absent.push_back(tensors.size());
    tensors.emplace_back();
  }
  gert::Tensor* At(size_t index) const {
    const bool isAbsent = std::find(absent.begin(), absent.end(), index) != absent.end();
    return isAbsent ? nullptr : ElementOrNull(tensors.data(), tensors.size(), index);
  }
  const gert::AnchorInstanceInfo* Anchor(size_t parameter) const {
    return ElementOrNull(anchors.data(), anchors.size(), parameter);
  }
  gert::Tensor* Of(size_t parameter, size_t member = 0) const {
    const gert::AnchorInstanceInfo* anchor = Anchor(parameter);
    return anchor != nullptr && member < anchor->count ? At(anchor->start + member) : nullptr;
  }

  mutable std::vector<gert::Tensor> tensors;
  std::vector<gert::AnchorInstanceInfo> anchors;
  std::vector<size_t> absent;
};

}  // namespace asctwin

namespace gert {

struct ComputeNodeInfo {
  const char* GetNodeType() const { return type.c_str(); }
  const char* GetNodeName() const { return (name.empty() ? type : name).c_str(); }
  size_t GetInputsNum() const { return inputs.tensors.size(); }
  size_t GetOutputsNum() const { return outputs.tensors.size(); }
  size_t GetIrInputsNum() const { return inputs.anchors.size(); }
  size_t GetIrOutputsNum() const { return outputs.anchors.size(); }
  const AnchorInstanceInfo* GetInputInstanceInfo(size_t parameter) const { return inputs.Anchor(parameter); }
  const AnchorInstanceInfo* GetOutputInstanceInfo(size_t parameter) const { return outputs.Anchor(parameter); }
  const CompileTimeTensorDesc* GetInputTdInfo(size_t index) const { return inputs.At(index); }
  const CompileTimeTensorDesc* GetOutputTdInfo(size_t index) const { return outputs.At(index); }
  CompileTimeTensorDesc* MutableOutputTdInfo(size_t index) const {
    return const_cast<CompileTimeTensorDesc*>(GetOutputTdInfo(index));
  }
  const RuntimeAttrs* GetAttrs() const { return &attributes; }

  std::string type;
  asctwin::NodeSide inputs;
  asctwin::NodeSide outputs;
  RuntimeAttrs attributes;
  std::string name;
};

// The four ways to name an input: by its place among the tensors given, or by its parameter.
#define ASCTWIN_INPUT_ACCESSORS(What, project)                                                        \
  auto GetInput##What(size_t index) const { return project(node_.inputs.At(index)); }                 \
  auto GetRequiredInput##What(size_t parameter) const { return project(node_.inputs.Of(parameter)); } \
  auto GetOptionalInput##What(size_t parameter) const { return project(node_.inputs.Of(parameter)); } \
  auto GetDynamicInput##What(size_t parameter, size_t member) const {                                 \
    return project(node_.inputs.Of(parameter, member));                                               \
  }

class KernelContext {};

class ExtendedKernelContext : public KernelContext {
 public:
  explicit ExtendedKernelContext(const ComputeNodeInfo& node) : node_(node) {}

  const ComputeNodeInfo* GetComputeNodeInfo() const { return &node_; }
  const char* GetNodeType() const { return node_.GetNodeType(); }
  const char* GetNodeName() const { return node_.GetNodeName(); }
  const RuntimeAttrs* GetAttrs() const { return node_.GetAttrs(); }
  size_t GetComputeNodeInputNum() const { return node_.GetInputsNum(); }
  size_t GetComputeNodeOutputNum() const { return node_.GetOutputsNum(); }
  const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t parameter) const { return node_.inputs.Anchor(parameter); }
  const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t parameter) const { return node_.outputs.Anchor(parameter); }
  const CompileTimeTensorDesc* GetOutputDesc(size_t index) const { return node_.outputs.At(index); }

 protected:
  const ComputeNodeInfo& node_;

 public:
  ASCTWIN_INPUT_ACCESSORS(Desc, static_cast<const CompileTimeTensorDesc*>)
  ASCTWIN_INPUT_ACCESSORS(Tensor, static_cast<const Tensor*>)
};

class InferShapeContext : public ExtendedKernelContext {
  static const Shape* ShapeOf(const Tensor* tensor) { return tensor != nullptr ? &tensor->GetOriginShape() : nullptr; }

 public:
  using ExtendedKernelContext::ExtendedKernelContext;
  ASCTWIN_INPUT_ACCESSORS(Shape, ShapeOf)
  Shape* GetOutputShape(size_t index) { return const_cast<Shape*>(ShapeOf(node_.outputs.At(index))); }
};

class InferDataTypeContext : public ExtendedKernelContext {
  static ge::DataType TypeOf(const Tensor* tensor) {
    return tensor != nullptr ? tensor->GetDataType() : ge::DT_UNDEFINED;
  }

 public:
  using ExtendedKernelContext::ExtendedKernelContext;
  ASCTWIN_INPUT_ACCESSORS(DataType, TypeOf)
  ge::DataType GetOutputDataType(size_t index) const { return TypeOf(node_.outputs.At(index)); }
  ge::graphStatus SetOutputDataType(size_t index, ge::DataType type) {
    Tensor* tensor = node_.outputs.At(index);
    if (tensor != nullptr) tensor->SetDataType(type);
    return tensor != nullptr ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
  }
};

using TensorRange = Range<Tensor>;

// Every shape is known here, so an input's range is its shape, and so is an output's upper bound.
class InferShapeRangeContext : public ExtendedKernelContext {
  Range<Shape>* RangeOf(Tensor* tensor) const {
    if (tensor == nullptr) return nullptr;
    StorageShape& shapes = tensor->GetShape();
    return &ranges_.try_emplace(tensor, &shapes.MutableStorageShape(), &shapes.MutableOriginShape()).first->second;
  }
  const TensorRange* TensorRangeOf(Tensor* tensor) const {
    return tensor != nullptr ? &tensorRanges_.try_emplace(tensor, tensor, tensor).first->second : nullptr;
  }

 public:
  using ExtendedKernelContext::ExtendedKernelContext;
  ASCTWIN_INPUT_ACCESSORS(ShapeRange, RangeOf)
  ASCTWIN_INPUT_ACCESSORS(TensorRange, TensorRangeOf)
  Range<Shape>* GetOutputShapeRange(size_t index) { return RangeOf(node_.outputs.At(index)); }

 private:
  mutable std::map<const Tensor*, Range<Shape>> ranges_;
  mutable std::map<const Tensor*, TensorRange> tensorRanges_;
};

class TilingParseContext : public ExtendedKernelContext {
 public:
  TilingParseContext(const ComputeNodeInfo& node, fe::PlatFormInfos* platform, void* compileInfo,
                     const char* json = "{}")
      : ExtendedKernelContext(node), platform_(platform), compileInfo_(compileInfo), json_(json) {}

  fe::PlatFormInfos* GetPlatformInfo() const { return platform_; }
  const char* GetCompiledJson() const { return json_; }
  template <class T>
  T* GetCompiledInfo() {
    return static_cast<T*>(compileInfo_);
  }

 private:
  fe::PlatFormInfos* platform_;
  void* compileInfo_;
  const char* json_;
};

class TilingData {
 public:
  TilingData(void* data, size_t capacity) : data_(data), capacity_(capacity) {}
  // The object and then its zeroed room, in one block.
  static std::unique_ptr<uint8_t[]> CreateCap(size_t capacity);

  void* GetData() { return data_; }
  const void* GetData() const { return data_; }
  size_t GetCapacity() const { return capacity_; }
  size_t GetDataSize() const { return bytes_; }
  void SetDataSize(size_t bytes) { bytes_ = bytes; }

  template <class T>
  ge::graphStatus Append(const T* values, size_t count) {
    if (bytes_ > capacity_ || count > (capacity_ - bytes_) / sizeof(T)) return ge::GRAPH_FAILED;
    std::memcpy(static_cast<char*>(data_) + bytes_, values, count * sizeof(T));
    bytes_ += count * sizeof(T);
    return ge::GRAPH_SUCCESS;
  }
  template <class T>
  ge::graphStatus Append(const T& value) {
    return Append(&value, 1);
  }

 private:
  void* data_;
  size_t capacity_;
  size_t bytes_ = 0;
};

class TilingContext : public ExtendedKernelContext {
  static const StorageShape* ShapeOf(const Tensor* tensor) { return tensor != nullptr ? &tensor->GetShape() : nullptr; }
  static const Stride* StrideOf(const Tensor* tensor) {
    return tensor != nullptr && tensor->viewStride ? &*tensor->viewStride : nullptr;
  }

  template <class T>
  static ge::graphStatus Set(T& field, T value) {
    field = value;
    return ge::GRAPH_SUCCESS;
  }

 public:
  // A unit test may leave any of the pointers null.
  TilingContext(const ComputeNodeInfo& node, fe::PlatFormInfos* platform, const void* compileInfo, TilingData* data,
                ContinuousVector* workspaces, int32_t deterministic)
      : ExtendedKernelContext(node),
        platform_(platform),
        compileInfo_(compileInfo),
        data_(data),
        workspaces_(workspaces),
        deterministic_(deterministic) {}

  ASCTWIN_INPUT_ACCESSORS(Shape, ShapeOf)
  const StorageShape* GetOutputShape(size_t index) const { return ShapeOf(node_.outputs.At(index)); }

  ASCTWIN_INPUT_ACCESSORS(Stride, StrideOf)
  const Stride* GetOutputStride(size_t index) const { return StrideOf(node_.outputs.At(index)); }
  bool InputIsView(size_t index) const { return GetInputStride(index) != nullptr; }
  bool RequiredInputIsView(size_t parameter) const { return GetRequiredInputStride(parameter) != nullptr; }
  bool OptionalInputIsView(size_t parameter) const { return GetOptionalInputStride(parameter) != nullptr; }
  bool DynamicInputIsView(size_t parameter, size_t member) const {
    return GetDynamicInputStride(parameter, member) != nullptr;
  }
  bool OutputIsView(size_t index) const { return GetOutputStride(index) != nullptr; }

  fe::PlatFormInfos* GetPlatformInfo() const { return platform_; }
  int32_t GetDeterministic() const { return deterministic_ != 0 ? 1 : 0; }
  int32_t GetDeterministicLevel() const { return deterministic_; }
  const void* GetCompileInfo() const { return compileInfo_; }
  template <class T>
  const T* GetCompileInfo() const {
    return static_cast<const T*>(compileInfo_);
  }

  TilingData* GetRawTilingData() { return data_; }
  template <class T>
  T* GetTilingData() {
    if (data_ == nullptr || sizeof(T) > data_->GetCapacity()) return nullptr;
    data_->SetDataSize(sizeof(T));
    return static_cast<T*>(data_->GetData());
  }

  size_t* GetWorkspaceSizes(size_t count) {
    if (workspaces_ == nullptr || workspaces_->SetSize(count) != ge::GRAPH_SUCCESS) return nullptr;
    return static_cast<size_t*>(workspaces_->MutableData());
  }
  size_t GetWorkspaceNum() const { return workspaces_ != nullptr ? workspaces_->GetSize() : 0; }

  ge::graphStatus SetBlockDim(uint32_t blocks) { return Set(blocks_, blocks); }
  ge::graphStatus SetSimdNumBlocks(uint32_t blocks) { return Set(blocks_, blocks); }
  uint32_t GetBlockDim() const { return blocks_; }
  uint32_t GetSimdNumBlocks() const { return blocks_; }
  ge::graphStatus SetTilingKey(uint64_t key) { return Set(key_, key); }
  uint64_t GetTilingKey() const { return key_; }
  ge::graphStatus SetNeedAtomic(bool needed) { return Set(needsAtomic_, needed); }
  bool NeedAtomic() const { return needsAtomic_; }
  ge::graphStatus SetTilingCond(int32_t condition) { return Set(condition_, condition); }
  int32_t GetTilingCond() const { return condition_; }
  // Cores always start together here.
  ge::graphStatus SetScheduleMode(uint32_t mode) { return Set(scheduleMode_, mode); }
  uint32_t GetScheduleMode() const { return scheduleMode_; }
  // What is left of the UB goes to the cache of SIMT code, which changes speed only.
  ge::graphStatus SetLocalMemorySize(uint32_t bytes) { return Set(localMemoryBytes_, bytes); }
  uint32_t GetLocalMemorySize() const { return localMemoryBytes_; }
  ge::graphStatus SetDynUBufSize(uint32_t bytes) { return SetLocalMemorySize(bytes); }
  uint32_t GetDynUBufSize() const { return localMemoryBytes_; }

 private:
  fe::PlatFormInfos* platform_;
  const void* compileInfo_;
  TilingData* data_;
  ContinuousVector* workspaces_;
  int32_t deterministic_;
  uint32_t blocks_ = 0;
  uint64_t key_ = 0;
  bool needsAtomic_ = false;
  int32_t condition_ = -1;
  uint32_t scheduleMode_ = 0;
  uint32_t localMemoryBytes_ = 0;
};

#undef ASCTWIN_INPUT_ACCESSORS

}  // namespace gert
