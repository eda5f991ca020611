// Runs the high-level APIs that place elements without computing on them: broadcasts, padding, layouts and masks, and
// the random numbers.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "device/high_level.h"
#include "device/operands.h"
#include "device/walker.h"
#include "numerics/elements.h"
#include "simd/simd.h"

namespace asctwin {
namespace {

using Axis = MoveInstruction::Axis;

constexpr uint32_t kFractal = 16;

// Calls `visit` with the offsets in the destination and the source of each point.
template <class Visit>
void ForEachPoint(std::span<const Axis> axes, uint64_t dst, uint64_t src, const Visit& visit) {
  if (axes.empty()) return visit(dst, src);
  for (uint64_t i = 0; i < axes[0].count; ++i)
    ForEachPoint(axes.subspan(1), dst + i * axes[0].dstStep, src + i * axes[0].srcStep, visit);
}

void Move(Core& core, const MoveInstruction& in) {
  std::array<Axis, MoveInstruction::kMostAxes> all;
  size_t rank = 0;
  uint64_t dstExtent = in.dstOffset + 1;
  uint64_t srcExtent = in.srcOffset + 1;
  for (const Axis& axis : in.axes) {
    if (axis.count == 0) return;
    if (axis.count > 1) all[rank++] = axis;
    // Steps that are past the UB fail alike, and this keeps the sums from overflowing.
    dstExtent += (axis.count - 1) * std::min<uint64_t>(axis.dstStep, core.LocalBytes());
    srcExtent += (axis.count - 1) * std::min<uint64_t>(axis.srcStep, core.LocalBytes());
  }
  ResetMaskAfterCount(core);
  const auto operands = {SpanOf(in.dst, 0, dstExtent), SpanOf(in.src, 0, srcExtent)};
  RequireOperands(core, in.api, operands, 1);
  BeginHighLevel(core, in.api, in.temporary, operands);

  const bool hasRuns = rank != 0 && all[rank - 1].dstStep == 1 && all[rank - 1].srcStep <= 1;
  const Axis run = hasRuns ? all[--rank] : Axis{};
  const std::span<const Axis> axes(all.data(), rank);
  if (core.listener != nullptr) {
    std::vector<Flow>& flows = core.BeginFootprint(in.api, Pipe::V).flows;
    ForEachPoint(axes, in.dstOffset, in.srcOffset, [&](uint64_t dst, uint64_t src) {
      flows.push_back(
          {Flow::Kind::Lanes, SpanOf(in.dst, dst, run.count), {SpanOf(in.src, src, run.srcStep == 0 ? 1 : run.count)}});
    });
    core.Announce();
  }

  const uint64_t bytes = BytesOf(in.dst.type);
  std::byte* const source = Staging<std::byte>(srcExtent * bytes);
  const bool isTensor = in.src.kind == Operand::Kind::Tensor;
  std::memcpy(source, isTensor ? static_cast<const void*>(in.src.place.address) : &in.scalar, srcExtent * bytes);
  const simd::Loop copy = simd::FindElementwise(Op::Copy, in.dst.type);
  ForEachPoint(axes, in.dstOffset, in.srcOffset, [&](uint64_t dst, uint64_t src) {
    copy(AddressOf(in.dst, dst), {source + src * bytes, run.srcStep == 0}, {}, run.count);
  });
  EndHighLevel(core);
}

bool IsSet(const Operand& mask, uint64_t element) {
  const std::byte* const address = AddressOf(mask, element);
  if (mask.type == ElementType::Bit) return (*address >> element % 8 & std::byte{1}) != std::byte{0};
  return std::any_of(address, address + BytesOf(mask.type), [](std::byte byte) { return byte != std::byte{0}; });
}

using PhiloxWords = std::array<uint32_t, 4>;

// Salmon and others, "Parallel random numbers: as easy as 1, 2, 3", 2011.
PhiloxWords Philox(PhiloxWords words, uint32_t lowKey, uint32_t highKey, uint32_t rounds) {
  for (uint32_t round = 0; round < rounds; ++round, lowKey += 0x9E3779B9, highKey += 0xBB67AE85) {
    const uint64_t low = uint64_t{0xD2511F53} * words[0];
    const uint64_t high = uint64_t{0xCD9E8D57} * words[2];
    words = {static_cast<uint32_t>(high >> 32) ^ words[1] ^ lowKey, static_cast<uint32_t>(high),
             static_cast<uint32_t>(low >> 32) ^ words[3] ^ highKey, static_cast<uint32_t>(low)};
  }
  return words;
}

// The low 23 bits, as a fraction.
uint32_t UniformFloat(uint32_t word) { return std::bit_cast<uint32_t>(static_cast<float>(word & 0x7FFFFF) * 0x1p-23F); }

}  // namespace

void Issue(const MoveInstruction& instruction) {
  if (!coreRole.isCube) Move(Enter(), instruction);
}

void Issue(const BroadcastInstruction& instruction) {
  if (coreRole.isCube) return;
  constexpr const char* kApi = "Broadcast";
  Core& core = Enter();
  const auto& [rank, dstShape, srcShape, dst, src, temporary] = instruction;
  if (rank == 0 || rank > MoveInstruction::kMostAxes)
    core.Fail(FaultKind::BadArgument, "{}: the rank must be 1 to 9, but is {}", kApi, rank);
  MoveInstruction move{kApi, dst, src, {}, temporary};
  uint64_t dstStep = 1;
  uint64_t srcStep = 1;
  for (uint32_t axis = rank; axis-- > 0;) {
    if (srcShape[axis] != 1 && srcShape[axis] != dstShape[axis])
      core.Fail(FaultKind::BadArgument, "{}: axis {} of the source must have the length 1 or {}, but has {}", kApi,
                axis, dstShape[axis], srcShape[axis]);
    move.axes[axis] = {dstShape[axis], dstStep, srcShape[axis] == 1 ? 0 : srcStep};
    dstStep *= dstShape[axis];
    srcStep *= srcShape[axis];
  }
  if (!core.HasVectorRegisters() && rank == 2 && srcShape[0] < dstShape[0] && srcShape[1] > 1)
    RequireWholeBlocks(core, kApi, src.type, srcShape[1]);
  Move(core, move);
}

void Issue(const PermuteInstruction& instruction) {
  if (coreRole.isCube) return;
  constexpr const char* kApi = "Transpose";
  Core& core = Enter();
  const Permutation permutation = instruction.permutation;
  const uint32_t b = instruction.shape[0];
  const uint32_t n = instruction.shape[1];
  const uint32_t s = instruction.shape[2];
  const uint32_t d = instruction.shape[3];
  const uint64_t matrix = uint64_t{s} * d;
  const auto move = [&](std::initializer_list<Axis> axes) {
    MoveInstruction whole{kApi, instruction.dst, instruction.src, {}, instruction.temporary};
    std::copy(axes.begin(), axes.end(), whole.axes);
    Move(core, whole);
  };
  // Takes the destination's steps for N, S and each 16 of D.
  const auto fromNz = [&](uint64_t nStep, uint64_t sStep, uint64_t dStep) {
    if (s % kFractal != 0 || d % kFractal != 0 || (permutation == Permutation::SwapHeadsToNz && n % kFractal != 0))
      core.Fail(FaultKind::BadArgument, "{} of NZ with padding is not supported yet; the shape is [{}, {}, {}, {}]",
                kApi, b, n, s, d);
    move({{b, n * matrix, n * matrix},
          {n, nStep, matrix},
          {d / kFractal, dStep, uint64_t{s} * kFractal},
          {s, sStep, kFractal},
          {kFractal, 1, 1}});
  };
  if (permutation <= Permutation::Matrix || core.HasVectorRegisters()) {
    switch (permutation) {
      case Permutation::SwapHeads:
      case Permutation::JoinHeads: return fromNz(d, uint64_t{n} * d, kFractal);
      case Permutation::SwapHeadsToNz: return fromNz(kFractal, uint64_t{n} * d, uint64_t{n} * kFractal);
      case Permutation::SplitHeads: return fromNz(matrix, d, kFractal);
      case Permutation::SplitHeadsToNz:
      case Permutation::JoinHeadsToNz: return fromNz(matrix, kFractal, uint64_t{s} * kFractal);
      case Permutation::Matrix:
      case Permutation::Order021: return move({{n, matrix, matrix}, {d, s, 1}, {s, 1, d}});
      case Permutation::Order102: return move({{s, uint64_t{n} * d, d}, {n, d, matrix}, {d, 1, 1}});
      case Permutation::Order210: return move({{d, uint64_t{s} * n, 1}, {s, n, d}, {n, 1, matrix}});
    }
  }
  core.Fail(FaultKind::BadArgument, "{} with a tiling and the TransposeType {} is not supported yet on {}", kApi,
            static_cast<int>(permutation), core.chip->name);
}

void Issue(const PackChannelsInstruction& instruction) {
  if (coreRole.isCube) return;
  constexpr const char* kApi = "TransData";
  Core& core = Enter();
  const auto& [packs, isFractal, batch, channels, depth, plane, dst, src, temporary] = instruction;
  const auto fractalsOf = [](uint32_t count) { return (uint64_t{count} + kFractal - 1) / kFractal; };
  const uint64_t paddedPlane = fractalsOf(plane) * kFractal;
  const uint64_t channelStep = depth * paddedPlane;
  // The steps of the packed side.
  const uint64_t pointStep = isFractal ? fractalsOf(batch) * kFractal * kFractal : kFractal;
  const uint64_t groupStep = plane * pointStep;
  const uint64_t depthStep = fractalsOf(channels) * groupStep;
  const uint64_t batchStep = isFractal ? kFractal : depth * depthStep;
  if (packs) {
    const uint64_t size = isFractal ? depth * depthStep : batch * batchStep;
    Move(core, {kApi, dst, {}, {{static_cast<uint32_t>(std::min<uint64_t>(size, UINT32_MAX)), 1, 0}}});
  }
  for (uint32_t first = 0; first < channels; first += kFractal) {
    MoveInstruction move{kApi,
                         dst,
                         src,
                         {{batch, batchStep, channels * channelStep},
                          {depth, depthStep, paddedPlane},
                          {plane, pointStep, 1},
                          {std::min(kFractal, channels - first), 1, channelStep}},
                         temporary,
                         0,
                         first / kFractal * groupStep,
                         first * channelStep};
    if (!packs) {
      for (Axis& axis : move.axes) std::swap(axis.dstStep, axis.srcStep);
      std::swap(move.dstOffset, move.srcOffset);
    }
    Move(core, move);
  }
}

void Issue(const ChooseInstruction& instruction) {
  if (coreRole.isCube) return;
  Core& core = Enter();
  const auto& [api, rows, width, dst, sources, mask, maskRowStep, temporary] = instruction;
  const uint64_t count = uint64_t{rows} * width;
  if (count == 0) return;
  if (maskRowStep < width)
    core.Fail(FaultKind::BadArgument, "{}: a row of the mask must cover the source's {} elements, but covers {}", api,
              width, maskRowStep);
  ResetMaskAfterCount(core);
  const std::array operands = {SpanOf(dst, 0, count), SpanOf(sources[0].operand, 0, count),
                               SpanOf(sources[1].operand, 0, count),
                               SpanOf(mask, 0, ExtentOf(rows, maskRowStep, width))};
  RequireOperands(core, api, operands, 1);
  BeginHighLevel(core, api, temporary, operands);

  // The loop may read a whole vector of bits.
  const size_t bitBytes = count / 8 + 64;
  auto* const bits = Staging<uint8_t>(bitBytes);
  std::fill_n(bits, bitBytes, 0);
  for (uint64_t row = 0, i = 0; row < rows; ++row) {
    for (uint64_t column = 0; column < width; ++column, ++i)
      bits[i / 8] |= static_cast<uint8_t>(IsSet(mask, row * maskRowStep + column)) << i % 8;
  }
  if (core.listener != nullptr) {
    std::vector<Flow>& flows = core.BeginFootprint(api, Pipe::V).flows;
    flows.push_back(
        {Flow::Kind::Select, operands[0], {operands[1], operands[2], {nullptr, BitAddress(bits), 1, count}}});
    for (uint64_t row = 0; row < rows; ++row) {
      const Span results = SpanOf(dst, row * width, width);
      flows.push_back({Flow::Kind::Lanes, results, {results, SpanOf(mask, row * maskRowStep, width)}});
    }
    core.Announce();
  }
  const auto elements = [](const ChooseInstruction::Source& source) {
    return source.operand.kind == Operand::Kind::Tensor ? simd::Source{source.operand.place.address}
                                                        : simd::Source{&source.scalar, true};
  };
  simd::FindSelect(BitsOf(dst.type))(dst.place.address, bits, 0, elements(sources[0]), elements(sources[1]), count);
  EndHighLevel(core);
}

void Issue(const PhiloxInstruction& instruction) {
  if (coreRole.isCube) return;
  constexpr const char* kApi = "PhiloxRandom";
  constexpr uint32_t kWords = std::tuple_size_v<PhiloxWords>;
  Core& core = Enter();
  const auto& [dst, key, counter, rounds, rows, columns, stride] = instruction;
  if (rows > 1 && (columns % kWords != 0 || stride % kWords != 0 || stride < columns))
    core.Fail(FaultKind::BadArgument,
              "{}: column and stride must be multiples of 4, and stride no less, but they are {} and {}", kApi, columns,
              stride);
  const Span results = SpanOf(dst, 0, uint64_t{rows} * columns);
  if (results.count == 0) return;
  RequireSpan(core, kApi, results, true);
  BeginHighLevel(core, kApi, {}, {});
  if (core.listener != nullptr) {
    core.BeginFootprint(kApi, Pipe::V).flows.push_back({Flow::Kind::Lanes, results});
    core.Announce();
  }
  unsigned __int128 first = 0;
  std::memcpy(&first, counter, sizeof first);
  for (uint64_t row = 0; row < rows; ++row) {
    for (uint64_t column = 0; column < columns; column += kWords) {
      PhiloxWords words =
          Philox(std::bit_cast<PhiloxWords>(first + (row * stride + column) / kWords), key[0], key[1], rounds);
      if (dst.type == ElementType::Float32) std::transform(words.begin(), words.end(), words.begin(), UniformFloat);
      std::memcpy(AddressOf(dst, row * columns + column), words.data(),
                  BytesOf(dst.type, std::min<uint64_t>(kWords, columns - column)));
    }
  }
  EndHighLevel(core);
}

}  // namespace asctwin
