// The temporary memory of the high-level APIs that work lane by lane. Tiling's queries and the checks of a kernel's
// calls both read this. The numbers are those of impl/adv_api/tiling in the vendor's asc-devkit.
#pragma once

#include "asctwin/abi/architecture.h"
#include "asctwin/abi/temporary_sizes.h"

namespace asctwin::tmp_size {

constexpr uint64_t kBlock = 32;
constexpr uint64_t kRepeat = 256;
constexpr uint64_t kFloat = sizeof(float);

constexpr uint64_t Larger(uint64_t a, uint64_t b) { return a > b ? a : b; }
constexpr uint64_t Smaller(uint64_t a, uint64_t b) { return a < b ? a : b; }
constexpr uint64_t Pieces(uint64_t count, uint64_t size) { return (count + size - 1) / size; }
constexpr uint64_t Padded(uint64_t count, uint64_t size) { return Pieces(count, size) * size; }

struct Elements {
  constexpr uint64_t Bytes() const { return count * typeBytes; }
  constexpr bool AreFloats() const { return typeBytes == kFloat; }

  uint64_t count;
  uint64_t typeBytes;
  bool reusesSource = false;
};

// Room for some copies of an operand: for a repeat of each at least, and for all of it at most.
constexpr TemporarySizes Copies(uint64_t copies, uint64_t operandBytes) {
  return {copies * kRepeat, copies * Larger(operandBytes, kRepeat), copies * operandBytes};
}

// An API that keeps a fixed number of copies of its operand, unless the chip computes it in registers.
struct Factors {
  constexpr uint32_t For(uint64_t typeBytes) const { return typeBytes == kFloat ? ofFloats : ofHalves; }
  constexpr TemporarySizes operator()(const Architecture& chip, const Elements& elements) const {
    const bool borrows = canBorrowSource && elements.reusesSource && elements.AreFloats();
    TemporarySizes sizes = Copies(For(elements.typeBytes) - borrows, elements.Bytes());
    sizes.isUsed = !chip.runsHighLevelInRegisters && (floatsUseIt || !elements.AreFloats());
    sizes.borrowsSource = borrows && sizes.isUsed;
    return sizes;
  }
  constexpr Factors BorrowingSource() const { return {ofHalves, ofFloats, true, floatsUseIt}; }
  constexpr Factors UnusedForFloats() const { return {ofHalves, ofFloats, canBorrowSource, false}; }

  uint32_t ofHalves;
  uint32_t ofFloats;
  bool canBorrowSource = false;
  bool floatsUseIt = true;
};

inline constexpr Factors None{0, 0};
inline constexpr Factors Acos{6, 2};
inline constexpr Factors Asin{6, 2};
inline constexpr Factors Asinh{3, 3};
inline constexpr Factors Atan{12, 5};
inline constexpr Factors Atanh{4, 1};
inline constexpr Factors Ceil = Factors{2, 1}.UnusedForFloats();
inline constexpr Factors Cos = Factors{8, 3}.BorrowingSource();
inline constexpr Factors Cosh{6, 2};
inline constexpr Factors Erf{8, 3};
inline constexpr Factors Erfc{16, 7};
inline constexpr Factors Floor{2, 0};
inline constexpr Factors Fmod = Factors{8, 1}.UnusedForFloats();
inline constexpr Factors Frac{4, 0};
inline constexpr Factors GeGLU{4, 0};
inline constexpr Factors Log = None;
inline constexpr Factors Log10 = None;
inline constexpr Factors Round{1, 0};
inline constexpr Factors Sigmoid{1, 1};
inline constexpr Factors Sign{3, 3};
inline constexpr Factors Silu = None;
inline constexpr Factors Sin = Cos;
inline constexpr Factors Sinh{4, 1};
inline constexpr Factors SwiGLU{6, 0};
inline constexpr Factors Tan{10, 4};
inline constexpr Factors Tanh{4, 1};
inline constexpr Factors Trunc = Ceil;
inline constexpr Factors Xor{1, 1};

// The rest have a rule of their own.

inline constexpr Factors kAcoshFactors{2, 1};
constexpr TemporarySizes Acosh(const Architecture& chip, const Elements& elements) {
  TemporarySizes sizes = kAcoshFactors(chip, elements);
  sizes.most = Larger(sizes.certain, kRepeat * elements.typeBytes);
  return sizes;
}

inline constexpr Factors kAxpyFactors{4, 1};
constexpr TemporarySizes Axpy(const Architecture& chip, const Elements& elements) {
  return elements.AreFloats() ? TemporarySizes() : kAxpyFactors(chip, elements);
}

// The query has a byte for each element, but the work is one Maxs or Mins.
constexpr TemporarySizes Clamp(const Architecture&, const Elements& elements) {
  const uint64_t least = elements.AreFloats() ? 64 : 128;
  return TemporarySizes{least, Larger(elements.count, least)}.UnusedIf(true);
}

constexpr Factors DigammaFactors(const Architecture& chip) {
  return chip.runsHighLevelInRegisters ? Factors{4, 0} : Factors{16, 7}.BorrowingSource();
}
constexpr TemporarySizes Digamma(const Architecture& chip, const Elements& elements) {
  const TemporarySizes sizes = DigammaFactors(chip)(chip, elements);
  return chip.runsHighLevelInRegisters ? TemporarySizes{sizes.most}.SurelyUsing(sizes.certain) : sizes;
}

constexpr TemporarySizes Lgamma(const Architecture& chip, const Elements& elements) {
  return chip.runsHighLevelInRegisters ? TemporarySizes{kFloat * elements.count}
                                       : Factors{26, 8}.BorrowingSource()(chip, elements);
}

constexpr TemporarySizes Log2(const Architecture& chip, const Elements& elements) {
  return Copies(elements.AreFloats() ? 0 : 1, kFloat * elements.count).UnusedIf(chip.runsHighLevelInRegisters);
}

// The series is summed in floats, whatever the type.
constexpr TemporarySizes TaylorExp(const Architecture& chip, const Elements& elements) {
  const bool borrows = elements.AreFloats() && elements.reusesSource;
  TemporarySizes sizes = Copies(elements.AreFloats() ? 3 - borrows : 4, kFloat * elements.count);
  sizes.borrowsSource = borrows;
  return chip.runsHighLevelInRegisters ? sizes.SurelyUsing(0) : sizes;
}

// Also for FasterGelu and FasterGeluV2.
constexpr TemporarySizes Gelu(const Architecture& chip, const Elements& elements) {
  return Copies(3, kFloat * elements.count).SurelyUsing(elements.Bytes()).UnusedIf(chip.runsHighLevelInRegisters);
}

constexpr TemporarySizes ReGlu(const Architecture& chip, const Elements& elements) {
  return elements.AreFloats() ? TemporarySizes{kRepeat}.UnusedIf(true) : Factors{6, 0}(chip, elements);
}

// SinCos, and Sin and Cos with RADIAN_REDUCTION.
constexpr TemporarySizes RadianReduction(const Architecture&, const Elements& elements) {
  return {2 * kFloat * Padded(elements.count, 32) + kBlock};
}

struct PowerForm {
  bool hasTwoTensors;
  bool ofIntegers;
};
constexpr uint32_t PowerCopies(const Architecture& chip, PowerForm form, uint64_t typeBytes) {
  if (chip.runsHighLevelInRegisters) return form.ofIntegers ? 0 : typeBytes == kFloat ? 3 : 6;
  if (form.ofIntegers) return form.hasTwoTensors ? 6 : 7;
  return typeBytes != kFloat ? 14 : form.hasTwoTensors ? 4 : 5;
}
constexpr uint64_t PowerExtraBytes(const Architecture& chip, PowerForm form) {
  return form.ofIntegers || chip.runsHighLevelInRegisters ? 0 : kRepeat;
}
constexpr TemporarySizes Power(const Architecture& chip, const Elements& elements, PowerForm form) {
  const uint64_t copies = PowerCopies(chip, form, elements.typeBytes);
  if (chip.runsHighLevelInRegisters) return {copies * elements.Bytes()};
  const uint64_t batch = elements.AreFloats() ? kRepeat : kRepeat / 2;
  const uint64_t extra = PowerExtraBytes(chip, form);
  return {copies * batch + extra, copies * Larger(elements.Bytes(), batch) + extra, copies * elements.Bytes() + extra};
}

constexpr TemporarySizes DropOut(const Architecture& chip, const Elements& elements) {
  return Copies(2, kFloat * elements.count).SurelyUsing(elements.count).UnusedIf(chip.runsHighLevelInRegisters);
}

// Also for Quantize.
constexpr TemporarySizes AscendQuant(const Architecture& chip, const Elements& elements) {
  const uint64_t halves = 2 * elements.count;
  return TemporarySizes{2 * kRepeat, Padded(Larger(halves, 2 * kRepeat), kBlock), halves}.UnusedIf(
      chip.runsHighLevelInRegisters);
}

constexpr TemporarySizes ReduceXorSum(const Architecture& chip, const Elements& elements) {
  const TemporarySizes copies = Copies(elements.reusesSource ? 2 : 3, elements.Bytes());
  return TemporarySizes{copies.most}.SurelyUsing(copies.certain).UnusedIf(chip.runsHighLevelInRegisters);
}

constexpr TemporarySizes WelfordUpdate(const Architecture& chip, const Elements& elements) {
  if (chip.runsHighLevelInRegisters) return {};
  const uint64_t copies = !elements.AreFloats() ? 3 : elements.reusesSource ? 1 : 2;
  return Copies(copies, Padded(kFloat * elements.count, kRepeat));
}

constexpr TemporarySizes WelfordFinalize(const Architecture& chip, const Elements& elements) {
  if (!chip.runsHighLevelInRegisters) return {4 * kRepeat, 2 * kRepeat + 2 * Larger(kFloat * elements.count, kRepeat)};
  uint64_t folded = 1;
  while (2 * folded <= elements.count) folded *= 2;
  return TemporarySizes{kFloat * (elements.count + Padded(folded / 64, 128))}.SurelyUsing(0);
}

}  // namespace asctwin::tmp_size
