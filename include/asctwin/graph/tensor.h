// The tensors that a graph is given and gives back, and their descriptions.
#pragma once

#include "asctwin/graph/text.h"

namespace ge {

const std::vector<int64_t> UNKNOWN_SHAPE = {UNKNOWN_DIM};
const std::vector<int64_t> UNKNOWN_RANK = {UNKNOWN_DIM_NUM};

enum Placement { kPlacementHost, kPlacementDevice, kPlacementEnd };

class TensorDesc {
 public:
  using ShapeRange = std::vector<std::pair<int64_t, int64_t>>;

  TensorDesc() = default;
  explicit TensorDesc(const Shape& shape, Format format = FORMAT_ND) { Update(shape, format); }
  TensorDesc(const Shape& shape, Format format, DataType type) { Update(shape, format, type); }

  void Update(const Shape& shape, Format format = FORMAT_ND) {
    Update(shape, format, DT_FLOAT);
    statesType_ = false;
  }
  void Update(const Shape& shape, Format format, DataType type) {
    shape_ = shape;
    format_ = format;
    SetDataType(type);
  }

  Shape GetShape() const { return shape_; }
  void SetShape(const Shape& shape) { shape_ = shape; }
  Shape GetOriginShape() const { return originShape_; }
  void SetOriginShape(const Shape& shape) { originShape_ = shape; }
  graphStatus SetUnknownDimNumShape() {
    shape_ = Shape({UNKNOWN_DIM_NUM});
    return GRAPH_SUCCESS;
  }
  // For each axis, the least and the greatest length. A greatest of -1 is no limit.
  graphStatus SetShapeRange(const ShapeRange& range) {
    range_ = range;
    return GRAPH_SUCCESS;
  }
  graphStatus GetShapeRange(ShapeRange& range) const {
    range = range_;
    return GRAPH_SUCCESS;
  }

  DataType GetDataType() const { return type_; }
  void SetDataType(DataType type) {
    type_ = type;
    statesType_ = type != DT_UNDEFINED;
  }
  // False where DT_FLOAT is only the default, as in a description that was made to give a format.
  bool StatesType() const { return statesType_; }

  Format GetFormat() const { return format_; }
  void SetFormat(Format format) { format_ = format; }
  Format GetOriginFormat() const { return originFormat_; }
  void SetOriginFormat(Format format) { originFormat_ = format; }

  // These are only kept.
  std::string GetName() const { return name_; }
  graphStatus GetName(AscendString& name) const {
    name = name_.c_str();
    return GRAPH_SUCCESS;
  }
  void SetName(const asctwin::Text& name) { name_ = name.value; }
  int64_t GetSize() const { return size_; }
  void SetSize(int64_t size) { size_ = size; }
  int64_t GetRealDimCnt() const { return realRank_; }
  void SetRealDimCnt(int64_t rank) { realRank_ = rank; }
  Placement GetPlacement() const { return placement_; }
  void SetPlacement(Placement placement) { placement_ = placement; }

 private:
  Shape shape_;
  Shape originShape_;
  ShapeRange range_;
  DataType type_ = DT_FLOAT;
  bool statesType_ = false;
  Format format_ = FORMAT_ND;
  Format originFormat_ = FORMAT_ND;
  std::string name_;
  int64_t size_ = 0;
  int64_t realRank_ = 0;
  Placement placement_ = kPlacementHost;
};

// A handle: its copies share one description and one block of data.
class Tensor {
 public:
  using DeleteFunc = std::function<void(uint8_t*)>;

  Tensor() : Tensor(TensorDesc()) {}
  explicit Tensor(const TensorDesc& description);
  Tensor(const TensorDesc& description, std::vector<uint8_t> data);
  Tensor(const TensorDesc& description, const uint8_t* data, size_t size);
  // A move copies, so that no handle is ever null.
  Tensor(const Tensor&) = default;
  Tensor& operator=(const Tensor&) = default;

  Tensor Clone() const;
  // GRAPH_SUCCESS if the data has the size that the description asks for.
  graphStatus IsValid() const;

  const uint8_t* GetData() const { return state_->data.get(); }
  uint8_t* GetData() { return state_->data.get(); }
  size_t GetSize() const { return state_->size; }
  graphStatus SetData(std::vector<uint8_t> data);
  graphStatus SetData(const uint8_t* data, size_t size);
  // Takes the memory over, without a copy.
  graphStatus SetData(uint8_t* data, size_t size, const DeleteFunc& deleter);

  TensorDesc GetTensorDesc() const { return state_->description; }
  DataType GetDataType() const { return state_->description.GetDataType(); }
  Format GetFormat() const { return state_->description.GetFormat(); }
  Format GetOriginFormat() const { return state_->description.GetOriginFormat(); }
  Placement GetPlacement() const { return state_->description.GetPlacement(); }
  size_t GetShapeDimNum() const { return state_->description.GetShape().GetDimNum(); }
  int64_t GetShapeDim(size_t axis) const { return state_->description.GetShape().GetDim(axis); }
  size_t GetOriginShapeDimNum() const { return state_->description.GetOriginShape().GetDimNum(); }
  int64_t GetOriginShapeDim(size_t axis) const { return state_->description.GetOriginShape().GetDim(axis); }
  graphStatus SetTensorDesc(const TensorDesc& description);
  graphStatus SetDataType(DataType type);
  graphStatus SetFormat(Format format);
  graphStatus SetOriginFormat(Format format);
  graphStatus SetPlacement(Placement placement);
  graphStatus SetShapeDimNum(size_t rank);
  graphStatus SetShapeDim(size_t axis, int64_t dimension);

 private:
  struct State {
    TensorDesc description;
    std::shared_ptr<uint8_t> data;
    size_t size = 0;
  };
  std::shared_ptr<State> state_ = std::make_shared<State>();
};

}  // namespace ge
