// What the scalar unit offers: the core's identity, registers, bit counting, conversions, the cache and atomics.
#pragma once

#include <math.h>  // NOLINT(modernize-deprecated-headers): kernels call sqrt and abs of floats unqualified

#include "asctwin/abi/atomic.h"
#include "asctwin/kernel/vector/forms.h"

namespace AscendC {

ASCTWIN_INLINE int64_t GetSubBlockIdx() { return asctwin::coreRole.subBlock; }
ASCTWIN_INLINE int64_t GetSubBlockNum() { return asctwin::coreRole.subBlocks; }
ASCTWIN_INLINE int64_t GetTaskRatio() { return GetSubBlockNum(); }
ASCTWIN_INLINE int64_t GetTaskRation() { return GetSubBlockNum(); }
ASCTWIN_INLINE int64_t GetBlockIdx() { return block_idx * GetSubBlockNum() + GetSubBlockIdx(); }
ASCTWIN_INLINE int64_t GetBlockNum() { return block_num; }
constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }
constexpr uint32_t GetVecLen() { return VECTOR_REG_WIDTH; }
constexpr uint32_t GetUBSizeInBytes() { return TOTAL_UB_SIZE; }
ASCTWIN_INLINE uint32_t GetRuntimeUBSize() { return asctwin::LocalMemoryBytes(); }
ASCTWIN_INLINE void GetArchVersion(uint32_t& version) { version = __CCE_AICORE__; }
ASCTWIN_INLINE int64_t GetSystemCycle() { return asctwin::CycleCount(); }
ASCTWIN_INLINE int64_t GetProgramCounter() { return asctwin::ProgramCounter(); }

// The launcher has already recorded an operator's workspace, and the first record stands.
ASCTWIN_INLINE void SetSysWorkspace(GM_ADDR workspace) {
  if (uint8_t*& recorded = asctwin::CoreRegisters().systemWorkspace; recorded == nullptr) recorded = workspace;
}
ASCTWIN_INLINE void SetSysWorkSpace(GM_ADDR workspace) { SetSysWorkspace(workspace); }
ASCTWIN_INLINE void SetSysWorkspaceForce(GM_ADDR workspace) { SetSysWorkspace(workspace); }
ASCTWIN_INLINE GM_ADDR GetSysWorkSpacePtr() { return asctwin::CoreRegisters().systemWorkspace; }
// An operator's `workspace` argument is already past the system's part, and must not be moved again.
ASCTWIN_INLINE GM_ADDR GetUserWorkspace(GM_ADDR workspace) {
  uint8_t* system = GetSysWorkSpacePtr();
  return system != nullptr ? system + RESERVED_WORKSPACE : workspace;
}

template <uint32_t group>
ASCTWIN_INLINE void SetHcclContext(GM_ADDR context) {
  static_assert(group < 2 && asctwin::kArchitecture.hasHcclContext,
                "SetHcclContext has the groups 0 and 1, and is not on the 950");
  asctwin::CoreRegisters().hcclContexts[group] = context;
}
template <uint32_t group>
ASCTWIN_INLINE GM_ADDR GetHcclContext() {
  static_assert(group < 2 && asctwin::kArchitecture.hasHcclContext,
                "GetHcclContext has the groups 0 and 1, and is not on the 950");
  return asctwin::CoreRegisters().hcclContexts[group];
}

ASCTWIN_INLINE void InitSocState() { asctwin::ResetModes(); }

template <int8_t firstBit, int8_t lastBit>
ASCTWIN_INLINE int64_t GetCtrlSpr() {
  static_assert(0 <= firstBit && firstBit <= lastBit && lastBit < 64, "the control register has bits 0 to 63");
  return static_cast<int64_t>(asctwin::CoreRegisters().control << (63 - lastBit) >> (63 - lastBit + firstBit));
}
template <int8_t firstBit, int8_t lastBit>
ASCTWIN_INLINE void SetCtrlSpr(int64_t value) {
  static_assert(0 <= firstBit && firstBit <= lastBit && lastBit < 64, "the control register has bits 0 to 63");
  asctwin::SetControlBits(firstBit, lastBit, value);
}
template <int8_t firstBit, int8_t lastBit>
ASCTWIN_INLINE void ResetCtrlSpr() {
  // The register's own default saturates, unlike the value that a launch gives it.
  SetCtrlSpr<firstBit, lastBit>(int64_t{1} << 60 >> firstBit);
}

// Each mode is numbered by the control bit that turns its saturation off.
enum class SaturationMode : uint8_t {
  FLOAT = asctwin::SpecialRegisters::kKeepInfinityBit,
  CAST = asctwin::SpecialRegisters::kWrapCastsBit,
};
template <SaturationMode mode>
ASCTWIN_INLINE void SetSaturationFlag(bool saturates) {
  SetCtrlSpr<static_cast<int8_t>(mode), static_cast<int8_t>(mode)>(saturates ? 0 : 1);
}
template <SaturationMode mode>
ASCTWIN_INLINE bool GetSaturationFlag() {
  return GetCtrlSpr<static_cast<int8_t>(mode), static_cast<int8_t>(mode)>() == 0;
}

constexpr int32_t CeilDivision(int32_t a, int32_t b) { return b == 0 ? 0 : (a + b - 1) / b; }
constexpr uint32_t DivCeil(uint32_t a, uint32_t b) { return (a + b - 1) / b; }
constexpr uint32_t AlignUp(uint32_t a, uint32_t b) { return DivCeil(a, b) * b; }
constexpr uint32_t Ceil(uint32_t a, uint32_t b) { return DivCeil(a, b); }

template <int bit>
constexpr int64_t GetBitCount(uint64_t value) {
  return __builtin_popcountll(bit != 0 ? value : ~value);
}
template <int bit>
constexpr int64_t GetSFFValue(uint64_t value) {
  return __builtin_ffsll(static_cast<int64_t>(bit != 0 ? value : ~value)) - 1;
}
constexpr int64_t CountLeadingZero(uint64_t value) { return value == 0 ? 64 : __builtin_clzll(value); }
constexpr int64_t CountBitsCntSameAsSignBit(int64_t value) {
  return value == 0 || value == -1 ? -1 : __builtin_clrsbll(value);
}
template <int bit>
constexpr int64_t ScalarGetCountOfValue(uint64_t value) {
  return GetBitCount<bit>(value);
}
template <int bit>
constexpr int64_t ScalarGetSFFValue(uint64_t value) {
  return GetSFFValue<bit>(value);
}
constexpr int64_t ScalarCountLeadingZero(uint64_t value) { return CountLeadingZero(value); }

template <class T>
constexpr float ToFloat(const T& value) {
  return value;
}
constexpr bfloat16_t ToBfloat16(float value) { return value; }
constexpr float Cast(bfloat16_t value) { return value; }
constexpr bfloat16_t Cast(float value) { return value; }
template <class T, class Result = float, std::enable_if_t<asctwin::kIsSmallFloat<T>, int> = 0>
constexpr Result Cast(T value) {
  return value;
}

template <class From, class To, RoundMode mode>
ASCTWIN_INLINE To Cast(From value) {
  To result;
  asctwin::ConvertScalar(&result, asctwin::ElementTypeOf<To>(), &value, asctwin::ElementTypeOf<From>(),
                         static_cast<asctwin::Rounding>(mode));
  return result;
}
template <class From, class To, RoundMode mode>
ASCTWIN_INLINE To ScalarCast(From value) {
  return Cast<From, To, mode>(value);
}

enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <class T, CacheLine lines, DcciDst memory = DcciDst::CACHELINE_OUT>
ASCTWIN_INLINE void DataCacheCleanAndInvalid(const GlobalTensor<T>& tensor) {
  if constexpr (memory != DcciDst::CACHELINE_UB)
    asctwin::FlushScalarCache(lines == CacheLine::SINGLE_CACHE_LINE ? tensor.Where().address : nullptr);
}

// Hints that change speed only.
template <class Offset>
void DataCachePreload(const GlobalTensor<uint64_t>&, Offset) {}
inline void ICachePreLoad(int64_t) {}
// These let the parts of a SuperKernel overlap, and do nothing in a kernel that is launched alone.
template <pipe_t = PIPE_MTE3, pipe_t = PIPE_FIX, bool = false>
void SetNextTaskStart() {}
template <bool = false>
void WaitPreTaskEnd() {}
// Never busy.
constexpr int64_t GetICachePreloadStatus() { return 0; }
template <int count = 1>
void Nop() {}

}  // namespace AscendC

namespace asctwin {

// Always announced, since the core may have to let another one run.
template <class T>
ASCTWIN_INLINE T* Uncached(T* address, ScalarUse use) {
  auto* bytes = reinterpret_cast<std::byte*>(const_cast<std::remove_cv_t<T>*>(address));
  AnnounceScalarAccess({bytes, bytes, 0, -1, Space::Global}, sizeof(T), use);
  return address;
}

template <class T, class Change>
ASCTWIN_INLINE T ChangeAsScalar(T* address, Change change) {
  ASCTWIN_REQUIRE_TYPE("a scalar atomic", T, kNone, kInts32 | kInts64 | kF32)
  return ChangeAtomically(Uncached(address, ScalarUse::Atomic), change);
}

}  // namespace asctwin

namespace AscendC {

template <class T>
ASCTWIN_INLINE T ReadGmByPassDCache(T* address) {
  return __atomic_load_n(asctwin::Uncached(address, asctwin::ScalarUse::UncachedRead), __ATOMIC_ACQUIRE);
}
template <class T>
ASCTWIN_INLINE void WriteGmByPassDCache(T* address, asctwin::ScalarOf<T> value) {
  __atomic_store_n(asctwin::Uncached(address, asctwin::ScalarUse::UncachedWrite), value, __ATOMIC_RELEASE);
}

enum class AtomicDtype { ATOMIC_NONE, ATOMIC_F32, ATOMIC_F16, ATOMIC_S16, ATOMIC_S32, ATOMIC_S8, ATOMIC_BF16 };
enum class AtomicOp { ATOMIC_SUM };

// This setting is only kept and read back. Copies have their own, in SetAtomicAdd.
template <AtomicDtype type, AtomicOp>
ASCTWIN_INLINE void SetStoreAtomicConfig() {
  asctwin::CoreRegisters().storeAtomicType = static_cast<uint16_t>(type);
}
ASCTWIN_INLINE void GetStoreAtomicConfig(uint16_t& type, uint16_t& op) {
  type = asctwin::CoreRegisters().storeAtomicType;
  op = static_cast<uint16_t>(AtomicOp::ATOMIC_SUM);
}

template <class T>
ASCTWIN_INLINE T AtomicAdd(T* address, asctwin::ScalarOf<T> value) {
  return asctwin::ChangeAsScalar(address, [=](T old) { return old + value; });
}
template <class T>
ASCTWIN_INLINE T AtomicMax(T* address, asctwin::ScalarOf<T> value) {
  return asctwin::ChangeAsScalar(address, [=](T old) { return Std::max(old, value); });
}
template <class T>
ASCTWIN_INLINE T AtomicMin(T* address, asctwin::ScalarOf<T> value) {
  return asctwin::ChangeAsScalar(address, [=](T old) { return Std::min(old, value); });
}
template <class T>
ASCTWIN_INLINE T AtomicExch(T* address, asctwin::ScalarOf<T> value) {
  return asctwin::ChangeAsScalar(address, [=](T) { return value; });
}
template <class T>
ASCTWIN_INLINE T AtomicCas(T* address, asctwin::ScalarOf<T> expected, asctwin::ScalarOf<T> value) {
  return asctwin::ChangeAsScalar(address, [=](T old) { return old == expected ? value : old; });
}

}  // namespace AscendC

using AscendC::GetSysWorkSpacePtr;

// The vendor's compiler has these built in. As packs, they give way to any other function of the name, such as
// std::min.
template <class... Pair, std::enable_if_t<sizeof...(Pair) == 2 && (std::is_arithmetic_v<Pair> || ...), int> = 0>
constexpr std::common_type_t<Pair...> min(Pair... values) {
  const std::common_type_t<Pair...> both[] = {static_cast<std::common_type_t<Pair...>>(values)...};
  return both[1] < both[0] ? both[1] : both[0];
}
template <class... Pair, std::enable_if_t<sizeof...(Pair) == 2 && (std::is_arithmetic_v<Pair> || ...), int> = 0>
constexpr std::common_type_t<Pair...> max(Pair... values) {
  const std::common_type_t<Pair...> both[] = {static_cast<std::common_type_t<Pair...>>(values)...};
  return both[0] < both[1] ? both[1] : both[0];
}
