// How an operator's kernel reads its tiling data and key. For each variant the toolchain defines TILING_KEY_VAR,
// ASCTWIN_TILING_STRUCT and the DTYPE_ macros, after a first look at the marks that these macros leave.
#pragma once

#include "asctwin/abi/tiling_data.h"
#include "asctwin/kernel/language/builtins.h"

namespace asctwin {

// `asctwin call --verbose` finds the struct through this function's debug information, which ASCTWIN_INLINE would drop.
template <class Struct>
__attribute__((always_inline)) inline Struct LoadTiling(const void* data) {
  Struct tiling;
  // A struct may be larger than the data that tiling saved, and the checker need not hear of that.
  if constexpr (kCheckedBuild)
    CopyUnseen(static_cast<void*>(&tiling), data, sizeof tiling);
  else
    __builtin_memcpy(static_cast<void*>(&tiling), data, sizeof tiling);
  return tiling;
}

ASCTWIN_INLINE const void* TilingSource(const void* data) {
  if constexpr (kCheckedBuild) RequireTilingSource(data);
  return data;
}

// A kernel's own copy of its tiling data. While it lives, the checker reports loads of fields that tiling never set.
template <class Struct>
class KernelTiling {
 public:
  ASCTWIN_INLINE explicit KernelTiling(const void* source)
      : tiling_(LoadTiling<Struct>(TilingSource(source))), copy_{&tiling_, sizeof tiling_, source} {
    if constexpr (kCheckedBuild) WatchTilingCopy(copy_);
  }
  ASCTWIN_INLINE ~KernelTiling() {
    if constexpr (kCheckedBuild) ForgetTilingCopy(copy_);
  }
  KernelTiling(const KernelTiling&) = delete;

  // The compiler announces no loads from a local variable, so the checked build hides that this is one.
  ASCTWIN_INLINE Struct& Fields() {
    return kCheckedBuild ? *static_cast<Struct*>(const_cast<void*>(copy_.address)) : tiling_;
  }

 private:
  Struct tiling_;
  TilingCopy copy_;
};

}  // namespace asctwin

// Makes a constant of tiling data that is known at compile time.
template <class Struct>
constexpr Struct convert_from_bytes(const uint8_t* bytes) {
  struct {
    uint8_t all[sizeof(Struct)];
  } copy = {};
  for (size_t at = 0; at < sizeof(Struct); ++at) copy.all[at] = bytes[at];
  return __builtin_bit_cast(Struct, copy);
}

// Copies an array of the tiling data to the stack.
ASCTWIN_INLINE void copy_data_align64(uint8_t* dst, const uint8_t* src, uint64_t bytes) {
  __builtin_memcpy(dst, src, bytes);
}

#if !defined(TILING_KEY_VAR) && (defined(__CCE_KT_TEST__) || defined(ASCENDC_CPU_DEBUG))
// In the CPU mode one build serves all keys.
#include "asctwin/testing/cpu_mode_calls.h"
#define TILING_KEY_VAR asctwinTilingKey
#define ASCTWIN_TILING_STRUCT AscTwinDefaultTiling
#define REGISTER_TILING_DEFAULT(...) using AscTwinDefaultTiling [[maybe_unused]] = __VA_ARGS__;
#else
#define REGISTER_TILING_DEFAULT(...) ASCTWIN_MARK(default_struct, __VA_ARGS__)
#endif
#define REGISTER_TILING_FOR_TILINGKEY(condition, ...) ASCTWIN_MARK(struct_if, condition, __VA_ARGS__)
#define REGISTER_NONE_TILING

// A unit test may bring its own of these two.
#ifndef GET_TILING_DATA_WITH_STRUCT
#define GET_TILING_DATA_WITH_STRUCT(Struct, name, data) \
  ::asctwin::KernelTiling<Struct> name##Owner{data};    \
  Struct& name = name##Owner.Fields();
#endif
#ifndef GET_TILING_DATA
#define GET_TILING_DATA(name, data) GET_TILING_DATA_WITH_STRUCT(ASCTWIN_TILING_STRUCT, name, data)
#endif
#define GET_TILING_DATA_MEMBER(Struct, member, name, data)                               \
  const auto name##Whole = ::asctwin::LoadTiling<Struct>(::asctwin::TilingSource(data)); \
  auto name = name##Whole.member;
#define __tiling_data_ptr__ __gm__
#define GET_TILING_DATA_PTR_WITH_STRUCT(Struct, name, data) \
  auto* name = const_cast<Struct*>(                         \
      static_cast<const Struct*>(::asctwin::TilingSource(reinterpret_cast<const __gm__ void*>(data))));
#define COPY_TILING_WITH_STRUCT(Struct, source, name)              \
  const Struct name##Copy = ::asctwin::LoadTiling<Struct>(source); \
  const Struct* name = &name##Copy;
#define COPY_TILING_WITH_ARRAY(Element, count, source, name) \
  Element name##Copy[count];                                 \
  __builtin_memcpy(name##Copy, source, sizeof name##Copy);   \
  const Element(*name)[count] = &name##Copy;

#define TILING_KEY_IS(value) (ASCTWIN_MARK(key, value) TILING_KEY_VAR == (value))
#define TILING_KEY_LIST(first, second) (TILING_KEY_IS(first) || TILING_KEY_IS(second))

enum KernelMetaType {
  KERNEL_TYPE_AIV_ONLY,
  KERNEL_TYPE_AIC_ONLY,
  KERNEL_TYPE_MIX_AIV_1_0,
  KERNEL_TYPE_MIX_AIC_1_0,
  KERNEL_TYPE_MIX_AIC_1_1,
  KERNEL_TYPE_MIX_AIC_1_2,
  KERNEL_TYPE_AICORE,
  KERNEL_TYPE_VECTORCORE,
  KERNEL_TYPE_MIX_AICORE,
  KERNEL_TYPE_MIX_VECTOR_CORE,
};

namespace asctwin {

constexpr CoresPerBlock CoresOf(KernelMetaType type) {
  if (type == KERNEL_TYPE_AIC_ONLY || type == KERNEL_TYPE_MIX_AIC_1_0) return {1, 0};
  if (type == KERNEL_TYPE_MIX_AIC_1_1) return {1, 1};
  return type == KERNEL_TYPE_MIX_AIC_1_2 ? CoresPerBlock{1, 2} : CoresPerBlock{};
}

}  // namespace asctwin

// The rewriter moves what these say into the kernel's stub. Like the vendor's, they need no semicolon.
#define KERNEL_TASK_TYPE_DEFAULT(type) ASCTWIN_KEYWORD(__task_type__(type))
#define KERNEL_TASK_TYPE(key, type) ASCTWIN_KEYWORD(__task_type__(type, TILING_KEY_VAR == (key)))
