#include "hostops/loops/elementwise.h"

#include <cmath>

#include "asctwin/numerics/special_functions.h"
#include "hostops/checks.h"
#include "hostops/loops/strided_iterator.h"
#include "hostops/operators.h"
#include "numerics/elements.h"

namespace asctwin::hostops {
namespace {

using enum Typing;
constexpr std::optional<Op> kNoOp;

template <double (*kFunction)(double)>
Formula InDouble() {
  static constexpr auto kCall = [](double x) { return kFunction(x); };
  return In<double>(kCall);
}

constexpr auto kRoundDown = []<class T>(T x) { return std::is_integral_v<T> ? x : static_cast<T>(std::floor(x)); };

// Adding a number whose last digit is worth 1 drops the fraction. Taking it away again leaves no negative zero.
constexpr auto kRoundToEven = []<class T>(T x) {
  if constexpr (std::is_integral_v<T>) {
    return x;
  } else {
    const T large = std::copysign(1 / std::numeric_limits<T>::epsilon(), x);
    return std::abs(x) < std::abs(large) ? x + large - large : x;
  }
};

// Rounding x / y could carry it up to a whole number, so the remainder is taken off first.
constexpr auto kFlooredQuotient = []<class T>(T x, T y) -> T {
  if constexpr (std::is_integral_v<T>) {
    if (y == 0) throw Error("other must not hold 0 when integers are divided");
    return y == -1 ? -x : x / y - (x % y != 0 && (x < 0) != (y < 0) ? 1 : 0);
  } else {
    if (y == 0) return x / y;
    const T rest = std::fmod(x, y);
    const T quotient = (x - rest) / y - (rest != 0 && (rest < 0) != (y < 0) ? 1 : 0);
    if (quotient == 0) return std::copysign(T{0}, x / y);
    return std::floor(quotient) + (quotient - std::floor(quotient) > T{0.5} ? 1 : 0);
  }
};

void AddScaled(const Phase& phase, const Tensor& self, const Tensor& other, const Number& alpha, Op op,
               const Output& out) {
  if (!IsWhole(alpha.type) && IsWhole(self.type) && IsWhole(other.type))
    throw Error("alpha must be an integer, as self and other are, but is {}", NameOf(alpha.type));
  const int sign = op == Op::Sub ? -1 : 1;
  const auto sum = [scale = sign * static_cast<double>(alpha.value), whole = sign * alpha.Wrapped()]<class T>(T x,
                                                                                                              T y) {
    return x + (std::is_integral_v<T> ? static_cast<T>(whole) : static_cast<T>(scale)) * y;
  };
  Map(phase, {&self, &other}, out, Promoted, alpha.value == 1 ? op : kNoOp, In<float, double, int64_t>(sum));
}

// A byte for each of eight bits.
constexpr auto kBoolsOf = [] {
  std::array<std::array<bool, 8>, 256> bools{};
  for (size_t bits = 0; bits < bools.size(); ++bits) {
    for (size_t bit = 0; bit < 8; ++bit) bools[bits][bit] = (bits >> bit & 1) != 0;
  }
  return bools;
}();

void Compare(const Phase& phase, const Tensor& self, const Tensor& other, const Output& out, Comparison comparison) {
  OperationType(Logical, phase.types, {&self, &other}, out);
  const ElementType type = PromotedType(self, other);
  if (phase.onlyChecks) return RequireBroadcastOf({&self, &other}, out);
  const simd::Loop compare = simd::FindCompare(comparison, type == ElementType::Bool ? ElementType::UInt8 : type);
  StridedIterator iterator(out, ElementType::Bool);
  iterator.AddInput(self, type);
  iterator.AddInput(other, type);
  iterator.Run([compare](void* output, const void* const* inputs, size_t count) {
    uint8_t bits[Conversion::kMostAtOnce / 8];
    compare(bits, {inputs[0]}, {inputs[1]}, count);
    auto* bools = static_cast<bool*>(output);
    for (size_t i = 0; i < count / 8; ++i) std::memcpy(bools + 8 * i, kBoolsOf[bits[i]].data(), 8);
    if (count % 8 != 0) std::memcpy(bools + count / 8 * 8, kBoolsOf[bits[count / 8]].data(), count % 8);
  });
}

}  // namespace

// The columns are the last arguments of Map: how the type is chosen, the loop in src/simd, and the one for other types.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#define UNARY(Name, ...) \
  void Name(const Phase& phase, const Tensor& self, const Output& out) { Map(phase, {&self}, out, __VA_ARGS__); }
#define OF_TWO(Name) void Name(const Phase& phase, const Tensor& self, const Tensor& other, const Output& out)
#define BINARY(Name, ...) \
  OF_TWO(Name) { Map(phase, {&self, &other}, out, __VA_ARGS__); }
#define COMPARISON(Name, comparison) \
  OF_TWO(Name) { Compare(phase, self, other, out, comparison); }

// clang-format off
UNARY(Abs,        Same,       Op::Abs,     InDouble<std::fabs>())
UNARY(Acos,       Fractional, Op::Acos,    InDouble<std::acos>())
UNARY(Acosh,      Fractional, Op::Acosh,   InDouble<std::acosh>())
UNARY(Asin,       Fractional, Op::Asin,    InDouble<std::asin>())
UNARY(Asinh,      Fractional, Op::Asinh,   InDouble<std::asinh>())
UNARY(Atan,       Fractional, Op::Atan,    InDouble<std::atan>())
UNARY(Atanh,      Fractional, Op::Atanh,   InDouble<std::atanh>())
UNARY(BitwiseNot, Same,       self.type == ElementType::Bool ? kNoOp : Op::Not, In<bool>(std::logical_not()))
UNARY(Ceil,       Same,       Op::Ceil,    InDouble<std::ceil>())
UNARY(Cos,        Fractional, Op::Cos,     InDouble<std::cos>())
UNARY(Cosh,       Fractional, Op::Cosh,    InDouble<std::cosh>())
UNARY(Erf,        Fractional, Op::Erf,     InDouble<std::erf>())
UNARY(Erfinv,     Fractional, kNoOp,       InDouble<InverseErf>())
UNARY(Exp,        Fractional, Op::Exp,     InDouble<std::exp>())
UNARY(Floor,      Same,       Op::Floor,   In<double, int64_t>(kRoundDown))
UNARY(Log,        Fractional, Op::Ln,      InDouble<std::log>())
UNARY(LogicalNot, Logical,    kNoOp,       In<bool>(std::logical_not()))
UNARY(Neg,        Promoted,   Op::Neg,     In<double>(std::negate()))
UNARY(Relu,       Same,       Op::Relu)
UNARY(Round,      Same,       kNoOp,       In<float, double, int64_t>(kRoundToEven))
UNARY(Sigmoid,    Fractional, Op::Sigmoid, In<double>([](double x) { return 1 / (1 + std::exp(-x)); }))
UNARY(Silu,       Same,       Op::Silu)
UNARY(Sin,        Fractional, Op::Sin,     InDouble<std::sin>())
UNARY(Sinh,       Fractional, Op::Sinh,    InDouble<std::sinh>())
UNARY(Sqrt,       Fractional, Op::Sqrt,    InDouble<std::sqrt>())
UNARY(Tan,        Fractional, Op::Tan,     InDouble<std::tan>())
UNARY(Tanh,       Fractional, Op::Tanh)

BINARY(Mul,              Promoted,   Op::Mul, In<double>(std::multiplies()))
BINARY(Div,              Fractional, Op::Div, In<double>(std::divides()))
BINARY(FloorDivide,      Whole,      kNoOp,   In<float, double, int64_t>(kFlooredQuotient))
BINARY(Maximum,          Promoted,   Op::Max, In<double>([](double x, double y) { return x > y || x != x ? x : y; }))
BINARY(Minimum,          Promoted,   Op::Min, In<double>([](double x, double y) { return x < y || x != x ? x : y; }))
BINARY(BitwiseAndTensor, Promoted,   Op::And)
BINARY(BitwiseOrTensor,  Promoted,   Op::Or)
BINARY(BitwiseXorTensor, Promoted,   Op::Xor)
BINARY(LogicalAnd,       Logical,    Op::And)
BINARY(LogicalOr,        Logical,    Op::Or)
BINARY(LogicalXor,       Logical,    Op::Xor)
BINARY(SigmoidBackward,  Promoted,   kNoOp,   In<float, double>([](auto dy, auto y) { return dy * (1 - y) * y; }))

COMPARISON(EqTensor, Comparison::Equal)
COMPARISON(NeTensor, Comparison::NotEqual)
COMPARISON(LtTensor, Comparison::Less)
COMPARISON(LeTensor, Comparison::LessEqual)
COMPARISON(GtTensor, Comparison::Greater)
COMPARISON(GeTensor, Comparison::GreaterEqual)
// clang-format on
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

void Add(const Phase& phase, const Tensor& self, const Tensor& other, const Number& alpha, const Output& out) {
  AddScaled(phase, self, other, alpha, Op::Add, out);
}

void Sub(const Phase& phase, const Tensor& self, const Tensor& other, const Number& alpha, const Output& out) {
  AddScaled(phase, self, other, alpha, Op::Sub, out);
}

void PowTensorTensor(const Phase& phase, const Tensor& self, const Tensor& exponent, const Output& out) {
  if (self.type == ElementType::Bool && exponent.type == ElementType::Bool)
    throw Error("self and exponent must not both be bool");
  Map(phase, {&self, &exponent}, out, Promoted, Op::Power,
      In<double>([](double x, double y) { return std::pow(x, y); }));
}

void NanToNum(const Phase& phase, const Tensor& self, float nan, float posinf, float neginf, const Output& out) {
  const auto replace = [=](float x) { return x != x ? nan : x == INFINITY ? posinf : x == -INFINITY ? neginf : x; };
  Map(phase, {&self}, out, Same, IsWhole(self.type) ? Op::Copy : kNoOp, In<float>(replace));
}

void LeakyRelu(const Phase& phase, const Tensor& self, const Number& negativeSlope, const Output& out) {
  const auto slope = static_cast<double>(negativeSlope.value);
  Map(phase, {&self}, out, Promoted, kNoOp,
      In<float, double>([slope]<class T>(T x) { return x * (x > 0 ? 1 : static_cast<T>(slope)); }));
}

void LeakyReluBackward(const Phase& phase, const Tensor& gradOutput, const Tensor& self, const Number& negativeSlope,
                       bool selfIsResult, const Output& out) {
  const auto slope = static_cast<double>(negativeSlope.value);
  if (selfIsResult && slope < 0) throw Error("negativeSlope must not be negative if selfIsResult, but is {}", slope);
  Map(phase, {&gradOutput, &self}, out, Promoted, kNoOp,
      In<float, double>([slope]<class T>(T dy, T x) { return dy * (x > 0 ? 1 : static_cast<T>(slope)); }));
}

void SiluBackward(const Phase& phase, const Tensor& gradOutput, const Tensor& self, const Output& gradInput) {
  static constexpr Formula::Loop kLoop = [](const void*, void* output, const void* const* inputs, size_t count) {
    const auto* dy = static_cast<const float*>(inputs[0]);
    const auto* x = static_cast<const float*>(inputs[1]);
    float sigmoid[Conversion::kMostAtOnce];
    simd::FindElementwise(Op::Sigmoid, ElementType::Float32)(sigmoid, {x}, {}, count);
    for (size_t i = 0; i < count; ++i)
      static_cast<float*>(output)[i] = dy[i] * sigmoid[i] * (1 + x[i] * (1 - sigmoid[i]));
  };
  Map(phase, {&gradOutput, &self}, gradInput, Same, kNoOp,
      {.find = [](ElementType type) { return type == ElementType::Float32 ? kLoop : nullptr; }});
}

void SWhere(const Phase& phase, const Tensor& condition, const Tensor& self, const Tensor& other, const Output& out) {
  const ElementType type = OperationType(Promoted, kOrdinaryTypes, {&self, &other}, out);
  if (phase.onlyChecks) return RequireBroadcastOf({&condition, &self, &other}, out);
  StridedIterator iterator(out, type);
  iterator.AddInput(condition, condition.type);
  iterator.AddInput(self, type);
  iterator.AddInput(other, type);
  const simd::Loop differs = simd::FindCompare(Comparison::NotEqual, ElementType::UInt8);
  const simd::SelectLoop select = simd::FindSelect(BitsOf(type));
  iterator.Run([=](void* output, const void* const* inputs, size_t count) {
    constexpr uint8_t kFalse = 0;
    uint8_t bits[Conversion::kMostAtOnce / 8];
    differs(bits, {inputs[0]}, {&kFalse, true}, count);
    select(output, bits, 0, {inputs[1]}, {inputs[2]}, count);
  });
}

void Cast(const Phase& phase, const Tensor& self, ElementType dtype, const Output& out) {
  if (out.type != dtype) throw Error("out must be {}, as dtype says, but is {}", NameOf(dtype), NameOf(out.type));
  RequireType(out, phase.types);
  RequireShape(out, self.shape);
  if (phase.onlyChecks) return;
  CopyElements(out, self);
}

}  // namespace asctwin::hostops
