// What the rewriter puts into a source.
#pragma once

#include "asctwin/abi/calls.h"
#include "asctwin/abi/marks.h"
#include "asctwin/kernel/language/launch.h"
#include "asctwin/kernel/simt/short_vector.h"
#include "asctwin/numerics/float16.h"

namespace asctwin {

// A declaration of `__ubuf__` variables becomes a struct with those members, and each name a reference to one of these.
template <class Declaration, int kMember, class T, OnChip kMemory>
ASCTWIN_INLINE T& StaticLocal() {
  MarkUseOf<kMemory>();
  static_assert(sizeof(T) <= 1 << 30, "this __ubuf__ variable is far larger than the UB");
  static char key;
  return *static_cast<T*>(StaticLocalMemory(kMemory, &key, sizeof(T), alignof(Declaration)));
}

template <class Declaration>
ASCTWIN_INLINE Declaration& BlockLocal() {
  static char key;
  return *static_cast<Declaration*>(CoreVariable(
      &key, []() -> void* { return new Declaration(); }, [](void* own) { delete static_cast<Declaration*>(own); }));
}

template <class Array>
ASCTWIN_INLINE std::decay_t<Array> DynamicLocal() {
  MarkNeedsAiv();
  return static_cast<std::decay_t<Array>>(DynamicLocalMemory());
}

// Under HAVE_WORKSPACE, the system takes the first 16 MiB of that argument, and the kernel sees what follows.
template <class Pointer>
ASCTWIN_INLINE void SplitWorkspace(Pointer& workspace) {
  constexpr uint64_t kSystemBytes = 16 << 20;
  if (workspace == nullptr) return;
  uint8_t* system = CoreRegisters().systemWorkspace = (uint8_t*)workspace;
  const_cast<std::remove_const_t<Pointer>&>(workspace) = (Pointer)(system + kSystemBytes);
}

// Lives as long as an array of numbers on a core's stack. Any other array is left alone.
class LocalArray {
 public:
  template <class T, size_t kCount>
  ASCTWIN_INLINE LocalArray(T (&array)[kCount], bool isInitialized) {
    using Element = std::remove_cv_t<std::remove_all_extents_t<T>>;
    if constexpr (std::is_arithmetic_v<Element> || std::is_same_v<Element, Half> || std::is_same_v<Element, BFloat16>)
      AddLocalArray(start_ = array, sizeof array, isInitialized);
  }
  // This takes an array whose length is only known at run time.
  LocalArray(...) {}
  ASCTWIN_INLINE ~LocalArray() {
    if (start_ != nullptr) RemoveLocalArray(start_);
  }

  ASCTWIN_INLINE const volatile void* Hide(const volatile void* array) const {
    if (start_ != nullptr) asm("" : "+r"(array));
    return array;
  }

 private:
  const volatile void* start_ = nullptr;
};

// Lives for one turn of a loop in which lanes may skip a warp operation, and keeps them from running ahead.
struct TurnOfWarp {
  ASCTWIN_INLINE ~TurnOfWarp() { RejoinWarp(); }
};

// In place of `ext_vector_type(kSize)`, or of `vector_size(kSize)`.
template <class T, size_t kSize, bool kCountsBytes>
using CompilerVector = ShortVector<T, kCountsBytes ? kSize / sizeof(T) : kSize>;

}  // namespace asctwin
