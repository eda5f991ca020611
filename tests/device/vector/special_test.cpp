// The instructions that do not work lane by lane, each against a slow loop.
#include <numeric>

#include "support.h"

namespace kernel_test {
namespace {

constexpr int kRounds = 8;
constexpr TypeSet kOneOfEachWidth = kI8 | kF16 | kF32;

void ExpectTransposed(Type type, uint32_t matrices, uint32_t rows, uint32_t columns, const Kernel& kernel,
                      Region from = kSrc0) {
  const Ub before;
  Ub expected = before;
  for (uint32_t first = 0; first < matrices * rows * columns; first += rows * columns) {
    for (uint32_t row = 0; row < rows; ++row) {
      for (uint32_t column = 0; column < columns; ++column)
        expected.Set(kDst, type, first + column * rows + row, before.Get(from, type, first + row * columns + column));
    }
  }
  ExpectUb(before, expected, kernel);
}

TEST(Transpose, SwapsRowsAndColumnsOfASquare) {
  ExpectTransposed(Type::Float16, 1, 16, 16, [] { Transpose(In<half>(kDst), In<half>(kSrc0)); });
  ExpectTransposed(
      Type::Int16, 1, 16, 16, [] { Transpose(In<int16_t>(kDst), In<int16_t>(kDst)); }, kDst);
  ExpectTransposed(Type::UInt16, 1, 16, 16,
                   [] { Transpose(In<uint16_t>(kDst), In<uint16_t>(kSrc0), {}, TransposeParamsExt{}); });
}

TEST(Transpose, MovesChannelsFirstOrLast) {
  ForTypes<kOneOfEachWidth, kOneOfEachWidth>([]<class T>(T) {
    for (int round = 0; round < kRounds; ++round) {
      const uint16_t n = RandomIn(0, 2), c = RandomIn(1, 20), h = RandomIn(1, 3), w = 32 / sizeof(T);
      const auto to = [&](TransposeType layout) {
        return [=] { Transpose(In<T>(kDst), In<T>(kSrc0), In<uint8_t>(kExtra), {n, c, h, w, layout}); };
      };
      ExpectTransposed(kTypeOf<T>, n, c, h * w, to(TransposeType::TRANSPOSE_NCHW2NHWC));
      ExpectTransposed(kTypeOf<T>, n, h * w, c, to(TransposeType::TRANSPOSE_NHWC2NCHW));
    }
  });
}

TEST(Transpose, RefusesWhatTheChipLacks) {
  const auto with = [](TransposeParamsExt params) {
    return [=] { Transpose(In<float>(kDst), In<float>(kSrc0), In<uint8_t>(kExtra), params); };
  };
  ExpectFault(FaultKind::BadArgument, "whole blocks", with({1, 2, 3, 3, TransposeType::TRANSPOSE_NCHW2NHWC}));
  ExpectFault(FaultKind::BadArgument, "transposeType", with({1, 2, 4, 4, TransposeType::TRANSPOSE_NZ2ND_0213}));
  ExpectFault(FaultKind::BadArgument, "element type", with({}));
  ExpectFault(FaultKind::OutOfBounds, "the UB has", with({999, 99, 4, 4, TransposeType::TRANSPOSE_NCHW2NHWC}));
}

// The rows are the first 16 blocks of their regions, in a random order.
struct Tiles {
  explicit Tiles(Type type)
      : params(RandomIn(0, 1), RandomIn(0, 1), RandomIn(0, 4), RandomIn(16, 20), RandomIn(0, 20)) {
    for (uint32_t row = 0; row < 16; ++row) {
      dstBlocks[row] = row;
      std::swap(dstBlocks[row], dstBlocks[RandomIn(0, row)]);
      srcBlocks[row] = RandomIn(0, 15);
    }
    const uint32_t bits = BitsOf(type);
    const uint32_t perBlock = 256 / bits;
    for (uint32_t repeat = 0; repeat < params.repeatTimes; ++repeat) {
      const uint32_t steps = params.repeatTimes == 1 ? 1 : repeat;
      for (uint32_t row = 0; row < 16; ++row) {
        for (uint32_t column = 0; column < (bits == 32 ? 8 : 16); ++column) {
          const uint32_t block = dstBlocks[bits == 32 ? 2 * column + row / 8 : column] + steps * params.dstRepStride;
          const uint32_t to = block * perBlock + row % perBlock + (bits == 8 && params.dstHighHalf ? 16 : 0);
          const uint32_t from = (srcBlocks[row] + steps * params.srcRepStride) * perBlock + column +
                                (bits == 8 && params.srcHighHalf ? 16 : 0);
          expected.Set(kDst, type, to, before.Get(kSrc0, type, from));
        }
      }
    }
  }
  TransDataTo5HDParams params;
  uint32_t dstBlocks[16] = {};
  uint32_t srcBlocks[16] = {};
  Ub before;
  Ub expected = before;
};

TEST(TransDataTo5HD, TakesTensorsAddressesOrTensorsOfAddresses) {
  ForTypes<kOneOfEachWidth, kOneOfEachWidth>([]<class T>(T) {
    for (int round = 0; round < 3 * kRounds; ++round) {
      const Tiles tiles(kTypeOf<T>);
      ExpectUb(tiles.before, tiles.expected, [&] {
        LocalTensor<T> dst[16], src[16];
        uint64_t dstAddresses[16], srcAddresses[16];
        const LocalTensor<uint64_t> lists(TPosition::VECCALC, kRegions * kRegionBytes, 32);
        for (int row = 0; row < 16; ++row) {
          dst[row] = In<T>(kDst)[tiles.dstBlocks[row] * 32 / sizeof(T)];
          src[row] = In<T>(kSrc0)[tiles.srcBlocks[row] * 32 / sizeof(T)];
          lists.SetValue(row, dstAddresses[row] = dst[row].GetPhyAddr());
          lists.SetValue(16 + row, srcAddresses[row] = kRegionBytes + tiles.srcBlocks[row] * 32);
        }
        if (round % 3 == 0) TransDataTo5HD(dst, src, tiles.params);
        if (round % 3 == 1) TransDataTo5HD<T>(dstAddresses, srcAddresses, tiles.params);
        if (round % 3 == 2) TransDataTo5HD<T>(lists, lists[16], tiles.params);
      });
    }
  });
  ExpectFault(FaultKind::OutOfBounds, "number 1 is 0xffffffffff", [] {
    uint64_t addresses[16] = {0, 0xFFFFFFFFFF};
    TransDataTo5HD<half>(addresses, addresses, {});
  });
}

TEST(BilinearInterpolation, SumsWeightedBlocks) {
  constexpr Type kHalf = Type::Float16;
  for (int round = 0; round < kRounds; ++round) {
    const uint32_t terms = RandomIn(1, 4), rows = RandomIn(1, 3), blockStride = RandomIn(1, 2);
    const uint32_t rowStep = 16 * RandomIn(16, 20);
    const bool eachBlock = round % 2 == 0;
    const uint64_t mask[] = {RandomWord(), RandomWord()};
    Ub before;
    before.Fill(kSrc0, kHalf, true);
    before.Fill(kSrc1, kHalf, true);
    for (uint32_t i = 0; i < 8 * terms * rows; ++i)
      before.Set(kExtra, Type::UInt32, i, uint64_t{32} * RandomIn(0, 127));
    Ub expected = before;
    for (uint32_t row = 0; row < rows; ++row) {
      for (uint32_t lane = 0; lane < 128; ++lane) {
        if ((mask[lane / 64] >> lane % 64 & 1) == 0) continue;
        Number sum = -0.0;
        for (uint32_t repeat = row * terms; repeat < (row + 1) * terms; ++repeat) {
          const uint32_t block = 8 * repeat + lane / 16;
          const Number value = before.Value(kSrc0, kHalf, before.Get(kExtra, Type::UInt32, block) / 2 + lane % 16);
          sum = RoundTo(kHalf, sum + RoundTo(kHalf, value * before.Value(kSrc1, kHalf, eachBlock ? block : repeat)));
        }
        expected.Set(kDst, kHalf, row * rowStep + lane / 16 * 16 * blockStride + lane % 16, Encode(kHalf, sum));
      }
    }
    const auto kernel = [&] {
      BilinearInterpolation(In<half>(kDst), In<half>(kSrc0), In<uint32_t>(kExtra), In<half>(kSrc1), mask, terms,
                            eachBlock, blockStride, rowStep, rows, {TPosition::VECCALC, kRegions * kRegionBytes, 4096});
    };
    ExpectUb(before, expected, kernel, kHalf);
  }
}

// Pattern 0 stands for a tensor.
void ExpectGathered(Type type, uint8_t pattern,
                    const std::function<uint64_t(bool, uint32_t, GatherMaskParams)>& gather) {
  const bool counts = RandomIn(0, 1) != 0;
  const uint32_t count = RandomIn(1, 200), perBlock = 256 / BitsOf(type);
  const GatherMaskParams params(RandomIn(0, 2), RandomIn(0, 4), RandomIn(0, 20), RandomIn(0, 2));
  const Ub before;
  Ub expected = before;
  uint64_t kept = 0;
  for (uint32_t repeat = 0; repeat < params.repeatTimes; ++repeat) {
    for (uint32_t lane = 0; lane < (counts ? count : 8 * perBlock); ++lane) {
      const uint64_t byte = before.Get(kSrc1, Type::UInt8, 32 * repeat * params.src1RepeatStride + lane / 8);
      const bool chosen = pattern == 0   ? (byte >> lane % 8 & 1) != 0
                          : pattern <= 2 ? lane % 2 + 1 == pattern
                                         : lane % 4 + 3 == pattern || pattern == 7;
      const uint32_t block = repeat * params.src0RepeatStride + lane / perBlock * params.src0BlockStride;
      if (chosen) expected.Set(kDst, type, kept++, before.Get(kSrc0, type, block * perBlock + lane % perBlock));
    }
  }
  ExpectUb(before, expected, [&] {
    EXPECT_EQ(gather(counts, count, params), kept);
    EXPECT_EQ(GetGatherMaskRemainCount(), static_cast<int64_t>(kept));
  });
}

TEST(GatherMask, PacksTheChosenElements) {
  ForTypes<kU16 | kU32, kU8 | kU16 | kU32>([]<class T>(T) {
    for (int round = 0; round < 4 * kRounds; ++round) {
      const uint8_t pattern = round % 2 == 0 ? 0 : round / 2 % 7 + 1;
      ExpectGathered(kTypeOf<T>, pattern, [&](bool counts, uint32_t count, GatherMaskParams params) {
        uint64_t kept = 0;
        pattern == 0 ? GatherMask(In<T>(kDst), In<T>(kSrc0), In<T>(kSrc1), counts, count, params, kept)
                     : GatherMask(In<T>(kDst), In<T>(kSrc0), pattern, counts, count, params, kept);
        return kept;
      });
    }
  });
  uint64_t kept = 0;
  ExpectFault(FaultKind::BadArgument, "1 to 7",
              [&] { GatherMask(In<half>(kDst), In<half>(kSrc0), 8, false, 0, {}, kept); });
}

// A scale of 11 significant bits, which the chip keeps, and some below them.
struct Scale {
  Number kept =
      std::ldexp(Number(RandomIn(1024, 2047)), -static_cast<int>(RandomIn(11, 19))) * (RandomIn(0, 1) ? 1 : -1);
  float given = static_cast<float>(kept * (1 + 0x1p-12));
  int16_t offset = static_cast<int16_t>(RandomIn(0, 511) - 256);
};

template <class T, bool usesTable, bool upperHalf>
void ExpectQuantized() {
  // To the model of a call, the results are as wide as the sources.
  ForEachCall(Type::Int16, Type::Int16, [](Call& call) {
    const Scale scales[16];
    const Ub before;
    Ub expected = before;
    for (const Lane& lane : call.Active()) {
      const Scale& scale = scales[usesTable ? lane.lane % 16 : 0];
      const Number exact =
          before.Value(kSrc0, Type::Int16, call.Index(kSrc0, Type::Int16, lane)) * scale.kept + scale.offset;
      const size_t to = call.Index(kDst, Type::Int16, lane) / 16 * 32 + (upperHalf ? 16 : 0) + lane.lane % 16;
      expected.Set(kDst, kTypeOf<T>, to, Encode(kTypeOf<T>, RoundTo(kTypeOf<T>, exact)));
    }
    ExpectUb(before, expected, call.Running([&](const Call&) {
      float factors[16];
      int16_t offsets[16];
      bool areSigned[16];
      for (int i = 0; i < 16; ++i)
        std::tie(factors[i], offsets[i], areSigned[i]) =
            std::tuple(scales[i].given, scales[i].offset, std::is_signed_v<T>);
      const LocalTensor<uint64_t> table(TPosition::VECCALC, kRegions * kRegionBytes, 16);
      usesTable ? SetDeqScale(table, {factors, offsets, areSigned}) : SetDeqScale(factors[0], offsets[0], areSigned[0]);
      if (call.Counted()) return CastDeq<T, int16_t, usesTable, upperHalf>(In<T>(kDst), In<int16_t>(kSrc0), call.count);
      CastDequant<T, int16_t, true, usesTable, upperHalf>(In<T>(kDst), In<int16_t>(kSrc0), call.Mask(), call.repeats,
                                                          call.Unary());
    }));
  });
}

TEST(CastDequant, FillsHalfOfEachBlock) {
  ExpectQuantized<int8_t, true, true>();
  ExpectQuantized<uint8_t, false, false>();
  ExpectFault(FaultKind::BadArgument, "must come first", [] { CastDeq(In<int8_t>(kDst), In<int16_t>(kSrc0), 16); });
}

TEST(Dequantize, ScalesInt32ToHalf) {
  for (const bool adds : {false, true}) {
    ForEachCall(Type::Float16, Type::Int32, [&](Call& call) {
      Ub before;
      for (uint32_t i = 0; i < 2 * kRegionBytes / 4; ++i) before.Set(kSrc0, Type::Int32, i, RandomIn(0, 99999) - 50000);
      Ub expected = before;
      for (const Lane& lane : call.Active()) {
        const auto source = [&](Region region) {
          return before.Value(region, Type::Int32, call.Index(region, Type::Int32, lane));
        };
        const Number exact = 0.375 * (adds ? Larger(source(kSrc0) + source(kSrc1), 0) : source(kSrc0));
        expected.Set(kDst, Type::Float16, call.Index(kDst, Type::Float16, lane),
                     Encode(Type::Float16, RoundTo(Type::Float16, exact)));
      }
      ExpectUb(before, expected, call.Running([&](const Call&) {
        const auto dst = In<half>(kDst);
        const auto a = In<int32_t>(kSrc0), b = In<int32_t>(kSrc1);
        SetDeqScale(half(0.375));
        if (call.Counted()) return adds ? AddDeqRelu(dst, a, b, call.count) : CastDeq(dst, a, call.count);
        adds ? AddDeqRelu<true>(dst, a, b, call.Mask(), call.repeats, call.Binary())
             : CastDeq(dst, a, call.Mask(), call.repeats, call.Unary());
      }));
    });
  }
}

#if __NPU_ARCH__ == 2201
TEST(GetReduceMaxMinCount, FindsTheWinnerOfAllRepeats) {
  ExpectRuns([] {
    const auto src = In<float>(kSrc0);
    std::vector<float> values(5UL * 64);
    for (size_t i = 0; i < values.size(); ++i) src.SetValue(i, values[i] = static_cast<float>(RandomIn(0, 99)));
    for (const bool largest : {false, true}) {
      largest ? WholeReduceMax(In<float>(kDst), src, 64, 5, 1, 1, 8)
              : WholeReduceMin(In<float>(kDst), src, 64, 5, 1, 1, 8);
      WholeReduceSum(In<float>(kDst), In<float>(kSrc1), 64, 1, 1, 1, 8);
      const auto winner = largest ? std::ranges::max_element(values) : std::ranges::min_element(values);
      float value, index;
      GetReduceMaxMinCount(value, index);
      EXPECT_EQ(value, *winner);
      EXPECT_EQ(__builtin_bit_cast(int32_t, index), winner - values.begin());
    }
  });
  half unused;
  ExpectFault(FaultKind::BadArgument, "must follow", [&] { GetReduceRepeatMaxMinSpr(unused, unused); });
}
#endif

// The bits of a record. Half of the scores are small whole numbers, so that many are equal.
uint64_t RandomRecord(Type type) {
  return RandomWord() << 32 | (RandomIn(0, 1) ? RandomElement(type) : Encode(type, Number(RandomIn(0, 6)) - 3));
}
// A NaN lies beyond the infinity of its sign.
std::pair<int, Number> ScoreOf(Type type, uint64_t record) {
  const Number score = Decode(type, record & UINT32_MAX);
  if (!std::isnan(score)) return {0, score};
  return {(record >> (BitsOf(type) - 1) & 1) != 0 ? -1 : 1, 0};
}
bool Precedes(Type type, uint64_t a, uint64_t b) { return ScoreOf(type, a) > ScoreOf(type, b); }
void SortRecords(Type type, uint64_t* first, size_t count) {
  for (size_t i = 1; i < count; ++i) {
    for (size_t at = i; at > 0 && Precedes(type, first[at], first[at - 1]); --at) std::swap(first[at], first[at - 1]);
  }
}
uint64_t* Records(Ub& ub, Region region) {
  return reinterpret_cast<uint64_t*>(&ub.bytes[size_t{region} * kRegionBytes]);
}

TEST(Sort, IsStableAndDescends) {
  ForTypes<kFloats, kFloats>([]<class T>(T) {
    for (const int repeats : {0, 1, 2, 3, 5, 8}) {
      Ub before;
      Ub expected = before;
      for (int i = 0; i < 32 * repeats; ++i) {
        const uint64_t record = Records(expected, kDst)[i] = RandomRecord(kTypeOf<T>);
        for (Ub* ub : {&before, &expected}) {
          ub->Set(kSrc0, kTypeOf<T>, i, record);
          ub->Set(kSrc1, Type::UInt32, i, record >> 32);
        }
      }
      const auto sort = [&](auto isFull) {
        LocalTensor<T> scores;
        Concat(scores, In<T>(kSrc0), In<T>(kExtra), 2 * repeats);
        Sort<T, isFull>(In<T>(kDst), scores, In<uint32_t>(kSrc1), In<T>(kExtra), repeats);
      };
      for (int first = 0; first < 32 * repeats; first += 32)
        SortRecords(kTypeOf<T>, Records(expected, kDst) + first, 32);
      ExpectUb(before, expected, [&] { Sort32(In<T>(kDst), In<T>(kSrc0), In<uint32_t>(kSrc1), repeats); });
      ExpectUb(before, expected, [&] { sort(std::false_type()); });
      SortRecords(kTypeOf<T>, Records(expected, kDst), 32UL * repeats);
      ExpectUb(before, expected, [&] { sort(std::true_type()); });
    }
  });
  ExpectFault(FaultKind::BadArgument, "but is -1",
              [] { Sort32(In<half>(kDst), In<half>(kSrc0), In<uint32_t>(kSrc1), -1); });
}

TEST(Extract, SplitsRecords) {
  ForTypes<kFloats, kFloats>([]<class T>(T) {
    Ub before;
    Ub expected = before;
    for (int i = 0; i < 3 * 32; ++i) {
      expected.Set(kDst, kTypeOf<T>, i, Records(before, kSrc0)[i]);
      expected.Set(kSrc1, Type::UInt32, i, Records(before, kSrc0)[i] >> 32);
    }
    ExpectUb(before, expected, [] { Extract(In<T>(kDst), In<uint32_t>(kSrc1), In<T>(kSrc0), 3); });
  });
}

// Sorted lists that lie side by side, and what taking the best of their heads gives.
struct Lists {
  Lists(Type type, uint32_t count, bool stops, uint32_t repeats) {
    for (uint16_t& length : lengths) length = repeats > 1 ? 21 : RandomIn(1, 60);
    std::partial_sum(lengths, lengths + 4, starts + 1);
    std::vector<uint64_t> merged;
    for (uint64_t* records = Records(before, kSrc0); repeats-- > 0; records += starts[4]) {
      std::generate_n(records, starts[4], [&] { return RandomRecord(type); });
      for (uint32_t list = 0; list < 4; ++list) SortRecords(type, records + starts[list], lengths[list]);
      std::fill_n(taken, 4, 0);
      const auto head = [&](uint32_t list) { return records[starts[list] + taken[list]]; };
      for (uint32_t left = starts[count]; left > 0; --left) {
        uint32_t best = count;
        for (uint32_t list = 0; list < count; ++list) {
          if (taken[list] < lengths[list] && (best == count || Precedes(type, head(list), head(best)))) best = list;
        }
        merged.push_back(head(best));
        if (++taken[best] == lengths[best] && stops) break;
      }
    }
    expected = before;
    std::ranges::copy(merged, Records(expected, kDst));
  }
  uint16_t lengths[4];
  uint32_t starts[5] = {};
  uint32_t taken[4];
  Ub before;
  Ub expected;
};

TEST(MrgSort, TakesTheBestHeadUntilTheListsOrOneOfThemEnd) {
  ForTypes<kFloats, kFloats>([]<class T>(T) {
    for (int round = 0; round < 2 * kRounds; ++round) {
      const uint16_t repeats = round == 0 ? 3 : 1, count = 4 - round % 3, validBits = (1 << count) - 1;
      const bool stops = round % 2 != 0;
      const Lists lists(kTypeOf<T>, count, stops, repeats);
      ExpectUb(lists.before, lists.expected, [&] {
        const auto list = [&](int number) { return In<T>(kSrc0)[GetSortOffset<T>(lists.starts[number])]; };
        const MrgSortSrcList sources(list(0), list(1), list(2), list(3));
        if (!stops) return MrgSort(In<T>(kDst), sources, {lists.lengths, false, validBits, repeats});
        uint32_t taken[4];
        MrgSort<T, true>(In<T>(kDst), sources, lists.lengths, taken, validBits, repeats);
        EXPECT_TRUE(std::ranges::equal(taken, lists.taken));
      });
    }
  });
  ExpectFault(FaultKind::BadArgument, "validBit", [] { MrgSort(In<half>(kDst), {}, {}); });
}

}  // namespace
}  // namespace kernel_test
