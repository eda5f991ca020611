// The cube unit's instructions, against sums in long double.
#include "support.h"

namespace kernel_test {
namespace {

constexpr uint32_t kSide = 16;
// Every matrix lies in a square of this size, whose other elements are random too, and must have no effect.
constexpr uint32_t kStep = 96;

void OnCube(const Kernel& kernel) { ExpectRuns(kernel, 1, {1, 0}); }

template <class T>
class Square {
 public:
  Square() {
    for (uint32_t at = 0; at < kStep * kStep; ++at) {
      const Number whole = static_cast<int>(RandomIn(0, 255)) - 128;
      const uint64_t bits = Encode(kTypeOf<T>, IsFloat(kTypeOf<T>) ? whole / 64 : whole);
      std::memcpy(static_cast<void*>(gm_.As<T>() + at), &bits, sizeof(T));
    }
  }
  Number operator()(uint32_t row, uint32_t column) const { return Element(row * kStep + column); }
  Number Element(uint32_t at) const {
    uint64_t bits = 0;
    std::memcpy(&bits, gm_.As<T>() + at, sizeof(T));
    return Decode(kTypeOf<T>, bits);
  }
  GlobalTensor<T> From(uint32_t row = 0, uint32_t column = 0) const { return gm_.Tensor<T>()[row * kStep + column]; }

 private:
  Gm gm_{size_t{kStep} * kStep * sizeof(T)};
};

template <class T>
LocalTensor<T> Whole(TPosition position) {
  return {position, 0, kStep * kStep};
}

// Brings an operand of `outer` by `depth` to L0, square by square. Where it is `flipped`, GM holds its transpose.
template <class T>
LocalTensor<T> LoadOperand(TPosition position, const Square<T>& stored, uint32_t outer, uint32_t depth, bool flipped) {
  constexpr uint16_t kWidth = 32 / sizeof(T);
  constexpr uint16_t kSquare = std::max<uint16_t>(kSide, kWidth);
  const uint32_t down = CeilDivision(outer, kSide);
  const uint32_t across = CeilDivision(depth, kWidth);
  const bool goesAcross = position == TPosition::A2 && !kIs950;
  const auto place = [&](uint32_t i, uint32_t j) { return goesAcross ? i * across + j : j * down + i; };
  const LocalTensor<T> l1 = Whole<T>(TPosition::A1);
  const LocalTensor<T> l0 = Whole<T>(position);
  for (uint32_t at = 0; at < down * across; ++at) {
    const uint32_t i = goesAcross ? at / across : at % down;
    const uint32_t j = goesAcross ? at % across : at / down;
    const LocalTensor<T> to = l0[at * kSide * kWidth];
    if (!flipped) {
      DataCopy(l1, stored.From(i * kSide, j * kWidth), Nd2NzParams(1, kSide, kWidth, 0, kStep, kSide, 1, 0));
      LoadData(to, l1, LoadData2DParams(0, 1, 1, 0, 0, false, 0));
    } else if (i * kSide % kSquare == 0 && j * kWidth % kSquare == 0) {
      DataCopy(l1, stored.From(j * kWidth, i * kSide), Nd2NzParams(1, kSquare, kSquare, 0, kStep, kSquare, 1, 0));
      const bool hasSecond = sizeof(T) == 1 ? i + 1 < down : j + 1 < across;
      const uint32_t second = !hasSecond ? down * across : sizeof(T) == 1 ? place(i + 1, j) : place(i, j + 1);
      if constexpr (sizeof(T) == 2)
        LoadData(to, l1, LoadData2DParams(0, 1, 1, 0, 0, true, 0));
      else
        LoadDataWithTranspose(to, l1, LoadData2dTransposeParams(0, 1, 1, 0, second - at - 1));
    }
  }
  return l0;
}

template <class T>
struct Product {
  using Sum = typename GetMmDstType<T>::Type;

  Number Expected(uint32_t row, uint32_t column) const {
    Number sum = 0;
    for (uint32_t at = 0; at < k; ++at)
      sum += (flipsA ? a(at, row) : a(row, at)) * (flipsB ? b(at, column) : b(column, at));
    return sum;
  }
  LocalTensor<Sum> Multiply(bool fromZero = true) const {
    const LocalTensor<Sum> sums = Whole<Sum>(TPosition::CO1);
    Mmad(sums, LoadOperand(TPosition::A2, a, m, k, flipsA), LoadOperand(TPosition::B2, b, n, k, flipsB),
         MmadParams(m, n, k, 0, false, fromZero));
    return sums;
  }
  FixpipeParamsV220 Out() const { return {n, m, static_cast<uint16_t>(CeilDivision(m, kSide) * kSide), kStep, false}; }

  // The result must be `convert` of each sum, and nothing around it may change.
  template <class To, class Convert>
  void Expect(const std::function<void(const GlobalTensor<To>&)>& kernel, Convert convert) const {
    const Square<To> c;
    std::vector<Number> expected(size_t{kStep} * kStep);
    for (uint32_t at = 0; at < expected.size(); ++at) {
      const bool isInside = at / kStep < m && at % kStep < n;
      expected[at] = isInside ? RoundTo(kTypeOf<To>, convert(Expected(at / kStep, at % kStep))) : c.Element(at);
    }
    OnCube([&] { kernel(c.From()); });
    for (uint32_t at = 0; at < expected.size(); ++at) {
      ASSERT_EQ(c.Element(at), expected[at])
          << Name(kTypeOf<T>) << ": " << m << " x " << n << " x " << k << ", flipped " << flipsA << flipsB << ", at "
          << at / kStep << ", " << at % kStep;
    }
  }

  bool flipsA = false;
  bool flipsB = false;
  // A single row would be a vector, which has another layout.
  uint16_t m = RandomIn(2, 64), n = RandomIn(1, 64), k = RandomIn(1, 64);
  Square<T> a = {}, b = {};
};

Number Same(Number sum) { return sum; }

uint64_t BitsOfFactor(float factor) { return Encode(Type::Float32, factor); }

TEST(Cube, MmadTakesEachTypeWithTailsAndBothTransposes) {
  ForTypes<kFloats | kBF16 | kI8, kFloats | kBF16 | kI8>([]<class T>(T) {
    for (int round = 0; round < 12; ++round) {
      const Product<T> product{(round & 1) != 0, (round & 2) != 0};
      product.template Expect<typename Product<T>::Sum>(
          [&](const auto& c) { Fixpipe(c, product.Multiply(), product.Out()); }, Same);
    }
  });
}

TEST(Cube, MmadAddsToTheSumsThatAreThere) {
  const Product<half> product;
  product.Expect<float>(
      [&](const auto& c) {
        product.Multiply();
        Fixpipe(c, product.Multiply(false), product.Out());
      },
      [](Number sum) { return 2 * sum; });
}

template <class T, class To, class Convert>
void ExpectConversion(QuantMode_t mode, uint64_t word, bool relu, Convert convert) {
  const Product<T> product;
  FixpipeParamsV220 params = product.Out();
  params.quantPre = mode;
  params.deqScalar = word;
  params.reluEn = relu;
  product.template Expect<To>([&](const auto& c) { Fixpipe(c, product.Multiply(), params); }, convert);
}

TEST(Cube, FixpipeConverts) {
  constexpr uint64_t kSigned = 1ULL << 46;
  ExpectConversion<half, half>(F322F16, 0, false, Same);
  ExpectConversion<half, bfloat16_t>(F322BF16, 0, false, Same);
  ExpectConversion<half, float>(NoQuant, 0, true, [](Number sum) { return std::max<Number>(sum, 0); });
  ExpectConversion<int8_t, half>(DEQF16, BitsOfFactor(0.125F), false, [](Number sum) { return sum / 8; });
  ExpectConversion<half, int8_t>(QF322B8_PRE, BitsOfFactor(8) | kSigned, false, [](Number sum) { return sum * 8; });
  ExpectConversion<int8_t, int8_t>(REQ8, BitsOfFactor(0x1p-8F) | kSigned, false, [](Number sum) { return sum / 256; });
}

// Two products of one fractal each, which lie two fractals apart in L0A and so in L0C.
TEST(Cube, LoadDataLeavesGapsAndFixpipeStepsOverThem) {
  const Square<half> a, b;
  const Square<float> c;
  OnCube([&] {
    const LocalTensor<half> right = LoadOperand(TPosition::B2, b, kSide, kSide, false);
    const LocalTensor<half> l1 = Whole<half>(TPosition::A1), left = Whole<half>(TPosition::A2);
    const LocalTensor<float> sums = Whole<float>(TPosition::CO1);
    DataCopy(l1, a.From(), Nd2NzParams(1, 2 * kSide, kSide, 0, kStep, 2 * kSide, 1, 0));
    LoadData(left, l1, LoadData2DParams(0, 2, 1, 0, 1, false, 0));
    Mmad(sums, left, right, MmadParams(3 * kSide, kSide, kSide, 0, false, true));
    Fixpipe(c.From(), sums,
            FixpipeParamsV220(kSide, kSide, kSide, kStep, false, NoQuant, 0, 2, kIs950 ? 2 * kSide : 2, kSide * kStep));
  });
  for (uint32_t at = 0; at < 2 * kSide * kSide; ++at) {
    Number sum = 0;
    for (uint32_t term = 0; term < kSide; ++term) sum += a(at / kSide, term) * b(at % kSide, term);
    ASSERT_EQ(c(at / kSide, at % kSide), sum) << "at " << at;
  }
}

TEST(Cube, DumpsNameItsMemoriesAsTheVendorDoes) {
  testing::internal::CaptureStdout();
  OnCube([] {
    DumpTensor(LocalTensor<float>(TPosition::C2, 0, 16), 0, 1);
    DumpTensor(LocalTensor<uint64_t>(TPosition::C2PIPE2GM, 0, 16), 0, 1);
  });
  const std::string text = testing::internal::GetCapturedStdout();
  for (const char* name : {"position=BIAS,", "position=FIXBUF,"}) EXPECT_PRED_FORMAT2(testing::IsSubstring, name, text);
}

void CountCall(std::atomic<int>& calls) { ++calls; }

TEST(Cube, AsyncCallsOnOneKindOfCore) {
  std::atomic<int> onCubes = 0, onVectors = 0;
  ExpectRuns(
      [&] {
        Async<EngineType::AIC, CountCall>(onCubes);
        Async<EngineType::AIV, CountCall>(onVectors);
      },
      3, {1, 2});
  EXPECT_EQ(onCubes, 3);
  EXPECT_EQ(onVectors, 6);
}

TEST(Cube, LoadDataUnfoldsAnImage) {
  for (int round = 0; round < 8; ++round) {
    const uint16_t height = RandomIn(5, 7), width = RandomIn(5, 7);
    const uint8_t filter = RandomIn(1, 2), stride = RandomIn(1, 2), dilation = RandomIn(1, 2);
    const uint8_t padding[] = {1, 0, 0, static_cast<uint8_t>(RandomIn(0, 1))};
    const int reach = dilation * (filter - 1) + 1;
    const int wide = (width + padding[0] + padding[1] - reach) / stride + 1;
    const auto m = static_cast<uint16_t>(((height + padding[2] + padding[3] - reach) / stride + 1) * wide);
    const auto k = static_cast<uint16_t>(filter * filter * kSide);
    const Square<half> image, weights;
    const Square<float> result;
    OnCube([&] {
      const LocalTensor<half> right = LoadOperand(TPosition::B2, weights, kSide, k, false);
      const LocalTensor<half> l1 = Whole<half>(TPosition::A1), left = Whole<half>(TPosition::A2);
      const LocalTensor<float> sums = Whole<float>(TPosition::CO1);
      const auto rows = static_cast<uint16_t>(CeilDivision(m, kSide) * kSide);
      DataCopy(l1, image.From(), height * width * kSide);
      SetLoadDataRepeat({0, 1, 0, static_cast<uint16_t>(rows / kSide)});
      LoadData(left, l1,
               LoadData3DParamsV2<half>(padding, height, width, kSide, k, rows, 0, 0, stride, stride, filter, filter,
                                        dilation, dilation, false, false, half(3)));
      Mmad(sums, left, right, MmadParams(m, kSide, k, 0, false, true));
      Fixpipe(result.From(), sums, FixpipeParamsV220(kSide, m, rows, kStep, false));
    });
    for (int at = 0; at < m * int{kSide}; ++at) {
      const int place = at / kSide;
      Number sum = 0;
      for (int term = 0; term < k; ++term) {
        const int y = place / wide * stride + term / kSide / filter * dilation - padding[2];
        const int x = place % wide * stride + term / kSide % filter * dilation - padding[0];
        const bool isInside = y >= 0 && y < height && x >= 0 && x < width;
        sum += (isInside ? image.Element((y * width + x) * kSide + term % kSide) : 3) * weights(at % kSide, term);
      }
      ASSERT_EQ(result(place, at % kSide), sum) << "round " << round << ", at " << at;
    }
  }
}

}  // namespace
}  // namespace kernel_test
