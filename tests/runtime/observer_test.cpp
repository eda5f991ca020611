// A second observer beside the checker: each hears what it wants, and neither changes what the other sees.
#include <gtest/gtest.h>

#include <numeric>

#include "check/report/reporter.h"
#include "instruction_counter.h"
#include "kernel_operator.h"
#include "runtime/launch.h"
#include "runtime/memory/device_memory.h"
#include "runtime/system.h"

namespace asctwin {
namespace {

using namespace AscendC;

constexpr uint32_t kBlocks = 4;
constexpr uint32_t kTile = 2048;

void Square(float* data, bool waitsForCopy, uint32_t offset) {
  GlobalTensor<float> gm;
  gm.SetGlobalBuffer(data + GetBlockIdx() * kTile);
  const LocalTensor<float> tile = LocalTensor<float>(TPosition::VECCALC, 0, 2 * kTile)[offset];
  DataCopy(tile, gm, kTile);
  if (waitsForCopy) AscendC::PipeBarrier<PIPE_ALL>();
  Mul(tile, tile, tile, kTile);
  AscendC::PipeBarrier<PIPE_ALL>();
  DataCopy(gm, tile, kTile);
}

InstructionCounts counts;

class Observers : public testing::TestWithParam<CheckMode> {
 protected:
  static void SetUpTestSuite() {
    System::Instance().Observe([](const LaunchRequest&) { return std::make_unique<InstructionCounter>(counts); });
  }

  // Gives the kinds of the findings.
  std::vector<FaultKind> Launch(bool waitsForCopy, uint32_t offset = 0) {
    counts.clear();
    const CheckScope scope(GetParam());
    std::iota(values_.begin(), values_.end(), 0.0F);
    const DeviceBuffer memory = CopyToDevice(values_.data(), kBytes);
    auto arguments = std::tuple(reinterpret_cast<float*>(memory.get()), waitsForCopy, offset);
    const auto callStub = [](void* erased) {
      std::apply(
          [](auto... own) {
            CallStub<1, Square, false>({0, 0}, own...);
          },
          *static_cast<decltype(arguments)*>(erased));
    };
    Stream stream(nullptr);
    completed_ = Submit(stream, {{&CurrentDevice(), &DefaultChip(), kBlocks}}, callStub, &arguments).completed;
    stream.JoinHost();
    std::memcpy(values_.data(), memory.get(), kBytes);
    std::vector<FaultKind> kinds;
    for (const Finding& finding : scope.findings.All()) kinds.push_back(finding.fault.kind);
    return kinds;
  }

  static constexpr uint64_t kBytes = sizeof(float) * kBlocks * kTile;
  std::vector<float> values_ = std::vector<float>(kBytes / sizeof(float));
  bool completed_ = false;
};

TEST_P(Observers, ACounterRunsBesideTheChecker) {
  for (const bool waitsForCopy : {true, false}) {
    const bool races = !waitsForCopy && GetParam() != CheckMode::Off;
    EXPECT_EQ(Launch(waitsForCopy), std::vector<FaultKind>(races ? 1 : 0, FaultKind::PipeRace));
    EXPECT_EQ(counts, (InstructionCounts{{"DataCopy", {2 * kBlocks, 2 * kBytes}}, {"Mul", {kBlocks, kBytes}}}));
    for (size_t i = 0; i < values_.size(); ++i) ASSERT_EQ(values_[i], static_cast<float>(i) * static_cast<float>(i));
  }
}

TEST_P(Observers, OnlyTheCheckersPolicyGetsACorePastMisalignment) {
  EXPECT_EQ(Launch(true, 1).at(0), FaultKind::Misaligned);
  EXPECT_EQ(completed_, GetParam() != CheckMode::Off);
}

INSTANTIATE_TEST_SUITE_P(Modes, Observers, testing::Values(CheckMode::Off, CheckMode::Warn));

}  // namespace
}  // namespace asctwin
