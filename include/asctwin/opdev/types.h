// Types, shapes and formats as hand-written aclnn layers name them.
#pragma once

#include <array>
#include <complex>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "asctwin/acl/descriptors.h"
#include "asctwin/host/fp16.h"
#include "asctwin/host/platform.h"
#include "asctwin/host/tensors.h"
#include "asctwin/shims/aclnn_util.h"

namespace asctwin {
struct UnpackedBools : std::allocator<bool> {};
}  // namespace asctwin

// An FVector<bool> has `data`, which a std::vector<bool> lacks.
template <>
class std::vector<bool, asctwin::UnpackedBools> : public std::vector<uint8_t> {
  using Bytes = std::vector<uint8_t>;

 public:
  using Bytes::Bytes;
  bool* data() { return reinterpret_cast<bool*>(Bytes::data()); }
  const bool* data() const { return reinterpret_cast<const bool*>(Bytes::data()); }
};

namespace op {

using DataType = ge::DataType;
using Format = ge::Format;
using Shape = gert::Shape;
using TensorPlacement = gert::TensorPlacement;
using Ops::Base::bfloat16, Ops::Base::fp16_t;
// The second argument only says how many elements need no allocation.
template <class T, size_t = 0>
using FVector = std::vector<T, std::conditional_t<std::is_same_v<T, bool>, asctwin::UnpackedBools, std::allocator<T>>>;
using ShapeVector = FVector<int64_t>;
using Strides = FVector<int64_t>;
constexpr size_t MAX_DIM_NUM = Shape::kMaxDimNum;

constexpr DataType ToOpDataType(aclDataType type) { return type < 0 ? ge::DT_UNDEFINED : static_cast<DataType>(type); }
inline aclDataType ToAclDataType(DataType type) {
  return type == ge::DT_UNDEFINED ? ACL_DT_UNDEFINED : static_cast<aclDataType>(type);
}
inline bool CheckType(DataType type, const std::initializer_list<DataType>& allowed) {
  return std::find(allowed.begin(), allowed.end(), type) != allowed.end();
}
inline size_t TypeSize(DataType type) { return ge::GetSizeByDataType(type); }
bool IsComplexType(DataType type);
bool IsFloatingType(DataType type);
bool IsIntegralType(DataType type, bool includeBool = false);
// These two follow PyTorch. Types that have no common one give DT_UNDEFINED.
bool CanCast(DataType from, DataType to);
DataType PromoteType(DataType a, DataType b);

inline Format ToOpFormat(aclFormat format) { return format < 0 ? ge::FORMAT_MAX : static_cast<Format>(format); }
inline aclFormat ToAclFormat(Format format) { return static_cast<aclFormat>(format); }
using ge::GetPrimaryFormat, ge::GetSubFormat, ge::HasSubFormat;
inline Format GetPrimaryFormat(Format format) { return static_cast<Format>(format & 0xFF); }
bool IsPrivateFormat(Format format);

void ToShape(const int64_t* dimensions, uint64_t rank, Shape& shape);
inline void ToShape(const ShapeVector& dimensions, Shape& shape) {
  ToShape(dimensions.data(), dimensions.size(), shape);
}
inline ShapeVector ToShapeVector(const Shape& shape) { return {&shape[0], &shape[0] + shape.GetDimNum()}; }
void ToContiguousStrides(const Shape& shape, Strides& strides);
bool BroadcastInferShape(const Shape& a, const Shape& b, Shape& result);
inline bool CheckBroadcastShape(const Shape& a, const Shape& b) {
  Shape ignored;
  return BroadcastInferShape(a, b, ignored);
}

enum class SocVersion {
  ASCEND910,
  ASCEND910B,
  ASCEND910_93,
  ASCEND950,
  ASCEND910_95 = ASCEND950,
  ASCEND910E,
  ASCEND310,
  ASCEND310P,
  ASCEND310B,
  ASCEND310C,
  ASCEND610LITE,
  KIRINX90,
  KIRIN9030,
  ASCEND350,
  RESERVED_VERSION = 99999,
};

// Always speaks of the chip that the current call is for.
struct PlatformInfo {
  SocVersion GetSocVersion() const;
  const std::string& GetSocLongVersion() const;
  NpuArch GetCurNpuArch() const;
  uint32_t GetCubeCoreNum() const;
  uint32_t GetVectorCoreNum() const;
  int32_t GetDeviceId() const { return 0; }
  int64_t GetBlockSize() const { return 32; }
  bool Valid() const { return true; }
  fe::PlatFormInfos* GetPlatformInfos() const;
};
const PlatformInfo& GetCurrentPlatformInfo();

ge::AscendString ToString(DataType type);
ge::AscendString ToString(const std::initializer_list<DataType>& types);
ge::AscendString ToString(Format format);
ge::AscendString ToString(const Shape& shape);
ge::AscendString ToString(const Strides& strides);
ge::AscendString ToString(SocVersion version);
inline ge::AscendString ToString(const std::string& text) { return text.c_str(); }

}  // namespace op
