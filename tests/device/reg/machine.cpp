#include "machine.h"

namespace kernel_test {
namespace {

enum class MaskKind { EveryBit, FirstBits, AllButOne, Empty, Tail, Random, Sparse };
constexpr int kMaskKinds = 7;

void DrawGuard(Machine& machine, MaskKind kind, Lanes lanes) {
  const uint32_t lane = RandomIn(0, lanes.Count() - 1);
  switch (kind) {
    case MaskKind::EveryBit: return machine.FillMask(kGuard, [](uint32_t) { return true; });
    case MaskKind::FirstBits: return machine.FillMask(kGuard, lanes, [](uint32_t) { return true; });
    case MaskKind::AllButOne: return machine.FillMask(kGuard, [&](uint32_t bit) { return bit != lanes.MaskBit(lane); });
    case MaskKind::Empty: return machine.FillMask(kGuard, [](uint32_t) { return false; });
    case MaskKind::Tail: return machine.FillMask(kGuard, lanes, [&](uint32_t i) { return i <= lane; });
    case MaskKind::Random: return;
    case MaskKind::Sparse: return machine.FillMask(kGuard, [](uint32_t) { return RandomIn(0, 23) == 0; });
  }
}

void FillRandomly(void* bytes, size_t count) {
  for (size_t at = 0; at + 8 <= count; at += 8) {
    const uint64_t word = RandomWord();
    std::memcpy(static_cast<char*>(bytes) + at, &word, 8);
  }
}

// The first round has distinct registers.
Machine Draw(const Property& property, int trial) {
  Machine machine;
  FillRandomly(machine.memory.data(), machine.memory.size());
  for (MaskReg& mask : machine.masks) FillRandomly(mask.bits.words, kMaskBits / 8);
  const bool tame = trial % 3 == 2;
  for (const Region role : {kDst, kSrc0, kSrc1, kExtra}) {
    for (auto& plane : machine.registers[role].reg) FillRandomly(plane.bytes, kVectorBytes);
    machine.Fill(role, property.sources, [&](uint32_t) { return RandomElement(property.sources.type, tame); });
  }
  machine.scalar = RandomElement(property.sources.type, tame);
  machine.start = 1024 + 32 * RandomIn(0, 7);
  if (trial >= kMaskKinds) {
    machine.slots[kSrc0] = RandomIn(0, 1) == 0 ? uint32_t{kDst} : RandomIn(kDst, kExtra);
    machine.slots[kSrc1] = RandomIn(kDst, kExtra);
    machine.slots[kGuard] = RandomIn(0, 1) == 0 ? kDst : kGuard;
  }
  DrawGuard(machine, static_cast<MaskKind>(trial % kMaskKinds), property.sources);
  if (property.prepare) property.prepare(machine);
  return machine;
}

void RunOnCore(Operation operation, Machine& machine) {
  auto* ub = reinterpret_cast<uint8_t*>(In<uint8_t>(kDst).GetPhyAddr());
  std::memcpy(ub, machine.memory.data(), machine.memory.size());
  machine.pointer = ub + machine.start;
  operation(machine);
  machine.advance = machine.pointer - (ub + machine.start);
  std::memcpy(machine.memory.data(), ub, machine.memory.size());
}

// Takes the results that are close enough for the expected ones.
void Tolerate(const Property& property, const Machine& expected, Machine& actual) {
  const Lanes lanes = property.results;
  const uint64_t nan = Encode(lanes.type, NAN);
  for (uint32_t lane = 0; lane < lanes.Count(); ++lane) {
    const uint64_t got = actual.Get(kDst, lanes, lane);
    const uint64_t wanted = expected.Get(kDst, lanes, lane);
    if (got == wanted) continue;
    const uint64_t ulps = wanted == 0 ? 0 : property.ulps;
    if (wanted == nan ? std::isnan(Decode(lanes.type, got)) : std::max(got, wanted) - std::min(got, wanted) <= ulps)
      actual.Set(kDst, lanes, lane, wanted);
  }
}

bool SameBytes(const Pair<uint64_t>& a, const Pair<uint64_t>& b) {
  return std::memcmp(a.reg[0].bytes, b.reg[0].bytes, kVectorBytes) == 0 &&
         std::memcmp(a.reg[1].bytes, b.reg[1].bytes, kVectorBytes) == 0;
}

void ExpectSame(const Property& property, const Machine& before, const Machine& expected, const Machine& actual) {
  for (const Region role : {kDst, kSrc0, kSrc1, kExtra}) {
    if (SameBytes(actual.registers[actual.slots[role]], expected.registers[actual.slots[role]])) continue;
    const Lanes lanes = property.results.type == Type::UInt8 ? property.sources : property.results;
    for (uint32_t lane = 0; lane < lanes.Count(); ++lane) {
      ASSERT_EQ(actual.Get(role, lanes, lane), expected.Get(role, lanes, lane))
          << "register " << role << ", lane " << lane << std::hex << ", from " << before.Get(kSrc0, lanes, lane)
          << " and " << before.Get(kSrc1, lanes, lane) << " with the scalar " << before.scalar;
    }
    FAIL() << "register " << role << " has changed past its lanes";
  }
  for (int slot = 0; slot <= kGuard; ++slot) {
    for (int word = 0; word < 4; ++word)
      ASSERT_EQ(actual.masks[slot].bits.words[word], expected.masks[slot].bits.words[word]) << "mask " << slot;
  }
  if (actual.memory != expected.memory) {
    for (int64_t i = 0; i < Machine::kMemoryBytes; ++i)
      ASSERT_EQ(actual.memory[i], expected.memory[i]) << i - before.start << " bytes from the pointer";
  }
  ASSERT_EQ(actual.advance, expected.advance);
  ASSERT_EQ(actual.count, expected.count);
}

}  // namespace

Lanes UnsignedLanes(uint32_t bytes) {
  return {bytes == 1 ? Type::UInt8 : bytes == 2 ? Type::UInt16 : bytes == 4 ? Type::UInt32 : Type::UInt64};
}

// A pair has the low half of each element in its first register, and the high half in its second.
uint64_t Machine::Get(Region role, Lanes lanes, uint32_t lane) const {
  const uint32_t width = BitsOf(lanes.type) / lanes.registers;
  const auto& planes = registers[slots[role]].reg;
  if (width == 4) return planes[0].bytes[lane / 2] >> lane % 2 * 4 & 15;
  uint64_t bits = 0;
  for (uint32_t i = 0; i < lanes.registers; ++i)
    std::memcpy(reinterpret_cast<uint8_t*>(&bits) + i * width / 8, &planes[i].bytes[lane * width / 8], width / 8);
  return bits;
}

void Machine::Set(Region role, Lanes lanes, uint32_t lane, uint64_t bits) {
  const uint32_t width = BitsOf(lanes.type) / lanes.registers;
  auto& planes = registers[slots[role]].reg;
  if (width == 4) {
    uint8_t& both = planes[0].bytes[lane / 2];
    both = lane % 2 == 0 ? (both & 0xF0) | (bits & 15) : (both & 15) | bits << 4;
    return;
  }
  for (uint32_t i = 0; i < lanes.registers; ++i)
    std::memcpy(&planes[i].bytes[lane * width / 8], reinterpret_cast<uint8_t*>(&bits) + i * width / 8, width / 8);
}

void Machine::Fill(Region role, Lanes lanes, const std::function<uint64_t(uint32_t)>& bitsOf) {
  for (uint32_t lane = 0, end = lanes.Count(); lane < end; ++lane) Set(role, lanes, lane, bitsOf(lane));
}

bool Machine::Bit(Region role, uint32_t bit) const {
  return (masks[slots[role]].bits.words[bit / 64] >> bit % 64 & 1) != 0;
}

void Machine::FillMask(Region role, const std::function<bool(uint32_t)>& isSet) {
  Mask(role) = {};
  for (uint32_t bit = 0; bit < kMaskBits; ++bit) Mask(role).bits.words[bit / 64] |= uint64_t{isSet(bit)} << bit % 64;
}

void Machine::FillMask(Region role, Lanes lanes, const std::function<bool(uint32_t)>& holds) {
  const uint32_t step = std::max(lanes.MaskBit(1), 1U);
  FillMask(role, [&](uint32_t bit) { return bit % step == 0 && holds(bit / step); });
}

uint64_t Machine::Read(int64_t offset, uint32_t bytes) const {
  uint64_t bits = 0;
  for (uint32_t i = 0; i < bytes; ++i) bits |= uint64_t{memory.at(start + offset + i)} << 8 * i;
  return bits;
}

void Machine::Write(int64_t offset, uint32_t bytes, uint64_t bits) {
  for (uint32_t i = 0; i < bytes; ++i) memory.at(start + offset + i) = bits >> 8 * i;
}

void* Machine::RegisterFor(Region role) { return &registers[slots[role]]; }
MaskReg& Machine::Mask(Region role) { return masks[slots[role]]; }

void Check(const Property& property, Operation operation) {
  // One report for each test is enough to go on.
  if (testing::Test::HasFailure()) return;
  SCOPED_TRACE(Name(property.sources.type) + " in " + std::to_string(property.sources.registers) + " register(s)");
  std::vector<Machine> before;
  for (int trial = 0; trial < 2 * kMaskKinds; ++trial) before.push_back(Draw(property, trial));
  std::vector<Machine> expected = before;
  for (size_t trial = 0; trial < before.size(); ++trial) property.loop(before[trial], expected[trial]);

  ForEachTarget([&] {
    std::vector<Machine> actual = before;
    ExpectRuns([&] {
      for (Machine& machine : actual) RunOnCore(operation, machine);
    });
    for (size_t trial = 0; trial < before.size() && !testing::Test::HasFailure(); ++trial) {
      SCOPED_TRACE("trial " + std::to_string(trial));
      if (IsFloat(property.results.type)) Tolerate(property, expected[trial], actual[trial]);
      ExpectSame(property, before[trial], expected[trial], actual[trial]);
    }
  });
}

}  // namespace kernel_test
