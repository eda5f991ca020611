// The 950's packed forms of the cube unit's parameters. They save scalar work on the chip, and mean the same.
#pragma once

#include "asctwin/kernel/cube/image_loads.h"
#include "asctwin/kernel/cube/scaled.h"

// Each row gives a setter's name, the field of the plain parameters, its word, its lowest bit and its width.
// clang-format off
#define ASCTWIN_MMAD_BITS(FIELD) \
  FIELD(M, m, 0, 0, 12) FIELD(K, k, 0, 12, 12) FIELD(N, n, 0, 24, 12) FIELD(UnitFlag, unitFlag, 0, 55, 2) \
  FIELD(DisableGemv, disableGemv, 0, 61, 1) FIELD(CmatrixSource, cmatrixSource, 0, 62, 1) \
  FIELD(CmatrixInitVal, cmatrixInitVal, 0, 63, 1)
#define ASCTWIN_LOAD_2D_BITS(FIELD) \
  FIELD(MStartPosition, mStartPosition, 0, 0, 16) FIELD(KStartPosition, kStartPosition, 0, 16, 16) \
  FIELD(MStep, mStep, 0, 32, 8) FIELD(KStep, kStep, 0, 40, 8) FIELD(SrcStride, srcStride, 1, 0, 16) \
  FIELD(DstStride, dstStride, 1, 16, 16) FIELD(IfTranspose, ifTranspose, 2, 0, 1)
#define ASCTWIN_LOAD_3D_BITS(FIELD) \
  FIELD(KExtension, kExtension, 0, 0, 16) FIELD(MExtension, mExtension, 0, 16, 16) \
  FIELD(KStartPt, kStartPt, 0, 32, 16) FIELD(MStartPt, mStartPt, 0, 48, 16) FIELD(StrideW, strideW, 1, 0, 6) \
  FIELD(StrideH, strideH, 1, 6, 6) FIELD(FilterW, filterW, 1, 12, 8) FIELD(FilterH, filterH, 1, 20, 8) \
  FIELD(DilationFilterW, dilationFilterW, 1, 28, 8) FIELD(DilationFilterH, dilationFilterH, 1, 36, 8) \
  FIELD(FilterSizeW, filterSizeW, 1, 44, 1) FIELD(FilterSizeH, filterSizeH, 1, 45, 1) \
  FIELD(Transpose, enTranspose, 1, 46, 1) FIELD(FmatrixCtrl, fMatrixCtrl, 1, 47, 1) \
  FIELD(ChannelSize, channelSize, 1, 48, 16)
#define ASCTWIN_FEATURE_MAP_BITS(FIELD) \
  FIELD(L1H, l1H, 0, 0, 16) FIELD(L1W, l1W, 0, 16, 16) FIELD(PadLeft, padList[0], 0, 32, 8) \
  FIELD(PadRight, padList[1], 0, 40, 8) FIELD(PadTop, padList[2], 0, 48, 8) FIELD(PadBottom, padList[3], 0, 56, 8)
// clang-format on

namespace asctwin {

class PackedWords {
 public:
  uint64_t GetConfig0() const { return words_[0]; }
  uint64_t GetConfig1() const { return words_[1]; }
  void SetConfig0(uint64_t word) { words_[0] = word; }
  void SetConfig1(uint64_t word) { words_[1] = word; }

 protected:
  uint32_t Bits(int word, int lowest, int width) const { return words_[word] >> lowest & ((1U << width) - 1); }
  ASCTWIN_INLINE void SetBits(const char* name, int word, int lowest, int width, int64_t value) {
    const uint64_t mask = (1U << width) - 1;
    CheckLimits("a bit mode's parameters", Limit{name, value, 0, static_cast<int64_t>(mask)});
    words_[word] = (words_[word] & ~(mask << lowest)) | (value & mask) << lowest;
  }

 private:
  uint64_t words_[3] = {};
};

}  // namespace asctwin

#define ASCTWIN_ACCESSORS(Name, field, word, lowest, width)                                     \
  ASCTWIN_INLINE void Set##Name(int64_t value) { SetBits(#field, word, lowest, width, value); } \
  uint32_t Get##Name() const { return Bits(word, lowest, width); }
#define ASCTWIN_PACK(Name, field, word, lowest, width) Set##Name(plain.field);
#define ASCTWIN_UNPACK(Name, field, word, lowest, width) plain.field = Get##Name();
#define ASCTWIN_BIT_MODE(Class, FIELDS)                                                     \
  FIELDS(ASCTWIN_ACCESSORS)                                                                 \
  Class() = default;                                                                        \
  template <class Plain, std::enable_if_t<!std::is_base_of_v<PackedWords, Plain>, int> = 0> \
  ASCTWIN_INLINE explicit Class(const Plain& plain) {                                       \
    FIELDS(ASCTWIN_PACK)                                                                    \
  }                                                                                         \
  template <class Plain>                                                                    \
  Plain Unpacked() const {                                                                  \
    Plain plain;                                                                            \
    FIELDS(ASCTWIN_UNPACK)                                                                  \
    return plain;                                                                           \
  }

namespace AscendC {

struct MmadBitModeParams : asctwin::PackedWords {
  ASCTWIN_BIT_MODE(MmadBitModeParams, ASCTWIN_MMAD_BITS)
  operator MmadParams() const { return Unpacked<MmadParams>(); }
};
struct Load2DBitModeParam : asctwin::PackedWords {
  ASCTWIN_BIT_MODE(Load2DBitModeParam, ASCTWIN_LOAD_2D_BITS)
};
struct Load3DBitModeParam : asctwin::PackedWords {
  ASCTWIN_BIT_MODE(Load3DBitModeParam, ASCTWIN_LOAD_3D_BITS)
};
struct SetFMatrixBitModeParams : asctwin::PackedWords {
  ASCTWIN_BIT_MODE(SetFMatrixBitModeParams, ASCTWIN_FEATURE_MAP_BITS)
  ASCTWIN_INLINE void SetPadList(const uint8_t padding[PAD_SIZE]) {
    for (int side = 0; side < PAD_SIZE; ++side) SetBits("padList", 0, 32 + 8 * side, 8, padding[side]);
  }
};

template <TPosition, TPosition, class T>
ASCTWIN_INLINE void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Load2DBitModeParam& params) {
  LoadData(dst, src, params.Unpacked<LoadData2DParamsV2>());
}
template <TPosition, TPosition, class T>
ASCTWIN_INLINE void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Load3DBitModeParam& params) {
  LoadData<T, kKeepLoad3dRegisters>(dst, src, params.Unpacked<LoadData3DParamsV2<T>>());
}
ASCTWIN_INLINE void SetFmatrix(const SetFMatrixBitModeParams& params, FmatrixMode mode) {
  const auto plain = params.Unpacked<LoadData3DParamsV2<int8_t>>();
  SetFmatrix(plain.l1H, plain.l1W, plain.padList, mode);
}

}  // namespace AscendC

#undef ASCTWIN_BIT_MODE
#undef ASCTWIN_UNPACK
#undef ASCTWIN_PACK
#undef ASCTWIN_ACCESSORS
