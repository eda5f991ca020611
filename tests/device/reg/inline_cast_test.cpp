// The inline conversions against the device's loops, which the tests of tensors hold to the formats.
#include <cstring>

#include "machine.h"
#include "simd/simd.h"

namespace kernel_test::inline_casts {
namespace {

using asctwin::Register;
constexpr uint32_t kLanes = asctwin::kRegisterBytes / sizeof(float);

template <class To, class From>
To ByDevice(From value, asctwin::Overflow overflow) {
  To result;
  asctwin::simd::FindConvert(kTypeOf<To>, kTypeOf<From>, asctwin::Rounding::None, overflow)(&result, &value, 1);
  return result;
}

template <class From, int kPart>
void CheckEveryPattern() {
  for (uint32_t first = 0; first < 0x10000; first += kLanes) {
    std::array<uint16_t, 2 * kLanes> narrow;
    narrow.fill(0xFFFF);
    for (uint32_t i = 0; i < kLanes; ++i) narrow[2 * i + kPart] = first + i;
    Register lanes;
    std::memcpy(lanes.bytes, narrow.data(), sizeof narrow);
    asctwin::lanes::WidenFloat16<From, kPart>(lanes, lanes);
    const auto wide = std::bit_cast<std::array<float, kLanes>>(lanes.bytes);
    for (uint32_t i = 0; i < kLanes; ++i) {
      const auto expected = ByDevice<float>(From::FromBits(first + i), asctwin::Overflow::Natural);
      if (std::isnan(expected))
        ASSERT_TRUE(std::isnan(wide[i])) << first + i;
      else
        ASSERT_EQ(std::bit_cast<uint32_t>(wide[i]), std::bit_cast<uint32_t>(expected)) << first + i;
    }
  }
}

TEST(InlineCast, WidensEveryPattern) {
  CheckEveryPattern<half, 0>();
  CheckEveryPattern<half, 1>();
  CheckEveryPattern<bfloat16_t, 0>();
  CheckEveryPattern<bfloat16_t, 1>();
}

// Every sign, exponent and first five bits, exactly and one step to either side. That covers each tie.
template <class To, int kPart>
void CheckAroundTies() {
  constexpr int kLowBits = 18;
  for (const int step : {-1, 0, 1}) {
    for (uint32_t first = 0; first < 1U << (32 - kLowBits); first += kLanes) {
      std::array<uint32_t, kLanes> wide;
      for (uint32_t i = 0; i < kLanes; ++i) wide[i] = ((first + i) << kLowBits) + step;
      Register lanes;
      std::memcpy(lanes.bytes, wide.data(), sizeof wide);
      asctwin::lanes::NarrowToFloat8<To, kPart>(lanes, lanes);
      const auto placed = std::bit_cast<std::array<uint32_t, kLanes>>(lanes.bytes);
      for (uint32_t i = 0; i < kLanes; ++i) {
        const To expected = ByDevice<To>(std::bit_cast<float>(wide[i]), asctwin::Overflow::Saturate);
        ASSERT_EQ(placed[i], uint32_t{std::bit_cast<uint8_t>(expected)} << 8 * kPart) << std::hex << wide[i];
      }
    }
  }
}

TEST(InlineCast, NarrowsAroundEveryTie) {
  CheckAroundTies<fp8_e4m3fn_t, 0>();
  CheckAroundTies<fp8_e4m3fn_t, 3>();
  CheckAroundTies<fp8_e5m2_t, 1>();
  CheckAroundTies<fp8_e5m2_t, 2>();
}

}  // namespace
}  // namespace kernel_test::inline_casts
