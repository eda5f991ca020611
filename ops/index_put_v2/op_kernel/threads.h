// Runs a function on the SIMT threads of the 950, or once on the scalar unit of a chip that has none.
#pragma once

#include "kernel_operator.h"

#if __NPU_ARCH__ == 3510
#define THREAD_ENTRY __simt_vf__ __aicore__ LAUNCH_BOUND(index_put::kMostThreads) inline
#define THREAD_CALLEE __simt_callee__ __aicore__ inline
#else
#define THREAD_ENTRY __aicore__ inline
#define THREAD_CALLEE __aicore__ inline
#endif

namespace index_put {

using namespace AscendC;

#if __NPU_ARCH__ == 3510
constexpr uint32_t kMostThreads = 256;

THREAD_CALLEE uint32_t ThreadNumber() { return Simt::GetThreadIdx(); }
THREAD_CALLEE uint32_t ThreadCount() { return Simt::GetThreadNum(); }

template <auto function, class... Arguments>
__aicore__ inline void RunThreads(uint64_t wanted, Arguments... arguments) {
  const auto threads = static_cast<uint32_t>(wanted < kMostThreads ? wanted : kMostThreads);
  Simt::VF_CALL<function>(Simt::Dim3(threads), arguments...);
}
#else
constexpr uint32_t kMostThreads = 1;

THREAD_CALLEE uint32_t ThreadNumber() { return 0; }
THREAD_CALLEE uint32_t ThreadCount() { return 1; }

template <auto function, class... Arguments>
__aicore__ inline void RunThreads(uint64_t /*wanted*/, Arguments... arguments) {
  function(arguments...);
}
#endif

constexpr bool kHasThreads = kMostThreads > 1;

template <class T>
__aicore__ inline __ubuf__ T* PointerTo(const LocalTensor<T>& tensor) {
  return reinterpret_cast<__ubuf__ T*>(tensor.GetPhyAddr());
}

}  // namespace index_put
