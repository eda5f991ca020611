#include "asctwin/graph/tensor.h"

#include "graph/api_call.h"
#include "graph/descriptions.h"

namespace ge {

Tensor::Tensor(const TensorDesc& description) { state_->description = description; }

Tensor::Tensor(const TensorDesc& description, std::vector<uint8_t> data) : Tensor(description) {
  SetData(std::move(data));
}

Tensor::Tensor(const TensorDesc& description, const uint8_t* data, size_t size) : Tensor(description) {
  SetData(data, size);
}

Tensor Tensor::Clone() const { return {state_->description, std::vector(GetData(), GetData() + GetSize())}; }

graphStatus Tensor::IsValid() const {
  return asctwin::GuardGraph(__func__, [&] { asctwin::LayoutOf(*this); });
}

graphStatus Tensor::SetData(std::vector<uint8_t> data) {
  const auto owner = std::make_shared<std::vector<uint8_t>>(std::move(data));
  state_->data = {owner, owner->data()};
  state_->size = owner->size();
  return GRAPH_SUCCESS;
}

graphStatus Tensor::SetData(const uint8_t* data, size_t size) {
  return asctwin::GuardGraph(__func__, [&] {
    if (size != 0) asctwin::NotNull(data, "the data");
    SetData(std::vector<uint8_t>(data, data + size));
  });
}

graphStatus Tensor::SetData(uint8_t* data, size_t size, const DeleteFunc& deleter) {
  return asctwin::GuardGraph(__func__, [&] {
    if (size != 0) asctwin::NotNull(data, "the data");
    if (!deleter) throw asctwin::Error("the deleter must not be empty");
    state_->data = {data, deleter};
    state_->size = size;
  });
}

graphStatus Tensor::SetTensorDesc(const TensorDesc& description) {
  state_->description = description;
  return GRAPH_SUCCESS;
}

graphStatus Tensor::SetDataType(DataType type) {
  state_->description.SetDataType(type);
  return GRAPH_SUCCESS;
}

graphStatus Tensor::SetFormat(Format format) {
  state_->description.SetFormat(format);
  return GRAPH_SUCCESS;
}

graphStatus Tensor::SetOriginFormat(Format format) {
  state_->description.SetOriginFormat(format);
  return GRAPH_SUCCESS;
}

graphStatus Tensor::SetPlacement(Placement placement) {
  state_->description.SetPlacement(placement);
  return GRAPH_SUCCESS;
}

graphStatus Tensor::SetShapeDimNum(size_t rank) {
  if (rank > asctwin::TensorArgument::kMaxRank) return GRAPH_FAILED;
  std::vector<int64_t> dimensions = state_->description.GetShape().GetDims();
  dimensions.resize(rank);
  state_->description.SetShape(Shape(dimensions));
  return GRAPH_SUCCESS;
}

graphStatus Tensor::SetShapeDim(size_t axis, int64_t dimension) {
  Shape shape = state_->description.GetShape();
  const graphStatus status = shape.SetDim(axis, dimension);
  state_->description.SetShape(shape);
  return status;
}

}  // namespace ge
