#include "device/vector/arithmetic.h"

#include <bit>
#include <span>

#include "numerics/elements.h"

namespace asctwin {
namespace {

using namespace types;

constexpr uint32_t ModeBit(Rounding rounding) { return 1U << static_cast<int>(rounding); }
constexpr uint32_t kPlain = ModeBit(Rounding::None);
constexpr uint32_t kOdd = ModeBit(Rounding::ToOdd);
constexpr uint32_t kAwayOrHybrid = ModeBit(Rounding::NearestAway) | ModeBit(Rounding::Hybrid);
constexpr uint32_t kAnyMode = 0xFF;
constexpr uint32_t kRounded = ModeBit(Rounding::NearestEven) | ModeBit(Rounding::Down) | ModeBit(Rounding::Up) |
                              ModeBit(Rounding::NearestAway) | ModeBit(Rounding::TowardZero);

struct CastRule {
  TypeSet from;
  TypeSet to;
  uint32_t modes;
};

constexpr CastRule kCastsOfEveryChip[] = {
    {kF32, kF16, kRounded | kOdd | kPlain},
    {kF32, kBF16 | kF32 | kI16 | kI32 | kI64, kRounded},
    {kF16 | kBF16 | kI16, kF32, kPlain},
    {kF16, kI4 | kInts8, kRounded | kPlain},
    {kF16, kI16 | kI32, kRounded},
    {kBF16, kI32, kRounded},
    {kI4 | kInts8, kF16, kPlain},
    {kI16, kF16, kRounded | kPlain},
    {kI32, kF32, kRounded | kPlain},
    {kI32, kF16, kAnyMode},
    {kI32, kI16 | kI64, kPlain},
    {kI64, kI32, kPlain},
    {kI64, kF32, kRounded},
};

constexpr CastRule kCastsOfThe950[] = {
    {kF16 | kBF16, kF16 | kBF16, kRounded},
    {kI4, kBF16 | kI16, kPlain},
    {kI8, kI16 | kI32, kPlain},
    {kU8, kU16 | kU32, kPlain},
    {kI16, kI4 | kU8 | kInts32, kPlain},
    {kU16, kU8 | kU32, kPlain},
    {kInts32, kU8 | kInts16, kPlain},
    {kF32, kFp8, ModeBit(Rounding::NearestEven)},
    {kFp8, kF32, kPlain},
    {kFloats, kHiF8, kAwayOrHybrid},
    {kHiF8, kFloats, kPlain},
    {kBF16, kFp4, kRounded},
    {kFp4, kBF16, kPlain},
};

constexpr CastRule kCastsOfDoubles[] = {
    {kI64, kF64, kRounded},
    {kF64, kBF16 | kF32, kRounded},
    {kF64, kI32 | kI64, ModeBit(Rounding::TowardZero)},
};

// The modes of each pair of types, as one load.
class CastTable {
 public:
  constexpr CastTable With(std::span<const CastRule> rules) const {
    CastTable table = *this;
    for (const CastRule& rule : rules) {
      for (TypeSet to = rule.to; to != 0; to &= to - 1) {
        for (TypeSet from = rule.from; from != 0; from &= from - 1)
          table.modes_[std::countr_zero(to)][std::countr_zero(from)] |= rule.modes;
      }
    }
    return table;
  }

  // Registers have no Cast that dequantizes. They overlook a mode where nothing is rounded, and the lack of one.
  constexpr CastTable ForRegisters() const {
    CastTable table = *this;
    table.modes_[static_cast<int>(ElementType::Float16)][static_cast<int>(ElementType::Int32)] = 0;
    for (auto& row : table.modes_) {
      for (uint8_t& modes : row) modes = modes == 0 ? 0 : modes == kPlain ? kAnyMode : modes | kPlain;
    }
    return table;
  }

  uint32_t Modes(ElementType to, ElementType from) const {
    return modes_[static_cast<int>(to)][static_cast<int>(from)];
  }
  bool Has(ElementType to, ElementType from, Rounding rounding) const {
    return rounding <= Rounding::Hybrid && (Modes(to, from) & ModeBit(rounding)) != 0;
  }

 private:
  uint8_t modes_[kElementTypeLimit][kElementTypeLimit] = {};
};

constexpr CastRule kCastsOfRegistersOnly[] = {{kBF16, kE8M0, kPlain}, {kE8M0, kBF16, kPlain}};

constexpr CastTable k910BCasts = CastTable().With(kCastsOfEveryChip);
constexpr CastTable k950Casts = k910BCasts.With(kCastsOfThe950).With(kCastsOfDoubles);
constexpr CastTable kRegisterCasts = k910BCasts.With(kCastsOfThe950).With(kCastsOfRegistersOnly).ForRegisters();

[[noreturn, gnu::noinline]] void RefuseCast(Core& core, const char* api, const CastTable& table, ElementType to,
                                            ElementType from, Rounding rounding) {
  const uint32_t modes = table.Modes(to, from);
  if (modes == 0) {
    constexpr TypeSet kComplex = SetOf(ElementType::Complex32) | SetOf(ElementType::Complex64);
    const bool ours = &table == &k950Casts && ((SetOf(to) | SetOf(from)) & ~kComplex) == 0;
    core.Fail(FaultKind::BadArgument, "{} from {} to {} {}", api, NameOf(from), NameOf(to),
              ours ? "is not supported yet" : "does not exist on " + core.chip->name);
  }
  constexpr const char* kModeNames[] = {"NONE", "RINT", "FLOOR", "CEIL", "ROUND", "TRUNC", "ODD", "HYBRID"};
  std::string allowed;
  for (size_t mode = 0; mode < std::size(kModeNames); ++mode) {
    if ((modes >> mode & 1) != 0) allowed += fmt::format("CAST_{}, ", kModeNames[mode]);
  }
  core.Fail(FaultKind::BadArgument, "{} from {} to {} takes {}but got CAST_{}", api, NameOf(from), NameOf(to), allowed,
            kModeNames[static_cast<size_t>(rounding) % std::size(kModeNames)]);
}

}  // namespace

simd::Loop RequireLoop(Core& core, const char* api, Op op, ElementType type, bool flush) {
  const simd::Loop loop = simd::FindElementwise(op, type, flush);
  if (loop == nullptr) core.Fail(FaultKind::BadArgument, "{} of {} is not supported yet", api, NameOf(type));
  return loop;
}

void RequireCast(Core& core, const char* api, ElementType to, ElementType from, Rounding rounding) {
  const CastTable& table = *std::array{&k910BCasts, &k950Casts}[core.Arch().typeColumn];
  if (!table.Has(to, from, rounding)) RefuseCast(core, api, table, to, from, rounding);
}

Overflow CastOverflow(const Core& core, ElementType to, CastSaturation saturation) {
  const bool whole = (SetOf(to) & (kInts | kI4)) != 0;
  bool saturates = saturation == CastSaturation::On;
  if (ControlBit(core, SpecialRegisters::kGlobalSaturationBit) || saturation == CastSaturation::Unstated ||
      !core.Arch().saturatesPerInstruction)
    saturates = !ControlBit(core, whole ? SpecialRegisters::kWrapCastsBit : SpecialRegisters::kKeepInfinityBit);
  if (!saturates) return Overflow::Natural;
  return ControlBit(core, kKeepNanBit) && (SetOf(to) & kFp8) != 0 ? Overflow::SaturateKeepingNan : Overflow::Saturate;
}

void ConvertRegisterLanes(Core& core, const char* api, void* dst, ElementType to, const void* src, ElementType from,
                          Rounding rounding, CastSaturation saturation, size_t count) {
  if (!kRegisterCasts.Has(to, from, rounding)) RefuseCast(core, api, kRegisterCasts, to, from, rounding);
  simd::FindConvert(to, from, rounding, CastOverflow(core, to, saturation))(dst, src, count);
}

}  // namespace asctwin
