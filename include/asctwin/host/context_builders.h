// How unit tests make the contexts that host functions take. A builder copies its tensors in Build. All else that it is
// given by pointer must outlive the context.
#pragma once

// Test helpers count on getting this with them.
#include <iostream>

#include "asctwin/host/contexts.h"
#include "asctwin/host/kernel_run_context.h"

namespace asctwin {

// The node that a builder has been told of so far.
struct NodeDraft {
  using Descriptions = std::map<size_t, gert::Tensor>;

  // Each side gets the tensors that were given, or else as many as its parameters have, with their descriptions.
  gert::ComputeNodeInfo Finish() const;

  gert::ComputeNodeInfo node;
  std::vector<uint32_t> inputCounts;
  std::vector<uint32_t> outputCounts;
  std::optional<std::vector<gert::Tensor*>> inputs;
  std::optional<std::vector<gert::Tensor*>> outputs;
  Descriptions inputDescriptions;
  Descriptions outputDescriptions;
};

}  // namespace asctwin

namespace gert {

template <class Context>
class ContextHolder {
 public:
  ContextHolder() = default;
  template <class... Arguments>
  explicit ContextHolder(ComputeNodeInfo node, Arguments... arguments)
      : node_(new ComputeNodeInfo(std::move(node))), context_(new Context(*node_, arguments...)) {}

  Context* GetContext() const { return context_.get(); }

 private:
  friend class OpTilingContextBuilder;

  std::unique_ptr<ComputeNodeInfo> node_;
  std::unique_ptr<Context> context_;
  std::unique_ptr<uint8_t[]> tilingData_;
};

template <class Builder>
class OpContextBuilderBase {
 public:
  Builder& OpType(const ge::AscendString& type) { return Set(draft_.node.type, type.GetString()); }
  Builder& OpName(const ge::AscendString& name) { return Set(draft_.node.name, name.GetString()); }

  // One tensor for each parameter, unless their numbers are known already.
  Builder& IONum(size_t inputs, size_t outputs) {
    if (!draft_.inputCounts.empty() || !draft_.outputCounts.empty()) return Self();
    return IOInstanceNum(std::vector<uint32_t>(inputs, 1), std::vector<uint32_t>(outputs, 1));
  }
  Builder& IOInstanceNum(const std::vector<uint32_t>& inputs, const std::vector<uint32_t>& outputs) {
    draft_.inputCounts = inputs;
    return Set(draft_.outputCounts, outputs);
  }

  Builder& AppendAttr(bool value) { return Append(value); }
  Builder& AppendAttr(int64_t value) { return Append(value); }
  Builder& AppendAttr(float value) { return Append(value); }
  Builder& AppendAttr(const ge::AscendString& value) { return Append(std::string(value.GetString())); }
  Builder& AppendAttr(const std::vector<bool>& values) { return Append(values); }
  Builder& AppendAttr(const std::vector<int64_t>& values) { return Append(values); }
  Builder& AppendAttr(const std::vector<float>& values) { return Append(values); }
  Builder& AppendAttr(const std::vector<std::vector<int64_t>>& lists) { return Append(lists); }
  // No OpDef has a list of strings, so this only takes up its place.
  Builder& AppendAttr(const std::vector<ge::AscendString>&) { return Append(asctwin::Attribute()); }

 protected:
  Builder& Self() { return static_cast<Builder&>(*this); }
  template <class Field, class Value>
  Builder& Set(Field& field, const Value& value) {
    field = value;
    return Self();
  }
  // Test helpers give their own list last, and count on an empty one to leave that of their caller.
  Builder& Give(std::optional<std::vector<Tensor*>>& side, const std::vector<Tensor*>& tensors) {
    return tensors.empty() && side ? Self() : Set(side, tensors);
  }
  Builder& DescribeInput(size_t index, ge::DataType type, const StorageFormat& format) {
    return Set(draft_.inputDescriptions[index], Tensor({}, format, type));
  }
  Builder& DescribeOutput(size_t index, ge::DataType type, const StorageFormat& format) {
    return Set(draft_.outputDescriptions[index], Tensor({}, format, type));
  }

  asctwin::NodeDraft draft_;

 private:
  template <class Value>
  Builder& Append(const Value& value) {
    draft_.node.attributes.values.emplace_back(value);
    return Self();
  }
};

#define ASCTWIN_TENSOR_DESCRIPTION(Side)                                                         \
  auto& Side##TensorDesc(size_t index, ge::DataType type, ge::Format origin, ge::Format storage, \
                         const ExpandDimsType& expansion = {}) {                                 \
    return Describe##Side(index, type, {origin, storage, expansion});                            \
  }

class OpInferShapeContextBuilder : public OpContextBuilderBase<OpInferShapeContextBuilder> {
 public:
  auto& InputTensors(const std::vector<Tensor*>& tensors) { return Give(draft_.inputs, tensors); }
  ASCTWIN_TENSOR_DESCRIPTION(Output)
  ContextHolder<InferShapeContext> Build();
};

class OpInferShapeRangeContextBuilder : public OpContextBuilderBase<OpInferShapeRangeContextBuilder> {
 public:
  auto& InputTensorsRange(const std::vector<Range<Tensor>*>& ranges) { return Set(ranges_, ranges); }
  ASCTWIN_TENSOR_DESCRIPTION(Output)
  ContextHolder<InferShapeRangeContext> Build();

 private:
  std::vector<Range<Tensor>*> ranges_;
};

class OpInferDataTypeContextBuilder : public OpContextBuilderBase<OpInferDataTypeContextBuilder> {
 public:
  ASCTWIN_TENSOR_DESCRIPTION(Input)
  auto& OutputTensorDesc(size_t index, ge::Format origin, ge::Format storage, const ExpandDimsType& expansion = {}) {
    return DescribeOutput(index, ge::DT_UNDEFINED, {origin, storage, expansion});
  }
  ContextHolder<InferDataTypeContext> Build();
};

class OpTilingParseContextBuilder : public OpContextBuilderBase<OpTilingParseContextBuilder> {
 public:
  ASCTWIN_TENSOR_DESCRIPTION(Input)
  ASCTWIN_TENSOR_DESCRIPTION(Output)
  auto& CompiledJson(const ge::char_t* json) { return Set(json_, json); }
  auto& CompiledInfo(const void* info) { return Set(compileInfo_, const_cast<void*>(info)); }
  auto& PlatformInfo(const void* platform) { return Set(platform_, const_cast<void*>(platform)); }
  ContextHolder<TilingParseContext> Build();

 private:
  const char* json_ = nullptr;
  void* compileInfo_ = nullptr;
  void* platform_ = nullptr;
};

class OpTilingContextBuilder : public OpContextBuilderBase<OpTilingContextBuilder> {
 public:
  auto& InputTensors(const std::vector<Tensor*>& tensors) { return Give(draft_.inputs, tensors); }
  auto& OutputTensors(const std::vector<Tensor*>& tensors) { return Give(draft_.outputs, tensors); }
  auto& CompileInfo(const void* info) { return Set(compileInfo_, info); }
  auto& PlatformInfo(const void* platform) { return Set(platform_, const_cast<void*>(platform)); }
  auto& Workspace(const ContinuousVector* sizes) { return Set(workspaces_, const_cast<ContinuousVector*>(sizes)); }
  auto& Deterministic(int32_t isOn) { return Set(deterministic_, isOn); }
  auto& DeterministicLevel(int32_t level) { return Set(deterministicLevel_, level); }
  // Of these two, the later counts.
  auto& TilingData(const gert::TilingData* data) {
    ownedBytes_.reset();
    return Set(data_, const_cast<gert::TilingData*>(data));
  }
  auto& TilingDataSize(size_t bytes) { return Set(ownedBytes_, bytes); }
  ContextHolder<TilingContext> Build();

 private:
  const void* compileInfo_ = nullptr;
  void* platform_ = nullptr;
  ContinuousVector* workspaces_ = nullptr;
  int32_t deterministic_ = 0;
  int32_t deterministicLevel_ = 0;
  gert::TilingData* data_ = nullptr;
  std::optional<size_t> ownedBytes_;
};

#undef ASCTWIN_TENSOR_DESCRIPTION

}  // namespace gert
