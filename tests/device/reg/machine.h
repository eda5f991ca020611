// What a register operation can read and write, and the check that it changes just what a plain loop does.
#pragma once

#include <array>

#include "../formulas.h"

namespace kernel_test {

using Reg::HighLowPart, Reg::MaskMergeMode, Reg::MaskReg, Reg::PostLiteral, Reg::RegLayout, Reg::RegTensor;

template <class T>
using Pair = RegTensor<T, Reg::RegTraitNumTwo>;

constexpr uint32_t kVectorBytes = 256;
constexpr uint32_t kMaskBits = 256;

// A RegTensor's type, as a value.
struct Lanes {
  uint32_t Count() const { return 8 * kVectorBytes * registers / BitsOf(type); }
  uint32_t Size() const { return BitsOf(type) / 8; }
  uint32_t MaskBit(uint32_t lane) const { return lane * kMaskBits / Count(); }

  Type type = Type::UInt8;
  uint32_t registers = 1;
};
template <class R>
constexpr Lanes kLanesOf{kTypeOf<typename R::ActualT>, R::REG_NUM};
Lanes UnsignedLanes(uint32_t bytes);

// These join a TypeSet to stand for RegTraitNumTwo.
constexpr TypeSet kI64Pair = 1ULL << 62;
constexpr TypeSet kU64Pair = 1ULL << 63;
constexpr TypeSet kPairs = kI64Pair | kU64Pair;
// For operations that only move bits.
constexpr TypeSet kEachWidth = kI8 | kF16 | kF32 | kU64;

// Calls `visit` with a null pointer to each kind of register in the set.
template <TypeSet set, class Visit>
void ForRegisters(Visit visit) {
#define VISIT(member, ...) \
  if constexpr ((set & (member)) != 0) visit(static_cast<__VA_ARGS__*>(nullptr));
  VISIT(kF16, RegTensor<half>)
  VISIT(kBF16, RegTensor<bfloat16_t>)
  VISIT(kF32, RegTensor<float>)
  VISIT(kI8, RegTensor<int8_t>)
  VISIT(kU8, RegTensor<uint8_t>)
  VISIT(kI16, RegTensor<int16_t>)
  VISIT(kU16, RegTensor<uint16_t>)
  VISIT(kI32, RegTensor<int32_t>)
  VISIT(kU32, RegTensor<uint32_t>)
  VISIT(kI64, RegTensor<int64_t>)
  VISIT(kU64, RegTensor<uint64_t>)
  VISIT(kI64Pair, Pair<int64_t>)
  VISIT(kU64Pair, Pair<uint64_t>)
  VISIT(kBool, RegTensor<bool>)
  VISIT(kHiF8, RegTensor<hifloat8_t>)
  VISIT(kE8M0, RegTensor<fp8_e8m0_t>)
  VISIT(kFp8, RegTensor<fp8_e4m3fn_t>)
  VISIT(kFp8, RegTensor<fp8_e5m2_t>)
#undef VISIT
}

// Each Region also names a register and a mask. kExtra is a second destination, and kGuard is the governing mask.
constexpr Region kGuard = kRegions;

struct Machine {
  static constexpr uint32_t kMemoryBytes = 4096;

  uint64_t Get(Region role, Lanes lanes, uint32_t lane) const;
  void Set(Region role, Lanes lanes, uint32_t lane, uint64_t bits);
  Number Value(Region role, Lanes lanes, uint32_t lane) const { return Decode(lanes.type, Get(role, lanes, lane)); }
  void Fill(Region role, Lanes lanes, const std::function<uint64_t(uint32_t lane)>& bitsOf);

  bool Bit(Region role, uint32_t bit) const;
  bool Active(Lanes lanes, uint32_t lane) const { return Bit(kGuard, lanes.MaskBit(lane)); }
  void FillMask(Region role, const std::function<bool(uint32_t bit)>& isSet);
  // Sets only the first bit of each lane for which `holds`.
  void FillMask(Region role, Lanes lanes, const std::function<bool(uint32_t lane)>& holds);

  // In bytes from `start`.
  uint64_t Read(int64_t offset, uint32_t bytes) const;
  void Write(int64_t offset, uint32_t bytes, uint64_t bits);

  // The operation's own view.
  template <class R>
  R& Register(Region role) {
    return *static_cast<R*>(RegisterFor(role));
  }
  void* RegisterFor(Region role);
  MaskReg& Mask(Region role);
  template <class T>
  T*& Pointer() {
    return reinterpret_cast<T*&>(pointer);
  }
  template <class T>
  T& Scalar() {
    return reinterpret_cast<T&>(scalar);
  }

  Pair<uint64_t> registers[kRegions];
  MaskReg masks[kRegions + 1];
  // Roles that share a slot are the same register.
  uint8_t slots[kRegions + 1] = {kDst, kSrc0, kSrc1, kExtra, kGuard};
  std::array<uint8_t, kMemoryBytes> memory;
  uint64_t scalar = 0;
  int32_t stride = 0;
  uint32_t count = 0;
  // Where the pointer starts in `memory`, and how far the operation moves it.
  uint32_t start = 0;
  int64_t advance = 0;
  uint8_t* pointer = nullptr;
};

struct Property {
  Lanes sources;
  // Turns a copy of the machine before into the machine after.
  std::function<void(const Machine& before, Machine& after)> loop;
  // Makes a random machine a valid input.
  std::function<void(Machine&)> prepare = nullptr;
  // Where these are floats, a result in kDst may be any NaN for NaN, and `ulps` away from a number.
  Lanes results = {};
  int ulps = 0;
};

using Operation = void (*)(Machine&);

// Tries empty, full, tail and random masks, with distinct and with shared registers, on every SIMD target.
void Check(const Property& property, Operation operation);

}  // namespace kernel_test

// The operands of a RUN, where R is the kind of register and T its element.
#define RUN(...)                                    \
  [](Machine& m) {                                  \
    using T [[maybe_unused]] = typename R::ActualT; \
    __VA_ARGS__;                                    \
  }
#define DST m.Register<R>(kDst)
#define SRC0 m.Register<R>(kSrc0)
#define SRC1 m.Register<R>(kSrc1)
#define EXTRA m.Register<R>(kExtra)
#define MASK m.Mask(kGuard)
#define SCALAR m.Scalar<T>()
#define POINTER m.Pointer<T>()

// A test of one call on each kind of register in `set`. `lanes` is that kind, for the property's use.
#define PROPERTY(Suite, Name, set, property, ...)           \
  TEST(Suite, Name) {                                       \
    ForRegisters<set>([]<class R>(R*) {                     \
      [[maybe_unused]] constexpr Lanes lanes = kLanesOf<R>; \
      Check(property, RUN(__VA_ARGS__));                    \
    });                                                     \
  }
