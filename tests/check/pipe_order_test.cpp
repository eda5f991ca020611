// Random programs run on the device under the checker, and through a slow and obvious model of the order of pipes.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <bitset>
#include <map>
#include <random>

#include "asctwin/kernel/language/keywords.h"
#include "check/launch_checker.h"
#include "device/global_memory.h"
#include "device/launch/launch.h"
#include "device/sync/flags.h"
#include "kernel_operator.h"
#include "runtime/system.h"

namespace asctwin {
namespace {

// Memory is counted in 32-byte blocks: first those of the UB, then those of GM.
constexpr int kBlocks = 6;
constexpr int kLanes = 8;
using Blocks = std::bitset<2 * kBlocks>;

struct Step {
  enum class Kind { CopyIn, CopyOut, Compute, Load, Store, Set, Wait, Barrier };
  Kind kind;
  Pipe pipe;
  int dst = 0;
  int src = 0;
  int length = 1;
  FlagKind flag = {};
  int id = 0;

  Blocks From(int first) const { return Blocks((1U << length) - 1) << first; }
  Blocks Reads() const {
    if (kind == Kind::CopyIn) return From(kBlocks + src);
    return kind == Kind::CopyOut || kind == Kind::Compute || kind == Kind::Load ? From(src) : Blocks();
  }
  Blocks Writes() const {
    if (kind == Kind::CopyOut) return From(kBlocks + dst);
    return kind == Kind::CopyIn || kind == Kind::Compute || kind == Kind::Store ? From(dst) : Blocks();
  }
};
using Kind = Step::Kind;
using Program = std::vector<Step>;

std::string Listing(const Program& program) {
  constexpr const char* kNames[] = {"copy in", "copy out", "compute", "load", "store", "set", "wait", "barrier"};
  std::string text;
  for (const Step& step : program) {
    text +=
        fmt::format("{} on {}: reads {} writes {} flag {} id {}\n", kNames[static_cast<int>(step.kind)],
                    NameOf(step.pipe), step.Reads().to_string(), step.Writes().to_string(), NameOf(step.flag), step.id);
  }
  return text;
}

// Flags are used by their rules: no set is repeated before its wait, and each gets one.
Program RandomProgram(std::mt19937& random) {
  const auto below = [&](size_t limit) { return static_cast<int>(random() % limit); };
  Program program;
  std::vector<Step> waits;
  const int syncPercent = 30 + below(60);
  for (int left = 4 + below(36); left > 0; --left) {
    if (below(100) >= syncPercent) {
      constexpr Pipe kPipeOf[] = {Pipe::MTE2, Pipe::MTE3, Pipe::V, Pipe::S, Pipe::S};
      const int kind = below(5);
      const int length = kPipeOf[kind] == Pipe::S ? 1 : 1 + below(3);
      program.push_back({Kind(kind), kPipeOf[kind], below(kBlocks - length + 1), below(kBlocks - length + 1), length});
    } else if (below(5) == 0) {
      constexpr Pipe kBarriers[] = {Pipe::V, Pipe::MTE2, Pipe::MTE3, Pipe::All};
      program.push_back({Kind::Barrier, kBarriers[below(4)]});
    } else if (!waits.empty() && below(3) != 0) {
      const auto wait = waits.begin() + below(waits.size());
      program.push_back(*wait);
      waits.erase(wait);
    } else {
      constexpr Pipe kOwn[] = {Pipe::S, Pipe::V, Pipe::MTE2, Pipe::MTE3};
      const FlagKind flag{kOwn[below(4)], kOwn[below(4)]};
      const int id = below(2);
      const bool isSet = std::any_of(waits.begin(), waits.end(), [&](const Step& wait) {
        return wait.flag.from == flag.from && wait.flag.to == flag.to && wait.id == id;
      });
      if (isSet || flag.from == flag.to) continue;
      program.push_back({.kind = Kind::Set, .pipe = flag.from, .flag = flag, .id = id});
      waits.push_back({.kind = Kind::Wait, .pipe = flag.to, .flag = flag, .id = id});
    }
  }
  program.insert(program.end(), waits.begin(), waits.end());
  return program;
}

struct Setting {
  const char* chip;
  bool ordersVectors;
  bool autoSync;
};

// A graph with a node for the start of each step and one for its end.
class Model {
 public:
  explicit Model(Setting setting) : setting_(setting) {}

  bool HasRace(const Program& program) {
    for (const Step& step : program) {
      for (size_t earlier = 0; setting_.autoSync && earlier < steps_.size(); ++earlier) {
        const Pipe from = steps_[earlier].pipe;
        const bool covered = from == Pipe::S || step.pipe == Pipe::S || (from == Pipe::V && step.pipe == Pipe::V);
        if (!covered || !WouldRace(earlier, step)) continue;
        Append({.kind = Kind::Set, .pipe = from, .flag = {from, step.pipe}, .id = -1});
        Append({.kind = Kind::Wait, .pipe = step.pipe, .flag = {from, step.pipe}, .id = -1});
      }
      for (size_t earlier = 0; earlier < steps_.size(); ++earlier) {
        if (WouldRace(earlier, step)) return true;
      }
      Append(step);
    }
    return false;
  }

 private:
  using Nodes = std::bitset<256>;
  static size_t Start(size_t step) { return 2 * step; }
  static size_t End(size_t step) { return 2 * step + 1; }

  bool WouldRace(size_t earlier, const Step& step) const {
    const Step& other = steps_[earlier];
    if (((other.Writes() & (step.Reads() | step.Writes())) | (other.Reads() & step.Writes())).none()) return false;
    const bool inOrder = step.pipe == Pipe::S || (step.pipe == Pipe::V && setting_.ordersVectors);
    return !(inOrder && other.pipe == step.pipe) && !Before(step)[End(earlier)];
  }

  // The transitive closure of the edges into the start of a step that comes next.
  Nodes Before(const Step& step) const {
    Nodes nodes;
    const auto edgeFrom = [&](size_t node) { (nodes |= before_[node]).set(node); };
    for (size_t i = 0; i < steps_.size(); ++i) {
      const Step& other = steps_[i];
      const bool samePipe = other.pipe == step.pipe || other.pipe == Pipe::All || step.pipe == Pipe::All;
      // A set fires once its pipe's earlier work has ended, but does not hold back later work.
      if (samePipe && (step.kind == Kind::Set || step.kind == Kind::Barrier)) edgeFrom(End(i));
      if (samePipe && (other.kind == Kind::Wait || other.kind == Kind::Barrier)) edgeFrom(End(i));
      // The scalar unit issues nothing more until it has passed its wait, or has its value.
      if (other.pipe == Pipe::S && (other.kind == Kind::Wait || other.kind == Kind::Load)) edgeFrom(End(i));
      // Earlier sets of the flag come before its last one anyway.
      if (step.kind == Kind::Wait && other.kind == Kind::Set && other.id == step.id &&
          other.flag.from == step.flag.from && other.flag.to == step.flag.to)
        edgeFrom(End(i));
    }
    return nodes;
  }

  void Append(const Step& step) {
    Nodes nodes = Before(step);
    before_.push_back(nodes);
    before_.push_back(nodes.set(Start(steps_.size())));
    steps_.push_back(step);
  }

  const Setting setting_;
  Program steps_;
  std::vector<Nodes> before_;
};

struct Arguments {
  const Program& program;
  float* memory;
};

void Interpret(void* opaque) {
  const auto& [program, memory] = *static_cast<Arguments*>(opaque);
  AscendC::GlobalTensor<float> gm;
  gm.SetGlobalBuffer(memory);
  const AscendC::LocalTensor<float> ub(AscendC::TPosition::VECCALC, 0, kBlocks * kLanes);
  for (const Step& step : program) {
    const int dst = step.dst * kLanes;
    const int src = step.src * kLanes;
    const int count = step.length * kLanes;
    switch (step.kind) {
      case Kind::CopyIn: AscendC::DataCopy(ub[dst], gm[src], count); break;
      case Kind::CopyOut: AscendC::DataCopy(gm[dst], ub[src], count); break;
      case Kind::Compute: AscendC::Abs(ub[dst], ub[src], count); break;
      case Kind::Load: ub.GetValue(src); break;
      case Kind::Store: ub.SetValue(dst, 1.0F); break;
      case Kind::Set: SetFlag(step.flag, step.id); break;
      case Kind::Wait: WaitFlag(step.flag, step.id); break;
      case Kind::Barrier: PipeBarrier(step.pipe); break;
    }
  }
}

class PipeOrder : public testing::TestWithParam<Setting> {
 protected:
  PipeOrder() : memory_(CurrentDevice().memory.Allocate(kBlocks * kBlockBytes, ~0ULL)) {}
  ~PipeOrder() override { CurrentDevice().memory.Free(memory_); }

  bool CheckerFindsRace(const Program& program) const {
    LaunchChecker checker(Regions(CurrentDevice().memory), System::Instance().undefinedMemory, GetParam().autoSync,
                          nullptr);
    Arguments arguments{program, reinterpret_cast<float*>(memory_)};
    EXPECT_FALSE(
        RunKernel({&CurrentDevice(), &FindChip(GetParam().chip), 1, {Interpret}, &arguments, nullptr, {&checker}})
            .fault);
    const FaultList faults = checker.Finish(true);
    return std::any_of(faults.Entries().begin(), faults.Entries().end(), [](const FaultList::Entry& entry) {
      return entry.fault.kind == FaultKind::PipeRace && entry.fault.severity == Severity::Error;
    });
  }

 private:
  std::byte* const memory_;
};

TEST_P(PipeOrder, VerdictsAgreeWithTheModel) {
  constexpr int kPrograms = 20000;
  std::mt19937 random(1);
  int racy = 0;
  for (int i = 0; i < kPrograms; ++i) {
    const Program program = RandomProgram(random);
    const bool expected = Model(GetParam()).HasRace(program);
    ASSERT_EQ(CheckerFindsRace(program), expected) << "program " << i << ":\n" << Listing(program);
    racy += expected;
  }
  // Agreement means little unless both verdicts are common.
  EXPECT_GT(racy, kPrograms / 5);
  EXPECT_LT(racy, kPrograms * 4 / 5);
}

INSTANTIATE_TEST_SUITE_P(Chips, PipeOrder,
                         testing::Values(Setting{"Ascend910B", false, false}, Setting{"Ascend910B", false, true},
                                         Setting{"Ascend950", true, false}, Setting{"Ascend950", true, true}),
                         [](const testing::TestParamInfo<Setting>& info) {
                           return std::string(info.param.chip) + (info.param.autoSync ? "AutoSync" : "Manual");
                         });

}  // namespace
}  // namespace asctwin
