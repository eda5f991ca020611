// Cores that meet, and kernels that hang or crash.
#include <atomic>

#include "base/error.h"
#include "support.h"

namespace kernel_test {
namespace {

TEST(TilingData, IsReachedThroughAPointerToConst) {
  struct Tiling {
    uint32_t length;
  };
  const Tiling tiling{7};
  GET_TILING_DATA_PTR_WITH_STRUCT(Tiling, data, &tiling);
  EXPECT_EQ(data->length, 7);
}

TEST(Launches, RefuseAnImpossibleNumberOfBlocks) {
  EXPECT_THROW(Launch([] {}, 0), asctwin::Error);
  EXPECT_THROW(Launch([] {}, asctwin::kMaxBlocks + 1), asctwin::Error);
}

TEST(Launches, RunEachBlockOnce) {
  constexpr int kBlocks = 1000;
  const Gm gm(kBlocks * 4);
  ExpectRuns([&] { gm.Tensor<int32_t>()(GetBlockIdx()) += GetBlockNum(); }, kBlocks);
  EXPECT_EQ(std::count(gm.As<int32_t>(), gm.As<int32_t>() + kBlocks, kBlocks), kBlocks);
}

TEST(Cores, SyncAllSeparatesRoundsAndEachKeepsItsUb) {
  constexpr int kCores = 48;
  constexpr int kRounds = 20;
  const Gm gm(kCores * 4);
  const auto kernel = [&] {
    const auto slots = gm.Tensor<int32_t>();
    const auto mine = In<int32_t>(kDst);
    mine.SetValue(0, GetBlockIdx());
    for (int round = 0; round < kRounds; ++round) {
      slots.SetValue(GetBlockIdx(), mine.GetValue(0));
      SyncAll();
      mine.SetValue(0, slots.GetValue((GetBlockIdx() + 1) % kCores));
      SyncAll(slots, mine);
    }
    slots.SetValue(GetBlockIdx(), mine.GetValue(0));
  };
  ExpectRuns(kernel, kCores);
  for (int core = 0; core < kCores; ++core) EXPECT_EQ(gm.As<int32_t>()[core], (core + kRounds) % kCores);
}

// The cores take turns from the last to the first, against the order in which they start.
void ExpectTurnsAreTaken(const std::function<void(const Gm& flags, int core)>& waitFor,
                         const std::function<void(const Gm& flags, int core)>& signal) {
  constexpr int kCores = 9;
  const Gm flags(kCores * 32);
  std::atomic<int> digits = 0;
  const auto kernel = [&] {
    const int core = static_cast<int>(GetBlockIdx());
    if (core + 1 < kCores) waitFor(flags, core + 1);
    digits = digits * 10 + core;
    if (core > 0) signal(flags, core);
  };
  ExpectRuns(kernel, kCores);
  EXPECT_EQ(digits, 876543210);
}

TEST(Cores, WaitForSignals) {
  ExpectTurnsAreTaken([](const Gm& flags, int core) { IBWait(flags.Tensor<int32_t>(), In<int32_t>(kDst), core, 1); },
                      [](const Gm& flags, int core) { IBSet(flags.Tensor<int32_t>(), In<int32_t>(kDst), core, 1); });
}

void Raise(const Gm& flags, int core) { WriteGmByPassDCache(flags.As<int32_t>() + 8 * core, 1); }

TEST(Cores, PollPastTheCache) {
  const auto waitFor = [](const Gm& flags, int core) {
    while (ReadGmByPassDCache(flags.As<int32_t>() + 8 * core) == 0) Nop();
  };
  ExpectTurnsAreTaken(waitFor, Raise);
}

TEST(Cores, PollByFlushingTheCache) {
  const auto waitFor = [](const Gm& flags, int core) {
    const auto flag = flags.Tensor<int32_t>()[8 * core];
    while (flag.GetValue(0) == 0) DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(flag);
  };
  ExpectTurnsAreTaken(waitFor, Raise);
}

TEST(Cores, PollByCopying) {
  const auto waitFor = [](const Gm& flags, int core) {
    do DataCopy(In<int32_t>(kDst), flags.Tensor<int32_t>()[8 * core], 8);
    while (In<int32_t>(kDst).GetValue(0) == 0);
  };
  ExpectTurnsAreTaken(waitFor, Raise);
}

#if __NPU_ARCH__ == 3510
TEST(Cores, ScalarAtomicsLoseNoUpdate) {
  const Gm gm(8);
  const auto kernel = [&] {
    for (int i = 0; i < 100; ++i) AtomicAdd(gm.As<int32_t>(), 1);
    AtomicMax(gm.As<int32_t>() + 1, static_cast<int32_t>(GetBlockIdx()));
  };
  ExpectRuns(kernel, 30);
  EXPECT_EQ(gm.As<int32_t>()[0], 3000);
  EXPECT_EQ(gm.As<int32_t>()[1], 29);
}
#endif

void ExpectAtLine(int line, const asctwin::Fault& fault) {
  const std::vector<asctwin::SourceLocation> chain = asctwin::Locate(fault.site);
  ASSERT_FALSE(chain.empty()) << fault.message;
  EXPECT_TRUE(chain[0].file.ends_with("launch_test.cpp")) << chain[0].file;
  EXPECT_EQ(chain[0].line, line) << fault.message;

  const Gm gm(16);
  ExpectRuns([&] { SyncAll(), gm.Tensor<int32_t>().SetValue(GetBlockIdx(), 1); }, 4);
  EXPECT_EQ(std::count(gm.As<int32_t>(), gm.As<int32_t>() + 4, 1), 4) << "the next launch did not run";
}

// Runs the statement on `blocks` cores. It must fail at its line, so each use has to fit on one.
#define EXPECT_FAULT(kind, words, blocks, ...) \
  ExpectAtLine(__LINE__, ExpectFault(          \
                             FaultKind::kind, words, [&] { __VA_ARGS__; }, blocks))

TEST(Faults, DeadlockIsFoundWithoutATimeout) {
  EXPECT_FAULT(Deadlock, "no core can go on: cores 1-3 waiting in SyncAll", 4, if (GetBlockIdx() != 0) SyncAll());
  EXPECT_FAULT(Deadlock, "blocks not started", 100, SyncAll());
  EXPECT_FAULT(Deadlock, "no core can go on: core 0 waiting in IBWait", 1, IBWait({}, {}, 1, 0));
  EXPECT_FAULT(Deadlock, "", 1, WaitFlag<HardEvent::MTE2_V>(0));
}

TEST(Faults, LeavingTheUb) {
  const Gm gm(1024);
  constexpr uint32_t kEnd = TOTAL_UB_SIZE / 4;
  const auto ub = [] { return In<float>(kDst); };
  EXPECT_FAULT(OutOfBounds, "writes UB bytes", 1, Abs(ub()[kEnd - 8], ub(), 9));
  EXPECT_FAULT(OutOfBounds, "reads UB bytes", 1, Abs(ub(), ub()[kEnd - 64], 64, 2, {}));
  EXPECT_FAULT(OutOfBounds, "reads UB bytes", 1, Abs(ub(), ub()[-8], 8));
  EXPECT_FAULT(OutOfBounds, "writes UB bytes", 1, WholeReduceSum(ub()[kEnd - 1], ub(), 64, 2, 1, 1, 8));
  EXPECT_FAULT(OutOfBounds, "writes UB bytes", 1, DataCopy(ub()[kEnd - 8], gm.Tensor<float>(), 16));
  EXPECT_FAULT(OutOfBounds, "writes UB bytes", 1, ub().SetValue(kEnd, 1));
  EXPECT_FAULT(OutOfBounds, "reads UB bytes", 1, Duplicate(ub(), 1, 8), Gather(ub(), ub(), In<uint32_t>(kDst), 0, 8));
  EXPECT_FAULT(OutOfBounds, "never given memory", 1, Duplicate(LocalTensor<float>(), 0, 8));
  EXPECT_FAULT(Misaligned, "multiple of 32 bytes", 1, Abs(ub()[1], ub(), 8));
  EXPECT_FAULT(BadArgument, "must not be negative", 1, Abs(ub(), ub(), -1));
  ExpectRuns([&] { Abs(ub()[kEnd - 8], ub()[kEnd - 8], 8), ub().SetValue(kEnd - 1, 1); });
}

TEST(Faults, LeavingDeviceMemory) {
  const Gm gm(1024);
  const auto far = gm.Tensor<float>()[uint64_t{1} << 33];
  float* volatile unmapped = reinterpret_cast<float*>(64);
  EXPECT_FAULT(OutOfBounds, "outside device memory", 1, DataCopy(In<float>(kDst), far, 8));
  EXPECT_FAULT(OutOfBounds, "outside device memory", 3, far.SetValue(0, 1));
  EXPECT_FAULT(OutOfBounds, "SetGlobalBuffer was not called", 1, DataCopy(GlobalTensor<float>(), In<float>(kDst), 8));
  EXPECT_FAULT(OutOfBounds, "not mapped", 3, unmapped[GetBlockIdx() * 2] = 1);
}

TEST(Faults, TooMuchUb) {
  TBuf<> buffer;
  constexpr uint32_t kWhole = (kIs950 ? 256 : 192) << 10;
  EXPECT_FAULT(LocalMemoryFull, "bytes of UB", 1, TPipe().InitBuffer(buffer, kWhole + 1));
  // A view's length is only a field, so the kernel goes on until it uses what is not there.
  ExpectRuns([] { LocalMemAllocator<>().Alloc<float>(kWhole / 4 + 1); });
  EXPECT_FAULT(LocalMemoryFull, "bytes of UB", 2, LocalTensor<float>(TPosition::VECCALC, kWhole, 8));
  ExpectRuns([&] {
    TPipe pipe;
    pipe.InitBuffer(buffer, kWhole);
    Duplicate(buffer.Get<float>(), 3.0F, kWhole / 4);
    EXPECT_EQ(buffer.Get<float>().GetValue(kWhole / 4 - 1), 3.0F);
  });
}

#if defined(__x86_64__)  // Other processors divide by zero without a trap.
constexpr int kDivisionLine = __LINE__ + 1;
[[gnu::no_sanitize("undefined")]] void DivideOnCore() { [[maybe_unused]] volatile auto y = 100 / (GetBlockIdx() - 2); }

TEST(Faults, DivisionByZero) {
  ExpectAtLine(kDivisionLine, ExpectFault(FaultKind::BadArgument, "division by zero", DivideOnCore, 4));
}
#endif

constexpr int kRecursionLine = __LINE__ + 1;
int64_t Recurse(int64_t depth) { return depth == INT64_MAX ? 0 : Recurse(depth + 1) + 1; }

TEST(Faults, StackOverflow) {
  for (const uint32_t blocks : {1, 4})
    ExpectAtLine(kRecursionLine, ExpectFault(
                                     FaultKind::OutOfBounds, "stack", [] { Recurse(0); }, blocks));
}

TEST(Faults, NameTheLowestCoreThatFailedAndNotThoseThatWait) {
  const auto kernel = [] { GetBlockIdx() % 3 == 2 ? AscendC::Trap() : SyncAll(); };
  EXPECT_EQ(ExpectFault(FaultKind::BadArgument, "called Trap", kernel, 8).core, 2);
}

TEST(Turns, GoInTheOrderOfTheBlocks) {
  constexpr int kBlocks = 9;
  std::vector<int64_t> turns[3];
  const auto kernel = [&] {
    InitDetermineComputeWorkspace({}, {});
    for (std::vector<int64_t>& round : turns) {
      WaitPreBlock({}, {});
      round.push_back(GetBlockIdx());
      NotifyNextBlock({}, {});
      SyncAll();
    }
  };
  ExpectRuns(kernel, kBlocks);
  for (const std::vector<int64_t>& round : turns) EXPECT_EQ(round, (std::vector<int64_t>{0, 1, 2, 3, 4, 5, 6, 7, 8}));
  ExpectFault(
      FaultKind::Deadlock, "WaitPreBlock", [] { WaitPreBlock({}, {}); }, 2);
}

TEST(Settings, AreReadBack) {
  ExpectRuns([] {
    uint16_t type = 9, op = 9;
    SetStoreAtomicConfig<AtomicDtype::ATOMIC_S32, AtomicOp::ATOMIC_SUM>();
    GetStoreAtomicConfig(type, op);
    EXPECT_EQ(std::pair(+type, +op), std::pair(4, 0));
    EXPECT_NE(GetProgramCounter(), GetProgramCounter());
#if __NPU_ARCH__ == 2201
    uint8_t context = 0;
    SetHcclContext<1>(&context);
    EXPECT_EQ(GetHcclContext<1>(), &context);
    EXPECT_EQ(GetHcclContext<0>(), nullptr);
#endif
  });
}

TEST(Settings, ThatAreNotModelledAreRefused) {
  DataCopyEnhancedParams enhanced;
  const auto copy = [&] {
    In<float>(kSrc0).SetValue(7, 2.5);
    DataCopy(In<float>(kDst), In<float>(kSrc0), DataCopyParams(1, 1, 0, 0), enhanced);
    EXPECT_EQ(In<float>(kDst).GetValue(7), 2.5);
  };
  ExpectRuns(copy);
  enhanced.isRelu = true;
  ExpectFault(FaultKind::BadArgument, "isRelu", copy);
#if __NPU_ARCH__ == 2201
  ExpectFault(FaultKind::BadArgument, "CheckLocalMemoryIA", [] { CheckLocalMemoryIA({.isEnable = true}); });
#endif
}

}  // namespace
}  // namespace kernel_test
