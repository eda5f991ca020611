// Random programs give the same bytes whether their instructions run in strips or one by one.
#include <random>

#include "support.h"

namespace kernel_test {
namespace {

constexpr uint32_t kTileBytes = 12288;
constexpr uint32_t kTiles = 5;
constexpr uint32_t kProgramBytes = (kTiles + 1) * kTileBytes;

class RandomProgram {
 public:
  RandomProgram(uint64_t seed, const Gm& memory) : random_(seed), gm_(memory.Tensor<uint8_t>()) {}

  void Run() {
    DataCopy(ub_, gm_, kProgramBytes);
    for (int i = 0; i < 70; ++i) Step();
    DataCopy(gm_[kProgramBytes], ub_, kProgramBytes);
  }

 private:
  uint32_t Below(uint32_t limit) { return random_() % limit; }
  // Mostly whole tiles, as in real kernels, but also tensors that overlap them in part.
  template <class T>
  LocalTensor<T> Any() {
    const uint32_t tile = Below(kTiles);
    return ub_[tile * kTileBytes + (Below(8) == 0 ? 32 * Below(kTileBytes / 32) : 0)].ReinterpretCast<T>();
  }

  void Step() {
    const uint32_t count = Below(3) == 0 ? 1 + Below(kTileBytes / 4) : kTileBytes / 4;
    const uint32_t whole = (count + 63) / 64 * 64;
    const auto [dst, a, b] = std::array{Any<float>(), Any<float>(), Any<float>()};
    const auto halves = Any<half>();
    const auto bits = Any<uint8_t>();
    const auto far = gm_[4 * Below(kProgramBytes / 8)].ReinterpretCast<float>();
    switch (Below(16)) {
      case 0: return Add(dst, a, b, count);
      case 1: return Maxs(dst, a, static_cast<float>(Below(9)), count);
      case 2: return Exp(dst, a, count);
      case 3: return Axpy(dst, a, 0.5F, count);
      case 4: return Cast(halves, a, RoundMode::CAST_RINT, count);
      case 5: return Cast(dst, halves, RoundMode::CAST_NONE, count);
      case 6: return Compare(bits, a, b, CMPMODE::LT, whole);
      case 7: return Select(dst, bits, a, b, SELMODE::VSEL_TENSOR_TENSOR_MODE, count);
      case 8: return Duplicate(dst, static_cast<float>(Below(9)), count);
      case 9: return Abs(halves, halves, count);
      case 10: return DataCopy(dst, far, whole);
      case 11: return DataCopyPad(far, a, {1, 4 * count, 0, 0, 0});
      case 12: return DataCopy(far.ReinterpretCast<uint8_t>(), bits, whole);
      case 13: return Mul(dst, a, b, 1 + Below(64), 32, {});
      case 14: return Tanh(dst, a, count);
      default: return Below(2) == 0 ? dst.SetValue(count - 1, a.GetValue(count / 2)) : PipeBarrier<PIPE_V>();
    }
  }

  std::mt19937_64 random_;
  GlobalTensor<uint8_t> gm_;
  LocalTensor<uint8_t> ub_{TPosition::VECCALC, 0, kProgramBytes};
};

TEST(Strips, GiveTheBytesOfThePlainPath) {
  for (int round = 0; round < 150; ++round) {
    Bytes start(size_t{2} * kProgramBytes);
    for (size_t at = 0; at < kProgramBytes; at += 4) {
      const float value = static_cast<float>(RandomIn(0, 4000)) / 1000 - 2;
      std::memcpy(&start[at], &value, 4);
    }
    const uint64_t seed = RandomWord();
    const Gm inStrips(start);
    const Gm oneByOne(start);
    ExpectRuns([&] { RandomProgram(seed, inStrips).Run(); });
    ExpectRuns([&] {
      asctwin::ExposeLocalMemory();
      RandomProgram(seed, oneByOne).Run();
    });
    ASSERT_TRUE(inStrips.Contents() == oneByOne.Contents()) << "seed " << seed;
  }
}

TEST(Strips, HaveRunWhenAPointerOrAReferenceIsRead) {
  for (const bool byPointer : {false, true}) {
    ExpectRuns([&] {
      const LocalTensor<float> tile(TPosition::VECCALC, 0, 4096);
      Duplicate(tile, 1.0F, 4096);
      const float* last = byPointer ? reinterpret_cast<float*>(tile.GetPhyAddr(4095)) : &tile(4095);
      EXPECT_EQ(*last, 1);
      Adds(tile, tile, 2.0F, 4096);
      EXPECT_EQ(*last, 3);
    });
  }
}

}  // namespace
}  // namespace kernel_test
