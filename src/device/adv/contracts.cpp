#include "device/adv/contracts.h"

#include <algorithm>
#include <cmath>

#include "device/adv/high_level.h"
#include "device/core/operands.h"

namespace asctwin {
namespace {

constexpr float kLargestHalf = 65504;

// Infinities and NaNs give what they give everywhere, so only ReduceAll and ReduceAny mind them.
bool IsWithin(float value, float lowest, float highest) {
  return !std::isfinite(value) || (lowest <= value && value <= highest);
}

constexpr Domain kUnitInterval{"lie between -1 and 1", [](float x) { return IsWithin(x, -1, 1); }};
constexpr Domain kFromOne{"lie between 1 and 65504", [](float x) { return IsWithin(x, 1, kLargestHalf); }};
constexpr Domain kHalfRange{"lie between -65504 and 65504",
                            [](float x) { return IsWithin(std::abs(x), 0, kLargestHalf); }};
// Beyond this range, too little of the angle survives its reduction.
constexpr Domain kAngles{kHalfRange.words, kHalfRange.holds, Severity::Error};
constexpr Domain kAtanhRange{"have magnitudes between 0.001 and 0.99",
                             [](float x) { return x == 0 || IsWithin(std::abs(x), 0.001F, 0.99F); }};
constexpr Domain kInt32Range{"lie between -2147483647 and 2147483647",
                             [](float x) { return IsWithin(std::abs(x), 0, 0x1p31F); }};
constexpr Domain kTruthValues{"be 0 or 1", [](float x) { return x == 0 || x == 1; }, Severity::Error};

// An API that is not listed forbids any overlap, and asks nothing else. Where only some operands of an API must be
// apart, its header checks those.
constexpr Contract kContracts[] = {
    {.api = "Acos", .domain = kUnitInterval},
    {.api = "Acosh", .domain = kFromOne},
    {.api = "AscendQuant", .inPlace = InPlace::Allowed},
    {.api = "Asin", .inPlace = InPlace::BreaksFloats, .domain = kUnitInterval},
    {.api = "Asinh", .domain = kHalfRange},
    {.api = "Atanh", .domain = kAtanhRange},
    {.api = "BatchNorm", .inPlace = InPlace::Allowed},
    {.api = "Cos", .domain = kAngles},
    {.api = "CumSum", .inPlace = InPlace::Allowed},
    {.api = "DeepNorm", .inPlace = InPlace::Allowed},
    {.api = "Digamma", .usesReservedUb = true},
    {.api = "DropOut", .inPlace = InPlace::Allowed, .usesReservedUb = true},
    {.api = "FasterGelu", .inPlace = InPlace::Allowed},
    {.api = "FasterGeluV2", .inPlace = InPlace::Allowed},
    {.api = "Fmod", .inPlace = InPlace::BreaksFloats},
    {.api = "GeGLU", .inPlace = InPlace::BreaksFloats},
    {.api = "Gelu", .inPlace = InPlace::Allowed},
    {.api = "GroupNorm", .inPlace = InPlace::Allowed},
    {.api = "LayerNorm", .inPlace = InPlace::Allowed, .usesReservedUb = true},
    {.api = "LayerNormGrad", .inPlace = InPlace::Allowed},
    {.api = "LayerNormGradBeta", .inPlace = InPlace::Allowed},
    {.api = "Lgamma", .usesReservedUb = true},
    {.api = "LogSoftMax", .domain = kInt32Range},
    {.api = "Normalize", .inPlace = InPlace::Allowed},
    {.api = "Pad", .inPlace = InPlace::Allowed},
    {.api = "Power", .usesReservedUb = true},
    {.api = "ReduceAll", .domain = kTruthValues},
    {.api = "ReduceAny", .domain = kTruthValues},
    {.api = "RmsNorm", .inPlace = InPlace::Allowed},
    {.api = "Round", .inPlace = InPlace::Allowed},
    {.api = "Select", .inPlace = InPlace::Allowed, .usesReservedUb = true},
    {.api = "SelectWithBytesMask", .inPlace = InPlace::Allowed, .usesReservedUb = true},
    {.api = "Sign", .usesReservedUb = true},
    {.api = "Silu", .inPlace = InPlace::Breaks},
    {.api = "SimpleSoftMax", .inPlace = InPlace::Allowed},
    {.api = "Sin", .domain = kAngles},
    {.api = "SoftMax", .inPlace = InPlace::Allowed},
    {.api = "SoftmaxFlash", .inPlace = InPlace::Allowed},
    {.api = "SoftmaxFlashV2", .inPlace = InPlace::Allowed},
    {.api = "SoftmaxFlashV3", .inPlace = InPlace::Allowed},
    {.api = "SoftmaxGrad", .inPlace = InPlace::Allowed},
    {.api = "SoftmaxGradFront", .inPlace = InPlace::Allowed},
    {.api = "SwiGLU", .inPlace = InPlace::BreaksFloats},
    {.api = "Swish", .inPlace = InPlace::Breaks},
    {.api = "Tan", .domain = kAngles},
    {.api = "Transpose", .inPlace = InPlace::Allowed},
    {.api = "Trunc", .inPlace = InPlace::Allowed},
    {.api = "UnPad", .inPlace = InPlace::Allowed},
    {.api = "WelfordUpdate", .inPlace = InPlace::Allowed},
    {.api = "Xor", .inPlace = InPlace::Breaks},
};
static_assert(std::ranges::is_sorted(kContracts, {}, &Contract::api));

void NoticeOverlap(const Core& core, const char* api, InPlace rule, const Span& result, const Span& source) {
  const bool breaks = !core.Arch().runsHighLevelInRegisters &&
                      (rule == InPlace::Breaks || (rule == InPlace::BreaksFloats && result.elementBits == 32));
  core.Notice(
      {.kind = FaultKind::BadArgument,
       .site = core.site,
       .message = fmt::format("{}: a destination must not overlap a source, but they start at UB offsets {} "
                              "and {}{}",
                              api, result.place->address - core.localMemory, source.place->address - core.localMemory,
                              breaks ? ", so the chip overwrites the source before its last read of it" : ""),
       .remedy = "give the destination a buffer of its own",
       .severity = breaks ? Severity::Error : Severity::Warning,
       .subject = "in place"});
}

}  // namespace

const Contract& ContractOf(std::string_view api) {
  static constexpr Contract kUsual;
  const Contract* found = std::ranges::lower_bound(kContracts, api, {}, &Contract::api);
  return found != std::end(kContracts) && found->api == api ? *found : kUsual;
}

Span WithinItsBuffer(const Span& operand) {
  if (operand.place == nullptr) return {};
  const uint64_t end = std::min(operand.EndBit(), BitAddress(operand.place->origin + operand.place->bufferBytes));
  return end > operand.firstBit ? Span{operand.place, operand.firstBit, 1, end - operand.firstBit} : Span{};
}

void CheckInPlace(const Core& core, const char* api, std::span<const Span> operands, size_t results) {
  const InPlace rule = ContractOf(api).inPlace;
  if (rule == InPlace::Allowed) return;
  for (const Span& result : operands.first(results)) {
    for (const Span& source : operands.subspan(results)) {
      if (Overlap(WithinItsBuffer(result), WithinItsBuffer(source)))
        return NoticeOverlap(core, api, rule, result, source);
    }
  }
}

void CheckDomain(Core& core, const char* api, const Operand& src, const Rows& rows) {
  const Domain& domain = ContractOf(api).domain;
  if (domain.holds == nullptr) return;
  core.strips.Run();
  std::vector<BadInputs::Element> outside;
  float* const values = Staging<float>(rows.used);
  for (uint64_t row = 0; row < rows.count; ++row) {
    LoadFloats(values, src, row * rows.width, rows.used);
    for (uint64_t column = 0, index = row * rows.width; column < rows.used; ++column, ++index) {
      if (!domain.holds(values[column])) outside.push_back({AddressOf(src, index), index, values[column]});
    }
  }
  if (outside.empty()) return;
  const auto faultOf = [&](const BadInputs::Element& element) {
    return Fault{.kind = FaultKind::BadArgument,
                 .site = core.site,
                 .message = fmt::format("{}: inputs must {}, but element {} is {}", api, domain.words, element.index,
                                        element.value),
                 .severity = domain.severity,
                 .core = static_cast<int>(core.index),
                 .subject = "domain"};
  };
  core.Tell(kBrokenRules, &CoreObserver::OnBadInputs, BadInputs{src.place, outside, faultOf});
}

}  // namespace asctwin
