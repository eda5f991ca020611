// Instructions that compare, select, fill and rearrange.
#include <bit>

#include "support.h"

namespace kernel_test {
namespace {

constexpr TypeSet kWords = kNumbers & ~kInts8 & ~kInts64;

// Each active lane of the destination must get the bits that `result` returns.
void CheckLanes(Type type, const std::function<uint64_t(const Ub&, const Call&, const Lane&)>& result,
                const Issuer& issue) {
  const Ub before;
  ForEachCall(type, type, [&](Call& call) {
    Ub expected = before;
    for (const Lane& lane : call.Active())
      expected.Set(kDst, type, call.Index(kDst, type, lane), result(before, call, lane));
    ExpectUb(before, expected, call.Running(issue));
  });
}

uint64_t SourceOf(const Ub& ub, Region region, Type type, const Call& call, const Lane& lane) {
  return ub.Get(region, type, call.Index(region, type, lane));
}

bool Holds(CMPMODE mode, Number a, Number b) {
  const bool answers[] = {(a < b), (a > b), a == b, a <= b, a >= b, kIs950 ? a != b : std::islessgreater(a, b)};
  return answers[static_cast<int>(mode)];
}

void CheckCompare(Type type, bool withScalar, void (*issue)(const Call&, CMPMODE)) {
  Ub before;
  before.Fill(kSrc0, type);
  before.Fill(kSrc1, type);
  for (const CMPMODE mode : {CMPMODE::LT, CMPMODE::GT, CMPMODE::EQ, CMPMODE::LE, CMPMODE::GE, CMPMODE::NE}) {
    ForEachCall(
        type, type,
        [&](Call& call) {
          // The 910B ignores the mask, and drops what a count has beyond whole repeats.
          Call effective = call;
          if (!kIs950 && call.Counted()) {
            effective.count -= call.count % call.perRepeat;
          } else if (!kIs950) {
            if (call.form == Form::Counter) effective.repeats = (call.count + call.perRepeat - 1) / call.perRepeat;
            effective.form = Form::Leading;
            effective.count = call.perRepeat;
          }
          const std::vector<Lane> lanes = effective.Active();
          const Kernel kernel = call.Running([&](const Call& c) {
            // Its counter is the one that the core already has.
            if (!kIs950 && c.form == Form::Counter) SetVectorMask<half, MaskMode::COUNTER>(c.count);
            issue(c, mode);
          });
          if (!kIs950 && type == Type::Int32 && mode != CMPMODE::EQ && !lanes.empty())
            return (void)ExpectFault(FaultKind::BadArgument, "only has CMPMODE::EQ", kernel);

          // Lanes that are masked off give 0, up to the last byte that a repeat uses.
          Ub expected = before;
          for (const Lane& lane : lanes)
            std::memset(&expected.bytes[(lane.serial - lane.lane) / 8], 0, lane.lane / 8 + 1);
          for (const Lane& lane : lanes) {
            const Number a = Decode(type, SourceOf(before, kSrc0, type, call, lane));
            const Number b = Decode(type, withScalar ? call.scalar : SourceOf(before, kSrc1, type, call, lane));
            expected.Set(kDst, Type::Bit, lane.serial, Holds(mode, a, b));
          }
          ExpectUb(before, expected, kernel);
        },
        3);
  }
}

#define DST In<T>(kDst)
#define SRC0 In<T>(kSrc0)
#define SRC1 In<T>(kSrc1)
#define BITS In<uint8_t>(kExtra)

constexpr TypeSet kComparable = kNumbers | kF64;

TEST(Compare, Tensors) {
  ForTypes<kFloats | kI32, kComparable>([]<class T>(T) {
    CheckCompare(kTypeOf<T>, false, [](const Call& c, CMPMODE mode) {
      if (c.Counted()) return Compare(In<uint8_t>(kDst), SRC0, SRC1, mode, c.count);
      Compare(In<uint8_t>(kDst), SRC0, SRC1, mode, c.Mask(), c.repeats, c.Binary());
    });
  });
}

TEST(Compare, WithScalar) {
  ForTypes<kFloats | kI32, kComparable>([]<class T>(T) {
    CheckCompare(kTypeOf<T>, true, [](const Call& c, CMPMODE mode) {
      if (c.Counted()) return Compares(In<uint8_t>(kDst), SRC0, c.Scalar<T>(), mode, c.count);
      CompareScalar(In<uint8_t>(kDst), SRC0, c.Scalar<T>(), mode, c.Mask(), c.repeats, c.Unary());
    });
  });
}

TEST(Compare, RegisterFeedsSelect) {
  constexpr Type kType = Type::Float16;
  Ub before;
  before.Fill(kSrc0, kType);
  before.Fill(kSrc1, kType);
  Ub expected = before;
  for (int i = 0; i < 128; ++i) {
    const bool less = before.Value(kSrc0, kType, i) < before.Value(kSrc1, kType, i);
    expected.Set(kExtra, Type::Bit, i, less);
    expected.Set(kDst, kType, i, before.Get(less ? kSrc0 : kSrc1, kType, i));
  }
  ExpectUb(before, expected, [] {
    using T = half;
    Compare(SRC0, SRC1, CMPMODE::LT, 128, {});
    GetCmpMask(BITS);
    SetCmpMask(SRC0);
    SetCmpMask(BITS);
    Select<T, SELMODE::VSEL_CMPMASK_SPR>(DST, SRC0, SRC1, 1, {});
  });
}

void CheckSelect(Type type, SELMODE mode, const Issuer& issue) {
  const auto result = [=](const Ub& ub, const Call& call, const Lane& lane) {
    if (ub.Get(kExtra, Type::Bit, mode == SELMODE::VSEL_CMPMASK_SPR ? lane.lane : lane.serial) != 0)
      return SourceOf(ub, kSrc0, type, call, lane);
    return mode == SELMODE::VSEL_TENSOR_SCALAR_MODE ? call.scalar : SourceOf(ub, kSrc1, type, call, lane);
  };
  CheckLanes(type, result, issue);
}

TEST(Select, BetweenTensors) {
  ForTypes<kFloats, kNumbers>([]<class T>(T) {
    for (const SELMODE mode : {SELMODE::VSEL_CMPMASK_SPR, SELMODE::VSEL_TENSOR_TENSOR_MODE}) {
      CheckSelect(kTypeOf<T>, mode, [mode](const Call& c) {
        if (c.Counted()) return Select(DST, BITS, SRC0, SRC1, mode, c.count);
        Select(DST, BITS, SRC0, SRC1, mode, c.Mask(), c.repeats, c.Binary());
      });
    }
  });
}

TEST(Select, BetweenTensorAndScalar) {
  ForTypes<kFloats, kNumbers>([]<class T>(T) {
    static constexpr SELMODE kMode = SELMODE::VSEL_TENSOR_SCALAR_MODE;
    CheckSelect(kTypeOf<T>, kMode, [](const Call& c) {
      if (c.Counted()) return Select(DST, BITS, SRC0, c.Scalar<T>(), kMode, c.count);
      Select(DST, BITS, SRC0, c.Scalar<T>(), kMode, c.Mask(), c.repeats, c.Binary());
    });
  });
}

TEST(Select, WithTheScalarInTheCompareRegister) {
  ForTypes<kFloats, kFloats>([]<class T>(T) {
    const auto result = [](const Ub& ub, const Call& call, const Lane& lane) {
      return ub.Get(kExtra, Type::Bit, lane.serial) != 0 ? SourceOf(ub, kSrc0, kTypeOf<T>, call, lane)
                                                         : ub.Get(kSrc1, kTypeOf<T>, 0);
    };
    CheckLanes(kTypeOf<T>, result, [](const Call& c) {
      if (c.Counted()) SetMaskCount();
      if (c.form == Form::Leading)
        SetVectorMask<T>(c.count);
      else
        SetVectorMask<T>(c.bits[1], c.form == Form::Bits ? c.bits[0] : c.count);
      SetCmpMask(SRC1);
      Select(DST, BITS, SRC0, c.repeats, c.Counted() ? BinaryRepeatParams() : c.Binary());
    });
  });
}

TEST(Move, Duplicate) {
  ForTypes<kWords, kNumbers>([]<class T>(T) {
    const auto result = [](const Ub&, const Call& call, const Lane&) { return call.scalar; };
    CheckLanes(kTypeOf<T>, result, [](const Call& c) {
      if (c.Counted()) return Duplicate(DST, c.Scalar<T>(), c.count);
      Duplicate(DST, c.Scalar<T>(), c.Mask(), c.repeats, c.blockStride[0], c.repeatStride[0]);
    });
  });
}

TEST(Move, Copy) {
  const Ub before;
  ForTypes<kWords, kNumbers>([&]<class T>(T) {
    ForEachCall(kTypeOf<T>, kTypeOf<T>, [&](Call& call) {
      if (call.form == Form::Counter) call.form = Form::Count;
      Ub expected = before;
      for (const Lane& lane : call.Active())
        expected.Set(kDst, kTypeOf<T>, call.Index(kDst, kTypeOf<T>, lane),
                     SourceOf(before, kSrc0, kTypeOf<T>, call, lane));
      ExpectUb(before, expected, call.Running([](const Call& c) {
        if (!c.Counted())
          return Copy(DST, SRC0, c.Mask(), c.repeats,
                      {c.blockStride[0], c.blockStride[1], c.repeatStride[0], c.repeatStride[1]});
        if constexpr (kIs950) return Copy(DST, SRC0, c.count);
        SetMaskCount();
        Copy(DST, SRC0, c.count, 1, {});
      }));
    });
  });
}

TEST(Move, CopyCountsTheElementsOfEachRepeat) {
  using T = int32_t;
  const Ub before;
  for (int round = 0; round < 20; ++round) {
    const uint32_t count = RandomIn(1, 160);
    const uint8_t repeats = RandomIn(0, 3);
    const CopyRepeatParams steps(RandomIn(1, 2), RandomIn(0, 4), 40, RandomIn(0, 20));
    Ub expected = before;
    for (uint32_t repeat = 0; repeat < repeats; ++repeat) {
      for (uint32_t i = 0; i < count; ++i) {
        expected.Set(
            kDst, Type::Int32, (repeat * steps.dstRepeatSize + i / 8 * steps.dstStride) * 8 + i % 8,
            before.Get(kSrc0, Type::Int32, (repeat * steps.srcRepeatSize + i / 8 * steps.srcStride) * 8 + i % 8));
      }
    }
    ExpectUb(before, expected, [&] {
      SetMaskCount();
      SetVectorMask<T, MaskMode::COUNTER>(count);
      Copy<T, false>(DST, SRC0, MASK_PLACEHOLDER, repeats, steps);
    });
  }
}

void CheckIndices(Type type, bool onlyCounted, const Issuer& issue) {
  const Ub before;
  ForEachCall(
      type, type,
      [&](Call& call) {
        if (onlyCounted) call.form = Form::Count;
        Ub expected = before;
        for (const Lane& lane : call.Active()) {
          const float sum = static_cast<float>(Decode(type, call.scalar)) + static_cast<float>(lane.serial);
          expected.Set(kDst, type, call.Index(kDst, type, lane),
                       IsFloat(type) ? Encode(type, RoundTo(type, sum)) : call.scalar + lane.serial);
        }
        ExpectUb(before, expected, call.Running(issue), type);
      },
      16);
}

TEST(Move, CreateVecIndex) {
  ForTypes<kFloats | kI16 | kI32, kFloats | kI8 | kI16 | kI32 | kI64>([]<class T>(T) {
    static constexpr bool kOnlyCounted = sizeof(T) == 1 || sizeof(T) == 8;
    CheckIndices(kTypeOf<T>, kOnlyCounted, [](const Call& c) {
      if (c.Counted()) return CreateVecIndex(DST, c.Scalar<T>(), c.count);
      if constexpr (!kOnlyCounted)
        CreateVecIndex(DST, c.Scalar<T>(), c.Mask(), c.repeats, c.blockStride[0], c.repeatStride[0]);
    });
  });
}

// Brcb and Gatherb fill whole repeats, whatever the mask.
void CheckBlocks(Type type, const Ub& before, const std::function<size_t(const Lane&)>& source, const Issuer& issue) {
  ForEachCall(type, type, [&](Call& call) {
    call.form = Form::Leading;
    call.count = call.perRepeat;
    Ub expected = before;
    for (const Lane& lane : call.Active())
      expected.Set(kDst, type, call.Index(kDst, type, lane), before.Get(kSrc0, type, source(lane)));
    ExpectUb(before, expected, call.Running(issue));
  });
}

TEST(Move, Brcb) {
  ForTypes<kWords, kNumbers>([]<class T>(T) {
    const auto source = [](const Lane& lane) { return lane.serial / (32 / sizeof(T)); };
    CheckBlocks(kTypeOf<T>, {}, source, [](const Call& c) {
      Brcb(DST, SRC0, c.repeats, {c.blockStride[0], c.repeatStride[0]});
    });
  });
}

constexpr uint32_t kBase = 64;

// Byte offsets in kExtra, which are multiples of `unit` and stay in a region when added to kBase.
Ub WithOffsets(uint32_t unit) {
  Ub ub;
  for (uint32_t i = 0; i < kRegionBytes / 4; ++i)
    ub.Set(kExtra, Type::UInt32, i, RandomIn(0, (kRegionBytes - kBase) / unit - 1) * unit);
  return ub;
}

TEST(Move, Gatherb) {
  ForTypes<kWords, kNumbers>([]<class T>(T) {
    const Ub before = WithOffsets(32);
    const auto source = [&](const Lane& lane) {
      constexpr size_t kPerBlock = 32 / sizeof(T);
      return before.Get(kExtra, Type::UInt32, lane.serial / kPerBlock) / sizeof(T) + lane.serial % kPerBlock;
    };
    CheckBlocks(kTypeOf<T>, before, source, [](const Call& c) {
      Gatherb(DST, SRC0, In<uint32_t>(kExtra), c.repeats, {c.blockStride[0], c.repeatStride[0]});
    });
  });
}

void CheckIndexed(Type type, bool scatters, const Issuer& issue) {
  const uint32_t size = BitsOf(type) / 8;
  const Ub before = WithOffsets(size);
  ForEachCall(type, type, [&](Call& call) {
    call.blockStride[kDst] = call.blockStride[kSrc0] = 1;
    call.count = std::min(call.count, kRegionBytes / 4);
    Ub expected = before;
    for (const Lane& lane : call.Active()) {
      const size_t chosen = (kBase + before.Get(kExtra, Type::UInt32, lane.serial)) / size;
      const size_t walked = call.Index(scatters ? kSrc0 : kDst, type, lane);
      expected.Set(kDst, type, scatters ? chosen : walked, before.Get(kSrc0, type, scatters ? walked : chosen));
    }
    ExpectUb(before, expected, call.Running(issue));
  });
}

TEST(Move, Gather) {
  ForTypes<kWords, kNumbers>([]<class T>(T) {
    CheckIndexed(kTypeOf<T>, false, [](const Call& c) {
      if (c.Counted()) return Gather(DST, SRC0, In<uint32_t>(kExtra), kBase, c.count);
      Gather(DST, SRC0, In<uint32_t>(kExtra), kBase, c.Mask(), c.repeats, c.repeatStride[kDst]);
    });
  });
}

TEST(Move, GatherFromBeforeTheUbFailsWhereverItsLargestOffsetLies) {
  const auto gather = [](int32_t start) {
    const auto offsets = In<uint32_t>(kExtra);
    Duplicate(offsets.ReinterpretCast<int32_t>(), 0, 8);
    offsets.SetValue(1, 64);
    Gather(In<float>(kDst), LocalTensor<float>(TPosition::VECCALC, 0, 64)[start], offsets, 0, 8);
  };
  ExpectFault(FaultKind::OutOfBounds, "Gather reads UB bytes [-32", [&] { gather(-8); });
  ExpectRuns([&] { gather(0); });
}

#if __NPU_ARCH__ == 3510
TEST(Move, Scatter) {
  ForTypes<kNone, kNumbers>([]<class T>(T) {
    CheckIndexed(kTypeOf<T>, true, [](const Call& c) {
      if (c.Counted()) return Scatter(DST, SRC0, In<uint32_t>(kExtra), kBase, c.count);
      Scatter(DST, SRC0, In<uint32_t>(kExtra), kBase, c.Mask(), c.repeats, c.repeatStride[kSrc0]);
    });
  });
}

TEST(Compare, GivesAllBitsOfStridedRepeatsOfBytes) {
  using T = int8_t;
  for (const uint16_t blockStride : {1, 2}) {
    const Ub before;
    Ub expected = before;
    for (int i = 0; i < 512; ++i) {
      const int source = i / 256 * 512 + i % 256 / 32 * 32 * blockStride + i % 32;
      expected.Set(kExtra, Type::Bit, i,
                   before.Value(kSrc0, Type::Int8, source) < before.Value(kSrc1, Type::Int8, i) ? 1 : 0);
    }
    ExpectUb(before, expected, [=] {
      // No function of the API has both a count and strides, but the instruction does.
      auto compare = asctwin::Contiguous("Compare", asctwin::Op::Compare, 0, asctwin::Counted(512), SRC0, SRC0, SRC1);
      compare.src[0].blockStride = blockStride;
      compare.src[0].repeatStride = 16;
      asctwin::IssueCompare<T>(compare, asctwin::BitsIn(BITS), CMPMODE::LT);
    });
  }
}

TEST(Move, ScalarFromATensorOrFirst) {
  using T = int16_t;
  const Ub before;
  Ub expected = before;
  for (int i = 0; i < 300; ++i) {
    expected.Set(kSrc1, Type::Int16, i, before.Get(kSrc0, Type::Int16, 3));
    expected.Set(kDst, Type::Int16, i, before.Get(kExtra, Type::Bit, i) != 0 ? 7 : before.Get(kSrc0, Type::Int16, i));
  }
  ExpectUb(before, expected, [] {
    Duplicate(SRC1, SRC0[3], 300);
    Select(DST, BITS, 7, SRC0, SELMODE::VSEL_TENSOR_SCALAR_MODE, 300);
  });
}

TEST(Select, AndComparesTakeTheScalarOnEitherSide) {
  using T = int16_t;
  constexpr Type kType = Type::Int16;
  static constexpr BinaryConfig kLeft{0}, kRight{1};
  static constexpr SELMODE kMode = SELMODE::VSEL_TENSOR_SCALAR_MODE;
  Ub before;
  before.Set(kSrc1, kType, 0, 7);
  // Each makes the smaller of kSrc0 and 7, in 256 elements.
  const Kernel kernels[] = {
      [] {
        Compares(BITS, SRC0, SRC1[0], CMPMODE::LT, 256);
        Select<BinaryDefaultType, uint8_t, kRight>(DST, BITS, SRC0, SRC1[0], kMode, 256);
      },
      [] {
        Compares(BITS, 7, SRC0, CMPMODE::GT, 256);
        Select<BinaryDefaultType, uint8_t, true, kRight>(DST, BITS, SRC0, SRC1[0], kMode, 128, 2, {1, 1, 0, 8, 8, 0});
      },
      [] {
        Compares<BinaryDefaultType, BinaryDefaultType, true, kLeft>(BITS, SRC1[0], SRC0, CMPMODE::LE, 128, 2, {});
        Select<BinaryDefaultType, uint8_t, true, kLeft>(DST, BITS, SRC1[0], SRC0, kMode, 128, 2, {1, 0, 1, 8, 0, 8});
      },
      [] {
        Compares(BITS, 7, SRC0, CMPMODE::LE, 128, 2, {});
        Select(DST, BITS, 7, SRC0, kMode, 128, 2, {});
      },
  };
  Ub expected = before;
  for (int i = 0; i < 256; ++i) {
    expected.Set(kDst, kType, i, Encode(kType, Smaller(before.Value(kSrc0, kType, i), 7)));
    expected.Set(kExtra, Type::Bit, i, 0);
  }
  for (const Kernel& kernel : kernels) {
    ExpectUb(before, expected, [&] {
      kernel();
      Duplicate(In<T>(kExtra), 0, 16);
    });
  }
}

template <class T>
void CheckMovesOfSmallNumbers() {
  constexpr Type kType = kTypeOf<T>;
  constexpr uint32_t kPerRepeat = 2048 / BitsOf(kType);
  const Ub before;
  for (const Form form : {Form::Count, Form::Leading}) {
    const Call call{form, kPerRepeat, (form == Form::Leading ? 1 : 3) * kPerRepeat - 42, {}, 3, {2, 1}, {17, 5}};
    Ub expected = before;
    for (const Lane& lane : call.Active())
      expected.Set(kDst, kType, call.Index(kDst, kType, lane), SourceOf(before, kSrc0, kType, call, lane));
    std::memset(&expected.bytes[kExtra * kRegionBytes], 0x5A, 70 * BitsOf(kType) / 8);
    ExpectUb(before, expected, call.Running([](const Call& c) {
      c.Counted() ? Copy(DST, SRC0, c.count) : Copy(DST, SRC0, c.count, c.repeats, {2, 1, 17, 5});
      Duplicate(In<T>(kExtra), std::bit_cast<T>(uint8_t{0x5A}), 70);
    }));
  }
}

TEST(Move, ComplexNumbers) {
  using T = complex64;
  const Gm out(5 * sizeof(T));
  ExpectRuns([&] {
    Duplicate(SRC0, T(1, -2.5), 5);
    SRC0.SetValue(4, 7);
    DataCopyPad(out.Tensor<T>(), SRC0, DataCopyExtParams(1, 5 * sizeof(T), 0, 0, 0));
  });
  EXPECT_EQ(std::vector(out.As<float>() + 6, out.As<float>() + 10), std::vector({1.0F, -2.5F, 7.0F, 0.0F}));
}

TEST(Move, SmallNumbers) {
  CheckMovesOfSmallNumbers<int8_t>();
  CheckMovesOfSmallNumbers<hifloat8_t>();
  CheckMovesOfSmallNumbers<fp8_e8m0_t>();
  CheckMovesOfSmallNumbers<fp4x2_e2m1_t>();
  ExpectFault(FaultKind::BadArgument, "float4_e1m2 elements come in pairs",
              [] { Duplicate(In<fp4x2_e1m2_t>(kDst), 0, 3); });
  ExpectFault(FaultKind::BadArgument, "with a mask of bits is not supported yet", [] {
    const uint64_t bits[] = {1, 1};
    Copy(In<int8_t>(kDst), In<int8_t>(kSrc0), bits, 1, {});
  });
}
#endif

}  // namespace
}  // namespace kernel_test
