// Gather and Scatter, between a register and memory.
#include <numeric>

#include "machine.h"

namespace kernel_test::indexed {
namespace {

// Indices do not repeat. Those of inactive lanes are far outside the UB, and must not be followed.
void DrawIndices(Machine& machine, Lanes lanes, Lanes indices) {
  std::vector<uint32_t> places(300);
  std::iota(places.begin(), places.end(), 0);
  for (uint32_t i = 0; i < indices.Count(); ++i) {
    std::swap(places[i], places[RandomIn(i, places.size() - 1)]);
    const bool used = i < lanes.Count() && machine.Active(lanes, i);
    machine.Set(kSrc1, indices, i, used ? places[i] : 0x0FFFFFFF);
  }
}

// A byte is padded with zeros to 16 bits, even if it is signed.
Property Gathering(Lanes lanes, uint32_t bytes, Lanes indices) {
  const auto loop = [=](const Machine& before, Machine& after) {
    after.Fill(kDst, lanes, [&](uint32_t i) {
      return before.Active(lanes, i) ? before.Read(before.Get(kSrc1, indices, i) * bytes, bytes) : 0;
    });
  };
  return {lanes, loop, [=](Machine& machine) { DrawIndices(machine, lanes, indices); }};
}

// Of bytes, only the even ones are stored.
Property Scattering(Lanes elements, Lanes indices) {
  const uint32_t bytes = elements.Size();
  const Lanes lanes = bytes == 1 ? UnsignedLanes(2) : elements;
  const auto loop = [=](const Machine& before, Machine& after) {
    for (uint32_t i = 0; i < lanes.Count(); ++i) {
      if (before.Active(lanes, i))
        after.Write(before.Get(kSrc1, indices, i) * bytes, bytes, before.Get(kSrc0, lanes, i));
    }
  };
  return {lanes, loop, [=](Machine& machine) { DrawIndices(machine, lanes, indices); }};
}

#define BOTH_WAYS(Name, set, Indices, Gather, Scatter)                           \
  PROPERTY(Gather, Name, set, Gathering(lanes, lanes.Size(), kLanesOf<Indices>), \
           Reg::Gather(DST, POINTER, m.Register<Indices>(kSrc1), MASK))          \
  PROPERTY(Scatter, Name, set, Scattering(lanes, kLanesOf<Indices>),             \
           Reg::Scatter(POINTER, SRC0, m.Register<Indices>(kSrc1), MASK))
BOTH_WAYS(Indices16, kInts16 | kF16 | kBF16, RegTensor<uint16_t>, Gather, Scatter)
BOTH_WAYS(Indices32, kInts32 | kF32 | kInts64 | kPairs, RegTensor<uint32_t>, Gather, Scatter)
BOTH_WAYS(Indices64, kInts64, RegTensor<uint64_t>, Gather, Scatter)
BOTH_WAYS(IndicesInAPair, kInts64 | kPairs, Pair<uint64_t>, Gather, Scatter)
BOTH_WAYS(Indices32, kF32, RegTensor<uint32_t>, DataCopyGather, DataCopyScatter)

PROPERTY(Gather, Bytes, kInts16, Gathering(lanes, 1, UnsignedLanes(2)),
         using Byte = std::conditional_t<std::is_signed_v<T>, int8_t, uint8_t>;
         Reg::Gather<T, Byte, uint16_t>(DST, m.Pointer<Byte>(), m.Register<RegTensor<uint16_t>>(kSrc1), MASK))
PROPERTY(Scatter, Bytes, kInts8, Scattering(lanes, UnsignedLanes(2)),
         Reg::Scatter<T, uint16_t>(POINTER, SRC0, m.Register<RegTensor<uint16_t>>(kSrc1), MASK))

}  // namespace
}  // namespace kernel_test::indexed
