// What the kernel tests share: reference numbers, launches, and a lane-by-lane model of masks and strides.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <string>
#include <vector>

#include "device/launch/launch.h"
#include "kernel_operator.h"

namespace kernel_test {

using namespace AscendC;
using namespace asctwin::types;
using asctwin::BitsOf, asctwin::FaultKind, asctwin::LaunchResult, asctwin::TypeSet;
constexpr bool kIs950 = __NPU_ARCH__ == 3510;
using Type = asctwin::ElementType;
using Bytes = std::vector<uint8_t>;
using Kernel = std::function<void()>;
// Holds every value of every element type exactly.
using Number = long double;

template <class T>
constexpr Type kTypeOf = asctwin::ElementTypeOf<T>();

// Calls `visit` with a value of each type that this chip's set holds.
template <TypeSet on910B, TypeSet on950, class Visit>
void ForTypes(Visit visit) {
  const auto one = [&]<class T>(T value) {
    if constexpr (asctwin::ChipHas<T>(on910B, on950)) visit(value);
  };
  std::apply([&](auto... values) { (one(values), ...); },
             std::tuple<half, bfloat16_t, float, double, int4b_t, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t,
                        int64_t, uint64_t>());
}

// Reference numbers, which share no code with the library.
std::string Name(Type type);
bool IsFloat(Type type);
Number SmallestNormal(Type type);
Number UlpAt(Type type, Number value);
Number RoundToWhole(Number value, RoundMode mode);
// Integers saturate.
Number RoundTo(Type type, Number value, RoundMode mode = RoundMode::CAST_RINT);
Number Decode(Type type, uint64_t bits);
// Takes a value that the type holds. The pattern it gives for NaN stands for any NaN in ExpectUb.
uint64_t Encode(Type type, Number value);
// NaN wins, and -0 is below +0.
Number Larger(Number a, Number b);
Number Smaller(Number a, Number b);

// Every test starts from the same seed.
uint64_t RandomWord();
uint32_t RandomIn(uint32_t lowest, uint32_t highest);
// Tame values are finite and of similar size. The others include every special value.
uint64_t RandomElement(Type type, bool tame = false);

void ForEachTarget(const std::function<void()>& body);
// Every launch is watched by a FootprintOracle.
LaunchResult Launch(const Kernel& kernel, uint32_t blocks = 1, asctwin::CoresPerBlock cores = {});
void ExpectRuns(const Kernel& kernel, uint32_t blocks = 1, asctwin::CoresPerBlock cores = {});
asctwin::Fault ExpectFault(FaultKind kind, const std::string& words, const Kernel& kernel, uint32_t blocks = 1);

// Zeroed device memory.
class Gm {
 public:
  explicit Gm(size_t bytes);
  explicit Gm(const Bytes& contents);
  Gm(const Gm&) = delete;
  ~Gm();
  Bytes Contents() const { return {data_, data_ + bytes_}; }
  template <class T>
  T* As() const {
    return reinterpret_cast<T*>(data_);
  }
  template <class T>
  GlobalTensor<T> Tensor() const {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(As<T>(), bytes_ / sizeof(T));
    return tensor;
  }

 private:
  uint8_t* data_;
  size_t bytes_;
};

// The tests divide the start of the UB into these regions.
enum Region { kDst, kSrc0, kSrc1, kExtra, kRegions };
constexpr uint32_t kRegionBytes = 4096;

template <class T>
LocalTensor<T> In(Region region) {
  return {TPosition::VECCALC, region * kRegionBytes, static_cast<uint32_t>(asctwin::ElementsInBytes<T>(kRegionBytes))};
}

// The contents of the regions. They start as random bytes.
struct Ub {
  Ub();
  void Fill(Region region, Type type, bool tame = false);
  uint64_t Get(Region region, Type type, size_t index) const;
  void Set(Region region, Type type, size_t index, uint64_t bits);
  Number Value(Region region, Type type, size_t index) const { return Decode(type, Get(region, type, index)); }
  Bytes bytes;
};

// On every SIMD target, `kernel` must turn `before` into `expected`. `results` is the type in kDst, and `ulps` is how
// far a result may be from the expected one.
void ExpectUb(const Ub& before, const Ub& expected, const Kernel& kernel, Type results = Type::UInt8, int ulps = 0);

enum class Form { Count, Leading, Bits, Counter };

struct Lane {
  uint32_t repeat;
  uint32_t lane;
  uint32_t serial;  // Counted from the first lane of the first repeat.
};

// The mask, repeats and strides of one call.
struct Call {
  bool Counted() const { return form == Form::Count; }
  asctwin::Mask Mask() const;
  UnaryRepeatParams Unary() const { return {blockStride[0], blockStride[1], repeatStride[0], repeatStride[1]}; }
  BinaryRepeatParams Binary() const;
  template <class T>
  T Scalar() const {
    T value;
    std::memcpy(static_cast<void*>(&value), &scalar, sizeof value);
    return value;
  }

  std::vector<Lane> Active() const;
  // The element of an operand that a lane uses.
  size_t Index(Region region, Type type, const Lane& lane) const;
  // `issue` within this call's mask mode.
  Kernel Running(const std::function<void(const Call&)>& issue) const;

  Form form;
  uint32_t perRepeat;
  uint32_t count;
  uint64_t bits[2];
  uint8_t repeats;
  uint8_t blockStride[3];
  uint8_t repeatStride[3];
  uint64_t scalar;
};
using Issuer = std::function<void(const Call&)>;

// Random calls in every form that the types have.
void ForEachCall(Type dst, Type src, const std::function<void(Call&)>& body, int rounds = 4);

}  // namespace kernel_test
