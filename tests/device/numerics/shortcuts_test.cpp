// The loops for ordinary values give the bytes of the plain ones, which are all that a single element reaches.
#include "simd/simd.h"
#include "support.h"

namespace kernel_test {
namespace {

namespace simd = asctwin::simd;
using asctwin::Op;

constexpr size_t kShortcutLanes = 200;

// Any patterns; in half of the arrays only positive ones, and no special value before a random place.
Bytes MostlyOrdinary(Type type) {
  const size_t size = BitsOf(type) / 8;
  const bool positive = RandomIn(0, 1) == 0;
  const auto ordinary = static_cast<size_t>(RandomIn(0, kShortcutLanes));
  const Number specials[] = {0.0, -0.0, INFINITY, -INFINITY, NAN, 0x1p-130, 0x1p-20};
  Bytes bytes(kShortcutLanes * size);
  for (size_t lane = 0; lane < kShortcutLanes; ++lane) {
    uint64_t bits = RandomWord() >> (64 - 8 * size + (positive ? 1 : 0));
    if (RandomIn(0, 7) == 0 && (!positive || lane >= ordinary)) bits = Encode(type, specials[RandomIn(0, 3)]);
    if (RandomIn(0, 3) == 0 && lane >= ordinary) bits = Encode(type, specials[RandomIn(4, 6)]);
    // A tie, for what rounds floats to 16 bits.
    if (RandomIn(0, 7) == 0 && size == 4) bits = (bits & ~0xFFFF) | 0x8000;
    std::memcpy(&bytes[lane * size], &bits, size);
  }
  return bytes;
}

template <class Apply>
void ExpectSameOneByOne(Type to, Type from, Apply apply) {
  const Bytes source = MostlyOrdinary(from);
  Bytes together(kShortcutLanes * BitsOf(to) / 8);
  Bytes apart = together;
  apply(together.data(), source.data(), kShortcutLanes);
  for (size_t lane = 0; lane < kShortcutLanes; ++lane)
    apply(&apart[lane * BitsOf(to) / 8], &source[lane * BitsOf(from) / 8], 1);
  ASSERT_TRUE(together == apart) << Name(from) << " to " << Name(to);
}

TEST(Shortcuts, GiveTheBytesOfThePlainLoops) {
  ForEachTarget([] {
    for (int round = 0; round < 200; ++round) {
      for (const Type type : {Type::Float32, Type::Float16, Type::BFloat16}) {
        const Bytes scalars = MostlyOrdinary(type);
        const simd::Loop extreme = simd::FindElementwise(round % 2 == 0 ? Op::Max : Op::Min, type);
        ExpectSameOneByOne(type, type, [&](void* dst, const void* src, size_t count) {
          extreme(dst, {src}, {scalars.data(), true}, count);
        });
      }
      const simd::Loop logarithm = simd::FindElementwise(Op::Ln, Type::Float32, round % 2 == 0);
      ExpectSameOneByOne(Type::Float32, Type::Float32,
                         [&](void* dst, const void* src, size_t count) { logarithm(dst, {src}, {}, count); });
      ExpectSameOneByOne(Type::BFloat16, Type::Float32,
                         simd::FindConvert(Type::BFloat16, Type::Float32, asctwin::Rounding::NearestEven));
    }
  });
}

}  // namespace
}  // namespace kernel_test
