// The steps that the register API is made of. Each is inline where that is quick, and otherwise calls the device.
#pragma once

#include "asctwin/kernel/reg/chunks.h"
#include "asctwin/kernel/reg/rules.h"

namespace asctwin::lanes {

using AscendC::Reg::MaskMergeMode;

inline constexpr Register kZeros{{}, kConstant};
inline constexpr Predicate kNoLanes{{}, kConstant};
inline constexpr Predicate kAllLanes{LaneBits::Leads(1), kConstant};

template <class T>
constexpr Register Numbered(bool downwards) {
  struct {
    T values[kRegisterBytes / sizeof(T)];
  } lanes{};
  constexpr int kCount = kRegisterBytes / sizeof(T);
  for (int i = 0; i < kCount; ++i) lanes.values[i] = static_cast<T>(downwards ? kCount - 1 - i : i);
  struct Bytes {
    uint8_t values[kRegisterBytes];
  };
  const auto bytes = __builtin_bit_cast(Bytes, lanes);
  Register numbered = kZeros;
  for (uint32_t i = 0; i < kRegisterBytes; ++i) numbered.bytes[i] = bytes.values[i];
  return numbered;
}
template <class T, bool kDownwards = false>
inline constexpr Register kLaneNumbers = Numbered<T>(kDownwards);

// The device gets a copy of a mask, so that the kernel's own can stay in the host's registers.
struct MaskCopy : Predicate {
  ASCTWIN_INLINE explicit MaskCopy(const Predicate& mask) {
    ASCTWIN_EACH_CHUNK(i, 4) SetUnwatched(bits.words[i], Unwatched(mask.bits.words[i]));
    SetUnwatched(history, Unwatched(mask.history));
  }
};

// In a checked build it is false for a computed mask, since observers must hear of that.
template <uint32_t kLaneBytes>
ASCTWIN_INLINE bool AllActive(const Predicate& mask) {
  constexpr uint64_t kLeads = LaneBits::Leads(kLaneBytes).words[0];
  const uint64_t(&words)[4] = mask.bits.words;
  const uint64_t all = Unwatched(words[0]) & Unwatched(words[1]) & Unwatched(words[2]) & Unwatched(words[3]);
  return __builtin_expect((all & kLeads) == kLeads && (!kCheckedBuild || Unwatched(mask.history) == kConstant), 1);
}

template <class T, class Value>
ASCTWIN_INLINE Scalar ScalarAs(const Value& value) {
  return {BitsOfValue(static_cast<T>(value))};
}
ASCTWIN_INLINE const Register* RegisterIn(const Register& value) { return &value; }
ASCTWIN_INLINE const Register* RegisterIn(Scalar) { return nullptr; }
ASCTWIN_INLINE uint64_t ScalarIn(const Register&) { return 0; }
ASCTWIN_INLINE uint64_t ScalarIn(Scalar value) { return value.bits; }

ASCTWIN_INLINE History HistoryOf(const Register& value) { return Unwatched(value.history); }
ASCTWIN_INLINE History HistoryOf(Scalar) { return kConstant; }

// Gives the result of an inline step its history. False if the device has to take the step.
template <Op op, class T, class A, class B>
ASCTWIN_INLINE bool Traces(Register& dst, const A& a, const B& b) {
  if constexpr (kCheckedBuild) {
    const bool cancels = (op == Op::Xor || (op == Op::Sub && std::is_integral_v<T>)) && RegisterIn(a) == RegisterIn(b);
    const History history =
        TraceArithmetic({sizeof(T)}, cancels ? kConstant : HistoryOf(a), cancels ? kConstant : HistoryOf(b),
                        ReadsDestination(op) ? HistoryOf(dst) : kConstant);
    if (__builtin_expect(history == kNeverWritten, 0)) return false;
    SetUnwatched(dst.history, history);
  }
  return true;
}

ASCTWIN_INLINE void Trace([[maybe_unused]] LaneShape shape, [[maybe_unused]] Register& dst,
                          [[maybe_unused]] const Register& src) {
  if constexpr (kCheckedBuild) SetUnwatched(dst.history, TraceLanes(shape, HistoryOf(src), kConstant, kConstant));
}

// The operands are registers or scalars.
template <Op op, class Element, bool kMerges = false, uint8_t kMode = 0, class A, class B>
ASCTWIN_INLINE void Compute(Register& dst, const A& a, const B& b, const Predicate& mask = kAllLanes) {
  using T = std::conditional_t<IsBitwise(op), Unsigned<sizeof(Element)>, Element>;
  // A shift by a register's negative lanes leaves them undefined, which only the device tells.
  constexpr bool kMayBeUndefined = (op == Op::ShiftLeft || op == Op::ShiftRight) && std::is_same_v<B, Register>;
  if constexpr (HasInlineMeaning<op, T>() && !(kCheckedBuild && kMayBeUndefined)) {
    if (AllActive<sizeof(T)>(mask) && Traces<op, T>(dst, a, b)) {
      ASCTWIN_EACH_CHUNK(i, kChunks)
      SetChunk(dst.bytes, i, Meaning<op, T>(ChunkAt<T>(a, i), ChunkAt<T>(b, i), ChunkAt<T>(dst, i)));
      return;
    }
  }
  ComputeLanes({op, ElementTypeOf<T>(), kMode, kMerges}, dst, RegisterIn(a), RegisterIn(b), ScalarIn(a) | ScalarIn(b),
               MaskCopy(mask));
}

template <Comparison mode, class T, class B>
ASCTWIN_INLINE LaneBits WhereHolds(const Register& a, const B& b) {
  constexpr LaneBits kLeads = LaneBits::Leads(sizeof(T));
  LaneBits bits;
  ASCTWIN_EACH_CHUNK(i, kChunks) {
    const auto holds = Compared<mode>(ChunkAt<T>(a, i), ChunkAt<T>(b, i));
    bits.words[i * kChunkBytes / 64] |= TopBitsOf(Chunk<char>(holds)) << i * kChunkBytes % 64;
  }
  return bits & kLeads;
}

template <Comparison mode, class T, class B>
ASCTWIN_INLINE Predicate Compare(const Register& a, const B& b, const Predicate& mask) {
  if constexpr (std::is_arithmetic_v<T>) {
    if (!kCheckedBuild || AllActive<sizeof(T)>(mask)) {
      History history = kConstant;
      if constexpr (kCheckedBuild) history = TraceLanes({sizeof(T), 1}, HistoryOf(a), HistoryOf(b), kConstant);
      return {WhereHolds<mode, T>(a, b) & mask.bits, history};
    }
  }
  Predicate result;
  CompareLanes({Op::Compare, ElementTypeOf<T>(), static_cast<uint8_t>(mode), false}, result, a, RegisterIn(b),
               ScalarIn(b), MaskCopy(mask));
  return MaskCopy(result);
}

template <uint32_t kLaneBytes>
ASCTWIN_INLINE void Select(Register& dst, const Register& active, const Register& inactive, const Predicate& mask) {
  if constexpr (kCheckedBuild)
    SetUnwatched(dst.history, TraceSelect(kLaneBytes, HistoryOf(active), HistoryOf(inactive), MaskCopy(mask)));
  const LaneBits bits = mask.bits;
  ASCTWIN_EACH_CHUNK(i, kChunks) {
    const Chunk<uint32_t> chosen = ActiveIn<kLaneBytes>(bits, i, std::make_index_sequence<kChunkBytes / 4>());
    SetChunk(dst.bytes, i, (ChunkAt<uint32_t>(active, i) & chosen) | (ChunkAt<uint32_t>(inactive, i) & ~chosen));
  }
}

template <uint32_t kLaneBytes>
ASCTWIN_INLINE void ZeroInactive(Register& value, const Predicate& mask) {
  if (!AllActive<kLaneBytes>(mask)) SelectLanes(kLaneBytes, value, value, kZeros, MaskCopy(mask));
}

template <Shuffle::Kind kind, int kLaneBytes, int kPart = 0>
ASCTWIN_INLINE void Move(Register& dst, const Register& first, const Register& second = kZeros) {
  if constexpr (kCheckedBuild)
    SetUnwatched(dst.history, TraceShuffle({kind, kLaneBytes, kPart}, HistoryOf(first), HistoryOf(second)));
  ShuffleChunks<kind, kLaneBytes, kPart>(dst, first, second, std::make_index_sequence<kChunks>());
}

template <Shuffle::Kind kind, int kLaneBytes, int kPart = 0>
ASCTWIN_INLINE void Move(Predicate& dst, const Predicate& first, const Predicate& second = kNoLanes) {
  Predicate result;
  ShuffleLanes({kind, kLaneBytes, kPart}, result, MaskCopy(first), MaskCopy(second));
  dst = MaskCopy(result);
}

template <Shuffle::Kind kind, int kLaneBytes, int kPart = 0, class Value, class... Second>
ASCTWIN_INLINE Value Moved(const Value& first, const Second&... second) {
  Value result;
  Move<kind, kLaneBytes, kPart>(result, first, second...);
  return result;
}

constexpr Shuffle::Kind kZip = Shuffle::Kind::Zip;
constexpr Shuffle::Kind kUnzip = Shuffle::Kind::Unzip;
constexpr Shuffle::Kind kRepeat = Shuffle::Kind::Repeat;

// Both halves of a Zip or an Unzip. The results may be the sources.
template <Shuffle::Kind kind, int kLaneBytes, class Value>
ASCTWIN_INLINE void MoveBoth(Value& dst0, Value& dst1, const Value& first, const Value& second) {
  const Value later = Moved<kind, kLaneBytes, 1>(first, second);
  Move<kind, kLaneBytes, 0>(dst0, first, second);
  dst1 = later;
}

template <Op op>
ASCTWIN_INLINE Predicate Combine(const Predicate& a, const Predicate& b, const Predicate& mask) {
  if constexpr (!kCheckedBuild) return {Combined(op, a.bits, b.bits, mask.bits)};
  Predicate result;
  CombineMasks(op, result, MaskCopy(a), MaskCopy(b), MaskCopy(mask));
  return MaskCopy(result);
}

// ---- A RegTensor of two registers is computed on as two ordinary ones, each with half of its elements.

template <class U>
constexpr uint32_t kLaneBytesOf = sizeof(typename U::ActualT) / U::REG_NUM;

template <int kHalf, class U>
ASCTWIN_INLINE decltype(auto) Whole(const U& value) {
  if constexpr (!kIsRegister<U>)
    return value;
  else if constexpr (U::REG_NUM == 1)
    return static_cast<const Register&>(value.reg[0]);
  else
    return Moved<kZip, kLaneBytesOf<U>, kHalf>(value.reg[0], value.reg[1]);
}
template <int kHalf, class U>
ASCTWIN_INLINE Predicate MaskOfHalf(const Predicate& mask) {
  return Moved<kZip, kLaneBytesOf<U>, kHalf>(mask);
}
template <class U>
ASCTWIN_INLINE void SetHalves(U& dst, const Register& low, const Register& high) {
  MoveBoth<kUnzip, kLaneBytesOf<U>>(dst.reg[0], dst.reg[1], low, high);
}

template <Op op, bool kMerges = false, uint8_t kMode = 0, class U, class A, class B>
ASCTWIN_INLINE void Lanewise(U& dst, const A& a, const B& b, const Predicate& mask = kAllLanes) {
  using T = typename U::ActualT;
  if constexpr (U::REG_NUM == 1) {
    Compute<op, T, kMerges, kMode>(dst.reg[0], Whole<0>(a), Whole<0>(b), mask);
  } else {
    Register low = Whole<0>(dst);
    Register high = Whole<1>(dst);
    Compute<op, T, kMerges, kMode>(low, Whole<0>(a), Whole<0>(b), MaskOfHalf<0, U>(mask));
    Compute<op, T, kMerges, kMode>(high, Whole<1>(a), Whole<1>(b), MaskOfHalf<1, U>(mask));
    SetHalves(dst, low, high);
  }
}

}  // namespace asctwin::lanes
