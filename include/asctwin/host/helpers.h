// The small functions that tiling and infershape code takes from Ops::Base.
#pragma once

#include "asctwin/host/contexts.h"
#include "asctwin/host/log.h"
#include "asctwin/numerics/integer_math.h"

namespace Ops::Base {

template <class T>
bool IsFloatEqual(T a, T b) {
  return std::abs(a - b) <= std::numeric_limits<T>::epsilon();
}

template <class Context>
platform_ascendc::PlatformAscendC PlatformOf(const Context* context) {
  return platform_ascendc::PlatformAscendC(context->GetPlatformInfo());
}
template <class Context>
uint32_t GetAivCoreNum(const Context* context) {
  return PlatformOf(context).GetCoreNumAiv();
}
template <class Context>
uint32_t GetAicCoreNum(const Context* context) {
  return PlatformOf(context).GetCoreNumAic();
}
template <class Context>
uint32_t GetWorkspaceSize(const Context* context) {
  return PlatformOf(context).GetLibApiWorkSpaceSize();
}
template <class Context>
uint32_t GetVRegSize(const Context* context) {
  return PlatformOf(context).GetVecRegLen();
}
template <class Context>
uint32_t GetUbBlockSize(const Context*) {
  return 32;
}
template <class Context>
uint32_t GetCacheLineSize(const Context*) {
  return 256;
}
template <class Context>
uint32_t GetSectorCacheLineSize(const Context*) {
  return 128;
}
template <class Context>
uint32_t GetNddmaDcacheSize(const Context*) {
  return 8192;
}
template <class Context>
uint32_t GetSimtMaxDCacheSize(const Context*) {
  return 128 << 10;
}
template <class Context>
uint32_t GetSimtMaxThreadNum(const Context*) {
  return 2048;
}
template <class Context>
uint32_t GetUbSize(const Context* context) {
  uint64_t bytes = 0;
  PlatformOf(context).GetCoreMemSize(platform_ascendc::CoreMemType::UB, bytes);
  return static_cast<uint32_t>(bytes);
}

// A scalar has the axis 0.
template <class Rank, class Axis>
bool CheckAxisBounds(Rank rank, Axis axis) {
  const auto count = static_cast<int64_t>(rank), at = static_cast<int64_t>(axis);
  return count == 0 ? at == 0 : at >= -count && at < count;
}

bool IsUnknownRank(const gert::Shape& shape);
bool IsUnknownShape(const gert::Shape& shape);
void SetUnknownRank(gert::Shape& shape);
void SetUnknownShape(int64_t rank, gert::Shape& shape);
const gert::Shape& EnsureNotScalar(const gert::Shape& shape);

bool BroadcastShape(const std::vector<const gert::Shape*>& shapes, gert::Shape* result);
inline bool BroadcastShape(const gert::Shape* a, const gert::Shape* b, gert::Shape* result) {
  return BroadcastShape({a, b}, result);
}
// Every output gets the first input's shape.
ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context);
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputs);
inline ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context) {
  return InferShape4Broadcast(context, 2);
}

// Fails for an axis that `shape` lacks.
ge::graphStatus ReduceShape(const gert::Shape& shape, const std::vector<int64_t>& axes, bool keepDims,
                            gert::Shape& result);
template <class T>
ge::graphStatus ReduceDimsWithKeepDims(const gert::Shape* shape, const T* axes, int32_t count, gert::Shape* result) {
  return ReduceShape(*shape, {axes, axes + count}, true, *result);
}
template <class T>
ge::graphStatus ReduceDimsWithoutKeepDims(const gert::Shape* shape, const T* axes, int32_t count, gert::Shape* result) {
  return ReduceShape(*shape, {axes, axes + count}, false, *result);
}

template <class T>
ge::graphStatus ReduceDims(const gert::Shape* shape, const gert::Tensor* axes, int32_t count, bool keepDims,
                           gert::Shape* result) {
  const T* first = axes->GetData<T>();
  return first != nullptr || count == 0 ? ReduceShape(*shape, {first, first + count}, keepDims, *result)
                                        : ge::GRAPH_FAILED;
}

// These have no documentation, so they come from the user's copy of opbase.
ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context);
uint64_t LastPow2(uint64_t number);
uint32_t MurmurHash(const void* bytes, uint32_t count, uint32_t seed = 271828);
struct SplitResult {
  int32_t splitCount = 0;
  int64_t splitFactor = 0;
  int64_t splitTailFactor = 0;
};
bool SplitIntoEqualByParts(int64_t length, int32_t parts, SplitResult& result);
bool SplitIntoEqualByFactor(int64_t length, int32_t factor, SplitResult& result);

// The values of an integer input, as dimensions.
bool ValuesAsShape(const gert::Tensor* tensor, gert::Shape& values);
template <class Context>
bool GetConstIntToShape(const Context* context, int64_t index, gert::Shape& values) {
  return ValuesAsShape(context->GetInputTensor(index), values);
}
template <class T>
bool GetValueToShape(const gert::Tensor* tensor, gert::Shape& values) {
  return ValuesAsShape(tensor, values);
}
template <class Stored, class T>
bool GetValueToInteger(const gert::Tensor* tensor, T& value) {
  const Stored* first = tensor->GetData<Stored>();
  if (first == nullptr || tensor->GetShapeSize() <= 0) return false;
  value = static_cast<T>(*first);
  return true;
}
template <class Context, class T>
bool GetConstInt(const Context* context, int64_t index, T& value) {
  gert::Shape values;
  if (!GetConstIntToShape(context, index, values) || values.IsScalar()) return false;
  value = static_cast<T>(values[0]);
  return true;
}

}  // namespace Ops::Base
