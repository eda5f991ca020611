// What unit tests call host functions with, and how they find them.
#include "asctwin/host/context_builders.h"

#include "asctwin/host/space_registry.h"
#include "framework/operator/operator.h"
#include "framework/operator/recording.h"

namespace asctwin {
namespace {

// A copy cannot have its data behind it, so it points at the original's.
gert::Tensor CopyOf(const gert::Tensor* tensor) {
  if (tensor == nullptr) return {};
  gert::Tensor copy = *tensor;
  if (tensor->GetPlacement() == gert::kFollowing) copy.SetData(tensor->GetAddr(), tensor->GetSize());
  return copy;
}

NodeSide MakeSide(const std::vector<uint32_t>& counts, const std::optional<std::vector<gert::Tensor*>>& given,
                  const NodeDraft::Descriptions& descriptions) {
  NodeSide side;
  size_t total = 0;
  for (const uint32_t count : counts) {
    side.anchors.push_back({total, count});
    total += count;
  }
  side.tensors.resize(given ? given->size() : total);
  if (given) std::transform(given->begin(), given->end(), side.tensors.begin(), CopyOf);
  for (const auto& [index, description] : descriptions) {
    if (index < side.tensors.size()) side.tensors[index] = description;
  }
  return side;
}

}  // namespace

gert::ComputeNodeInfo NodeDraft::Finish() const {
  gert::ComputeNodeInfo finished = node;
  finished.inputs = MakeSide(inputCounts, inputs, inputDescriptions);
  finished.outputs = MakeSide(outputCounts, outputs, outputDescriptions);
  return finished;
}

}  // namespace asctwin

namespace gert {

ContextHolder<InferShapeContext> OpInferShapeContextBuilder::Build() {
  return ContextHolder<InferShapeContext>(draft_.Finish());
}

// The context keeps the two ends of a range as the two shapes of one tensor.
ContextHolder<InferShapeRangeContext> OpInferShapeRangeContextBuilder::Build() {
  ComputeNodeInfo node = draft_.Finish();
  node.inputs.tensors.clear();
  for (const Range<Tensor>* range : ranges_) {
    Tensor& tensor = node.inputs.tensors.emplace_back(asctwin::CopyOf(range != nullptr ? range->GetMax() : nullptr));
    if (range != nullptr) tensor.MutableStorageShape() = asctwin::CopyOf(range->GetMin()).GetOriginShape();
  }
  return ContextHolder<InferShapeRangeContext>(std::move(node));
}

ContextHolder<InferDataTypeContext> OpInferDataTypeContextBuilder::Build() {
  ComputeNodeInfo node = draft_.Finish();
  for (Tensor& output : node.outputs.tensors) output.SetDataType(ge::DT_UNDEFINED);
  return ContextHolder<InferDataTypeContext>(std::move(node));
}

ContextHolder<TilingParseContext> OpTilingParseContextBuilder::Build() {
  return ContextHolder<TilingParseContext>(draft_.Finish(), static_cast<fe::PlatFormInfos*>(platform_), compileInfo_,
                                           json_);
}

ContextHolder<TilingContext> OpTilingContextBuilder::Build() {
  auto owned = ownedBytes_ ? TilingData::CreateCap(*ownedBytes_) : nullptr;
  ContextHolder<TilingContext> holder(draft_.Finish(), static_cast<fe::PlatFormInfos*>(platform_), compileInfo_,
                                      ownedBytes_ ? reinterpret_cast<gert::TilingData*>(owned.get()) : data_,
                                      workspaces_, std::max<int32_t>(deterministic_ != 0, deterministicLevel_));
  holder.tilingData_ = std::move(owned);
  asctwin::Record(draft_.Finish());
  return holder;
}

const OpImplKernelRegistry::OpImplFunctions* OpImplSpaceRegistryV2::GetOpImpl(const ge::char_t* type) const {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (type == nullptr) return nullptr;
  if (found_.contains(type)) return &found_.at(type);
  const bool isDefined = registry_->definitions.contains(type);
  if (!isDefined && !registry_->functions.contains(type)) return nullptr;
  // As everywhere, a definition is never destroyed: its class has no virtual destructor.
  const ops::OpDef blank(type);
  const asctwin::HostFunctions functions =
      asctwin::FunctionsOf(*registry_, type, isDefined ? *registry_->definitions.at(type)(type) : blank);
  // A TilingParseContext starts with its KernelContext, so the pointer is the same.
  const auto parse = reinterpret_cast<OpImplKernelRegistry::KernelFunc>(functions.tilingParse);
  return &(found_[type] = {functions.inferShape, functions.inferShapeRange, functions.inferDataType, functions.tiling,
                           parse, functions.newCompileInfo, functions.simplifiedKey});
}

}  // namespace gert
