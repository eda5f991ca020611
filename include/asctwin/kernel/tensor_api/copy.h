// The Tensor API's Copy, on each of its routes.
#pragma once

#include "asctwin/kernel/cube/fixpipe.h"
#include "asctwin/kernel/tensor_api/tensors.h"

namespace AscendC::Te {

enum class RoundMode : uint8_t { DEFAULT, HYBRID };
enum DualDstMode : uint8_t { DUAL_DST_DISABLE, DUAL_DST_SPLIT_M, DUAL_DST_SPLIT_N };

struct FixpipeParams {
  uint8_t unitFlag = 0;
  bool subBlockId = false;
};

struct CopyL0C2UBTrait {
  RoundMode roundMode = RoundMode::DEFAULT;
  bool enableRelu = false;
  bool enableChannelSplit = false;
  DualDstMode dualDstCtl = DUAL_DST_DISABLE;
};
using CopyL0C2GMTrait = CopyL0C2UBTrait;
using CopyL0C2L1Trait = CopyL0C2UBTrait;

}  // namespace AscendC::Te

namespace asctwin::tensor_api {

// It stands where an on-chip memory could.
constexpr auto kInGm = static_cast<OnChip>(0xFE);

struct PlainCopyTrait {
  using TraitType = AscendC::Te::CopyL0C2UBTrait;
  static constexpr TraitType value = {};
};

constexpr bool IsIn(const Place& place, OnChip memory) {
  return (place.space == Space::Global ? kInGm : place.memory) == memory;
}
constexpr uint32_t Shorter(uint32_t one, uint32_t other) { return one < other ? one : other; }

// The part that both tensors have. On the way from GM, the last block of each row is filled up with zeros.
template <class T>
ASCTWIN_INLINE void CopyMatrix(const char* api, MatrixView dst, MatrixView src) {
  if (dst.rows.step == 1 && dst.columns.step != 1) {
    dst = dst.Transposed();
    src = src.Transposed();
  }
  dst.rows.count = src.rows.count = Shorter(dst.rows.count, src.rows.count);
  src.columns.count = Shorter(dst.columns.count, src.columns.count);
  dst.columns =
      IsIn(src.place, kInGm) ? WithLength(dst.columns, src.columns.count) : dst.columns.Part(0, src.columns.count);
  const bool areRows = src.columns.step == 1 && dst.columns.group == UINT32_MAX && src.columns.group == UINT32_MAX;
  if (!areRows || !(IsIn(dst.place, OnChip::UB) || IsIn(src.place, OnChip::UB))) {
    if (IsIn(dst.place, kInGm))
      Refuse("a Copy from the UB to GM is only supported from ND to ND and from DN to DN yet");
    return Issue(MatrixCopy{api, dst, src});
  }
  const auto bytes = [](int64_t elements) { return elements * kBitsOf<T> / 8; };
  for (const MatrixView& view : {dst, src}) {
    const bool hasGaps = view.rows.count > 1 && view.rows.step != view.columns.count;
    CheckLimits(api, Limit{"the stride in the UB, in bytes,", bytes(view.rows.step)}
                         .MultipleOf(kBlockBytes)
                         .If(hasGaps && IsIn(view.place, OnChip::UB)));
  }
  Issue(Bursts<T>(api, dst.place, src.place, bytes(src.columns.count),
                  {src.rows.count, bytes(dst.rows.step), bytes(src.rows.step)}));
}

// The mode that turns sums into T. That for a word in each column follows the one for a single word.
template <class T, class Sum>
constexpr QuantMode_t ModeFor(Requantization::Kind kind, bool isHybrid) {
  if (kind == Requantization::Kind::None)
    return std::is_same_v<T, Sum> ? NoQuant : std::is_same_v<T, half> ? F322F16 : F322BF16;
  int mode = isHybrid ? QF322HIF8_PRE_HYBRID : DEQF16;
  while (mode < QF322F32_PRE && !ConvertsTo(static_cast<QuantMode_t>(mode), ElementTypeOf<T>(), ElementTypeOf<Sum>()))
    mode += 2;
  return static_cast<QuantMode_t>(mode + (kind == Requantization::Kind::WordPerColumn ? 1 : 0));
}

template <class T, class Sum, class Pattern>
ASCTWIN_INLINE void StoreMatrix(const char* api, const MatrixView& dst, const MatrixView& src,
                                const Requantization& words, const AscendC::Te::CopyL0C2UBTrait& trait,
                                const AscendC::Te::FixpipeParams& params) {
  using AscendC::CO2Layout;
  constexpr CO2Layout kLayout = std::is_base_of_v<StripsOfFractals, Pattern> ? CO2Layout::NZ
                                : std::is_base_of_v<Rows, Pattern>           ? CO2Layout::ROW_MAJOR
                                                                             : CO2Layout::COLUMN_MAJOR;
  static_assert(kLayout != CO2Layout::COLUMN_MAJOR || std::is_base_of_v<TransposeOf<AscendC::Te::NDLayoutPtn>, Pattern>,
                "a Copy out of L0C takes a destination in ND, DN or NZ");
  FixpipeCall call{api,
                   kLayout,
                   Shorter(dst.rows.count, src.rows.count),
                   Shorter(dst.columns.count, src.columns.count),
                   src.columns.groupStep / kFractalRows,
                   kLayout == CO2Layout::NZ          ? dst.columns.groupStep
                   : kLayout == CO2Layout::ROW_MAJOR ? dst.rows.step
                                                     : dst.columns.step,
                   ModeFor<T, Sum>(words.kind, trait.roundMode == AscendC::Te::RoundMode::HYBRID),
                   words.word,
                   trait.enableRelu,
                   params.unitFlag,
                   trait.enableChannelSplit};
  call.halves = trait.dualDstCtl;
  call.subBlock = params.subBlockId;
  StoreSums<T, Sum>(dst.place, src.place, &words.words, call);
}

ASCTWIN_INLINE Requantization WordsOf(uint32_t) { return {}; }
ASCTWIN_INLINE Requantization WordsOf(uint32_t, uint64_t word) { return {Requantization::Kind::Word, word}; }
template <class Pattern>
ASCTWIN_INLINE Requantization WordsOf(uint32_t batch, const AscendC::Te::BaseTensor<uint64_t, Pattern>& words) {
  return {Requantization::Kind::WordPerColumn, 0, words.Matrix(words.Layout().batches > 1 ? batch : 0).place};
}

}  // namespace asctwin::tensor_api

namespace AscendC::Te {

#define ASCTWIN_COPY_ROUTE(Name, from, to)                                     \
  struct Name {                                                                \
    static constexpr const char* kApi = #Name;                                 \
    static constexpr asctwin::OnChip kFrom = asctwin::from, kTo = asctwin::to; \
  };                                                                           \
  using Name##TraitDefault = asctwin::tensor_api::PlainCopyTrait;
ASCTWIN_COPY_ROUTE(CopyGM2L1, tensor_api::kInGm, OnChip::L1)
ASCTWIN_COPY_ROUTE(CopyL12L0A, OnChip::L1, OnChip::L0A)
ASCTWIN_COPY_ROUTE(CopyL12L0B, OnChip::L1, OnChip::L0B)
ASCTWIN_COPY_ROUTE(CopyL12L0ScaleA, OnChip::L1, OnChip::ScalesA)
ASCTWIN_COPY_ROUTE(CopyL12L0ScaleB, OnChip::L1, OnChip::ScalesB)
ASCTWIN_COPY_ROUTE(CopyL12BT, OnChip::L1, OnChip::Bias)
ASCTWIN_COPY_ROUTE(CopyL12FB, OnChip::L1, OnChip::Fix)
ASCTWIN_COPY_ROUTE(CopyL0C2GM, OnChip::L0C, tensor_api::kInGm)
ASCTWIN_COPY_ROUTE(CopyL0C2L1, OnChip::L0C, OnChip::L1)
ASCTWIN_COPY_ROUTE(CopyL0C2UB, OnChip::L0C, OnChip::UB)
ASCTWIN_COPY_ROUTE(CopyGM2UB, tensor_api::kInGm, OnChip::UB)
ASCTWIN_COPY_ROUTE(CopyUB2GM, OnChip::UB, tensor_api::kInGm)
ASCTWIN_COPY_ROUTE(CopyUB2UB, OnChip::UB, OnChip::UB)
ASCTWIN_COPY_ROUTE(CopyUB2L1, OnChip::UB, OnChip::L1)
#undef ASCTWIN_COPY_ROUTE

template <class Route, class Trait>
struct CopyAtom {
  constexpr CopyAtom with(const FixpipeParams& others) const { return {others}; }
  FixpipeParams params;
};

template <class Route, class Trait = asctwin::tensor_api::PlainCopyTrait>
constexpr CopyAtom<Route, Trait> MakeCopy(const Route&, const Trait& = {}) {
  return {};
}

// Out of L0C, it may also get one word or a tensor of words to quantise with.
template <class Route, class Trait, class T, class DstPattern, class U, class SrcPattern, class... Words>
ASCTWIN_INLINE void Copy(const CopyAtom<Route, Trait>& atom, const BaseTensor<T, DstPattern>& dst,
                         const BaseTensor<U, SrcPattern>& src, const Words&... words) {
  using namespace asctwin::tensor_api;
  if (!IsIn(dst.Data().place, Route::kTo) || !IsIn(src.Data().place, Route::kFrom))
    asctwin::Refuse("Copy: the tensors are not in the memories that its atom names");
  for (uint32_t batch = 0; batch < Shorter(dst.Layout().batches, src.Layout().batches); ++batch) {
    if constexpr (Route::kFrom == asctwin::OnChip::L0C) {
      StoreMatrix<T, U, DstPattern>(Route::kApi, dst.Matrix(batch), src.Matrix(batch), WordsOf(batch, words...),
                                    Trait::value, atom.params);
    } else {
      constexpr bool kWidens = Route::kTo == asctwin::OnChip::Bias && std::is_same_v<T, float>;
      static_assert(sizeof...(Words) == 0 && (std::is_same_v<T, U> || kWidens), "only a Copy out of L0C converts");
      CopyMatrix<T>(Route::kApi, dst.Matrix(batch), src.Matrix(batch));
    }
  }
}

}  // namespace AscendC::Te
