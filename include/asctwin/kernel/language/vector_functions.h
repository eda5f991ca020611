// Starting the 950's vector functions, of both kinds, and what SIMT threads know of themselves.
#pragma once

#include "asctwin/abi/registers.h"
#include "asctwin/abi/threads.h"
#include "asctwin/abi/vector_functions.h"

using dim3 = asctwin::Dim3;
namespace cce {
using ::dim3;
}  // namespace cce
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

// Registers outlast a scope that lies within another, which is how a helper with a scope of its own gives its results.
template <class T, class = void>
constexpr bool kIsVectorState = std::is_same_v<T, Predicate>;
template <class T>
constexpr bool kIsVectorState<T, std::void_t<typename T::IsVectorState>> = true;

// Gives a variable its value back when a vector scope ends.
template <class T>
class Restorer {
 public:
  ASCTWIN_INLINE explicit Restorer(T& variable) : variable_(variable) {
    __builtin_memcpy(before_, &variable, sizeof(T));
  }
  Restorer(const Restorer&) = delete;
  ASCTWIN_INLINE ~Restorer() { __builtin_memcpy(static_cast<void*>(&variable_), before_, sizeof(T)); }

 private:
  T& variable_;
  alignas(T) char before_[sizeof(T)];
};

// A vector scope works on copies of the scalar unit's variables. The rewriter calls this for each that a scope names.
// A reference to more than a scalar may lead into memory, which the scope does change.
template <class Declared, class T>
ASCTWIN_INLINE auto CopyForVectorScope(T& variable) {
  constexpr bool kIsOwn = std::is_reference_v<Declared> ? std::is_scalar_v<T> : std::is_trivially_copyable_v<T>;
  if constexpr (kIsOwn && std::is_same_v<T, std::remove_cv_t<T>> && !kIsVectorState<std::remove_all_extents_t<T>>)
    return Restorer<T>(variable);
  else
    return nullptr;
}
// An enumerator can look like a member too.
template <class Declared, class T>
ASCTWIN_INLINE auto CopyForVectorScope(const T&&) {
  return nullptr;
}

template <auto function, class... Arguments>
using IfTakes = std::enable_if_t<std::is_invocable_v<decltype(function), Arguments&...>>;

template <bool kForThreads, class T>
ASCTWIN_INLINE void CheckArgument([[maybe_unused]] const T& argument) {
  if constexpr (kCheckedBuild && std::is_pointer_v<T> && std::is_convertible_v<T, const volatile void*>)
    CheckPointerArgument(argument, kForThreads);
}

}  // namespace asctwin

#define __VEC_SCOPE__ if (const ::asctwin::VectorScope asctwinScope; true)

template <auto function, class... Arguments>
ASCTWIN_INLINE asctwin::IfTakes<function, Arguments...> asc_vf_call(Arguments&&... arguments) {
  (asctwin::CheckArgument<false>(arguments), ...);
  const asctwin::VectorScope scope;
  function(arguments...);
}

template <auto function, class... Arguments>
ASCTWIN_INLINE asctwin::IfTakes<function, Arguments...> asc_vf_call(dim3 threads, Arguments&&... arguments) {
  static_assert(std::is_void_v<decltype(function(arguments...))>, "a SIMT vector function must return void");
  (asctwin::CheckArgument<true>(arguments), ...);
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
