#include "support.h"

#include <random>

#include "device/global_memory.h"
#include "footprint_oracle.h"
#include "numerics/elements.h"
#include "runtime/system.h"
#include "simd/simd.h"

namespace kernel_test {
namespace {

int MantissaBits(Type type) {
  return type == Type::Float16 ? 10 : type == Type::BFloat16 ? 7 : type == Type::Float32 ? 23 : 52;
}
int Bias(Type type) { return type == Type::Float16 ? 15 : type == Type::Float64 ? 1023 : 127; }
bool IsSigned(Type type) { return (asctwin::SetOf(type) & (kI4 | kI8 | kI16 | kI32 | kI64)) != 0; }
uint64_t Ones(int count) { return count == 64 ? ~0ULL : (1ULL << count) - 1; }
uint64_t SignBit(Type type) { return 1ULL << (BitsOf(type) - 1); }
uint64_t InfinityBits(Type type) { return SignBit(type) - (1ULL << MantissaBits(type)); }
int ExponentOf(Type type, Number value) { return std::max(value == 0 ? -Bias(type) : ilogbl(value), 1 - Bias(type)); }

// NOLINTNEXTLINE(cert-msc51-cpp): a failure must repeat
std::mt19937_64 generator;

struct Reseeder : testing::EmptyTestEventListener {
  void OnTestStart(const testing::TestInfo&) override { generator.seed(GTEST_FLAG_GET(random_seed)); }
};
[[maybe_unused]] const bool kReseeds = (testing::UnitTest::GetInstance()->listeners().Append(new Reseeder), true);

}  // namespace

std::string Name(Type type) { return std::string(asctwin::NameOf(type)); }
bool IsFloat(Type type) {
  return type == Type::Float32 || type == Type::Float16 || type == Type::BFloat16 || type == Type::Float64;
}
Number SmallestNormal(Type type) { return ldexpl(1, 1 - Bias(type)); }
Number UlpAt(Type type, Number value) { return ldexpl(1, ExponentOf(type, value) - MantissaBits(type)); }

Number RoundToWhole(Number value, RoundMode mode) {
  switch (mode) {
    case RoundMode::CAST_FLOOR: return floorl(value);
    case RoundMode::CAST_CEIL: return ceill(value);
    case RoundMode::CAST_ROUND: return roundl(value);
    case RoundMode::CAST_TRUNC: return truncl(value);
    case RoundMode::CAST_ODD: return fmodl(floorl(value), 2) != 0 ? floorl(value) : ceill(value);
    default: return rintl(value);
  }
}

Number RoundTo(Type type, Number value, RoundMode mode) {
  if (!IsFloat(type)) {
    const Number lowest = IsSigned(type) ? -static_cast<Number>(SignBit(type)) : 0;
    return value != value ? 0 : std::clamp(RoundToWhole(value, mode), lowest, lowest + Ones(BitsOf(type)));
  }
  if (!std::isfinite(value)) return value;
  const Number ulp = UlpAt(type, value);
  const Number rounded = RoundToWhole(value / ulp, mode) * ulp;
  if (ExponentOf(type, rounded) <= Bias(type)) return rounded;
  const bool staysFinite = mode == RoundMode::CAST_TRUNC || mode == RoundMode::CAST_ODD ||
                           mode == (value > 0 ? RoundMode::CAST_FLOOR : RoundMode::CAST_CEIL);
  return copysignl(Decode(type, InfinityBits(type) - (staysFinite ? 1 : 0)), value);
}

Number Decode(Type type, uint64_t bits) {
  const uint64_t sign = SignBit(type);
  const uint64_t rest = bits & (sign - 1);
  const bool top = (bits & sign) != 0;
  if (!IsFloat(type)) return static_cast<Number>(rest) + (!top ? 0 : IsSigned(type) ? -1.0L : 1.0L) * sign;
  if (rest > InfinityBits(type)) return NAN;
  if (rest == InfinityBits(type)) return top ? -INFINITY : INFINITY;
  const int width = MantissaBits(type);
  const int field = static_cast<int>(rest >> width);
  const Number magnitude =
      ldexpl((rest & Ones(width)) + (field != 0 ? 1ULL << width : 0), std::max(field, 1) - Bias(type) - width);
  return top ? -magnitude : magnitude;
}

uint64_t Encode(Type type, Number value) {
  if (!IsFloat(type))
    return (value < 0 ? -static_cast<uint64_t>(-value) : static_cast<uint64_t>(value)) & Ones(BitsOf(type));
  if (value != value) return SignBit(type) - 1;
  const uint64_t sign = std::signbit(value) ? SignBit(type) : 0;
  if (std::isinf(value)) return sign | InfinityBits(type);
  const int exponent = ExponentOf(type, value);
  return sign | ((static_cast<uint64_t>(exponent + Bias(type) - 1) << MantissaBits(type)) +
                 static_cast<uint64_t>(ldexpl(fabsl(value), MantissaBits(type) - exponent)));
}

Number Larger(Number a, Number b) { return a != a || a > b || (a == b && std::signbit(b)) ? a : b; }
Number Smaller(Number a, Number b) { return -Larger(-a, -b); }

uint64_t RandomWord() { return generator(); }
uint32_t RandomIn(uint32_t lowest, uint32_t highest) { return lowest + RandomWord() % (highest - lowest + 1); }

uint64_t RandomElement(Type type, bool tame) {
  const uint64_t word = RandomWord();
  const uint64_t choice = RandomWord();
  const uint64_t kind = tame ? 2 + choice % 2 : choice % 4;
  const uint64_t pick = choice >> 8;
  const uint64_t sign = SignBit(type);
  const uint64_t all = Ones(BitsOf(type));
  if (kind == 0) return word & all;
  // Few significant bits make for ties, in comparisons and in rounding.
  const uint64_t sparse = kind == 2 ? word & ~Ones(static_cast<int>(pick / 64 % BitsOf(type))) : word;
  if (!IsFloat(type)) {
    const uint64_t special[] = {0, 1, 2, all, sign, sign - 1, sign + 1};
    const uint64_t magnitude = (sparse & all) >> pick % BitsOf(type);
    return kind == 1 ? special[pick % 7] : ((choice & 16) != 0 ? -magnitude : magnitude) & all;
  }
  const int width = MantissaBits(type);
  const uint64_t infinity = InfinityBits(type);
  const uint64_t one = static_cast<uint64_t>(Bias(type)) << width;
  const uint64_t special[] = {0, 1, Ones(width), 1ULL << width, one, infinity - 1, infinity, infinity + 1, sign - 2};
  if (kind == 1) return (word & sign) | special[pick % 9];
  return (word & sign) | (one - (3ULL << width) + (pick % 8 << width)) | (sparse & Ones(width));
}

void ForEachTarget(const std::function<void()>& body) {
  static const std::vector<std::string> targets = asctwin::simd::Targets();
  ASSERT_FALSE(targets.empty());
  for (const std::string& target : targets) {
    SCOPED_TRACE(target);
    asctwin::simd::UseTarget(target);
    body();
  }
  asctwin::simd::UseTarget("");
}

LaunchResult Launch(const Kernel& kernel, uint32_t blocks, asctwin::CoresPerBlock cores) {
  const asctwin::KernelEntry entry = [](void* erased) { (*static_cast<Kernel*>(erased))(); };
  FootprintOracle oracle(asctwin::CurrentDevice().memory);
  LaunchResult result = asctwin::RunKernel({.device = &asctwin::CurrentDevice(),
                                            .chip = &asctwin::FindChip(kIs950 ? "Ascend950" : "Ascend910B"),
                                            .blocks = blocks,
                                            .kernel = {entry, entry, cores},
                                            .arguments = const_cast<Kernel*>(&kernel),
                                            .observers = {&oracle}});
  for (const std::string& complaint : oracle.Complaints()) ADD_FAILURE() << complaint;
  return result;
}

void ExpectRuns(const Kernel& kernel, uint32_t blocks, asctwin::CoresPerBlock cores) {
  const LaunchResult result = Launch(kernel, blocks, cores);
  EXPECT_FALSE(result.fault) << result.fault->message;
}

asctwin::Fault ExpectFault(FaultKind kind, const std::string& words, const Kernel& kernel, uint32_t blocks) {
  const LaunchResult result = Launch(kernel, blocks);
  if (!result.fault) {
    ADD_FAILURE() << "no fault that says: " << words;
    return {};
  }
  EXPECT_EQ(result.fault->kind, kind) << result.fault->message;
  EXPECT_EQ(result.hung, kind == FaultKind::Deadlock);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, words, result.fault->message);
  return *result.fault;
}

Gm::Gm(size_t bytes) : Gm(Bytes(bytes)) {}
Gm::Gm(const Bytes& contents)
    : data_(reinterpret_cast<uint8_t*>(asctwin::CurrentDevice().memory.Allocate(contents.size(), 1 << 30))),
      bytes_(contents.size()) {
  std::memcpy(data_, contents.data(), bytes_);
}
Gm::~Gm() { asctwin::CurrentDevice().memory.Free(data_); }

Ub::Ub() : bytes(kRegions * kRegionBytes) {
  for (size_t i = 0; i < kRegions * kRegionBytes / 8; ++i) reinterpret_cast<uint64_t*>(bytes.data())[i] = RandomWord();
}

void Ub::Fill(Region region, Type type, bool tame) {
  for (size_t i = 0, count = 8 * kRegionBytes / BitsOf(type); i < count; ++i)
    Set(region, type, i, RandomElement(type, tame));
}

uint64_t Ub::Get(Region region, Type type, size_t index) const {
  const uint32_t width = BitsOf(type);
  uint64_t bits = 0;
  std::memcpy(&bits, &bytes.at(region * kRegionBytes + index * width / 8), (width + 7) / 8);
  return bits >> index * width % 8 & Ones(width);
}

void Ub::Set(Region region, Type type, size_t index, uint64_t bits) {
  const uint32_t width = BitsOf(type);
  uint8_t* at = &bytes.at(region * kRegionBytes + index * width / 8);
  if (const size_t shift = index * width % 8; width < 8)
    bits = (*at & ~(Ones(width) << shift)) | (bits & Ones(width)) << shift;
  std::memcpy(at, &bits, (width + 7) / 8);
}

void ExpectUb(const Ub& before, const Ub& expected, const Kernel& kernel, Type results, int ulps) {
  // One report for each test is enough to go on.
  if (testing::Test::HasFailure()) return;
  ForEachTarget([&] {
    Ub actual = before;
    ExpectRuns([&] {
      auto* ub = reinterpret_cast<uint8_t*>(LocalTensor<uint8_t>(TPosition::VECCALC, 0, 32).GetPhyAddr());
      std::memcpy(ub, before.bytes.data(), before.bytes.size());
      kernel();
      std::memcpy(actual.bytes.data(), ub, actual.bytes.size());
    });
    if (actual.bytes == expected.bytes) return;
    ASSERT_TRUE(std::equal(actual.bytes.begin() + kRegionBytes, actual.bytes.end(), &expected.bytes[kRegionBytes]))
        << "memory outside the destination is not as expected";
    const size_t size = BitsOf(results) / 8;
    const uint8_t* const seen = actual.bytes.data();
    const uint8_t* const due = expected.bytes.data();
    for (size_t i = 0, count = 8 * kRegionBytes / BitsOf(results); i < count; ++i) {
      if (size != 0 && std::memcmp(seen + i * size, due + i * size, size) == 0) continue;
      const uint64_t got = actual.Get(kDst, results, i);
      const uint64_t wanted = expected.Get(kDst, results, i);
      if (IsFloat(results) && wanted == SignBit(results) - 1 && (got & wanted) > InfinityBits(results)) continue;
      const bool written = wanted != before.Get(kDst, results, i);
      ASSERT_LE(std::max(got, wanted) - std::min(got, wanted), static_cast<uint64_t>(written ? ulps : 0))
          << "element " << i << " is " << Decode(results, got) << ", not " << Decode(results, wanted) << "; it was "
          << before.Value(kDst, results, i);
    }
  });
}

asctwin::Mask Call::Mask() const { return form == Form::Bits ? asctwin::Mask(bits) : asctwin::Mask(count); }

BinaryRepeatParams Call::Binary() const {
  return {blockStride[0], blockStride[1], blockStride[2], repeatStride[0], repeatStride[1], repeatStride[2]};
}

std::vector<Lane> Call::Active() const {
  std::vector<Lane> lanes;
  const bool total = form == Form::Count || form == Form::Counter;
  lanes.reserve(total ? count : repeats * perRepeat);
  for (uint32_t serial = 0; serial < (total ? count : repeats * perRepeat); ++serial) {
    const uint32_t lane = serial % perRepeat;
    if (total || (form == Form::Leading ? lane < count : (bits[lane / 64] >> lane % 64 & 1) != 0))
      lanes.push_back({serial / perRepeat, lane, serial});
  }
  return lanes;
}

size_t Call::Index(Region region, Type type, const Lane& lane) const {
  if (Counted()) return lane.serial;
  const size_t perBlock = 256 / BitsOf(type);
  return (lane.repeat * repeatStride[region] + lane.lane / perBlock * blockStride[region]) * perBlock +
         lane.lane % perBlock;
}

Kernel Call::Running(const Issuer& issue) const {
  return [this, issue] {
    if (form == Form::Counter) SetMaskCount();
    issue(*this);
  };
}

void ForEachCall(Type dst, Type src, const std::function<void(Call&)>& body, int rounds) {
  const uint32_t widest = std::max(BitsOf(dst), BitsOf(src));
  for (int trial = 0; trial < 4 * rounds; ++trial) {
    Call call{widest == 8 ? Form::Count : static_cast<Form>(trial % 4), 2048 / widest};
    call.count = RandomIn(1, call.perRepeat * (call.form == Form::Leading ? 1 : call.Counted() ? 7 : 4));
    call.repeats = RandomIn(1, 4);
    call.scalar = RandomElement(src);
    for (uint64_t& word : call.bits)
      word = trial / 4 % 2 == 0 ? RandomWord() : ~0ULL << RandomIn(0, 20) >> RandomIn(0, 20);
    // The first round has no gaps, which the device runs as one long stretch.
    const bool dense = trial < 4;
    for (const Region region : {kDst, kSrc0, kSrc1}) {
      const uint32_t blocks = 8 * BitsOf(region == kDst ? dst : src) / widest;
      call.blockStride[region] = dense || trial / 4 == 1 ? 1 : RandomIn(region == kDst ? 1 : 0, 3);
      call.repeatStride[region] = dense            ? blocks
                                  : region == kDst ? blocks * call.blockStride[kDst] + RandomIn(0, 3)
                                                   : RandomIn(0, 24);
    }
    SCOPED_TRACE(Name(src) + " to " + Name(dst) + ", trial " + std::to_string(trial));
    body(call);
  }
}

}  // namespace kernel_test
