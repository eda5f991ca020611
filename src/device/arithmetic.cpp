#include "device/arithmetic.h"

#include <span>

#include "numerics/elements.h"

namespace asctwin {
namespace {

using namespace types;

constexpr uint32_t ModeBit(Rounding rounding) { return 1U << static_cast<int>(rounding); }
constexpr uint32_t kPlain = ModeBit(Rounding::None);
constexpr uint32_t kOdd = ModeBit(Rounding::ToOdd);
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
    {kI32, kF16, ~0U},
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
};

uint32_t ModesIn(std::span<const CastRule> rules, ElementType to, ElementType from) {
  uint32_t modes = 0;
  for (const CastRule& rule : rules) {
    if ((rule.from & SetOf(from)) != 0 && (rule.to & SetOf(to)) != 0) modes |= rule.modes;
  }
  return modes;
}

}  // namespace

simd::Loop RequireLoop(Core& core, const char* api, Op op, ElementType type, bool flush) {
  const simd::Loop loop = simd::FindElementwise(op, type, flush);
  if (loop == nullptr) core.Fail(FaultKind::BadArgument, "{} of {} is not supported yet", api, NameOf(type));
  return loop;
}

void RequireCast(Core& core, const char* api, ElementType to, ElementType from, Rounding rounding) {
  uint32_t modes = ModesIn(kCastsOfEveryChip, to, from);
  if (core.HasVectorRegisters()) modes |= ModesIn(kCastsOfThe950, to, from);
  if (rounding <= Rounding::Hybrid && (modes & ModeBit(rounding)) != 0) return;
  if (modes == 0) {
    const bool ours = core.HasVectorRegisters() && ((SetOf(to) | SetOf(from)) & ~(kNumbers | kI4)) != 0;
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

}  // namespace asctwin
