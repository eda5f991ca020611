// The types and enumerations of the register API, and the scope of a vector function.
#pragma once

#include "asctwin/abi/registers.h"
#include "asctwin/kernel/vector/math.h"
#include "asctwin/kernel/vector/reduce.h"

namespace AscendC {

enum class SpecialPurposeReg { AR = 74 };
using LogAlgo = LnAlgo;
using Log2Algo = LnAlgo;
using Log10Algo = LnAlgo;

namespace Reg {

using AscendC::ReduceType, AscendC::RoundMode, AscendC::SpecialPurposeReg;

struct RegTrait {
  int REG_NUM = 1;
};
inline constexpr RegTrait RegTraitNumOne{1};
inline constexpr RegTrait RegTraitNumTwo{2};

// Kernels cast between references to these, so the layout does not depend on T. With two registers, the first has the
// low halves of 64 elements and the second their high halves.
template <class T, const RegTrait& regTrait = RegTraitNumOne>
struct RegTensor {
  using IsVectorState = void;
  using ActualT = T;
  static constexpr RegTrait trait = regTrait;
  static constexpr int REG_NUM = regTrait.REG_NUM;
  asctwin::Register reg[REG_NUM];
};

using MaskReg = asctwin::Predicate;

struct AddrReg {
  int32_t bytes = 0;
  uint32_t stepBytes = 0;  // Of the innermost loop.
};

// For a store, it holds back the bytes of the last block until that is complete.
struct UnalignReg {
  using IsVectorState = void;
  asctwin::Register held;
  std::byte* address = nullptr;  // Where the first byte of `held` belongs.
  uint32_t first = 0;
  uint32_t end = 0;
  const void* owner = nullptr;
  bool primed = false;
  const void* primedAt = nullptr;  // What LoadUnAlignPre was given, until the first load.
};
using UnalignRegForLoad = UnalignReg;
using UnalignRegForStore = UnalignReg;

// The element type always follows from the registers, so a call need not state it.
struct DefaultType {};

template <class Element>
struct TypeGet {
  using T = RegTensor<Element>;
};

enum class MaskMergeMode { UNKNOWN, MERGING, ZEROING };
enum class RegLayout { UNKNOWN = -1, ZERO, ONE, TWO, THREE };
enum class SatMode { UNKNOWN = -1, NO_SAT, SAT };
enum class HighLowPart { LOWEST, HIGHEST };
enum class PostLiteral { POST_MODE_NORMAL, POST_MODE_UPDATE };
enum class IndexOrder { INCREASE_ORDER, DECREASE_ORDER };
enum class PairReduce { SUM };
enum class GatherMaskMode { NO_STORE_REG, STORE_REG };
enum class HistogramsBinType { BIN0, BIN1 };
enum class HistogramsType { FREQUENCY, ACCUMULATE };
enum class DataCopyMode { DATA_BLOCK_COPY };
enum class MemType { VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD, VEC_ALL, SCALAR_ALL };

struct CastTrait {
  RegLayout layoutMode = RegLayout::UNKNOWN;
  SatMode satMode = SatMode::UNKNOWN;
  MaskMergeMode mrgMode = MaskMergeMode::UNKNOWN;
  RoundMode roundMode = RoundMode::UNKNOWN;
};
inline constexpr CastTrait castTrait;

struct ExpSpecificMode {
  MaskMergeMode mrgMode = MaskMergeMode::ZEROING;
  ExpAlgo algo = ExpAlgo::INTRINSIC;
};
struct LnSpecificMode {
  MaskMergeMode mrgMode = MaskMergeMode::ZEROING;
  LnAlgo algo = LnAlgo::INTRINSIC;
};
using LogSpecificMode = LnSpecificMode;
using Log2SpecificMode = LnSpecificMode;
using Log10SpecificMode = LnSpecificMode;
struct DivSpecificMode {
  MaskMergeMode mrgMode = MaskMergeMode::ZEROING;
  bool precisionMode = false;
  DivAlgo algo = DivAlgo::INTRINSIC;
};
struct SqrtSpecificMode {
  MaskMergeMode mrgMode = MaskMergeMode::ZEROING;
  bool precisionMode = false;
  SqrtAlgo algo = SqrtAlgo::INTRINSIC;
};

}  // namespace Reg

namespace MicroAPI = Reg;

}  // namespace AscendC

using vector_bool = AscendC::Reg::MaskReg;
using vector_f32 = AscendC::Reg::RegTensor<float>;
using vector_f16 = AscendC::Reg::RegTensor<half>;
using vector_bf16 = AscendC::Reg::RegTensor<bfloat16_t>;

namespace asctwin {

// Keeps a function out of overload resolution unless U is a RegTensor, or unless it is not.
template <class U>
using IfRegister = std::enable_if_t<(U::REG_NUM > 0), int>;
template <class U, class = int>
constexpr bool kIsRegister = false;
template <class U>
constexpr bool kIsRegister<U, IfRegister<U>> = true;
template <class U>
using IfScalar = std::enable_if_t<!kIsRegister<U>, int>;

}  // namespace asctwin

// An earlier name of a function. `Types` says how many of its leading template parameters are types.
#define ASCTWIN_FORMER_NAME(Former, Name, types) ASCTWIN_FORMER_NAME_##types(Former, Name)
#define ASCTWIN_FORWARD(Former, ...)                                    \
  ASCTWIN_INLINE auto Former(Arguments&&... arguments)                  \
      ->decltype(__VA_ARGS__(static_cast<Arguments&&>(arguments)...)) { \
    return __VA_ARGS__(static_cast<Arguments&&>(arguments)...);         \
  }
#define ASCTWIN_FORMER_NAME_0(Former, Name)    \
  template <auto... modes, class... Arguments> \
  ASCTWIN_FORWARD(Former, Reg::Name<modes...>)
#define ASCTWIN_FORMER_NAME_1(Former, Name)                           \
  template <class T = DefaultType, auto... modes, class... Arguments> \
  ASCTWIN_FORWARD(Former, Reg::Name<T, modes...>)
#define ASCTWIN_FORMER_NAME_2(Former, Name)                                                  \
  template <class T = DefaultType, class U = DefaultType, auto... modes, class... Arguments> \
  ASCTWIN_FORWARD(Former, Reg::Name<T, U, modes...>)
