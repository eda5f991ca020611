// For cases that run on a block with a cube core. cases.h explains the markers.
#pragma once

#include "cases.h"
#include "lib/matmul_intf.h"

namespace {

constexpr uint16_t kSide = 16;
constexpr uint16_t kSquare = kSide * kSide;

__aicore__ GlobalTensor<float> Floats(GM_ADDR address) {
  GlobalTensor<float> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(address));
  return tensor;
}

// One block, of a cube core and two vector cores.
struct Mixed {
  __aicore__ explicit Mixed(const Memory& memory) : x(Floats(memory.x)), y(Floats(memory.y)) {}

  template <HardEvent event>
  __aicore__ static void Order() {
    SetFlag<event>(0);
    WaitFlag<event>(0);
  }
  __aicore__ void FillL0() const {
    DataCopy(l1, x, kSquare);
    Order<HardEvent::MTE2_MTE1>();
    LoadData(left, l1, whole);
    LoadData(right, l1, whole);
    Order<HardEvent::MTE1_M>();
  }
  __aicore__ void FillSums() const {
    FillL0();
    Mmad(sums, left, right, product);
    Order<HardEvent::M_FIX>();
  }

  const bool isCube = g_coreType == AIC;
  const GlobalTensor<float> x, y;
  const LocalTensor<float> l1{TPosition::A1, 0, kSquare}, left{TPosition::A2, 0, kSquare};
  const LocalTensor<float> right{TPosition::B2, 0, kSquare}, sums{TPosition::CO1, 0, kSquare};
  const LocalTensor<float> tile{TPosition::VECCALC, 0, kSquare};
  const LoadData2DParams whole{0, 2, 1, 0, 0, false, 0};
  MmadParams product{kSide, kSide, kSide, 0, false, true};
  FixpipeParamsV220 out{kSide, kSide, kSide, kSide, false};
};

template <TPosition position>
using Matrix = MatmulType<position, CubeFormat::ND, float>;
using InGm = Matrix<TPosition::GM>;

__aicore__ TCubeTiling TilingOf(int rows) {
  TCubeTiling tiling;
  tiling.M = tiling.singleCoreM = rows;
  tiling.N = tiling.Ka = tiling.Kb = tiling.singleCoreN = tiling.singleCoreK = kSide;
  tiling.baseM = tiling.baseN = tiling.baseK = kSide;
  tiling.stepM = tiling.stepN = tiling.stepKa = tiling.stepKb = tiling.depthA1 = tiling.depthB1 = 1;
  tiling.dbL0A = tiling.dbL0B = tiling.dbL0C = 1;
  return tiling;
}

__global__ __mix__(1, 2) void RunMixed(KernelCase run, Memory memory, __kfc_workspace__ GM_ADDR workspace,
                                       bool faulty) {
  run(memory, faulty);
}

struct Workspace {
  Workspace() { aclrtMalloc(reinterpret_cast<void**>(&address), RESERVED_WORKSPACE, ACL_MEM_MALLOC_HUGE_FIRST); }
  ~Workspace() { aclrtFree(address); }

  GM_ADDR address = nullptr;
};

template <class Case>
void Launch(bool faulty) {
  const Workspace workspace;
  const Host host;
  const KernelCase run = [](const Memory& memory, bool isFaulty) { Case(memory).Run(isFaulty); };
  // clang-format off
  RunMixed<<<1, nullptr, host.stream>>>(run, host.memory, workspace.address, faulty);
  // clang-format on
}

}  // namespace

#define MIXED_CASE(Name)                             \
  struct Name : Mixed {                              \
    using Mixed::Mixed;                              \
    __aicore__ void Run(bool faulty);                \
  };                                                 \
  const bool k##Name = AddCase(#Name, Launch<Name>); \
  __aicore__ void Name::Run(bool faulty)
