// Runs Transpose and TransDataTo5HD.
#include <bit>
#include <cstring>

#include "device/operands.h"
#include "numerics/elements.h"
#include "simd/simd.h"

namespace asctwin {
namespace {

constexpr uint32_t kRows = TileInstruction::kRows;
constexpr uint64_t kAddressListBytes = kRows * sizeof(uint64_t);

void Announce(Core& core, const TransposeInstruction& in, uint64_t bytes) {
  const Span dst = BytesAt(in.dst, 0, bytes);
  const Span src = BytesAt(in.src, 0, bytes);
  if (in.scratch.bytes != 0 && Overlap(dst, src))
    core.Notice(FaultKind::BadArgument, "{}: between NCHW and NHWC, the destination must not overlap the source",
                in.api);
  Footprint& footprint = core.BeginFootprint(in.api, Pipe::V);
  Spoil(footprint, in.scratch.place, in.scratch.bytes);
  footprint.flows.push_back({Flow::Kind::Shuffle, dst, {src}});
  footprint.trace = [&](std::vector<Flow>& moves) {
    const uint64_t size = BytesOf(in.type);
    const uint64_t elements = uint64_t{in.rows} * in.columns;
    for (uint64_t to = 0; to < in.matrices * elements; ++to) {
      const uint64_t within = to % elements;
      const uint64_t from = to - within + within % in.rows * in.columns + within / in.rows;
      moves.push_back({Flow::Kind::Lanes, BytesAt(in.dst, to * size, size), {BytesAt(in.src, from * size, size)}});
    }
  };
  core.Announce();
}

class TileTranspose {
 public:
  TileTranspose(Core& core, const TileInstruction& instruction)
      : core_(core), in_(instruction), size_(BytesOf(instruction.type)) {}

  void Execute() const {
    if (in_.repeats == 0) return;
    for (uint32_t row = 0; row < kRows; ++row) {
      const uint32_t last = in_.repeats - 1;
      RequireOperand(core_, in_.api, "each destination", in_.dst.rows[row], OffsetOf(in_.dst, last) + RowBytes(),
                     Use::Write);
      RequireOperand(core_, in_.api, "each source", in_.src.rows[row], OffsetOf(in_.src, last) + RowBytes(), Use::Read);
    }
    if (core_.listener != nullptr) Announce();
    size_ == 1 ? Move<kBlockBytes / 2>() : Move<kBlockBytes>();
  }

 private:
  using Side = TileInstruction::Side;

  uint32_t RowBytes() const { return size_ == 1 ? kBlockBytes / 2 : kBlockBytes; }
  uint64_t OffsetOf(const Side& side, uint32_t repeat) const {
    // The chip adds the stride to a lone repeat too.
    const uint64_t steps = in_.repeats == 1 ? 1 : repeat;
    return steps * side.repeatStride * kBlockBytes + (side.upperHalf ? kBlockBytes - RowBytes() : 0);
  }

  template <size_t kRowBytes>
  void Move() const {
    const simd::TransposeLoop transpose = simd::FindTranspose(8 * size_);
    for (uint32_t repeat = 0; repeat < in_.repeats; ++repeat) {
      alignas(kBlockBytes) std::byte tile[kRows][kRowBytes];
      alignas(kBlockBytes) std::byte result[kRows][kRowBytes];
      const uint64_t from = OffsetOf(in_.src, repeat);
      const uint64_t to = OffsetOf(in_.dst, repeat);
      for (uint32_t row = 0; row < kRows; ++row) std::memcpy(tile[row], in_.src.rows[row].address + from, kRowBytes);
      transpose(result, kRows, tile, kRowBytes / size_, kRows, kRowBytes / size_);
      for (uint32_t row = 0; row < kRows; ++row) std::memcpy(in_.dst.rows[row].address + to, result[row], kRowBytes);
    }
  }

  void Announce() const {
    Footprint& footprint = core_.BeginFootprint(in_.api, Pipe::V);
    for (const Side* side : {&in_.dst, &in_.src}) {
      if (side->addresses.origin != nullptr)
        footprint.flows.push_back({Flow::Kind::Address, {}, {BytesAt(side->addresses, 0, kAddressListBytes)}});
    }
    for (uint32_t row = 0; row < kRows; ++row) {
      for (uint32_t repeat = 0; repeat < in_.repeats; ++repeat) {
        footprint.flows.push_back({Flow::Kind::Shuffle,
                                   BytesAt(in_.dst.rows[row], OffsetOf(in_.dst, repeat), RowBytes()),
                                   {BytesAt(in_.src.rows[row], OffsetOf(in_.src, repeat), RowBytes())}});
      }
    }
    footprint.trace = [this](std::vector<Flow>& moves) {
      const uint32_t perRow = RowBytes() / size_;
      for (uint32_t repeat = 0; repeat < in_.repeats; ++repeat) {
        const auto element = [&](const Side& side, uint32_t row, uint64_t column) {
          return BytesAt(side.rows[row], OffsetOf(side, repeat) + column * size_, size_);
        };
        for (uint32_t i = 0; i < kRows * perRow; ++i)
          moves.push_back(
              {Flow::Kind::Lanes, element(in_.dst, i / perRow, i % perRow), {element(in_.src, i % kRows, i / kRows)}});
      }
    };
    core_.Announce();
  }

  Core& core_;
  const TileInstruction& in_;
  const uint32_t size_;
};

}  // namespace

void Issue(const TransposeInstruction& instruction) {
  if (coreRole.isCube) return;
  Core& core = Enter();
  const auto& [api, type, dst, src, matrices, rows, columns, scratch] = instruction;
  const uint64_t matrixBytes = BytesOf(type, uint64_t{rows} * columns);
  const uint64_t bytes = matrices * matrixBytes;
  if (bytes == 0) return;
  RequireOperand(core, api, "the destination", dst, bytes, Use::Write);
  RequireOperand(core, api, "the source", src, bytes, Use::Read);
  RequireScratch(core, api, scratch.place, scratch.bytes);
  if (core.listener != nullptr) Announce(core, instruction, bytes);

  const std::byte* from = src.address;
  if (Overlap(BytesAt(dst, 0, bytes), BytesAt(src, 0, bytes)))
    from = static_cast<std::byte*>(std::memcpy(Staging<std::byte>(bytes), from, bytes));
  const simd::TransposeLoop transpose = simd::FindTranspose(BitsOf(type));
  for (uint64_t done = 0; done < bytes; done += matrixBytes)
    transpose(dst.address + done, rows, from + done, columns, rows, columns);
}

void FindRows(TileInstruction::Side& side, const uint64_t* list, const char* api) {
  Core& core = Enter();
  if (list == nullptr) {
    RequireOperand(core, api, "a tensor of addresses", side.addresses, kAddressListBytes, Use::Read);
    list = reinterpret_cast<const uint64_t*>(side.addresses.address);
  }
  for (uint32_t row = 0; row < kRows; ++row) {
    // On the chip an address is an offset into the UB, and a kernel may work one out by itself.
    const void* address =
        list[row] < core.LocalBytes() ? core.localMemory + list[row] : std::bit_cast<const std::byte*>(list[row]);
    if (!core.local.Shows(address)) {
      core.Fail(FaultKind::OutOfBounds, "{}: each address must be in the UB, but number {} is {:#x}", api, row,
                list[row]);
    }
    side.rows[row] = core.local.Untagged(address, core.LocalBytes());
  }
}

void Issue(const TileInstruction& instruction) {
  if (!coreRole.isCube) TileTranspose(Enter(), instruction).Execute();
}

}  // namespace asctwin
