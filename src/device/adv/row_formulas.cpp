#include "device/adv/row_formulas.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <functional>
#include <utility>

#include "simd/simd.h"

namespace asctwin {
namespace {

// A formula's parameters are its results and then its sources. One that is no pointer is the same for the whole row.
using In = const float*;
using Out = float*;

template <class Term>
void Set(const Rows& rows, Out y, Term term) {
  for (uint32_t i = 0; i < rows.width; ++i) y[i] = static_cast<float>(term(i));
}

template <class Term>
double SumOf(const Rows& rows, Term term) {
  double sum = 0;
  for (uint32_t i = 0; i < rows.used; ++i) sum += term(i);
  return sum;
}

float Larger(float a, float b) { return a > b || std::isnan(a) ? a : b; }

float MaxOf(const Rows& rows, In x) {
  float max = x[0];
  for (uint32_t i = 1; i < rows.used; ++i) max = Larger(max, x[i]);
  return max;
}

void Apply(const Rows& rows, Op op, Out y, In x, float second = 0) {
  simd::FindElementwise(op, ElementType::Float32)(y, {x}, {&second, true}, rows.width);
}

// y = exp(x - shift). Returns their sum.
float Exponentials(const Rows& rows, Out y, In x, float shift) {
  Apply(rows, Op::Sub, y, x, shift);
  Apply(rows, Op::Exp, y, y);
  return static_cast<float>(SumOf(rows, [&](auto i) { return y[i]; }));
}

void AntiQuantize(const Rows& rows, Out y, In x, In scale, In offset) {
  Set(rows, y, [&](auto i) { return (x[i] + offset[i]) * scale[i]; });
}
void AntiQuantizeInHalves(const Rows& rows, Out y, In x, In scale, In offset) {
  Set(rows, y, [&](auto i) { return static_cast<float>(Half(x[i] + offset[i])) * scale[i]; });
}
void Quantize(const Rows& rows, Out y, In x, In scale, In offset) {
  Set(rows, y, [&](auto i) { return x[i] * scale[i] + offset[i]; });
}
void Scale(const Rows& rows, Out y, In x, In scale) {
  Set(rows, y, [&](auto i) { return x[i] * scale[i]; });
}

void ExpSub(const Rows& rows, Out y, In a, In b) {
  Set(rows, y, [&](auto i) { return a[i] - b[i]; });
  Apply(rows, Op::Exp, y, y);
}
void Fma(const Rows& rows, Out y, In a, In b, In c) {
  Set(rows, y, [&](auto i) { return std::fma(a[i], b[i], c[i]); });
}
void Hypot(const Rows& rows, Out y, In a, In b) {
  Set(rows, y, [&](auto i) { return std::hypot(a[i], b[i]); });
}

void IsFinite(const Rows& rows, Out y, In x) {
  Set(rows, y, [&](auto i) { return std::isfinite(x[i]); });
}
void IsInf(const Rows& rows, Out y, In x) {
  Set(rows, y, [&](auto i) { return std::isinf(x[i]); });
}
void IsNan(const Rows& rows, Out y, In x) {
  Set(rows, y, [&](auto i) { return std::isnan(x[i]); });
}
void LogicalAnd(const Rows& rows, Out y, In a, In b) {
  Set(rows, y, [&](auto i) { return a[i] != 0 && b[i] != 0; });
}
void LogicalNot(const Rows& rows, Out y, In x) {
  Set(rows, y, [&](auto i) { return x[i] == 0; });
}
void LogicalOr(const Rows& rows, Out y, In a, In b) {
  Set(rows, y, [&](auto i) { return a[i] != 0 || b[i] != 0; });
}
void LogicalXor(const Rows& rows, Out y, In a, In b) {
  Set(rows, y, [&](auto i) { return (a[i] != 0) != (b[i] != 0); });
}
void XorSum(const Rows& rows, float& sum, In a, In b) {
  sum = static_cast<float>(SumOf(rows, [&](auto i) { return static_cast<int>(a[i]) ^ static_cast<int>(b[i]); }));
}

void ComplexAbs(const Rows&, float& y, In a) { y = std::hypot(a[0], a[1]); }
template <class Operation>
void Complex(const Rows&, Out y, In a, In b, float real, float imaginary) {
  const auto result =
      Operation()(std::complex<double>(a[0], a[1]), std::complex<double>(b[0] + real, b[1] + imaginary));
  y[0] = static_cast<float>(result.real());
  y[1] = static_cast<float>(result.imag());
}

void GeGlu(const Rows& rows, Out y, In x, In gate) {
  Apply(rows, Op::Gelu, y, gate);
  Scale(rows, y, y, x);
}
void ReGlu(const Rows& rows, Out y, In x, In gate) {
  Apply(rows, Op::Relu, y, gate);
  Scale(rows, y, y, x);
}
void SwiGlu(const Rows& rows, Out y, In x, In gate, float beta) {
  Apply(rows, Op::Swish, y, gate, beta);
  Scale(rows, y, y, x);
}

void Normalize(const Rows& rows, Out y, float& rstd, In x, float mean, float variance, In gamma, In beta,
               float epsilon) {
  const float factor = rstd = 1 / std::sqrt(variance + epsilon);
  Set(rows, y, [&](auto i) { return (x[i] - mean) * factor * gamma[i] + beta[i]; });
}

void LayerNorm(const Rows& rows, Out y, float& mean, float& variance, float& rstd, In x, In gamma, In beta,
               float epsilon) {
  const double centre = SumOf(rows, [&](auto i) { return x[i]; }) / rows.used;
  mean = static_cast<float>(centre);
  variance = static_cast<float>(SumOf(rows, [&](auto i) { return (x[i] - centre) * (x[i] - centre); }) / rows.used);
  Normalize(rows, y, rstd, x, mean, variance, gamma, beta, epsilon);
}

void DeepNorm(const Rows& rows, Out y, float& mean, float& variance, In x, In gx, In gamma, In beta, float alpha,
              float epsilon) {
  Set(rows, y, [&](auto i) { return alpha * x[i] + gx[i]; });
  float rstd = 0;
  LayerNorm(rows, y, mean, variance, rstd, y, gamma, beta, epsilon);
}

void LayerNormGrad(const Rows& rows, Out dx, Out normal, In dy, In x, float mean, float variance, In gamma,
                   float epsilon) {
  const double rstd = 1 / std::sqrt(double{variance} + epsilon);
  Set(rows, normal, [&](auto i) { return (x[i] - mean) * rstd; });
  const auto average = [&](auto term) { return SumOf(rows, term) / rows.used; };
  const double level = average([&](auto i) { return double{dy[i]} * gamma[i]; });
  const double slope = average([&](auto i) { return double{dy[i]} * gamma[i] * normal[i]; });
  // Zero, unless the caller's mean is not that of x.
  const double drift = average([&](auto i) { return normal[i]; });
  Set(rows, dx, [&](auto i) { return rstd * (double{dy[i]} * gamma[i] - level - slope * (normal[i] - drift)); });
}

void WelfordUpdate(const Rows& rows, Out mean, Out squares, In x, In oldMean, In oldSquares, float share) {
  Set(rows, mean, [&](auto i) { return oldMean[i] + (x[i] - oldMean[i]) * share; });
  Set(rows, squares, [&](auto i) { return oldSquares[i] + (x[i] - oldMean[i]) * (x[i] - mean[i]); });
}

void WelfordFinalize(const Rows& rows, float& mean, float& variance, In means, In squares, In headCounts,
                     float tailCount, float headLength, float meanFactor, float varianceFactor) {
  const auto count = [&](uint32_t i) -> double {
    return static_cast<float>(i) < headLength ? headCounts[i] : tailCount;
  };
  mean = static_cast<float>(SumOf(rows, [&](auto i) { return count(i) * means[i]; }) * meanFactor);
  const double sum = SumOf(rows, [&](auto i) { return squares[i] + count(i) * (means[i] - mean) * (means[i] - mean); });
  variance = static_cast<float>(sum * varianceFactor);
}

void SimpleSoftMax(const Rows& rows, Out y, In x, float sum, float max) {
  Exponentials(rows, y, x, max);
  Apply(rows, Op::Div, y, y, sum);
}

// The vendor's reference takes the logarithm to base 10.
void LogSoftMax(const Rows& rows, Out y, float& sum, float& max, In x) {
  max = MaxOf(rows, x);
  sum = Exponentials(rows, y, x, max);
  Apply(rows, Op::Div, y, y, sum);
  Apply(rows, Op::Log10, y, y);
}

void SoftmaxFlashV2(const Rows& rows, Out y, float& sum, float& max, float& oldFactor, float& ownMax, In x,
                    float oldSum, float oldMax) {
  ownMax = MaxOf(rows, x);
  max = Larger(ownMax, oldMax);
  oldFactor = std::exp(oldMax - max);
  sum = oldFactor * oldSum + Exponentials(rows, y, x, max);
}

void SoftmaxFlash(const Rows& rows, Out y, float& sum, float& max, float& oldShare, In x, float oldSum, float oldMax) {
  float ownMax = 0;
  SoftmaxFlashV2(rows, y, sum, max, oldShare, ownMax, x, oldSum, oldMax);
  oldShare *= oldSum / sum;
  for (uint32_t i = 0; i < rows.width; ++i) y[i] /= sum;
}

void SoftmaxFlashV3(const Rows& rows, Out y, float& mean, float& sum, float& max, float& oldFactor, In x, float oldMean,
                    float oldSum, float oldMax, float turn, float alpha) {
  constexpr uint32_t kParts = 8;
  constexpr uint32_t kRepeat = 64;
  const uint32_t partLength = rows.width / kParts;
  // As documented: the first 512 columns go to the means a repeat at a time, and the others a block at a time.
  std::array<double, kParts> partMeans{};
  for (uint32_t i = 0; i < rows.width; ++i)
    partMeans[i < kParts * kRepeat ? i / kRepeat : i % kRepeat / kParts] += double{x[i]} / partLength;
  const double rowMean = SumOf(rows, [&](auto i) { return x[i]; }) / rows.used;
  const double gain = alpha / (1.0 - alpha);
  Set(rows, y, [&](auto i) { return x[i] - (rowMean - partMeans[i / partLength]) * gain; });

  const double newMean = (rowMean + double{oldMean} * (turn - 1)) / turn;
  const auto shift = static_cast<float>((rowMean - newMean) * gain);
  const auto shiftedOldMax = static_cast<float>(oldMax + (oldMean - newMean) * gain);
  mean = static_cast<float>(newMean);
  max = Larger(MaxOf(rows, y) + shift, shiftedOldMax);
  oldFactor = std::exp(shiftedOldMax - max);
  sum = oldFactor * oldSum + Exponentials(rows, y, y, max - shift);
}

void SoftmaxGrad(const Rows& rows, Out dx, float& sum, In dy, In y) {
  const float total = sum = static_cast<float>(SumOf(rows, [&](auto i) { return dy[i] * y[i]; }));
  Set(rows, dx, [&](auto i) { return (dy[i] - total) * y[i]; });
}

template <class Parameter>
Parameter As(float* row) {
  if constexpr (std::is_pointer_v<Parameter>)
    return row;
  else
    return *row;
}

template <class... Parameters>
void Call(void (*formula)(const Rows&, Parameters...), const Rows& rows, float* const* operands) {
  [&]<size_t... kIndices>(std::index_sequence<kIndices...>) { formula(rows, As<Parameters>(operands[kIndices])...); }
  (std::index_sequence_for<Parameters...>());
}

}  // namespace

void ApplyToRow(RowFormula formula, const Rows& rows, float* const* operands) {
  switch (formula) {
    case RowFormula::AntiQuantize: return Call(AntiQuantize, rows, operands);
    case RowFormula::AntiQuantizeInHalves: return Call(AntiQuantizeInHalves, rows, operands);
    case RowFormula::ExpSub: return Call(ExpSub, rows, operands);
    case RowFormula::Fma: return Call(Fma, rows, operands);
    case RowFormula::GeGlu: return Call(GeGlu, rows, operands);
    case RowFormula::Hypot: return Call(Hypot, rows, operands);
    case RowFormula::IsFinite: return Call(IsFinite, rows, operands);
    case RowFormula::IsInf: return Call(IsInf, rows, operands);
    case RowFormula::IsNan: return Call(IsNan, rows, operands);
    case RowFormula::LogicalAnd: return Call(LogicalAnd, rows, operands);
    case RowFormula::LogicalNot: return Call(LogicalNot, rows, operands);
    case RowFormula::LogicalOr: return Call(LogicalOr, rows, operands);
    case RowFormula::LogicalXor: return Call(LogicalXor, rows, operands);
    case RowFormula::Normalize: return Call(Normalize, rows, operands);
    case RowFormula::Quantize: return Call(Quantize, rows, operands);
    case RowFormula::ReGlu: return Call(ReGlu, rows, operands);
    case RowFormula::Scale: return Call(Scale, rows, operands);
    case RowFormula::SimpleSoftMax: return Call(SimpleSoftMax, rows, operands);
    case RowFormula::SwiGlu: return Call(SwiGlu, rows, operands);
    case RowFormula::WelfordUpdate: return Call(WelfordUpdate, rows, operands);
    case RowFormula::ComplexAbs: return Call(ComplexAbs, rows, operands);
    case RowFormula::ComplexAdd: return Call(Complex<std::plus<>>, rows, operands);
    case RowFormula::ComplexDiv: return Call(Complex<std::divides<>>, rows, operands);
    case RowFormula::ComplexMul: return Call(Complex<std::multiplies<>>, rows, operands);
    case RowFormula::ComplexSub: return Call(Complex<std::minus<>>, rows, operands);
    case RowFormula::DeepNorm: return Call(DeepNorm, rows, operands);
    case RowFormula::LayerNorm: return Call(LayerNorm, rows, operands);
    case RowFormula::LayerNormGrad: return Call(LayerNormGrad, rows, operands);
    case RowFormula::LogSoftMax: return Call(LogSoftMax, rows, operands);
    case RowFormula::SoftmaxFlash: return Call(SoftmaxFlash, rows, operands);
    case RowFormula::SoftmaxFlashV2: return Call(SoftmaxFlashV2, rows, operands);
    case RowFormula::SoftmaxFlashV3: return Call(SoftmaxFlashV3, rows, operands);
    case RowFormula::SoftmaxGrad: return Call(SoftmaxGrad, rows, operands);
    case RowFormula::WelfordFinalize: return Call(WelfordFinalize, rows, operands);
    case RowFormula::XorSum: return Call(XorSum, rows, operands);
  }
}

}  // namespace asctwin
