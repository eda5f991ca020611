// The high-level APIs on matrices, against their formulas in double.
#include <numeric>

#include "support.h"

namespace kernel_test {
namespace {

using Values = std::vector<double>;
using CellFormula = std::function<double(uint32_t row, uint32_t column)>;

// Where the next tensor goes in the UB.
uint32_t nextAddress = 0;

// The elements of a tensor, in rows of `step`.
class Elements {
 public:
  Elements(Type type, uint64_t address, uint32_t rows, uint32_t step)
      : type_(type), bytes_(reinterpret_cast<uint8_t*>(address)), rows_(rows), step_(step) {}

  double operator()(uint32_t row, uint32_t column) const {
    const size_t bit = (size_t{row} * step_ + column) * BitsOf(type_);
    uint64_t word = 0;
    std::memcpy(&word, bytes_ + bit / 8, (BitsOf(type_) + 7) / 8);
    if (type_ == Type::Bool) return static_cast<double>(word);
    return static_cast<double>(Decode(type_, BitsOf(type_) == 4 ? word >> bit % 8 & 15 : word));
  }

  void Fill(const CellFormula& formula) const {
    const Type type = type_ == Type::Bool ? Type::UInt8 : type_;
    std::memset(bytes_, 0, size_t{rows_} * step_ * BitsOf(type) / 8);
    for (size_t i = 0, bit = 0; i < size_t{rows_} * step_; ++i, bit += BitsOf(type)) {
      const uint64_t word = Encode(type, RoundTo(type, formula(i / step_, i % step_)));
      if (BitsOf(type) == 4)
        bytes_[bit / 8] |= (word & 15) << bit % 8;
      else
        std::memcpy(bytes_ + bit / 8, &word, BitsOf(type) / 8);
    }
  }

  // Floats may be off by their last bit, and by `slack` times the larger of 1 and their size.
  void Expect(const char* what, uint32_t columns, const CellFormula& formula, double slack = 2e-6) const {
    const bool isFloat = type_ != Type::Bool && IsFloat(type_);
    for (uint32_t row = 0; row < rows_; ++row) {
      for (uint32_t column = 0; column < columns; ++column) {
        const double wanted = formula(row, column);
        const double got = (*this)(row, column);
        if (got == wanted || (std::isnan(got) && std::isnan(wanted))) continue;
        ASSERT_TRUE(isFloat && slack != 0 &&
                    std::abs(got - wanted) <= UlpAt(type_, got) + slack * std::max(1.0, std::abs(wanted)))
            << what << " at [" << row << ", " << column << "] is " << got << ", not " << wanted;
      }
    }
  }

 private:
  Type type_;
  uint8_t* bytes_;
  uint32_t rows_;
  uint32_t step_;
};

CellFormula Between(double low, double high) {
  return [=](uint32_t, uint32_t) { return low + (high - low) * RandomIn(0, 1 << 20) / 0x1p20; };
}

template <class T>
struct Matrix : Elements {
  Matrix(uint32_t rows, uint32_t step, const CellFormula& formula = Between(-4, 4))
      : Matrix({TPosition::VECCALC, nextAddress, rows * step}, rows, step) {
    nextAddress += (t.GetLength() + 31) / 32 * 32;
    Fill(formula);
  }
  Matrix(const LocalTensor<T>& tensor, uint32_t rows, uint32_t step)
      : Elements(kTypeOf<T>, tensor.GetPhyAddr(), rows, step), t(tensor) {}
  LocalTensor<T> t;
};

void OnCore(const Kernel& kernel) {
  nextAddress = 0;
  ExpectRuns(kernel);
}

double Total(uint32_t count, const std::function<double(uint32_t)>& term) {
  double sum = 0;
  for (uint32_t i = 0; i < count; ++i) sum += term(i);
  return sum;
}

double Highest(const Elements& x, uint32_t row, uint32_t count) {
  double max = -std::numeric_limits<double>::infinity();
  for (uint32_t i = 0; i < count; ++i) max = std::max(max, x(row, i));
  return max;
}

#define AT(...) [&]([[maybe_unused]] uint32_t r, [[maybe_unused]] uint32_t c) -> double { return __VA_ARGS__; }
#define SUM(count, ...) Total(count, [&](uint32_t i) -> double { return __VA_ARGS__; })

TEST(Matrix, Reductions) {
  OnCore([] {
    using Pattern::Reduce::AR, Pattern::Reduce::RA;
    const uint32_t shape[] = {7, 21};
    const Matrix<float> x(7, 24, Between(0.5, 1.5)), ofRows(7, 1), ofColumns(1, 24);
    ReduceSum<float, AR>(ofRows.t, x.t, shape, true);
    ofRows.Expect("ReduceSum", 1, AT(SUM(21, x(r, i))));
    const double padding = ofColumns(0, 21);
    ReduceMean<float, RA>(ofColumns.t, x.t, shape, true);
    ofColumns.Expect("ReduceMean", 22, AT(c == 21 ? padding : SUM(7, x(i, c)) / 7));
    ReduceProd<float, AR, true>(ofRows.t, x.t, Matrix<uint8_t>(1, 32).t, shape, true);
    ofRows.Expect("ReduceProd", 1, AT(std::exp(SUM(21, std::log(x(r, i))))));
    ReduceMax<float, AR>(ofRows.t, x.t, shape, true);
    ofRows.Expect("ReduceMax", 1, AT(Highest(x, r, 21)), 0);

    const Matrix<uint8_t> flags(7, 32, AT(r == 2 || (r > 3 && c != 20) || c > 20)), verdicts(7, 1);
    ReduceAll<uint8_t, AR>(verdicts.t, flags.t, shape, true);
    verdicts.Expect("ReduceAll", 1, AT(r == 2));
    ReduceAny<uint8_t, AR>(verdicts.t, flags.t, shape, true);
    verdicts.Expect("ReduceAny", 1, AT(r == 2 || r > 3));

    // In halves, 2048 + 1 is 2048, so only neighbours that are added first count.
    const Matrix<half> halves(1, 16, AT(c == 0 ? 2048 : 1)), total(1, 1);
    Sum(total.t, halves.t, {1, 16, 5});
    total.Expect("Sum", 1, AT(2052), 0);
    Mean<half, float>(total.t, halves.t, {1, 16, 3});
    total.Expect("Mean", 1, AT(683.5), 0);

    const Matrix<int16_t> a(1, 48, Between(-99, 99)), b(1, 48, Between(-99, 99)), mixed(1, 1);
    ReduceXorSum(mixed.t, a.t, b.t, 40);
    mixed.Expect("ReduceXorSum", 1, AT(SUM(40, static_cast<int>(a(0, i)) ^ static_cast<int>(b(0, i)))));

    static constexpr CumSumConfig kDown{false, false, true};
    const Matrix<float> sums(7, 24);
    CumSum(sums.t, ofColumns.t, x.t, {7, 24});
    sums.Expect("CumSum", 24, AT(SUM(c + 1, x(r, i))));
    CumSum<float, kDown>(sums.t, ofColumns.t, x.t, {7, 24});
    sums.Expect("CumSum down", 24, AT(SUM(r + 1, x(i, c))));
    ofColumns.Expect("its last row", 24, AT(sums(6, c)), 0);
#if __NPU_ARCH__ == 3510
    const Matrix<int64_t> wide(7, 21, Between(-1e12, 1e12)), wideSums(1, 21);
    ReduceSum<int64_t, RA>(wideSums.t, wide.t, shape, false);
    wideSums.Expect("ReduceSum without padding", 21, AT(SUM(7, wide(i, c))));
#endif
  });
}

TEST(Matrix, SoftMaxForms) {
  OnCore([] {
    const SoftMaxShapeInfo shape{3, 32, 3, 27};
    const Matrix<float> x(3, 32), dy(3, 32), y(3, 32), sums(3, 8), maxima(3, 8), factors(3, 8);
    const auto sumAbove = [&](const Elements& of, uint32_t r, double max) { return SUM(27, std::exp(of(r, i) - max)); };
    const CellFormula softmax = AT(std::exp(x(r, c)) / sumAbove(x, r, 0));
    LogSoftMax(y.t, sums.t, maxima.t, x.t, Matrix<uint8_t>(1, 32).t, {}, shape);
    y.Expect("LogSoftMax", 27, AT(std::log10(softmax(r, c))));
    SimpleSoftMax(y.t, sums.t, maxima.t, x.t, {}, shape);
    y.Expect("SimpleSoftMax", 27, softmax);

    const Matrix<float> dx(3, 32);
    SoftmaxGrad(dx.t, dy.t, y.t, {}, false, shape);
    dx.Expect("SoftmaxGrad", 27, AT((dy(r, c) - SUM(27, dy(r, i) * y(r, i))) * y(r, c)));
    SoftmaxGradFront(factors.t, dy.t, y.t, {}, shape);
    factors.Expect("SoftmaxGradFront", 8, AT(SUM(27, dy(r, i) * y(r, i))));

    SoftmaxFlashV2(y.t, sums.t, maxima.t, x.t, factors.t, sums.t, maxima.t, {}, shape);
    SoftmaxFlashV2<float, true>(y.t, sums.t, maxima.t, dy.t, factors.t, sums.t, maxima.t, {}, shape);
    maxima.Expect("the maximum of both", 8, AT(std::max(Highest(x, r, 27), Highest(dy, r, 27))), 0);
    sums.Expect("the sum of both", 8, AT(sumAbove(x, r, maxima(r, 0)) + sumAbove(dy, r, maxima(r, 0))));
    factors.Expect("the old sum's factor", 8, AT(std::exp(Highest(x, r, 27) - maxima(r, 0))));
    y.Expect("SoftmaxFlashV2", 27, AT(std::exp(dy(r, c) - maxima(r, 0))));

    SoftmaxFlash(y.t, sums.t, maxima.t, x.t, factors.t, sums.t, maxima.t, {}, false, shape);
    y.Expect("SoftmaxFlash", 27, softmax);
    SoftmaxFlash(y.t, sums.t, maxima.t, dy.t, factors.t, sums.t, maxima.t, {}, true, shape);
    y.Expect("its update", 27, AT(std::exp(dy(r, c)) / (sumAbove(x, r, 0) + sumAbove(dy, r, 0))));
    factors.Expect("the old sum's share", 8, AT(sumAbove(x, r, 0) / (sumAbove(x, r, 0) + sumAbove(dy, r, 0))));

    // With equal parts, the shifts leave a softmax over both turns of x + gain * the mean of its turn.
    const Matrix<half> first(1, 512, AT(c % 64 / 32.0)), second(1, 512, AT(c % 8 / 4.0)), out(1, 512), factor(1, 16);
    const Matrix<float> mean(1, 8), sum(1, 8), max(1, 8);
    SoftMaxParams params{1, 512, 1, 512, 2, 8, 0.75F};
    SoftmaxFlashV3<half, float>(out.t, mean.t, sum.t, max.t, first.t, factor.t, mean.t, sum.t, max.t, {}, params);
    SoftmaxFlashV3<half, float, true>(out.t, mean.t, sum.t, max.t, second.t, factor.t, mean.t, sum.t, max.t, {},
                                      params);
    const double gap = 3 * SUM(512, first(0, i) - second(0, i)) / 512;
    const double both = SUM(512, std::exp(first(0, i) + gap) + std::exp(second(0, i)));
    out.Expect("SoftmaxFlashV3", 512, AT(std::exp(second(0, c)) / both * sum(0, 0)));
  });
}

TEST(Matrix, Norms) {
  OnCore([] {
    const Matrix<half> x(3, 32), y(3, 32);
    const Matrix<float> gamma(1, 21), beta(1, 21), means(3, 1), rstds(3, 1);
    const CellFormula mean = AT(SUM(21, x(r, i)) / 21);
    const CellFormula variance = AT(SUM(21, std::pow(x(r, i) - mean(r, 0), 2)) / 21);
    const CellFormula normal = AT((x(r, c) - mean(r, 0)) / std::sqrt(variance(r, 0) + 0.25));
    LayerNorm(y.t, means.t, rstds.t, x.t, gamma.t, beta.t, 0.25F, {3, 21, 32}, {});
    y.Expect("LayerNorm", 21, AT(normal(r, c) * gamma(0, c) + beta(0, c)));
    means.Expect("its mean", 1, mean);
    rstds.Expect("its rstd", 1, AT(1 / std::sqrt(variance(r, 0) + 0.25)));

    static constexpr NormalizeConfig kNoGamma{ReducePattern::AR, -1, false, true};
    const Matrix<float> variances(3, 1, variance);
    Normalize<float, half, false, kNoGamma>(y.t, rstds.t, means.t, variances.t, x.t, {}, beta.t, 0.25F, {3, 21, 32});
    y.Expect("Normalize", 21, AT(normal(r, c) + beta(0, c)));

    const Matrix<float> wide(3, 24, x), dy(3, 24), dx(3, 24), normals(3, 24), dGamma(1, 24), dBeta(1, 24);
    LayerNorm(dx.t, means.t, variances.t, wide.t, gamma.t, beta.t, 0.25F, LayerNormTiling{1, 3, 24, 21});
    variances.Expect("the variance", 1, variance);
    LayerNormGrad(dx.t, normals.t, dy.t, wide.t, variances.t, means.t, gamma.t, 0.25F, {1, 3, 24, 21});
    const auto jacobian = [&](uint32_t r, uint32_t i, uint32_t c) {
      return ((i == c) - (1 + normal(r, i) * normal(r, c)) / 21) * rstds(r, 0);
    };
    dx.Expect("LayerNormGrad", 21, AT(SUM(21, dy(r, i) * gamma(0, i) * jacobian(r, i, c))));
    LayerNormGradBeta(dGamma.t, dBeta.t, normals.t, dy.t, {1, 3, 24, 21});
    dGamma.Expect("gamma's gradient", 21, AT(SUM(3, dy(i, c) * normal(i, c))));
    dBeta.Expect("beta's gradient", 21, AT(SUM(3, dy(i, c))));

    const Matrix<float> rest(3, 24, AT(x(r, c) - 2 * dy(r, c)));
    DeepNorm(dx.t, means.t, variances.t, dy.t, rest.t, beta.t, gamma.t, 2, 0.25F, {1, 3, 24, 21});
    dx.Expect("DeepNorm", 21, AT(normal(r, c) * gamma(0, c) + beta(0, c)));
  });
}

TEST(Matrix, BatchNormRunsDownTheColumnsAndGroupNormAcrossChannels) {
  OnCore([] {
    const Matrix<float> x(6, 16), gamma(1, 8), beta(1, 8), y(6, 16), means(1, 16), variances(1, 16);
    const auto normalized = [](double value, double mean, double squares) {
      return (value - mean) / std::sqrt(squares - mean * mean + 0.25);
    };
    BatchNorm(y.t, means.t, variances.t, x.t, gamma.t, beta.t, 0.25F, {6, 16});
    means.Expect("the columns' means", 16, AT(SUM(6, x(i, c)) / 6));
    variances.Expect("their variances", 16, AT(SUM(6, x(i, c) * x(i, c)) / 6 - means(0, c) * means(0, c)));
    y.Expect("BatchNorm", 16,
             AT(normalized(x(r, c), SUM(6, x(i, c)) / 6, SUM(6, x(i, c) * x(i, c)) / 6) * gamma(0, r) + beta(0, r)));

    // Two samples of three groups, each with two channels of eight elements.
    GroupNorm(y.t, means.t, variances.t, x.t, gamma.t, beta.t, 0.25F, {2, 6, 8, 3, 2});
    means.Expect("the groups' means", 6, AT(SUM(16, x(c, i)) / 16));
    const auto channel = [](uint32_t r, uint32_t c) { return r % 3 * 2 + c / 8; };
    y.Expect("GroupNorm", 16,
             AT(normalized(x(r, c), SUM(16, x(r, i)) / 16, SUM(16, x(r, i) * x(r, i)) / 16) * gamma(0, channel(r, c)) +
                beta(0, channel(r, c))));
  });
}

TEST(Matrix, WelfordGivesTheMeanAndVarianceOfAllPieces) {
  for (const uint32_t length : {48U, 37U}) {
    OnCore([length] {
      const Matrix<float> x(1, 48), means(1, 16, AT(0)), squares(1, 16, AT(0)), mean(1, 1), variance(1, 1);
      for (uint32_t piece = 0; piece < 3; ++piece)
        WelfordUpdate(means.t, squares.t, means.t, squares.t, x.t[16 * piece],
                      {1, 16, std::min(16U, length - 16 * piece), 1.0F / static_cast<float>(piece + 1)});
      const uint32_t head = length % 16;
      const WelfordFinalizePara para{
          3, 16, 3, head, head == 0 ? 3U : 2U, 16 - head, 1 / 16.0F, 1 / static_cast<float>(length)};
      const Matrix<int32_t> counts(1, 16, AT(32 + c < length ? 3 : 2));
      for (const bool withCounts : {false, true}) {
        withCounts ? WelfordFinalize(mean.t, variance.t, means.t, squares.t, counts.t, para)
                   : WelfordFinalize(mean.t, variance.t, means.t, squares.t, para);
        mean.Expect("the mean", 1, AT(SUM(length, x(0, i)) / length));
        variance.Expect("the variance", 1, AT(SUM(length, std::pow(x(0, i) - mean(0, 0), 2)) / length));
      }
    });
  }
}

#if __NPU_ARCH__ == 3510
TEST(Matrix, ComplexNumbers) {
  OnCore([] {
    const Matrix<float> a(37, 2), b(37, 2, Between(1, 3)), y(37, 2), lengths(37, 1);
    const auto of = [](const Matrix<float>& parts) { return parts.t.ReinterpretCast<complex64>(); };
    const CellFormula product =
        AT(c == 0 ? a(r, 0) * b(r, 0) - a(r, 1) * b(r, 1) : a(r, 0) * b(r, 1) + a(r, 1) * b(r, 0));
    Sub(of(y), of(a), of(b), 37);
    y.Expect("Sub", 2, AT(a(r, c) - b(r, c)));
    Adds(of(y), of(a), complex64(1, -2), 37);
    y.Expect("Adds", 2, AT(a(r, c) + (c == 0 ? 1 : -2)));
    Muls(of(y), of(a), complex64(0, 2), 37);
    y.Expect("Muls", 2, AT(c == 0 ? -2 * a(r, 1) : 2 * a(r, 0)));
    Mul(of(y), of(a), of(b), 37);
    y.Expect("Mul", 2, product);
    Div(of(y), of(y), of(b), 37);
    y.Expect("Div", 2, a);
    Abs(lengths.t, of(a), 37);
    lengths.Expect("Abs", 1, AT(std::sqrt(a(r, 0) * a(r, 0) + a(r, 1) * a(r, 1))));
    const Matrix<half> narrow(37, 2);
    Cast(narrow.t.ReinterpretCast<complex32>(), of(a), RoundMode::CAST_RINT, 37);
    narrow.Expect("Cast", 2, a);
  });
}
#endif

TEST(Matrix, GatesAndMasks) {
  OnCore([] {
    const Matrix<float> x(2, 16), gate(2, 16), y(2, 16);
    const auto swish = [](double value, double of) { return value / (1 + std::exp(-of)); };
    SwiGLU(y.t, x.t, gate.t, 1.5F);
    y.Expect("SwiGLU", 16, AT(x(r, c) * swish(gate(r, c), 1.5 * gate(r, c))));
    GeGLU(y.t, x.t, gate.t, 32);
    y.Expect("GeGLU", 16,
             AT(x(r, c) * swish(gate(r, c), 1.5957691216 * (gate(r, c) + 0.044715 * std::pow(gate(r, c), 3)))));
    ReGlu(y.t, x.t, gate.t, 32);
    y.Expect("ReGlu", 16, AT(x(r, c) * std::max(gate(r, c), 0.0)));

    const Matrix<uint8_t> bytes(2, 32, Between(0, 2)), spare(1, 32);
    Select(y.t, x.t, 9.0F, bytes.t, spare.t, {2, 16, 32});
    y.Expect("Select", 16, AT(bytes(r, c) == 0 ? x(r, c) : 9), 0);
    DropOut(y.t, x.t, bytes.t, 0.25F, {2, 16, 32});
    y.Expect("DropOut", 16, AT(bytes(r, c) == 0 ? 0 : 4 * x(r, c)), 0);
    DropOut<float, false, 4>(y.t, x.t, bytes.t, 0.5F, {2, 16, 32});
    y.Expect("DropOut by bits", 16, AT((static_cast<int>(bytes(r, c / 8)) >> c % 8 & 1) * 2 * x(r, c)), 0);
  });
}

// NOLINTBEGIN(bugprone-integer-division): each element is its own index, and the formulas take indices apart.
TEST(Matrix, Arrangements) {
  OnCore([] {
    const Matrix<half> x(1, 1024, AT(c)), y(1, 4096);
    const auto expect = [&](const char* what, uint32_t count, const CellFormula& formula) {
      y.Expect(what, count, formula, 0);
    };
    const uint32_t full[] = {5, 16}, column[] = {5, 1}, row[] = {1, 16};
    Broadcast<half, 2, 1>(y.t, x.t, full, column);
    expect("Broadcast of a column", 80, AT(c / 16));
    BroadCast<half, 2, 0>(y.t, x.t, full, row);
    expect("Broadcast of a row", 80, AT(c % 16));
    Pad(y.t, x.t, {1, 2, -7}, {16, 13, 16, 13});
    expect("Pad", 256, AT(c % 16 < 1 || c % 16 > 13 ? -7.0 : c / 16 * 13 + c % 16 - 1));
    UnPad(y.t, x.t, {0, 3}, {16, 16});
    expect("UnPad", 208, AT(c / 13 * 16 + c % 13));
    Transpose(y.t, x.t, TransposeType::TRANSPOSE_ND2ND_ONLY, {0, 16, 32});
    expect("Transpose", 512, AT(c % 16 * 32 + c / 16));
    Transpose(y.t, x.t, TransposeType::TRANSPOSE_NZ2ND_0213, {1, 2, 16, 32});
    expect("Transpose from NZ", 1024, AT(c / 32 % 2 * 512 + c / 16 % 2 * 256 + c / 64 * 16 + c % 16));

    static constexpr TransDataConfig kPack{DataFormat::NCDHW, DataFormat::NDC1HWC0};
    static constexpr TransDataConfig kToFractal{DataFormat::NCDHW, DataFormat::FRACTAL_Z_3D};
    static constexpr TransDataConfig kFromFractal{DataFormat::FRACTAL_Z_3D, DataFormat::NCDHW};
    const Layout plain = MakeLayout(MakeShape(2, 17, 1, 1, 3), MakeStride());
    const TransDataParams<decltype(plain), decltype(plain)> layouts{plain, plain};
    const auto element = [](uint32_t n, uint32_t channel, uint32_t w) {
      return n < 2 && channel < 17 ? (n * 17 + channel) * 16 + w : 0;
    };
    TransData<kPack>(y.t, x.t, layouts);
    expect("NDC1HWC0", 192, AT(element(c / 96, c / 48 % 2 * 16 + c % 16, c / 16 % 3)));
    TransData<kToFractal>(y.t, x.t, layouts);
    expect("FRACTAL_Z_3D", 1536, AT(element(c / 16 % 16, c / 768 * 16 + c % 16, c / 256 % 3)));
    const Matrix<half> back(34, 16);
    TransData<kFromFractal>(back.t, y.t, layouts);
    back.Expect("NCDHW", 3, AT(16 * r + c), 0);
#if __NPU_ARCH__ == 3510
    Transpose(y.t, x.t, TransposeType::TRANSPOSE_ND2ND_210, {1, 2, 3, 5});
    expect("Transpose of three axes", 30, AT(c % 2 * 15 + c / 2 % 3 * 5 + c / 6));
    Transpose(y.t, x.t, TransposeType::TRANSPOSE_ND2ND_102, {1, 2, 3, 5});
    expect("Transpose of the first two", 30, AT(c / 5 % 2 * 15 + c / 10 * 5 + c % 5));
    const uint32_t from[] = {2, 1, 3, 1}, to[] = {2, 4, 3, 5};
    BroadcastTiling tiling;
    GetBroadcastTilingInfo<half>(4, to, from, false, tiling);
    Broadcast(y.t, x.t, to, from, &tiling);
    expect("Broadcast of four axes", 120, AT(c / 60 * 3 + c / 5 % 3));
#endif
  });
}

// NOLINTEND(bugprone-integer-division)

// The column of a row that a stable sort puts in place `rank`, where NaN is the largest value or else comes first.
uint32_t ColumnAt(const Elements& x, uint32_t row, uint32_t length, uint32_t rank, bool descends, bool nanFirst) {
  std::vector<uint32_t> order(length);
  std::iota(order.begin(), order.end(), 0);
  const auto key = [&](uint32_t i) {
    return std::isnan(x(row, i)) ? (nanFirst || descends ? -1e300 : 1e300) : descends ? -x(row, i) : x(row, i);
  };
  std::stable_sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) { return key(a) < key(b); });
  return order[rank];
}

[[maybe_unused]] constexpr SortConfig kDescending{SortType::RADIX_SORT, true};

TEST(Matrix, SortsAreStable) {
  OnCore([] {
    const CellFormula withTies = AT(c == 7 ? NAN : std::round(Between(-4, 4)(r, c)));
    const Matrix<half> x(3, 32, withTies), best(3, 16);
    const Matrix<int32_t> order(3, 8), indices(1, 32, AT(100 + c));
    const Matrix<bool> finished(3, 1, AT(r == 1));
    for (const bool largest : {false, true}) {
      TopK<half, true, true>(best.t, order.t, x.t, indices.t, finished.t, 5, {}, {3, 32, 29}, largest);
      order.Expect("TopK's indices", 5, AT(r == 1 ? 29 : 100 + ColumnAt(x, r, 29, c, largest, true)));
      best.Expect("TopK", 5, AT(x(r, ColumnAt(x, r, 29, c, largest, true))), 0);
    }
    TopK<half, false, false, false, TopKMode::TOPK_NSMALL>(best.t, order.t, x.t, {}, {}, 5, {}, {3, 32, 32});
    Matrix<int32_t>(order.t, 3, 5).Expect("small TopK", 5, AT(ColumnAt(x, r, 32, c, true, true)));
#if __NPU_ARCH__ == 3510
    ForTypes<kNone, kF32 | kBF16 | kI8 | kU16 | kI64>([&]<class T>(T) {
      const Matrix<T> keys(1, 45, IsFloat(kTypeOf<T>) ? withTies : Between(-9, 9)), sorted(1, 45);
      const Matrix<uint32_t> places(1, 45);
      Sort<T>(sorted.t, places.t, keys.t, 45);
      places.Expect("Sort's indices", 45, AT(ColumnAt(keys, 0, 45, c, false, false)));
      Sort<T, false, kDescending>(sorted.t, keys.t, 45);
      sorted.Expect("Sort", 45, AT(keys(0, ColumnAt(keys, 0, 45, c, true, false))), 0);
    });
#endif
  });
}

TEST(Matrix, Scaling) {
  OnCore([] {
    const Matrix<int32_t> sums(3, 24, Between(-999, 999));
    const Matrix<float> scales(4, 64, Between(0.5, 8));
    const Matrix<bfloat16_t> brain(3, 32);
    AscendDequant(brain.t, sums.t, scales.t, {3, 24, 20});
    brain.Expect("AscendDequant", 20, AT(sums(r, c) * scales(0, c)));
    const Matrix<half> y(4, 64), halfScales(2, 64), offsets(2, 64, AT(c % 9));
    AscendDequant(y.t, sums.t, scales.t.ReinterpretCast<uint64_t>(), {1, 48, 16});
    Matrix<half>(y.t, 3, 16).Expect("packed scales", 16, AT(sums(0, 16 * r + c) * scales(0, 2 * c)));

    const Matrix<int8_t> bytes(4, 64, Between(-128, 127));
    AscendAntiQuant<int8_t, half, false>(y.t, bytes.t, offsets.t, halfScales.t, 4);
    y.Expect("AscendAntiQuant", 64, AT((bytes(r, c) + offsets(r / 2, c)) * halfScales(r / 2, c)));
    AscendAntiQuant<int8_t, half, true>(y.t, bytes.t, offsets.t, halfScales.t, 64, {4, 2, 4, 2});
    y.Expect("transposed", 64, AT((bytes(r, c) + offsets(0, 2 * r + c / 32)) * halfScales(0, 2 * r + c / 32)));
#if __NPU_ARCH__ == 3510
    static constexpr QuantizeConfig kGroups{QuantizePolicy::PER_GROUP, true, RoundMode::CAST_FLOOR};
    const Matrix<half> x(4, 64, Between(-40, 40));
    const Matrix<float> whole(4, 2, AT(1 + 2 * r + c));
    Quantize<kGroups>(bytes.t, x.t, whole.t, 3.0F, {4, 64, 32});
    bytes.Expect("Quantize", 64, AT(std::clamp(std::floor(x(r, c) * whole(r, c / 32) + 3), -128.0, 127.0)));
    static constexpr DequantizeConfig kTokens{DequantizePolicy::PER_TOKEN};
    const Matrix<float> wide(3, 24);
    Dequantize<kTokens>(wide.t, sums.t, scales.t, 0, {3, 24});
    wide.Expect("Dequantize", 24, AT(sums(r, c) * scales(0, r)));

    // These four values survive each of the small types.
    static constexpr QuantizeConfig kDown{QuantizePolicy::PER_GROUP, false};
    static constexpr AntiQuantizeConfig kUp{AntiQuantizePolicy::PER_GROUP};
    const Matrix<half> exact(4, 64, AT(c % 4 - 1.0));
    const LocalTensor<fp8_e8m0_t> twos = Matrix<uint8_t>(4, 2, AT(128)).t.ReinterpretCast<fp8_e8m0_t>();
    const Matrix<half> halves(4, 2, AT(0.5));
    const auto roundTrip = [&]<class T>(T) {
      Quantize<kDown>(bytes.t.ReinterpretCast<T>(), exact.t, halves.t, halves.t, {4, 64, 32});
      AntiQuantize<kUp>(y.t, bytes.t.ReinterpretCast<T>(), twos, twos, {4, 64, 32});
      y.Expect("a round trip", 64, exact, 0);
    };
    roundTrip(fp4x2_e2m1_t());
    roundTrip(fp8_e5m2_t());
    roundTrip(hifloat8_t());
#else
    const Matrix<int4b_t> nibbles(4, 64, Between(-8, 7));
    AscendAntiQuant<int4b_t, half, false>(y.t, nibbles.t, half(2), half(0.5), 4);
    y.Expect("AscendAntiQuant of int4", 64, AT((nibbles(r, c) + 2) / 2), 0);
#endif
  });
}

#if __NPU_ARCH__ == 3510
TEST(Matrix, ElementwiseOfThe950) {
  OnCore([] {
    const double special[] = {0, NAN, INFINITY, -0.0, 2.5};
    const Matrix<float> a(1, 40), b(1, 40), d(1, 40), y(1, 40), z(1, 40), odd(1, 40, AT(special[c % 5]));
    Fma(y.t, a.t, b.t, d.t, 40);
    y.Expect("Fma", 40, AT(static_cast<float>(a(0, c) * b(0, c) + d(0, c))), 0);
    Hypot(y.t, a.t, b.t);
    y.Expect("Hypot", 40, AT(std::hypot(a(0, c), b(0, c))));
    SinCos(y.t, z.t, a.t, 40);
    y.Expect("the sine", 40, AT(std::sin(a(0, c))));
    z.Expect("the cosine", 40, AT(std::cos(a(0, c))));
    Rint(y.t, odd.t, 40);
    y.Expect("Rint", 40, AT(std::nearbyint(odd(0, c))), 0);
    IsInf(y.t, odd.t, 40);
    y.Expect("IsInf", 40, AT(c % 5 == 2), 0);

    const Matrix<bool> truth(1, 40, AT(0));
    const Matrix<int64_t> p(1, 40, AT(c % 2 * 0x1p40)), q(1, 40, AT(c % 3)), words(1, 40);
    const auto expect = [&](const char* what, const CellFormula& formula) { truth.Expect(what, 40, formula); };
    IsNan(truth.t, odd.t, 40);
    expect("IsNan", AT(c % 5 == 1));
    IsFinite(truth.t, odd.t, 40);
    expect("IsFinite", AT(c % 5 != 1 && c % 5 != 2));
    LogicalNot(truth.t, odd.t, 40);
    expect("LogicalNot", AT(c % 5 % 3 == 0));
    LogicalAnd(truth.t, p.t, q.t, 40);
    expect("LogicalAnd", AT(c % 2 != 0 && c % 3 != 0));
    LogicalOrs(truth.t, p.t, q.t, 40);
    expect("LogicalOrs", AT(c % 2));
    LogicalXor(truth.t, p.t, q.t, 40);
    expect("LogicalXor", AT((c % 2 != 0) != (c % 3 != 0)));
    Where(words.t, p.t, int64_t{-5}, truth.t, 40);
    words.Expect("Where", 40, AT(truth(0, c) != 0 ? p(0, c) : -5));
    BitwiseOr(words.t, p.t, q.t, 40);
    words.Expect("BitwiseOr", 40, AT(p(0, c) + q(0, c)));

    ExpSub(y.t, a.t, b.t, 40);
    y.Expect("ExpSub", 40, AT(std::exp(a(0, c) - b(0, c))));
    const Matrix<half> narrow(1, 40);
    MulsCast(narrow.t, 2049.0F, Matrix<float>(1, 40, AT(1)).t, 40);
    narrow.Expect("MulsCast of a tie", 40, AT(2050), 0);
    const Matrix<uint32_t> big(1, 8, AT(0x1p31 + c)), six(1, 8, AT(6)), high(1, 8);
    Mull(big.t, high.t, big.t, six.t, 8);
    big.Expect("Mull's low half", 8, AT(6 * c));
    high.Expect("Mull's high half", 8, AT(3));

    Interleave(y.t, z.t, a.t, b.t, 38);
    y.Expect("Interleave", 38, AT((c % 2 == 0 ? a : b)(0, c / 2)), 0);
    z.Expect("its second half", 38, AT((c % 2 == 0 ? a : b)(0, 19 + c / 2)), 0);
    DeInterleave(d.t, odd.t, y.t, z.t, 38);
    d.Expect("DeInterleave", 38, a, 0);
    odd.Expect("its odd elements", 38, b, 0);

    uint32_t remaining = 70;
    vector_bool mask = pset_b32(PAT_ALL);
    for (const uint32_t offset : {0, 32}) {
      Reg::RegTensor<float> values;
      vdup(values, static_cast<float>(offset), pset_b8(PAT_ALL), MODE_ZEROING);
      mask = plt_b32(remaining, POST_UPDATE);
      Reg::DataCopy(reinterpret_cast<float*>(y.t.GetPhyAddr()), values, mask);
      mem_bar(VST_VST);
    }
    y.Expect("the raw masks", 40, AT(c < 6 ? 32 : 0), 0);
  });
}

TEST(Matrix, PhiloxGivesThePublishedNumbers) {
  OnCore([] {
    // Random123's known answers for ten rounds.
    const Values ofZeros = {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8};
    const Values ofOnes = {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd};
    const Matrix<uint32_t> words(1, 8);
    PhiloxRandom<10>(words.t, {~0U, ~0U}, {~0U, ~0U, ~0U, ~0U}, 4);
    words.Expect("all ones", 4, AT(ofOnes[c]));
    PhiloxRandom<10>(words.t, {0, 0}, {~0U - 2, ~0U, ~0U, ~0U}, {12, 2, 4});
    Matrix<uint32_t>(words.t[4], 1, 4).Expect("a counter that wraps in the second row", 4, AT(ofZeros[c]));
    const Matrix<float> uniform(1, 8);
    PhiloxRandom<10>(uniform.t, {0, 0}, {0, 0, 0, 0}, 4);
    uniform.Expect("floats", 4, AT(std::fmod(ofZeros[c], 0x1p23) / 0x1p23), 0);
  });
}
#endif

using Floats = const LocalTensor<float>&;

template <void (*kOfOne)(Floats, Floats, const int32_t&), void (*kOfTwo)(Floats, Floats, Floats, const int32_t&),
          void (*kWithScalar)(Floats, Floats, const float&, const int32_t&),
          void (*kMasked)(Floats, Floats, Floats, uint64_t, uint8_t, const BinaryRepeatParams&)>
void Chain(Floats y, Floats x) {
  kOfOne(y, x, 8);
  kOfTwo(y, y, x, 8);
  kWithScalar(y, y, 2, 8);
  kMasked(y, y, x, 8, 1, {});
}

TEST(Matrix, VectorFunctionsServeAsTemplateArguments) {
  OnCore([] {
    const Matrix<float> x(1, 8), y(1, 8);
    Chain<Abs, Mul, Muls, Sub>(y.t, x.t);
    y.Expect("the chain", 8, AT(2 * std::abs(x(0, c)) * x(0, c) - x(0, c)));
  });
}

TEST(Matrix, UndocumentedNamesThatOperatorsUse) {
  static_assert(clz(5) == 61 && bcnt1(5) == 2 && bcnt0(5) == 62);
  const Gm words(Bytes(32, 1));
  OnCore([&] {
    const Matrix<uint16_t> x(16, 16, AT(16 * r + c)), y(16, 16, AT(0));
    uint16_t* rows[2][16];
    for (uint32_t i = 0; i < 16; ++i) {
      rows[0][i] = reinterpret_cast<uint16_t*>(y.t.GetPhyAddr(16 * i));
      rows[1][i] = reinterpret_cast<uint16_t*>(x.t.GetPhyAddr(16 * i));
    }
    TransDataTo5HDImpl(rows[0], rows[1], {});
    y.Expect("TransDataTo5HDImpl", 16, AT(x(c, r)));
    const DataCopyPadExtParams pad{true, 0, 2, uint16_t{9}};
    DataCopyPadGm2UBImpl(rows[0][0], words.As<uint16_t>(), {1, 6, 0, 0, 0}, pad);
    y.Expect("DataCopyPadGm2UBImpl", 5, AT(r != 0 ? x(c, r) : c < 3 ? 0x101 : 9));

    const Matrix<float> ones(1, 24, AT(1));
    ReduceSum(ones.t, ones.t, ones.t, 20);
    EXPECT_EQ(GetAccVal(), __builtin_bit_cast(int32_t, 20.0F));
  });
  ExpectFault(FaultKind::BadArgument, "SetAtomicAdd does not take uint8_t", [] { SetAtomicAdd<uint8_t>(); });
}

TEST(Matrix, BadShapesAreRefused) {
  const auto x = [] { return In<float>(kSrc0); };
  const auto y = [] { return In<float>(kDst); };
  const uint32_t two[] = {2, 8}, three[] = {3, 8}, vast[] = {~0U, 1U << 31};
  ExpectFault(FaultKind::BadArgument, "the length 1 or 3, but has 2",
              [&] { Broadcast<float, 2, 0>(y(), x(), three, two); });
  ExpectFault(FaultKind::BadArgument, "1 to its padded length, 8, but is 9", [&] { Sum(y(), x(), {2, 8, 9}); });
  ExpectFault(FaultKind::BadArgument, "multiple of 32 bytes", [&] {
    LayerNorm(y(), y(), y(), x(), x(), x(), 0, {2, 5, 5}, {});
  });
  ExpectFault(FaultKind::BadArgument, "k must be 1 to the length of a row, 20, but is 21", [&] {
    TopK(y(), In<int32_t>(kExtra), x(), {}, {}, 21, {}, {1, 32, 20});
  });
  ExpectFault(FaultKind::OutOfBounds, "ReduceSum",
              [&] { ReduceSum<float, Pattern::Reduce::AR>(y(), x(), vast, true); });
}

}  // namespace
}  // namespace kernel_test
