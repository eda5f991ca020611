// Starting the 950's vector functions, of both kinds, and what SIMT threads know of themselves.
#pragma once

#include "asctwin/device/registers.h"
#include "asctwin/device/threads.h"

using dim3 = asctwin::Dim3;
constexpr int32_t warpSize = asctwin::kWarpSize;

// The rewriter drops these from a source without SIMT code, which may want the names for itself.
using asctwin::builtin::blockDim;
using asctwin::builtin::blockIdx;
using asctwin::builtin::gridDim;
using asctwin::builtin::threadIdx;

namespace asctwin {

struct VectorScope {
  ASCTWIN_INLINE VectorScope() {
    if constexpr (kCheckedBuild) AnnounceVectorFunction(true);
  }
  ASCTWIN_INLINE ~VectorScope() {
    if constexpr (kCheckedBuild) AnnounceVectorFunction(false);
  }
};

template <auto function, class... Arguments>
using IfTakes = std::enable_if_t<std::is_invocable_v<decltype(function), Arguments&...>>;

}  // namespace asctwin

#define __VEC_SCOPE__ if (const ::asctwin::VectorScope asctwinScope; true)

template <auto function, class... Arguments>
ASCTWIN_INLINE asctwin::IfTakes<function, Arguments...> asc_vf_call(Arguments&&... arguments) {
  const asctwin::VectorScope scope;
  function(arguments...);
}

template <auto function, class... Arguments>
ASCTWIN_INLINE asctwin::IfTakes<function, Arguments...> asc_vf_call(dim3 threads, Arguments&&... arguments) {
  asctwin::RunThreads(threads, [&] { function(arguments...); });
}

namespace AscendC {

using ::asc_vf_call;

template <auto function, class... Arguments>
ASCTWIN_INLINE asctwin::IfTakes<function, Arguments...> VF_CALL(Arguments&&... arguments) {
  ::asc_vf_call<function>(arguments...);
}

namespace Simt {

using Dim3 = ::dim3;

template <auto function, class... Arguments>
ASCTWIN_INLINE asctwin::IfTakes<function, Arguments...> VF_CALL(Dim3 threads, Arguments&&... arguments) {
  ::asc_vf_call<function>(threads, arguments...);
}

template <int32_t axis = 0>
ASCTWIN_INLINE uint32_t GetThreadIdx() {
  using asctwin::builtin::threadIdx;
  return axis == 0 ? threadIdx.x : axis == 1 ? threadIdx.y : threadIdx.z;
}
template <int32_t axis = 0>
ASCTWIN_INLINE uint32_t GetThreadNum() {
  using asctwin::builtin::blockDim;
  return axis == 0 ? blockDim.x : axis == 1 ? blockDim.y : blockDim.z;
}
ASCTWIN_INLINE uint32_t GetBlockIdx() { return asctwin::builtin::blockIdx.x; }
ASCTWIN_INLINE uint32_t GetBlockNum() { return asctwin::builtin::gridDim.x; }
constexpr int32_t GetWarpSize() { return warpSize; }

}  // namespace Simt
}  // namespace AscendC
