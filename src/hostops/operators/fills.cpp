// Sequences, random numbers and dropout. An element's value follows from its place in row-major order alone.
#include <cmath>
#include <numbers>

#include "hostops/checks.h"
#include "hostops/loops/dense.h"
#include "hostops/loops/elementwise.h"
#include "hostops/loops/parallel.h"
#include "hostops/loops/strided_iterator.h"
#include "hostops/operators.h"
#include "numerics/elements.h"

namespace asctwin::hostops {
namespace {

constexpr int64_t kChunk = Conversion::kMostAtOnce;

// Calls visit(first, count) on the device's threads. Each `first` is a multiple of kChunk.
void ForEachChunk(const Tensor& tensor, const std::function<void(int64_t, int64_t)>& visit) {
  const auto total = static_cast<int64_t>(tensor.Count());
  ParallelFor((total + kChunk - 1) / kChunk, kChunk, [&](int64_t chunk, int64_t end) {
    for (; chunk < end; ++chunk) visit(chunk * kChunk, std::min(kChunk, total - chunk * kChunk));
  });
}

// make(values, first, count) gets room for kChunk values.
template <class T>
void Fill(const Output& out, const std::function<void(T*, int64_t, int64_t)>& make) {
  const DenseArray dense = DenseArray::ForWriting(out, out.type);
  const Conversion convert(out.type, ElementTypeOf<T>());
  ForEachChunk(out, [&](int64_t first, int64_t count) {
    T values[kChunk];
    make(values, first, count);
    std::byte* const to = dense.As<std::byte>() + BytesOf(out.type, first);
    if (convert.IsNeeded()) return convert(to, values, count);
    std::memcpy(to, values, count * sizeof(T));
  });
  dense.WriteBack();
}

// Philox4x32-10, by Salmon, Moraes, Dror and Shaw. The offset is the counter's upper half, so each has its own stream,
// however far a framework moves it between calls.
struct Philox {
  // The low 23 bits of a word make a fraction, as they would a float's mantissa.
  static constexpr uint32_t kFractions = 1 << 23;

  // Both `first` and the room in `words` are multiples of 4.
  void Generate(uint32_t* words, int64_t first, int64_t count) const {
    const auto high = [](uint64_t value) { return static_cast<uint32_t>(value >> 32); };
    for (int64_t block = 0; block < (count + 3) / 4; ++block) {
      const uint64_t number = first / 4 + block;
      uint32_t a = number, b = high(number), c = offset, d = high(offset);
#pragma GCC unroll 10
      for (uint32_t round = 0; round < 10; ++round) {
        const uint64_t left = uint64_t{0xD2511F53} * a;
        const uint64_t right = uint64_t{0xCD9E8D57} * c;
        a = high(right) ^ b ^ (static_cast<uint32_t>(seed) + round * 0x9E3779B9);
        b = right;
        c = high(left) ^ d ^ (high(seed) + round * 0xBB67AE85);
        d = left;
      }
      uint32_t* const four = words + 4 * block;
      four[0] = a, four[1] = b, four[2] = c, four[3] = d;
    }
  }

  // At least 0 and below 1. One word makes each, unless `type` can use more digits than that has.
  void Fractions(double* values, int64_t first, int64_t count, ElementType type) const {
    uint32_t words[2 * kChunk];
    if ((SetOf(type) & (types::kF64 | types::kI32 | types::kI64)) != 0) {
      Generate(words, 2 * first, 2 * count);
      for (int64_t i = 0; i < count; ++i) values[i] = words[2 * i] * 0x1p-32 + (words[2 * i + 1] >> 11) * 0x1p-53;
    } else {
      Generate(words, first, count);
      for (int64_t i = 0; i < count; ++i) values[i] = static_cast<double>(words[i] % kFractions) / kFractions;
    }
  }

  uint64_t seed;
  uint64_t offset;
};

// An integer type's `to` may be just past its range, since it is never reached.
void RequireInRange(double value, std::string_view name, const Tensor& tensor, int slack) {
  uint64_t bits = 0;
  StoreNumber(&bits, tensor.type, value);
  const long double gap = value - LoadNumber(&bits, tensor.type);
  if (IsWhole(tensor.type) ? gap > -1 && (gap < 1 || gap <= slack) : std::isfinite(gap)) return;
  throw Error("{} must be in the range of {}, as {} is, but is {}", name, NameOf(tensor.type), tensor.name, value);
}

// The largest value of `type` below `limit`.
double Below(double limit, ElementType type) {
  if (IsWhole(type)) return std::floor(std::nextafter(limit, -INFINITY));
  uint64_t bits = 0;
  StoreNumber(&bits, type, limit);
  if (const long double nearest = LoadNumber(&bits, type); nearest >= limit)
    bits = nearest > 0 ? bits - 1 : (bits | uint64_t{1} << (BitsOf(type) - 1)) + 1;
  return static_cast<double>(LoadNumber(&bits, type));
}

// A bit for each element, filled up to a multiple of 128.
int64_t MaskBytes(const Tensor& tensor) { return static_cast<int64_t>((tensor.Count() + 127) / 128 * 16); }

void CheckDropout(const Phase& phase, const Tensor& input, const Tensor& mask, const Output& out) {
  RequireType(out, phase.types);
  RequireType(mask, types::kU8);
  RequireBroadcastOf({&input}, out);
}

// A scale of 1 keeps all and one of 0 none, without a look at the bits.
void ApplyMask(const Tensor& input, const uint8_t* bits, double scale, const Output& out) {
  static constexpr float kZero = 0;
  if (scale == 1) return CopyElements(out, input);
  if (scale == 0) return CopyElements(out, TensorArgument::OnHost(ElementType::Float32, {}, &kZero));
  const DenseArray dense = DenseArray::ForReading(input, ElementType::Float32);
  const auto factor = static_cast<float>(scale);
  Fill<float>(out, [&](float* values, int64_t first, int64_t count) {
    simd::FindElementwise(Op::Mul, ElementType::Float32)(values, {dense.As<float>() + first}, {&factor, true}, count);
    simd::FindSelect(32)(values, bits + first / 8, 0, {values}, {&kZero, true}, count);
  });
}

}  // namespace

void Range(const Phase& phase, const Number& start, const Number& end, const Number& step, const Output& out) {
  const auto shown = [](const Number& number) { return static_cast<double>(number.value); };
  for (const Number* number : {&start, &end, &step}) {
    if (!std::isfinite(number->value)) throw Error("{} must be finite, but is {}", number->name, shown(*number));
  }
  const long double steps = (end.value - start.value) / step.value;
  if (step.value == 0 || steps < 0)
    throw Error("step must lead from {} to {}, but is {}", shown(start), shown(end), shown(step));
  // A caller may have counted the steps in float.
  const bool isWhole = IsWhole(start.type) && IsWhole(step.type);
  const long double slack = isWhole && IsWhole(end.type) ? 0 : steps * 0x1p-22L;
  const auto requireLength = [&](long double least) {
    if (out.Rank() != 1 || out.shape[0] < least || out.shape[0] > steps + slack + 1)
      throw Error("out must have the shape [{}], but has {}", std::floor(static_cast<double>(steps)) + 1,
                  Shown(out.shape));
  };
  requireLength(steps - slack);
  // Jittor leaves no room for `end`.
  Concede(phase, [&] { requireLength(std::floor(steps - slack) + 1); });
  if (phase.onlyChecks) return;

  const auto count = [&]<class T>(T from, T by) {
    Fill<T>(out, [=](T* values, int64_t first, int64_t length) {
      for (int64_t i = 0; i < length; ++i) values[i] = from + static_cast<T>(first + i) * by;
    });
  };
  isWhole&& IsWhole(out.type) ? count(start.Wrapped(), step.Wrapped()) : count(shown(start), shown(step));
}

void InplaceUniform(const Phase& phase, const Output& selfRef, double from, double to, uint64_t seed, uint64_t offset) {
  RequireRank(selfRef, 0, kHighestElementwiseRank);
  RequireInRange(from, "from", selfRef, 0);
  RequireInRange(to, "to", selfRef, 1);
  if (from > to) throw Error("from must not be above to, which is {}, but is {}", to, from);
  if (std::isinf(to - from)) throw Error("to - from must be finite, but they are {} and {}", to, from);
  if (phase.onlyChecks) return;
  // Rounding must not carry a value up to `to`.
  const double highest = std::max(from, Below(to, selfRef.type));
  Fill<double>(selfRef, [&](double* values, int64_t first, int64_t count) {
    Philox{seed, offset}.Fractions(values, first, count, selfRef.type);
    std::transform(values, values + count, values, [=](double u) { return std::min(from + u * (to - from), highest); });
    if (IsWhole(selfRef.type)) std::transform(values, values + count, values, [](double x) { return std::floor(x); });
  });
}

void InplaceNormal(const Phase& phase, const Output& selfRef, float mean, float std, int64_t seed, int64_t offset) {
  RequireRank(selfRef, 0, kHighestElementwiseRank);
  if (!(std >= 0)) throw Error("std must be at least 0, but is {}", std);
  if (phase.onlyChecks) return;
  const Philox philox{static_cast<uint64_t>(seed), static_cast<uint64_t>(offset)};
  Fill<double>(selfRef, [&](double* values, int64_t first, int64_t count) {
    // Box and Muller's method makes two from two.
    philox.Fractions(values, first, count + count % 2, selfRef.type);
    for (int64_t i = 0; i < count; i += 2) {
      const double radius = std * std::sqrt(-2 * std::log(1 - values[i]));
      const double angle = 2 * std::numbers::pi * values[i + 1];
      values[i] = mean + radius * std::cos(angle);
      values[i + 1] = mean + radius * std::sin(angle);
    }
  });
}

void Dropout(const Phase& phase, const Tensor& input, double p, bool train, int64_t seed, int64_t offset,
             const Output& out, const Output& maskOut) {
  CheckDropout(phase, input, maskOut, out);
  if (!(p >= 0 && p <= 1)) throw Error("p must be 0 to 1, but is {}", p);
  const bool isRandom = train && p > 0 && p < 1;
  if (isRandom) RequireShape(maskOut, {MaskBytes(input)});
  if (phase.onlyChecks) return;
  if (!isRandom) return ApplyMask(input, nullptr, train ? 1 - p : 1, out);

  const DenseArray mask = DenseArray::ForWriting(maskOut, ElementType::UInt8);
  auto* const bits = mask.As<uint8_t>();
  std::fill(bits + input.Count() / 8, bits + MaskBytes(input), 0);
  const Philox philox{static_cast<uint64_t>(seed), static_cast<uint64_t>(offset)};
  const auto lowestKept = static_cast<uint32_t>(std::ceil(p * Philox::kFractions));
  const simd::Loop keeps = simd::FindCompare(Comparison::GreaterEqual, ElementType::UInt32);
  ForEachChunk(input, [&](int64_t first, int64_t count) {
    uint32_t words[kChunk];
    philox.Generate(words, first, count);
    for (int64_t i = 0; i < count; ++i) words[i] %= Philox::kFractions;
    keeps(bits + first / 8, {words}, {&lowestKept, true}, count);
  });
  ApplyMask(input, bits, 1 / (1 - p), out);
  mask.WriteBack();
}

void DropoutBackward(const Phase& phase, const Tensor& gradOutput, const Tensor& mask, double scale,
                     const Output& out) {
  CheckDropout(phase, gradOutput, mask, out);
  if (!(scale == 0 || scale >= 1)) throw Error("scale must be 0, or at least 1, but is {}", scale);
  if (static_cast<int64_t>(mask.Count()) != MaskBytes(gradOutput)) RequireShape(mask, {MaskBytes(gradOutput)});
  if (phase.onlyChecks) return;
  ApplyMask(gradOutput, DenseArray::ForReading(mask, ElementType::UInt8).As<uint8_t>(), scale, out);
}

}  // namespace asctwin::hostops
