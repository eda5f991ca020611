// Each case is a small program with one fault, and is correct when `faulty` is false.
//
// A comment "error: KIND" or "warning: KIND" marks the line of the one finding that the fault must give. A comment
// "note" marks each line of the same file that the finding must name as related. "strict: KIND" is a warning that only
// --strict gives. A file's "Builds:" line says which of those in test_checker.py its cases are for.
#pragma once

#include "acl/acl.h"
#include "kernel_operator.h"

using namespace AscendC;

constexpr int kTile = 64;
constexpr int kLength = 1024;
constexpr int kOddLength = 100;

struct Memory {
  GM_ADDR x;
  GM_ADDR odd;
  GM_ADDR zeros;
  GM_ADDR fresh;
  GM_ADDR y;
};

ASCTWIN_INLINE __ubuf__ float* Raw(const LocalTensor<float>& tile) {
  return reinterpret_cast<__ubuf__ float*>(tile.GetPhyAddr());
}

template <class T>
__aicore__ LocalTensor<T> NewTensor(uint32_t count) {
  TBuf<> buffer;
  GetTPipePtr()->InitBuffer(buffer, count * sizeof(T));
  return buffer.Get<T>();
}

struct Kernel {
  __aicore__ explicit Kernel(const Memory& memory);

  template <HardEvent event>
  __aicore__ void Order() {
    const TEventID id = pipe.FetchEventID(event);
    SetFlag<event>(id);
    WaitFlag<event>(id);
  }
  // These two wait for all pipes, before and after.
  __aicore__ void Load(const LocalTensor<float>& tile);
  __aicore__ void Store(const LocalTensor<float>& tile);
  // A race is only an error if it can change a result. These make stored values differ, and loaded ones count.
  __aicore__ void FillWithCoreNumber(const LocalTensor<float>& tile);
  __aicore__ void Use(const LocalTensor<float>& tile);

  TPipe pipe;
  const int core = GetBlockIdx();
  GlobalTensor<float> x, odd, zeros;  // The host has written these.
  GlobalTensor<float> fresh, y;       // Nothing has written these. The host reads y afterwards.
  LocalTensor<float> a, b, c;         // One tile each, side by side.
};

struct Host {
  Host();
  ~Host();

  aclrtStream stream, other;
  Memory memory;
  void* pinned;
  static constexpr size_t kBytes = kLength * sizeof(float);
};

using KernelCase = void (*)(const Memory&, bool faulty);
bool AddCase(const char* name, int blocks, KernelCase run);
bool AddCase(const char* name, void (*run)(bool faulty));

#define KERNEL_CASE(Name, blocks)                                                                                   \
  struct Name : Kernel {                                                                                            \
    using Kernel::Kernel;                                                                                           \
    __aicore__ void Run(bool faulty);                                                                               \
  };                                                                                                                \
  const bool k##Name = AddCase(#Name, blocks, [](const Memory& memory, bool faulty) { Name(memory).Run(faulty); }); \
  __aicore__ void Name::Run(bool faulty)

#define HOST_CASE(Name)                                                         \
  struct Name : Host {                                                          \
    void Run(bool faulty);                                                      \
  };                                                                            \
  const bool k##Name = AddCase(#Name, [](bool faulty) { Name().Run(faulty); }); \
  void Name::Run(bool faulty)
