// REGIST_MATMUL_OBJ, after which a mixed block's cube core only serves the objects that its vector cores drive.
#pragma once

#include "asctwin/abi/blocks.h"
#include "asctwin/abi/marks.h"
#include "asctwin/abi/matmul.h"
#include "kernel_tiling/kernel_tiling.h"

namespace asctwin {

// Each object may be followed by its tiling. Gives the number of those that the cube core serves.
ASCTWIN_INLINE int InitMatmuls() { return 0; }
template <class Object, class... Rest>
ASCTWIN_INLINE int InitMatmuls(Object& object, const TCubeTiling* tiling, Rest&&... rest);
template <class Object, class... Rest>
ASCTWIN_INLINE auto InitMatmuls(Object& object, Rest&... rest) -> decltype((Rest::kDriver, ...), 0) {
  return InitMatmuls(object, static_cast<const TCubeTiling*>(nullptr), rest...);
}
template <class Object, class... Rest>
ASCTWIN_INLINE int InitMatmuls(Object& object, const TCubeTiling* tiling, Rest&&... rest) {
  object.Init(tiling);
  return InitMatmuls(rest...) + Object::kIsServed;
}

// True if this core only serves the objects, and so is done with the kernel.
template <bool kAreClients, bool kBuildSuppliesWorkspace, class... Arguments>
ASCTWIN_INLINE bool RegisterMatmuls(const void* workspace, Arguments&&... arguments) {
  if constexpr (kAreClients) {
    MarkNeedsAic();
    MarkNeedsAiv();
  }
  const int served = InitMatmuls(arguments...);
  if (served != 0) CheckRegistration(served, workspace, kBuildSuppliesWorkspace);
  return served != 0 && coreRole.isAic && coreRole.isMixed;
}

}  // namespace asctwin

#ifdef ASCENDC_CUBE_ONLY
#define ASCTWIN_MATMUL_IS_CLIENT false
#else
#define ASCTWIN_MATMUL_IS_CLIENT true
#endif

// With this option, the vendor's build makes one of a kernel's arguments the system workspace.
#ifdef HAVE_WORKSPACE
#define ASCTWIN_BUILD_SUPPLIES_WORKSPACE true
#else
#define ASCTWIN_BUILD_SUPPLIES_WORKSPACE false
#endif

#define REGIST_MATMUL_OBJ(pipe, workspace, ...)                                                              \
  if (static_cast<void>(pipe),                                                                               \
      (::asctwin::RegisterMatmuls<ASCTWIN_MATMUL_IS_CLIENT, ASCTWIN_BUILD_SUPPLIES_WORKSPACE>(workspace,     \
                                                                                              __VA_ARGS__))) \
  return
