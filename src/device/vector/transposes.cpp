// Runs Transpose and TransDataTo5HD.
#include <bit>
#include <cstring>

#include "device/core/operands.h"
#include "numerics/elements.h"
#include "simd/simd.h"

namespace asctwin {
namespace {

constexpr uint32_t kRows = TileInstruction::kRows;
constexpr uint64_t kAddressListBytes = kRows * sizeof(uint64_t);

class MatrixTranspose : public Step {
 public:
  MatrixTranspose(Core& core, const TransposeInstruction& instruction)
      : core_(core),
        in_(instruction),
        elements_(uint64_t{in_.rows} * in_.columns),
        bytes_(in_.matrices * BytesOf(in_.type, elements_)) {}

  bool Plan() const {
    if (bytes_ == 0) return false;
    RequireOperand(core_, in_.api, "the destination", in_.dst, bytes_, Use::Write);
    RequireOperand(core_, in_.api, "the source", in_.src, bytes_, Use::Read);
    RequireScratch(core_, in_.api, in_.scratch.place, in_.scratch.bytes);
    return true;
  }

  void CheckRules() const {
    if (in_.scratch.bytes != 0 && Overlaps())
      core_.Notice(FaultKind::BadArgument, "{}: between NCHW and NHWC, the destination must not overlap the source",
                   in_.api);
  }

  Work Describe() const { return {in_.api, Operation::Transpose, in_.type, in_.type, in_.matrices * elements_}; }

  void AddFlows(Footprint& footprint) const {
    Spoil(footprint, in_.scratch.place, in_.scratch.bytes);
    footprint.flows.push_back({Flow::Kind::Shuffle, BytesAt(in_.dst, 0, bytes_), {BytesAt(in_.src, 0, bytes_)}});
    footprint.trace = [this](std::vector<Flow>& moves) {
      const uint64_t size = BytesOf(in_.type);
      for (uint64_t to = 0; to < in_.matrices * elements_; ++to) {
        const uint64_t within = to % elements_;
        const uint64_t from = to - within + within % in_.rows * in_.columns + within / in_.rows;
        moves.push_back({Flow::Kind::Lanes, BytesAt(in_.dst, to * size, size), {BytesAt(in_.src, from * size, size)}});
      }
    };
  }

  void Run() const {
    const std::byte* from = in_.src.address;
    if (Overlaps()) from = static_cast<std::byte*>(std::memcpy(Staging<std::byte>(bytes_), from, bytes_));
    const simd::TransposeLoop transpose = simd::FindTranspose(BitsOf(in_.type));
    for (uint64_t done = 0; done < bytes_; done += BytesOf(in_.type, elements_))
      transpose(in_.dst.address + done, in_.rows, from + done, in_.columns, in_.rows, in_.columns);
  }

 private:
  bool Overlaps() const { return Overlap(BytesAt(in_.dst, 0, bytes_), BytesAt(in_.src, 0, bytes_)); }

  Core& core_;
  const TransposeInstruction& in_;
  const uint64_t elements_;  // Of one matrix.
  const uint64_t bytes_;     // Of all matrices.
};

class TileTranspose : public Step {
 public:
  TileTranspose(Core& core, const TileInstruction& instruction)
      : core_(core), in_(instruction), size_(BytesOf(instruction.type)) {}

  bool Plan() const {
    if (in_.repeats == 0) return false;
    for (uint32_t row = 0; row < kRows; ++row) {
      const uint32_t last = in_.repeats - 1;
      RequireOperand(core_, in_.api, "each destination", in_.dst.rows[row], OffsetOf(in_.dst, last) + RowBytes(),
                     Use::Write);
      RequireOperand(core_, in_.api, "each source", in_.src.rows[row], OffsetOf(in_.src, last) + RowBytes(), Use::Read);
    }
    return true;
  }

  Work Describe() const {
    return {in_.api, Operation::Transpose, in_.type, in_.type, uint64_t{in_.repeats} * kRows * RowBytes() / size_};
  }

  void AddFlows(Footprint& footprint) const {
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
  }

  void Run() const { size_ == 1 ? Move<kBlockBytes / 2>() : Move<kBlockBytes>(); }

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

  Core& core_;
  const TileInstruction& in_;
  const uint32_t size_;
};

}  // namespace

void Issue(const TransposeInstruction& instruction) { IssueOnAiv<MatrixTranspose>(instruction); }

void FindRows(TileInstruction::Side& side, const uint64_t* list, const char* api) {
  Core& core = Enter();
  if (list == nullptr) {
    RequireOperand(core, api, "a tensor of addresses", side.addresses, kAddressListBytes, Use::Read);
    list = reinterpret_cast<const uint64_t*>(side.addresses.address);
  }
  for (uint32_t row = 0; row < kRows; ++row) {
    // On the chip an address is an offset into the UB, and a kernel may work one out by itself.
    const auto given = ElementAt<uint64_t>(list, row);
    const void* address = given < core.LocalBytes() ? core.localMemory + given : std::bit_cast<const std::byte*>(given);
    if (!core.local.Shows(address)) {
      core.Fail(FaultKind::OutOfBounds, "{}: each address must be in the UB, but number {} is {:#x}", api, row, given);
    }
    side.rows[row] = core.local.Untagged(address, core.LocalBytes());
  }
}

void Issue(const TileInstruction& instruction) { IssueOnAiv<TileTranspose>(instruction); }

}  // namespace asctwin
