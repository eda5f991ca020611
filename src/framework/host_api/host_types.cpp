// The parts of the host API's types that need not be inline.
#include <fmt/ranges.h>

#include "asctwin/host/helpers.h"
#include "asctwin/host/log.h"
#include "asctwin/host/tiling_data.h"
#include "base/error.h"
#include "device/global_memory.h"
#include "framework/operator/host_call.h"
#include "framework/operator/tiling.h"
#include "numerics/elements.h"

namespace asctwin {

Attribute::Attribute(const std::vector<bool>& values)
    : type_(Type::ListBool),
      list_(std::vector<uint8_t>(values.begin(), values.end()).data(), values.size(), sizeof(bool)) {}

Attribute::Attribute(const std::vector<int64_t>& values)
    : type_(Type::ListInt), list_(values.data(), values.size(), sizeof(int64_t)) {}

Attribute::Attribute(const std::vector<float>& values)
    : type_(Type::ListFloat), list_(values.data(), values.size(), sizeof(float)) {}

Attribute::Attribute(const std::vector<std::vector<int64_t>>& lists) : type_(Type::ListListInt) {
  for (const auto& values : lists) lists_.lists.emplace_back(values.data(), values.size(), sizeof(int64_t));
}

const void* Attribute::Data() const {
  if (type_ == Type::String) return text_.c_str();
  if (type_ == Type::ListListInt) return &lists_;
  return type_ > Type::String ? static_cast<const void*>(&list_) : &scalar_;
}

}  // namespace asctwin

namespace gert {
namespace {

// Zeroed. Null if there cannot be so much.
template <class Head>
std::unique_ptr<uint8_t[]> BlockWithRoom(size_t count, size_t elementBytes = 1) {
  if (count > (PTRDIFF_MAX - sizeof(Head)) / elementBytes) return nullptr;
  return std::unique_ptr<uint8_t[]>(new (std::nothrow) uint8_t[sizeof(Head) + count * elementBytes]());
}

}  // namespace

std::unique_ptr<uint8_t[]> ContinuousVector::Create(size_t capacity, size_t elementBytes) {
  auto block = BlockWithRoom<ContinuousVector>(capacity, elementBytes);
  if (block) (new (block.get()) ContinuousVector)->capacity_ = capacity;
  return block;
}

std::unique_ptr<uint8_t[]> TilingData::CreateCap(size_t capacity) {
  auto block = BlockWithRoom<TilingData>(capacity);
  if (block) new (block.get()) TilingData(block.get() + sizeof(TilingData), capacity);
  return block;
}

std::unique_ptr<uint8_t[]> Tensor::CreateFollowing(ge::DataType type, size_t bytes, size_t& totalBytes) {
  auto block = BlockWithRoom<Tensor>(bytes);
  if (!block) return nullptr;
  (new (block.get()) Tensor({}, {}, kFollowing, type, nullptr))->SetSize(bytes);
  totalBytes = sizeof(Tensor) + bytes;
  return block;
}

}  // namespace gert

namespace ge {

int GetSizeByDataType(DataType type) {
  const auto bits = static_cast<int>(asctwin::BitsOf(static_cast<asctwin::ElementType>(type)));
  return bits == 0 ? -1 : bits < 8 ? kDataTypeSizeBitOffset + bits : bits / 8;
}

int64_t GetSizeInBytes(int64_t count, DataType type) {
  return count < 0 || GetSizeByDataType(type) < 0
             ? -1
             : static_cast<int64_t>(asctwin::BytesOf(static_cast<asctwin::ElementType>(type), count));
}

const char* GetFormatName(Format format) {
#define ASCTWIN_CASE(name, value) \
  case value: return #name;
  switch (format) { ASCTWIN_FORMATS(ASCTWIN_CASE) }
  return "UNKNOWN";
}

std::string TypeUtils::DataTypeToSerialString(DataType type) {
  const auto name = [type] {
    switch (type) { ASCTWIN_DATA_TYPES(ASCTWIN_CASE) }
    return "UNDEFINED";
  };
  return std::string("DT_") + name();
}

}  // namespace ge

namespace optiling {

TilingDef::Listing::Listing(TilingDef* owner, const char* name, const char* type, void* member, size_t elementBytes,
                            size_t arrayLength) {
  owner->fields_.push_back(
      {name, type, elementBytes, arrayLength, static_cast<char*>(member) - reinterpret_cast<char*>(owner)});
  // Arrays are left out, since few tilings fill them to their ends.
  if (asctwin::IsTrialRun() && elementBytes != 0 && arrayLength == 0)
    *static_cast<std::byte*>(member) = asctwin::kUnsetMark;
}

TilingDef::TilingDef(const TilingDef& other)
    : name_(other.name_), fields_(other.fields_), data_(other.data_), original_(other.original_) {}

TilingDef& TilingDef::operator=(const TilingDef& other) {
  if (this != &other) std::tie(data_, original_) = std::tie(other.data_, other.original_);
  return *this;
}

TilingDef::~TilingDef() { *self_ = nullptr; }

void TilingDef::Set(void* member, const void* value, size_t bytes) {
  const ptrdiff_t offset = static_cast<char*>(member) - reinterpret_cast<char*>(this);
  for (TilingDef* holder : {this, *original_}) {
    if (holder != nullptr) std::memmove(holder->Current(reinterpret_cast<char*>(holder) + offset), value, bytes);
  }
}

template <class Visit>
size_t TilingDef::LayOut(Visit visit) const {
  constexpr size_t kStructAlignment = 8;
  size_t size = 0;
  for (const Field& field : fields_) {
    const bool isNested = field.elementBytes == 0;
    size = asctwin::AlignUp(size, isNested ? kStructAlignment : field.elementBytes);
    visit(field, size);
    size += isNested ? Nested(field).GetDataSize() : field.Bytes();
  }
  return asctwin::AlignUp(size, kStructAlignment);
}

size_t TilingDef::GetDataSize() const {
  return LayOut([](const Field&, size_t) {});
}

void TilingDef::Serialize(char* buffer) const {
  LayOut([&](const Field& field, size_t at) {
    if (field.elementBytes == 0) return Nested(field).Serialize(buffer + at);
    std::memcpy(buffer + at, data_ != nullptr ? data_ + at : reinterpret_cast<const char*>(this) + field.offset,
                field.Bytes());
  });
}

void* TilingDef::InData(const void* member) const {
  void* place = nullptr;
  LayOut([&](const Field& field, size_t at) {
    if (reinterpret_cast<const char*>(this) + field.offset == member) place = data_ + at;
  });
  return place;
}

void TilingDef::SetDataPtr(void* buffer) {
  SaveToBuffer(buffer, GetDataSize());
  data_ = static_cast<char*>(buffer);
  LayOut([&](const Field& field, size_t at) {
    if (field.elementBytes == 0) const_cast<TilingDef&>(Nested(field)).SetDataPtr(data_ + at);
  });
}

void TilingDef::SaveToBuffer(void* buffer, size_t capacity) const {
  const size_t size = GetDataSize();
  if (buffer == nullptr || size > capacity)
    throw asctwin::Error("SaveToBuffer: {} takes {} bytes, but the buffer has {}", name_, size,
                         buffer != nullptr ? capacity : 0);
  // The buffer may be the one that holds the fields.
  std::vector<char> saved(size);
  Serialize(saved.data());
  std::ranges::copy(saved, static_cast<char*>(buffer));
}

}  // namespace optiling

namespace Ops::Base {

std::string ToString(ge::DataType type) { return ge::TypeUtils::DataTypeToSerialString(type); }

std::string ToString(ge::Format format) { return ge::GetFormatName(format); }

std::string ToString(const gert::Shape& shape) {
  return fmt::format("[{}]", fmt::join(&shape[0], &shape[0] + shape.GetDimNum(), ", "));
}

std::string ToString(const std::vector<const gert::Shape*>& shapes) {
  std::string text;
  for (const gert::Shape* shape : shapes)
    text += (text.empty() ? "" : ", ") + (shape != nullptr ? ToString(*shape) : "nil");
  return "[" + text + "]";
}

bool IsUnknownRank(const gert::Shape& shape) { return shape.GetDimNum() == 1 && shape[0] == ge::UNKNOWN_DIM_NUM; }

bool IsUnknownShape(const gert::Shape& shape) {
  return std::count(&shape[0], &shape[0] + shape.GetDimNum(), ge::UNKNOWN_DIM) != 0;
}

void SetUnknownRank(gert::Shape& shape) { shape = {ge::UNKNOWN_DIM_NUM}; }

void SetUnknownShape(int64_t rank, gert::Shape& shape) {
  shape.SetDimNum(rank);
  std::fill_n(&shape[0], shape.GetDimNum(), ge::UNKNOWN_DIM);
}

const gert::Shape& EnsureNotScalar(const gert::Shape& shape) {
  static const gert::Shape one = {1};
  return shape.IsScalar() ? one : shape;
}

bool BroadcastShape(const std::vector<const gert::Shape*>& shapes, gert::Shape* result) {
  if (result == nullptr || std::count(shapes.begin(), shapes.end(), nullptr) != 0) return false;
  gert::Shape common;
  for (const gert::Shape* shape : shapes) {
    while (common.GetDimNum() < shape->GetDimNum()) common.AppendDim(1);
  }
  for (const gert::Shape* shape : shapes) {
    for (size_t axis = 0; axis < shape->GetDimNum(); ++axis) {
      int64_t& wanted = common[common.GetDimNum() - shape->GetDimNum() + axis];
      const int64_t given = (*shape)[axis];
      OP_CHECK_IF(given != wanted && given != 1 && wanted != 1,
                  OP_LOGE(, "the shapes %s do not broadcast", ToString(shapes)), return false);
      if (given != 1) wanted = given;
    }
  }
  *result = common;
  return true;
}

ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context) {
  OP_CHECK_NULL_WITH_CONTEXT(context, context->GetInputShape(0));
  for (size_t i = 0; i < context->GetComputeNodeOutputNum(); ++i)
    *context->GetOutputShape(i) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputs) {
  std::vector<const gert::Shape*> shapes(inputs);
  for (size_t i = 0; i < inputs; ++i) shapes[i] = context->GetInputShape(i);
  return BroadcastShape(shapes, context->GetOutputShape(0)) ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

ge::graphStatus ReduceShape(const gert::Shape& shape, const std::vector<int64_t>& axes, bool keepDims,
                            gert::Shape& result) {
  const auto rank = static_cast<int64_t>(shape.GetDimNum());
  for (const int64_t axis : axes) {
    OP_CHECK_IF(axis < -rank || axis >= rank, OP_LOGE("", "a shape of rank %ld has no axis %ld", rank, axis),
                return ge::GRAPH_FAILED);
  }
  gert::Shape reduced;
  for (int64_t axis = 0; axis < rank; ++axis) {
    const bool stays = std::ranges::count(axes, axis) + std::ranges::count(axes, axis - rank) == 0;
    if (stays || keepDims) reduced.AppendDim(stays ? shape[axis] : 1);
  }
  result = reduced;
  return ge::GRAPH_SUCCESS;
}

bool ValuesAsShape(const gert::Tensor* tensor, gert::Shape& values) {
  using namespace asctwin;
  if (tensor == nullptr || tensor->GetShapeSize() > static_cast<int64_t>(gert::Shape::kMaxDimNum)) return false;
  const auto type = static_cast<ElementType>(tensor->GetDataType());
  if ((SetOf(type) & types::kInts) == 0) return false;
  const char* data = tensor->GetData<char>();
  if (data == nullptr && tensor->GetShapeSize() != 0) return false;
  values.SetScalar();
  for (int64_t i = 0; i < tensor->GetShapeSize(); ++i)
    values.AppendDim(static_cast<int64_t>(LoadNumber(data + BytesOf(type, i), type)));
  return true;
}

}  // namespace Ops::Base
