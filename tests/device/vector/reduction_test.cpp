// Reductions, down to the order of their additions and the index that wins a tie.
#include <numeric>

#include "support.h"

namespace kernel_test {
namespace {

using enum ReduceType;
using enum ReduceOrder;
using Numbers = std::vector<Number>;

struct Reference {
  Number Identity() const { return op == SUM ? 0 : RoundTo(type, op == MAX ? -INFINITY : INFINITY); }

  Number Combine(Number a, Number b) const {
    if (op != SUM) return op == MAX ? Larger(a, b) : Smaller(a, b);
    return IsFloat(type) ? RoundTo(type, a + b) : Decode(type, Encode(type, a) + Encode(type, b));
  }

  // Neighbours are combined, level by level.
  Number Tree(Numbers values) const {
    while (values.size() > 1) {
      if (values.size() % 2 != 0) values.push_back(Identity());
      for (size_t i = 0; i < values.size() / 2; ++i) values[i] = Combine(values[2 * i], values[2 * i + 1]);
      values.resize(values.size() / 2);
    }
    return values[0];
  }

  Type type;
  ReduceType op;
};

// Lanes that reduce to one result. Those that are masked off hold the identity.
struct Group {
  uint32_t IndexOf(Number value) const {
    return *std::find_if(active.begin(), active.end(),
                         [&](uint32_t i) { return values[i] == value || values[i] != values[i]; });
  }
  Numbers values;
  std::vector<uint32_t> active;
};

std::vector<Group> GroupsOf(const Reference& reference, const Ub& ub, const Call& call, uint32_t width) {
  const std::vector<Lane> lanes = call.Active();
  const uint32_t total = (lanes.back().repeat + 1) * call.perRepeat;
  if (width == 0) width = total;
  std::vector<Group> groups(total / width, {Numbers(width, reference.Identity())});
  for (const Lane& lane : lanes) {
    Group& group = groups[lane.serial / width];
    group.values[lane.serial % width] = ub.Value(kSrc0, reference.type, call.Index(kSrc0, reference.type, lane));
    group.active.push_back(lane.serial % width);
  }
  return groups;
}

// One NaN decides a result, so special values come in a round of their own. Another has many ties.
void ForEachInput(Type type, const std::function<void(const Ub&, Call&)>& body) {
  for (int round = 0; round < 3; ++round) {
    Ub ub;
    ub.Fill(kSrc0, type, round != 0);
    for (size_t i = 5; round == 2 && i < 8 * kRegionBytes / BitsOf(type); ++i)
      ub.Set(kSrc0, type, i, ub.Get(kSrc0, type, RandomIn(0, 4)));
    ForEachCall(
        type, type, [&](Call& call) { body(ub, call); }, 3);
  }
}

void Store(Ub& ub, Type type, size_t result, ReduceOrder order, const Group& group, Number value) {
  if (order == ORDER_ONLY_VALUE) return ub.Set(kDst, type, result, Encode(type, value));
  if (order == ORDER_ONLY_INDEX) return ub.Set(kDst, Type::UInt32, result, group.IndexOf(value));
  ub.Set(kDst, type, 2 * result + (order == ORDER_VALUE_INDEX ? 0 : 1), Encode(type, value));
  ub.Set(kDst, type, 2 * result + (order == ORDER_VALUE_INDEX ? 1 : 0), group.IndexOf(value));
}

enum class Scope { Pair, Block, Repeat };

void CheckGroups(const Reference& reference, Scope scope, ReduceOrder order, const Issuer& issue) {
  ForEachInput(reference.type, [&](const Ub& before, Call& call) {
    if (call.Counted()) call.form = Form::Leading, call.count = call.perRepeat;
    call.repeatStride[kDst] = RandomIn(1, 3);
    const uint32_t width = scope == Scope::Pair ? 2 : call.perRepeat / (scope == Scope::Block ? 8 : 1);
    const uint32_t perRepeat = call.perRepeat / width;
    const std::vector<Group> groups = GroupsOf(reference, before, call, width);
    Ub expected = before;
    for (size_t i = 0; i < groups.size(); ++i) {
      // Only the 950 writes the result of a group that is masked off.
      if (groups[i].active.empty() && (!kIs950 || call.form == Form::Counter)) continue;
      Store(expected, reference.type, i / perRepeat * call.repeatStride[kDst] * perRepeat + i % perRepeat, order,
            groups[i], reference.Tree(groups[i].values));
    }
    ExpectUb(before, expected, call.Running(issue), reference.type);
  });
}

Number Total(const Reference& reference, const Call& call, std::vector<Group> repeats) {
  const bool sums = reference.op == SUM;
  if (sums && kIs950 && (call.Counted() || call.form == Form::Counter) && repeats.size() <= 4) {
    for (size_t repeat = 1; repeat < repeats.size(); ++repeat) {
      for (uint32_t i = 0; i < call.perRepeat; ++i)
        repeats[0].values[i] = reference.Combine(repeats[0].values[i], repeats[repeat].values[i]);
    }
    repeats.resize(1);
  }
  Numbers partial;
  for (const Group& repeat : repeats) partial.push_back(reference.Tree(repeat.values));
  if (!sums || kIs950 || !call.Counted()) return reference.Tree(partial);
  return std::accumulate(partial.begin() + 1, partial.end(), partial[0],
                         [&](Number a, Number b) { return reference.Combine(a, b); });
}

void CheckAll(const Reference& reference, bool withIndex, const Issuer& issue) {
  ForEachInput(reference.type, [&](const Ub& before, Call& call) {
    call.blockStride[kSrc0] = 1;
    Ub expected = before;
    Store(expected, reference.type, 0, withIndex ? ORDER_VALUE_INDEX : ORDER_ONLY_VALUE,
          GroupsOf(reference, before, call, 0)[0],
          Total(reference, call, GroupsOf(reference, before, call, call.perRepeat)));
    ExpectUb(before, expected, call.Running(issue), reference.type);
  });
}

#define TENSORS In<T>(kDst), In<T>(kSrc0)
#define STRIDES c.repeatStride[kDst], c.blockStride[kSrc0], c.repeatStride[kSrc0]
#define GROUPS(Test, op, scope, ...)                                                                     \
  TEST(Reduce, Test) {                                                                                   \
    ForTypes<kFloats, kFloats | kInts16 | kInts32>([]<class T>(T) {                                      \
      CheckGroups({kTypeOf<T>, op}, Scope::scope, ORDER_ONLY_VALUE, [](const Call& c) { __VA_ARGS__; }); \
    });                                                                                                  \
  }
#define IN_EACH_ORDER(Test, op, ...)                                                                             \
  TEST(Reduce, Test) {                                                                                           \
    ForTypes<kFloats, kFloats | kInts16 | kInts32>([]<class T>(T) {                                              \
      for (const ReduceOrder order : {ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX}) \
        CheckGroups({kTypeOf<T>, op}, Scope::Repeat, order, [order](const Call& c) { __VA_ARGS__; });            \
    });                                                                                                          \
  }
#define WHOLE_TENSOR(Api, op)                                                               \
  TEST(Reduce, Api) {                                                                       \
    ForTypes<kFloats, kFloats | (kInts & ~kInts8)>([]<class T>(T) {                         \
      for (const bool indexed : {false, op != SUM}) {                                       \
        CheckAll({kTypeOf<T>, op}, indexed, [indexed](const Call& c) {                      \
          if (c.Counted()) return Api(TENSORS, In<T>(kExtra), c.count, indexed);            \
          Api(TENSORS, In<T>(kExtra), c.Mask(), c.repeats, c.repeatStride[kSrc0], indexed); \
        });                                                                                 \
      }                                                                                     \
    });                                                                                     \
  }

GROUPS(PairReduceSum, SUM, Pair, PairReduceSum(TENSORS, c.repeats, c.Mask(), STRIDES))
GROUPS(ReducePairElem, SUM, Pair, ReducePairElem<SUM>(TENSORS, c.Mask(), c.repeats, STRIDES))
GROUPS(BlockReduceSum, SUM, Block, BlockReduceSum(TENSORS, c.repeats, c.Mask(), STRIDES))
GROUPS(BlockReduceMax, MAX, Block, BlockReduceMax(TENSORS, c.repeats, c.Mask(), STRIDES))
GROUPS(BlockReduceMin, MIN, Block, BlockReduceMin(TENSORS, c.repeats, c.Mask(), STRIDES))
GROUPS(ReduceDataBlock, MAX, Block, ReduceDataBlock<MAX>(TENSORS, c.Mask(), c.repeats, STRIDES))
GROUPS(WholeReduceSum, SUM, Repeat, WholeReduceSum(TENSORS, c.Mask(), c.repeats, STRIDES))
GROUPS(ReduceRepeat, SUM, Repeat, ReduceRepeat<SUM>(TENSORS, c.Mask(), c.repeats, STRIDES))
IN_EACH_ORDER(WholeReduceMax, MAX, WholeReduceMax(TENSORS, c.Mask(), c.repeats, STRIDES, order))
IN_EACH_ORDER(WholeReduceMin, MIN, WholeReduceMin(TENSORS, c.Mask(), c.repeats, STRIDES, order))
WHOLE_TENSOR(ReduceSum, SUM)
WHOLE_TENSOR(ReduceMax, MAX)
WHOLE_TENSOR(ReduceMin, MIN)

TEST(Reduce, HalfOverflowsOnTheWay) {
  ExpectRuns([] {
    using T = half;
    for (int i = 0; i < 4; ++i) In<T>(kSrc0).SetValue(i, i < 2 ? 60000 : -30000);
    WholeReduceSum(TENSORS, 4, 1, 1, 1, 8);
    EXPECT_EQ(static_cast<float>(In<T>(kDst).GetValue(0)), INFINITY);
    SetCtrlSpr<48, 48>(0);
    WholeReduceSum(TENSORS, 4, 1, 1, 1, 8);
    EXPECT_EQ(static_cast<float>(In<T>(kDst).GetValue(0)), 65504 - 60000);
  });
}

TEST(Reduce, RegisterHoldsTheTotalOfAllRepeats) {
  ExpectRuns([] {
    using T = float;
    CreateVecIndex(In<T>(kSrc0), 0, 192);
    RepeatReduceSum(TENSORS, 3, 64, 0, 1, 2, 8);
    EXPECT_EQ(In<T>(kDst).GetValue(2), (64 + 127) * 32);
    EXPECT_EQ(GetAccVal<T>(), 191 * 96);
  });
}

#if __NPU_ARCH__ == 3510
TEST(Reduce, SumOfARepeatMayWiden) {
  ForTypes<kNone, kInts16>([]<class T>(T) {
    using Wide = std::conditional_t<std::is_signed_v<T>, int32_t, uint32_t>;
    ForEachInput(kTypeOf<T>, [](const Ub& before, Call& call) {
      if (call.Counted()) return;
      const std::vector<Group> repeats = GroupsOf({kTypeOf<T>, SUM}, before, call, call.perRepeat);
      Ub expected = before;
      for (size_t i = 0; i < repeats.size(); ++i)
        expected.Set(kDst, kTypeOf<Wide>, 2 * i,
                     Encode(kTypeOf<Wide>, Reference{kTypeOf<Wide>, SUM}.Tree(repeats[i].values)));
      ExpectUb(before, expected, call.Running([](const Call& c) {
        ReduceRepeat<SUM>(In<Wide>(kDst), In<T>(kSrc0), c.Mask(), c.repeats, 2, c.blockStride[kSrc0],
                          c.repeatStride[kSrc0]);
      }));
    });
  });
}
#endif

}  // namespace
}  // namespace kernel_test
