// Starting threads, and what they know of themselves.
#pragma once

#include "kernel_operator.h"
#include "thread_support.h"

__simt_callee__ inline int Digits(dim3 value) { return static_cast<int>(value.x + 16 * value.y + 256 * value.z); }

__global__ void tell_place(int* out, bool meets) {
  const unsigned block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
  if (meets) asc_syncthreads();
  const unsigned thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  int* own = out + 5 * (block * blockDim.x * blockDim.y * blockDim.z + thread);
  own[0] = Digits(threadIdx);
  own[1] = Digits(blockDim);
  own[2] = Digits(blockIdx);
  own[3] = Digits(gridDim);
  own[4] = laneid();
}

__global__ void number(int* out, int first) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = first + static_cast<int>(i);
}

__global__ __launch_bounds__(2048) void number_many(int* out) { out[threadIdx.x] = static_cast<int>(threadIdx.x); }

template <class T>
__global__ void tell_size(int* out, T) {
  out[threadIdx.x] = sizeof(T);
}

__simt_vf__ LAUNCH_BOUND(64) inline void Mirror(__ubuf__ int* dst, __ubuf__ int* src, int offset) {
  using namespace AscendC::Simt;
  const uint32_t thread =
      GetThreadIdx<0>() + GetThreadNum<0>() * (GetThreadIdx<1>() + GetThreadNum<1>() * GetThreadIdx<2>());
  dst[63 - thread] = src[thread] + offset * static_cast<int>(GetBlockNum() + GetBlockIdx());
}

template <int kStep>
__simt_vf__ inline void Count(__ubuf__ int* dst) {
  dst[threadIdx.x] = kStep * static_cast<int>(threadIdx.x);
}

__global__ __vector__ void threads_between_vectors(int* out) {
  using namespace AscendC;
  TPipe pipe;
  TBuf<> scratch;
  TQue<TPosition::VECOUT, 1> queue;
  pipe.InitBuffer(scratch, 256);
  pipe.InitBuffer(queue, 1, 256);
  const LocalTensor<int> counts = scratch.Get<int>();
  LocalTensor<int> result = queue.AllocTensor<int>();
  const auto raw = [](const LocalTensor<int>& tensor) { return reinterpret_cast<__ubuf__ int*>(tensor.GetPhyAddr()); };
  asc_vf_call<Count<3>>(dim3(64), raw(counts));
  Muls(counts, counts, 2, 64);
  Simt::VF_CALL<Mirror>(Simt::Dim3{8, 4, 2}, raw(result), raw(counts), 1000);
  queue.EnQue(result);
  result = queue.DeQue<int>();
  GlobalTensor<int> global;
  global.SetGlobalBuffer(out + 64 * GetBlockIdx());
  DataCopy(global, result, 64);
  queue.FreeTensor(result);
}

__simt_callee__ int Twice(int value) { return 2 * value; }
__simt_callee__ static int Negated(int value) { return -value; }

__global__ void map_with(int* out, int (*function)(int)) {
  const int thread = static_cast<int>(threadIdx.x);
  out[thread] = function != nullptr ? function(thread) : 0;
}

// clang-format off
CASE(places_in_three_dimensions) {
  Ints expected;
  for (int block = 0; block < 2 * 3 * 4; ++block) {
    for (int thread = 0; thread < 7 * 5 * 3; ++thread) {
      for (const int value : {thread % 7 + 0x10 * (thread / 7 % 5) + 0x100 * (thread / 35), 0x357,
                              block % 2 + 0x10 * (block / 2 % 3) + 0x100 * (block / 6), 0x432, thread % 32})
        expected.push_back(value);
    }
  }
  for (const bool meets : {false, true})
    EXPECT_EACH(24 * 105 * 5, (tell_place<<<dim3(2, 3, 4), dim3(7, 5, 3)>>>(out, meets)), expected[i]);
}

CASE(launch_forms) {
  aclrtStream stream;
  OK(aclrtCreateStream(&stream));
  EXPECT_EACH(120, (number<<<3, 40>>>(out, 1)), 1 + i);
  EXPECT_EACH(120, (number<<<3U, size_t{40}, 0>>>(out, 2)), 2 + i);
  EXPECT_EACH(120, (number<<<3, 40, 64, stream>>>(out, 3)), 3 + i);
  EXPECT_EACH(120, (number<<<dim3(3), 40, 0, nullptr>>>(out, 4)), 4 + i);
  EXPECT_EACH(120, (number<<<3, dim3(40), 64>>>(out, 5)), 5 + i);
  EXPECT_EACH(120, (number<<<{3, 1, 1}, {40}, 0, 0>>>(out, 6)), 6 + i);
  EXPECT_EACH(500, (number<<<500, 1>>>(out, 7)), 7 + i);
  auto* const pointer = number;
  EXPECT_EACH(120, (pointer<<<3, 40, 0, stream>>>(out, 8)), 8 + i);
  EXPECT_EACH(120, (pointer<<<dim3(3), dim3(40)>>>(out, 9)), 9 + i);
  EXPECT_EACH(120, (pointer<<<3, 40>>>(out, 10)), 10 + i);
}

CASE(launch_bounds) {
  EXPECT_EACH(1024, (number<<<1, 1024>>>(out, 0)), i);
  EXPECT_EACH(2048, (number_many<<<1, 2048>>>(out)), i);
}

CASE(threads_in_a_vector_kernel) {
  EXPECT_EACH(3 * 64, (threads_between_vectors<<<3, nullptr, nullptr>>>(out)), 6 * (63 - i % 64) + 1000 * (3 + i / 64));
}

template <class T>
struct SizeTeller {
  static void Launch(int* out) { tell_size<<<1, 2>>>(out, T{}); }
  static void LaunchInLambda(int* out) { [=] { tell_size<T><<<1, 2>>>(out, {}); }(); }
};

CASE(launches_in_templates) {
  EXPECT_EACH(2, SizeTeller<char>::Launch(out), 1);
  EXPECT_EACH(2, SizeTeller<double>::Launch(out), 8);
  EXPECT_EACH(2, SizeTeller<char>::LaunchInLambda(out), 1);
  EXPECT_EACH(2, SizeTeller<double>::LaunchInLambda(out), 8);
  const auto generic = [](int* out, auto value) { tell_size<<<1, 2>>>(out, value); };
  EXPECT_EACH(2, generic(out, 'c'), 1);
  EXPECT_EACH(2, generic(out, 1.0), 8);
}

CASE(function_pointers) {
  EXPECT_EACH(40, (map_with<<<1, 40>>>(out, Twice)), 2 * i);
  EXPECT_EACH(40, (map_with<<<1, 40>>>(out, &Negated)), -i);
  EXPECT_EACH(40, (map_with<<<1, 40>>>(out, nullptr)), 0);
}
// clang-format on
