#include "profile/model/costs.h"

#include <cmath>
#include <numeric>

#include "asctwin/abi/matrices.h"

namespace asctwin::profile {
namespace {

// The vendor's guide asks for copies of at least this length.
constexpr uint64_t kLongBurstBytes = 512;

double Whole(uint64_t amount, uint64_t unit) {
  const uint64_t units = (amount + unit - 1) / unit;
  return static_cast<double>(units);
}

// The mean over the bursts, whose starts come round again within a line.
double LinesOfBurst(const Work::Transfer& transfer, uint64_t bursts, uint32_t lineBytes) {
  const uint64_t period =
      std::min<uint64_t>(bursts, lineBytes / std::gcd<uint64_t>(transfer.step % lineBytes, lineBytes));
  double lines = 0;
  for (uint64_t i = 0; i < period; ++i) {
    const uint64_t start = reinterpret_cast<uintptr_t>(transfer.address) + i * transfer.step;
    lines += Whole(start % lineBytes + transfer.burstBytes, lineBytes);
  }
  return lines / static_cast<double>(period);
}

}  // namespace

// Twice a core's share of HBM's time leaves room for the launches in which copies wait longest.
Costs::Costs(const Chip& chip, uint32_t cores)
    : timing(TimingOf(chip)), crowdedPerByte_(2.0 * cores * chip.megahertz / 1000 / timing.hbmBytesPerNanosecond) {}

Cost Costs::Of(const Work& work) const {
  if (work.operation == Operation::Mmad) return {OfProduct(work.product, work.srcType)};
  if (work.transfer.address != nullptr) return OfTransfer(work.transfer, work.Bytes(), work.route.to == Memory::GM);
  if (work.pipe == Pipe::V) return OfVector(work);
  if (work.pipe == Pipe::FIX)
    return {timing.loadStart + static_cast<double>(work.Bytes()) / timing.fixpipeBytesPerCycle};
  return {OfLoad(work.route.to, work.Bytes())};
}

Cost Costs::OfTransfer(const Work::Transfer& given, uint64_t bytes, bool isWritten) const {
  Work::Transfer transfer = given;
  if (transfer.burstBytes == 0 || transfer.step == transfer.burstBytes)
    transfer.burstBytes = std::max<uint64_t>(bytes, 1);
  const uint64_t bursts = std::max<uint64_t>(bytes / transfer.burstBytes, 1);
  const double perLine = static_cast<double>(bursts) * timing.gmLineBytes / timing.gmBytesPerCycle;
  Cost cost{perLine * LinesOfBurst(transfer, bursts, timing.gmLineBytes),
            isWritten ? timing.gmWriteLatency : timing.gmLatency};
  if (transfer.burstBytes >= kLongBurstBytes) {
    cost.occupies[kAlignedCopies] = perLine * Whole(transfer.burstBytes, timing.gmLineBytes);
  } else {
    cost.occupies[kLongCopies] = static_cast<double>(bytes) / timing.gmBytesPerCycle;
    cost.latency[kLongCopies] *= std::min(1.0, static_cast<double>(bytes) / kLongBurstBytes);
  }
  // A write only waits for room in the cache, and a read for HBM itself.
  cost.occupies += Crowding(isWritten ? bytes / 2 : bytes);
  return cost;
}

double Costs::OfProduct(const Work::Product& product, ElementType type) const {
  const uint32_t depth = BitsOf(type) == 32 ? timing.floatDepth : ElementsInBlock(type);
  return timing.cubeStart + Whole(product.m, kFractalRows) * Whole(product.n, kFractalRows) * Whole(product.k, depth);
}

double Costs::OfLoad(Memory to, uint64_t bytes) const {
  const double rate = to == Memory::L0B                         ? timing.l0bBytesPerCycle
                      : to == Memory::Bias || to == Memory::Fix ? kBlockBytes
                                                                : timing.l0aBytesPerCycle;
  return timing.loadStart + static_cast<double>(bytes) / rate;
}

double Costs::OfRepeat(const Work& work) const {
  switch (work.operation) {
    case Operation::HighLevel:
      return !work.op ? timing.highLevelRepeat : work.op == Op::Copy ? timing.repeat : timing.functionRepeat;
    case Operation::Sort: return timing.functionRepeat;
    case Operation::Reduce: return timing.reductionRepeat;
    case Operation::Gather:
    case Operation::Scatter: return timing.slowRepeat;
    default: break;
  }
  const Op op = work.op.value_or(Op::Copy);
  return op == Op::Exp || op == Op::Ln || op == Op::Sqrt || op == Op::Div ? timing.slowRepeat : timing.repeat;
}

Cost Costs::OfVector(const Work& work) const {
  const uint32_t widest = std::max(BitsOf(work.dstType), BitsOf(work.srcType));
  const double repeats =
      work.repeats != 0 ? static_cast<double>(work.repeats) : Whole(work.elements * widest, uint64_t{8} * kRepeatBytes);
  const double unhindered = OfRepeat(work);
  const double hindered =
      work.operands != nullptr ? std::max<double>(unhindered, TurnsAtBanks(*work.operands)) : unhindered;
  return {Cycles(timing.vectorStart + repeats * hindered)
              .With(kNoBankConflicts, timing.vectorStart + repeats * unhindered)};
}

uint32_t Costs::TurnsAtBanks(std::span<uint64_t> blocks) const {
  std::sort(blocks.begin(), blocks.end());
  std::array<uint32_t, 64> turns = {};
  uint32_t most = 0;
  for (size_t i = 0; i < blocks.size(); ++i) {
    if (i == 0 || blocks[i] != blocks[i - 1]) most = std::max(most, ++turns[blocks[i] % timing.bankGroups]);
  }
  return most;
}

// The first repeat stands for all.
uint32_t Costs::TurnsAtBanks(const VectorInstruction& instruction) const {
  const auto turnsOf = [&](std::span<const Operand> operands) {
    std::array<uint64_t, size_t{2} * kBlocksPerRepeat> blocks;
    size_t count = 0;
    for (const Operand& operand : operands) {
      for (uint64_t i = 0; operand.kind == Operand::Kind::Tensor && i < kBlocksPerRepeat; ++i)
        blocks[count++] = reinterpret_cast<uintptr_t>(operand.place.address) / kBlockBytes + i * operand.blockStride;
    }
    return TurnsAtBanks({blocks.data(), count});
  };
  return std::max(turnsOf({&instruction.dst, 1}), turnsOf({instruction.src, 2}));
}

}  // namespace asctwin::profile
