// DataCopy and DataCopyPad in every form, against copies made byte by byte.
#include "support.h"

namespace kernel_test {
namespace {

constexpr uint32_t kBlock = 32;
constexpr uint32_t WholeBlocks(uint32_t bytes) { return (bytes + kBlock - 1) / kBlock * kBlock; }

// Both memories start random, and a test says what should change in each.
class Copies : public testing::Test {
 protected:
  void Inbound(size_t to, size_t from, size_t bytes) { std::memcpy(&ub_.bytes.at(to), &gmBefore_.at(from), bytes); }
  void Outbound(size_t to, size_t from, size_t bytes) { std::memcpy(&gm_.at(to), &ubBefore_.bytes.at(from), bytes); }
  void Expect(const std::function<void(const Gm&)>& kernel) {
    const Gm memory(gmBefore_);
    ExpectUb(ubBefore_, ub_, [&] { kernel(memory); });
    EXPECT_TRUE(memory.Contents() == gm_) << "GM is not as expected";
    ub_ = ubBefore_;
    gm_ = gmBefore_;
  }

  const Ub ubBefore_;
  const Bytes gmBefore_ = Ub().bytes;
  Ub ub_ = ubBefore_;
  Bytes gm_ = gmBefore_;
};

TEST_F(Copies, CountIsRoundedDownToBlocks) {
  for (const uint32_t count : {0, 15, 16, 47, 1000}) {
    Inbound(0, 6, count / 16 * kBlock);
    Expect([=](const Gm& gm) { DataCopy(In<half>(kDst), gm.Tensor<half>()[3], count); });
    Outbound(6, 0, count / 16 * kBlock);
    Expect([=](const Gm& gm) { DataCopy(gm.Tensor<half>()[3], In<half>(kDst), count); });
    std::memcpy(&ub_.bytes[0], &ub_.bytes[kRegionBytes], count / 16 * kBlock);
    Expect([=](const Gm&) { DataCopy(In<half>(kDst), In<half>(kSrc0), count); });
  }
}

TEST_F(Copies, BurstsAndGapsCountBlocks) {
  for (int trial = 0; trial < 60; ++trial) {
    const DataCopyParams params(RandomIn(0, 6), RandomIn(0, 5), RandomIn(0, 2), RandomIn(0, 2));
    for (uint32_t burst = 0; burst < params.blockCount; ++burst) {
      const uint32_t to = burst * (params.blockLen + params.dstStride) * kBlock;
      const uint32_t from = burst * (params.blockLen + params.srcStride) * kBlock;
      if (trial % 3 == 0) Inbound(to, from, params.blockLen * kBlock);
      if (trial % 3 == 1) Outbound(to, from, params.blockLen * kBlock);
      if (trial % 3 == 2) std::memcpy(&ub_.bytes[to], &ub_.bytes[kRegionBytes + from], params.blockLen * kBlock);
    }
    Expect([&](const Gm& gm) {
      if (trial % 3 == 0) DataCopy(In<float>(kDst), gm.Tensor<float>(), params);
      if (trial % 3 == 1) DataCopy(gm.Tensor<float>(), In<float>(kDst), params);
      if (trial % 3 == 2) DataCopy(In<float>(kDst), In<float>(kSrc0), params);
    });
  }
}

TEST_F(Copies, InboundPadding) {
  constexpr TypeSet kWidths = kU8 | kI16 | kU32 | kI64;
  ForTypes<kWidths, kWidths>([&]<class T>(T) {
    constexpr uint32_t kSize = sizeof(T);
    for (int trial = 0; trial < 60; ++trial) {
      const DataCopyParams params(RandomIn(1, 5), RandomIn(1, 64) * kSize, RandomIn(0, 1) * RandomIn(1, 50),
                                  RandomIn(0, 2));
      const bool isPad = RandomIn(0, 1) != 0;
      const uint8_t left = trial % 3 == 2 ? 0 : RandomIn(0, kBlock / kSize);
      const uint8_t right = trial % 3 == 2 ? 0 : RandomIn(left == 0 ? 1 : 0, kBlock / kSize);
      const T value = kSize == 8 ? 0 : static_cast<T>(0x11223344);
      const T held = static_cast<T>(0x55667708);
      const uint32_t written = WholeBlocks(params.blockLen + (left + right) * kSize);
      for (uint32_t burst = 0; burst < params.blockCount; ++burst) {
        const uint32_t to = burst * (written + params.dstStride * kBlock);
        const uint32_t from = burst * (params.blockLen + params.srcStride);
        const void* filler = left + right == 0 ? static_cast<const void*>(&gmBefore_[from]) : isPad ? &value : &held;
        for (uint32_t at = 0; at < written; at += kSize) std::memcpy(&ub_.bytes[to + at], filler, kSize);
        Inbound(to + left * kSize, from, params.blockLen);
      }
      Expect([&](const Gm& gm) {
        SetPadValue(held);
        const DataCopyExtParams extended(params.blockCount, params.blockLen, params.srcStride, params.dstStride, 0);
        if (trial % 2 == 0) return DataCopyPad(In<T>(kDst), gm.Tensor<T>(), extended, {isPad, left, right, value});
        DataCopyPad(In<T>(kDst), gm.Tensor<T>(), params, DataCopyPadParams(isPad, left, right, value));
      });
    }
  });
}

TEST_F(Copies, OutboundWritesOnlyItsBytes) {
  for (int trial = 0; trial < 60; ++trial) {
    const DataCopyParams params(RandomIn(0, 5), RandomIn(0, 48) * 2, RandomIn(0, 2), RandomIn(0, 1) * RandomIn(1, 50));
    for (uint32_t burst = 0; burst < params.blockCount; ++burst) {
      Outbound(2 + burst * (params.blockLen + params.dstStride),
               burst * (WholeBlocks(params.blockLen) + params.srcStride * kBlock), params.blockLen);
    }
    Expect([&](const Gm& gm) {
      const DataCopyExtParams extended(params.blockCount, params.blockLen, params.srcStride, params.dstStride, 0);
      if (trial % 2 == 0) return DataCopyPad(gm.Tensor<half>()[1], In<half>(kDst), extended);
      DataCopyPad(gm.Tensor<half>()[1], In<half>(kDst), params);
    });
  }
}

TEST_F(Copies, NdToNzFillsRowsWithZeros) {
  for (const uint32_t columns : {5, 16, 32, 41}) {
    const Nd2NzParams params(2, 3, columns, 200, 50, 7, 2, 512);
    for (uint32_t matrix = 0; matrix < 2; ++matrix) {
      for (uint32_t row = 0; row < 3; ++row) {
        for (uint32_t column = 0; column < (columns + 15) / 16 * 16; ++column) {
          const uint32_t to = matrix * 512 + (column / 16 * 7 + row * 2) * 16 + column % 16;
          ub_.Set(kDst, Type::Float16, to, 0);
          if (column < columns) Inbound(2 * to, 2 * (matrix * 200 + row * 50 + column), 2);
        }
      }
    }
    Expect([&](const Gm& gm) { DataCopy(In<half>(kDst), gm.Tensor<half>(), params); });
  }
}

TEST_F(Copies, NzToNd) {
  for (uint32_t matrix = 0; matrix < 2; ++matrix) {
    for (uint32_t row = 0; row < 5; ++row) {
      for (uint32_t column = 0; column < 48; ++column)
        Outbound(2 * (matrix * 400 + row * 64 + column),
                 2 * (matrix * 512 + (column / 16 * 6 + row) * 16 + column % 16), 2);
    }
  }
  Expect([](const Gm& gm) { DataCopy(gm.Tensor<half>(), In<half>(kDst), Nz2NdParamsFull(2, 5, 48, 2, 6, 64, 400)); });
}

TEST_F(Copies, Slices) {
  // Of rows 0 and 2 of a 3 x 87 matrix, the 24 floats from columns 16 and 47.
  const SliceInfo sparse[] = {{16, 70, 7, 3, 87}, {0, 2, 1, 1, 3}};
  const SliceInfo packed[] = {{0, 47, 0, 3, 48}, {0, 1, 0, 1, 2}};
  const auto start = [](uint32_t piece) { return 4 * (piece / 2 * 2 * 87 + 16 + piece % 2 * 31); };
  for (uint32_t piece = 0; piece < 4; ++piece) Inbound(piece * 96, start(piece), 96);
  Expect([&](const Gm& gm) { DataCopy(In<float>(kDst), gm.Tensor<float>(), packed, sparse, 2); });
  for (uint32_t piece = 0; piece < 4; ++piece) Outbound(start(piece), piece * 96, 96);
  Expect([&](const Gm& gm) { DataCopy(gm.Tensor<float>(), In<float>(kDst), sparse, packed, 2); });
}

#if __NPU_ARCH__ == 3510
TEST_F(Copies, CompactPadsOnlyAfterTheLastBurst) {
  for (const uint32_t bursts : {1, 3, 8}) {
    for (const uint32_t gap : {0, 7}) {
      std::memset(ub_.bytes.data(), 9, WholeBlocks(bursts * 20));
      for (uint32_t burst = 0; burst < bursts; ++burst) Inbound(burst * 20, burst * (20 + gap), 20);
      Expect([=](const Gm& gm) {
        DataCopyPad<uint8_t, PaddingMode::Compact>(In<uint8_t>(kDst), gm.Tensor<uint8_t>(),
                                                   DataCopyExtParams(bursts, 20, gap, 0, 0), {true, 0, 0, 9});
      });
      for (uint32_t burst = 0; burst < bursts; ++burst) Outbound(burst * (20 + gap), burst * 20, 20);
      Expect([=](const Gm& gm) {
        DataCopyPad<uint8_t, PaddingMode::Compact>(gm.Tensor<uint8_t>(), In<uint8_t>(kDst),
                                                   DataCopyExtParams(bursts, 20, 0, gap, 0));
      });
    }
  }
}

TEST_F(Copies, NegativeGapReadsAgain) {
  for (uint32_t burst = 0; burst < 3; ++burst) Inbound(burst * 64, 0, 64);
  Expect([](const Gm& gm) { DataCopyPad(In<half>(kDst), gm.Tensor<half>(), DataCopyExtParams(3, 64, -64, 0, 0), {}); });
}

TEST_F(Copies, LoopModeRepeatsOneDirectionUntilItIsReset) {
  for (const auto direction : {DataCopyMVType::OUT_TO_UB, DataCopyMVType::UB_TO_OUT}) {
    const bool inbound = direction == DataCopyMVType::OUT_TO_UB;
    for (uint32_t outer = 0; outer < 2; ++outer) {
      for (uint32_t inner = 0; inner < 3; ++inner) {
        const uint32_t to = outer * 512 + inner * 128;
        const uint32_t from = outer * 1024 + inner * 96;
        inbound ? Inbound(to, from, 64) : Outbound(to, from, 64);
      }
    }
    Inbound(2 * kRegionBytes, 8192, 64);
    Outbound(12288, kRegionBytes, 64);
    Expect([=](const Gm& memory) {
      const auto gm = memory.Tensor<uint8_t>();
      const auto in = [&](Region to, uint32_t from) { DataCopy(In<uint8_t>(to), gm[from], 64); };
      const auto out = [&](uint32_t to, Region from) { DataCopy(gm[to], In<uint8_t>(from), 64); };
      SetLoopModePara({3, 2, 96, 128, 1024, 512}, direction);
      inbound ? (in(kDst, 0), out(12288, kSrc0)) : (out(0, kDst), in(kSrc1, 8192));
      ResetLoopModePara(direction);
      inbound ? in(kSrc1, 8192) : out(12288, kSrc0);
    });
  }
}

constexpr NdDmaConfig kNearest{true};

TEST_F(Copies, NDimensionalTransposesBroadcastsAndPads) {
  for (int trial = 0; trial < 60; ++trial) {
    const bool nearest = trial % 2 != 0;
    NdDmaParams<int16_t, 3> params{{}, -7};
    auto& [srcStride, dstStride, size, left, right] = params.loopInfo;
    uint32_t padded[3];
    uint32_t total = 1;
    for (int axis = 0; axis < 3; ++axis) {
      size[axis] = RandomIn(1, 5);
      srcStride[axis] = RandomIn(0, 1) != 0 ? RandomIn(0, 60) : 1;
      left[axis] = RandomIn(0, 1) * 2;
      right[axis] = RandomIn(0, 1);
      dstStride[axis] = total;
      total *= padded[axis] = left[axis] + size[axis] + right[axis];
    }
    for (uint32_t to = 0; to < total; ++to) {
      uint32_t from = 0;
      bool inside = true;
      for (int axis = 0; axis < 3; ++axis) {
        const int index = static_cast<int>(to / dstStride[axis] % padded[axis]) - left[axis];
        const int clamped = std::clamp<int>(index, 0, size[axis] - 1);
        inside = inside && index == clamped;
        from += clamped * srcStride[axis];
      }
      inside || nearest ? Inbound(2 * to, 2 * from, 2) : ub_.Set(kDst, Type::Int16, to, -7);
    }
    Expect([&](const Gm& gm) {
      if (nearest) return DataCopy<int16_t, 3, kNearest>(In<int16_t>(kDst), gm.Tensor<int16_t>(), params);
      DataCopy(In<int16_t>(kDst), gm.Tensor<int16_t>(), params);
    });
  }
}
#endif

template <class T>
void CheckAtomic(void (*setMode)(), int (*combine)(int, int)) {
  constexpr int kCores = 40;
  constexpr int kCount = 77;
  // Small enough that any order of additions is exact in any type.
  static constexpr auto kValue = [](int core, int i) { return (core * i + i) % 7 - 3; };
  const Gm gm((kCount + 1) * sizeof(T));
  ExpectRuns(
      [&] {
        for (int i = 0; i <= kCount; ++i) In<T>(kSrc0).SetValue(i, kValue(GetBlockIdx(), i));
        setMode();
        DataCopyPad(gm.Tensor<T>(), In<T>(kSrc0), DataCopyExtParams(1, kCount * sizeof(T), 0, 0, 0));
      },
      kCores);
  for (int i = 0; i <= kCount; ++i) {
    int expected = 0;
    for (int core = 0; core < kCores && i < kCount; ++core) expected = combine(expected, kValue(core, i));
    ASSERT_EQ(static_cast<float>(gm.As<T>()[i]), expected) << Name(kTypeOf<T>) << " element " << i;
  }
}

TEST(AtomicCopies, CombineWhatManyCoresWrite) {
  constexpr TypeSet kTypes = kFloats | kBF16 | kI8 | kI16 | kI32;
  ForEachTarget([] {
    ForTypes<kTypes, kTypes>([]<class T>(T) {
      CheckAtomic<T>([] { SetAtomicAdd<T>(); }, [](int a, int b) { return a + b; });
      CheckAtomic<T>([] { SetAtomicMax<T>(); }, [](int a, int b) { return std::max(a, b); });
      CheckAtomic<T>([] { SetAtomicMin<T>(); }, [](int a, int b) { return std::min(a, b); });
    });
  });
}

TEST(AtomicCopies, KeepTheirOperationAcrossTypesAndEndWhenDisabled) {
  const Gm gm(32);
  ExpectRuns([&] {
    const auto write = [&](int32_t value) {
      Duplicate(In<int32_t>(kSrc0), value, 8);
      DataCopy(gm.Tensor<int32_t>(), In<int32_t>(kSrc0), 8);
      return gm.As<int32_t>()[7];
    };
    SetAtomicMin<float>();
    SetAtomicType<int32_t>();
    EXPECT_EQ(write(-2), -2);
    EXPECT_EQ(write(-1), -2);
    SetAtomicNone();
    EXPECT_EQ(write(5), 5);
  });
}

}  // namespace
}  // namespace kernel_test
