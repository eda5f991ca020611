// The rules and names of types, shapes and chips that hand-written aclnn layers use.
#include <fmt/ranges.h>

#include "asctwin/opdev/arguments.h"
#include "framework/operator/host_call.h"

using namespace asctwin;

namespace op {
namespace {

enum class Category { Bool, Integer, Float, Complex, Other };

bool IsAmong(DataType type, TypeSet types) {
  return type >= 0 && type < kElementTypeLimit && (SetOf(static_cast<ElementType>(type)) & types) != 0;
}

Category CategoryOf(DataType type) {
  return type == ge::DT_BOOL    ? Category::Bool
         : IsIntegralType(type) ? Category::Integer
         : IsFloatingType(type) ? Category::Float
         : IsComplexType(type)  ? Category::Complex
                                : Category::Other;
}

// The narrowest of `candidates` with at least this many bytes.
DataType WithRoomFor(size_t bytes, std::initializer_list<DataType> candidates) {
  const auto* found =
      std::find_if(candidates.begin(), candidates.end(), [&](DataType type) { return TypeSize(type) >= bytes; });
  return found != candidates.end() ? *found : ge::DT_UNDEFINED;
}

}  // namespace

bool IsComplexType(DataType type) { return CheckType(type, {ge::DT_COMPLEX32, ge::DT_COMPLEX64, ge::DT_COMPLEX128}); }

bool IsFloatingType(DataType type) {
  return IsAmong(type, types::kFloats | types::kBF16 | types::kF64 | types::kFloats8 | types::kFp4);
}

bool IsIntegralType(DataType type, bool includeBool) {
  return IsAmong(type, types::kInts | (includeBool ? types::kBool : types::kNone));
}

bool CanCast(DataType from, DataType to) {
  return from == to || (CategoryOf(from) <= CategoryOf(to) && CategoryOf(to) != Category::Other);
}

DataType PromoteType(DataType a, DataType b) {
  using namespace ge;
  if (a == b) return a;
  if (CategoryOf(a) < CategoryOf(b)) std::swap(a, b);
  if (CategoryOf(a) == Category::Other || IsAmong(a, types::kFloats8 | types::kFp4) ||
      IsAmong(b, types::kFloats8 | types::kFp4))
    return DT_UNDEFINED;
  if (IsComplexType(a) && CategoryOf(b) >= Category::Float) {
    const size_t needed = IsComplexType(b) ? TypeSize(b) : 2 * TypeSize(PromoteType(b, DT_FLOAT16));
    return WithRoomFor(std::max(TypeSize(a), needed), {DT_COMPLEX32, DT_COMPLEX64, DT_COMPLEX128});
  }
  if (CategoryOf(a) != CategoryOf(b)) return a;
  if (IsFloatingType(a)) return WithRoomFor(std::max(TypeSize(a), TypeSize(b)), {DT_FLOAT, DT_DOUBLE});

  constexpr TypeSet kUnsigned = types::kU8 | types::kU16 | types::kU32 | types::kU64;
  if (IsAmong(a, kUnsigned) == IsAmong(b, kUnsigned)) return TypeSize(a) > TypeSize(b) ? a : b;
  if (IsAmong(a, kUnsigned)) std::swap(a, b);
  return WithRoomFor(std::max(TypeSize(a), 2 * TypeSize(b)), {DT_INT16, DT_INT32, DT_INT64});
}

bool IsPrivateFormat(Format format) { return !IsPlain(GetPrimaryFormat(format)); }

void ToShape(const int64_t* dimensions, uint64_t rank, Shape& shape) {
  shape.SetScalar();
  for (uint64_t axis = 0; axis < rank; ++axis) shape.AppendDim(dimensions[axis]);
}

void ToContiguousStrides(const Shape& shape, Strides& strides) {
  strides.assign(shape.GetDimNum(), 1);
  for (size_t axis = strides.size(); axis-- > 1;) strides[axis - 1] = strides[axis] * shape[axis];
}

bool BroadcastInferShape(const Shape& a, const Shape& b, Shape& result) {
  const bool isLonger = a.GetDimNum() >= b.GetDimNum();
  Shape common = isLonger ? a : b;
  const Shape& shorter = isLonger ? b : a;
  for (size_t axis = 0; axis < shorter.GetDimNum(); ++axis) {
    int64_t& dimension = common[common.GetDimNum() - shorter.GetDimNum() + axis];
    if (dimension == 1) dimension = shorter[axis];
    if (shorter[axis] != dimension && shorter[axis] != 1) return false;
  }
  result = common;
  return true;
}

SocVersion PlatformInfo::GetSocVersion() const {
  const Chip& chip = ChipOfHostCall();
  return chip.family == "Ascend950"      ? SocVersion::ASCEND950
         : chip.family == "Ascend910_93" ? SocVersion::ASCEND910_93
                                         : SocVersion::ASCEND910B;
}
const std::string& PlatformInfo::GetSocLongVersion() const { return ChipOfHostCall().name; }
NpuArch PlatformInfo::GetCurNpuArch() const { return static_cast<NpuArch>(ChipOfHostCall().architecture->number); }
uint32_t PlatformInfo::GetCubeCoreNum() const { return ChipOfHostCall().cubeCores; }
uint32_t PlatformInfo::GetVectorCoreNum() const { return ChipOfHostCall().VectorCores(); }

fe::PlatFormInfos* PlatformInfo::GetPlatformInfos() const {
  thread_local fe::PlatFormInfos platform;
  return &(platform = fe::PlatFormInfos());
}

const PlatformInfo& GetCurrentPlatformInfo() {
  static const PlatformInfo platform;
  return platform;
}

ge::AscendString ToString(DataType type) { return ge::TypeUtils::DataTypeToAscendString(type); }

ge::AscendString ToString(const std::initializer_list<DataType>& types) {
  std::vector<std::string> names(types.size());
  std::transform(types.begin(), types.end(), names.begin(), ge::TypeUtils::DataTypeToSerialString);
  return fmt::format("[{}]", fmt::join(names, ", ")).c_str();
}

ge::AscendString ToString(Format format) { return ge::GetFormatName(format); }
ge::AscendString ToString(const Shape& shape) { return ToString(ToShapeVector(shape)); }
ge::AscendString ToString(const Strides& strides) { return fmt::format("[{}]", fmt::join(strides, ", ")).c_str(); }

ge::AscendString ToString(SocVersion version) {
  switch (version) {
    case SocVersion::ASCEND910B: return "Ascend910B";
    case SocVersion::ASCEND910_93: return "Ascend910_93";
    case SocVersion::ASCEND950: return "Ascend950";
    default: return "a chip that is not modelled";
  }
}

}  // namespace op
