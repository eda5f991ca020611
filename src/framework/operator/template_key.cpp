#include "framework/operator/template_key.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "asctwin/host/log.h"
#include "asctwin/host/template_key.h"
#include "base/error.h"

namespace asctwin {
namespace {

using ArgumentKind = TemplateArgument::Kind;

constexpr uint64_t kMostValues = 1 << 16;

bool Lists(const TemplateArgument& argument, uint64_t value) {
  return std::count(argument.values.begin(), argument.values.end(), value) != 0;
}

uint64_t Largest(uint64_t bits) { return bits >= 64 ? ~0ULL : (1ULL << bits) - 1; }

}  // namespace

// The host's table is built while its library loads, where nothing may throw. A bad range gives no values.
TemplateArgument::TemplateArgument(ArgumentKind argumentKind, std::string argumentName, uint64_t width,
                                   const std::vector<KeyValue>& spelled)
    : kind(argumentKind), name(std::move(argumentName)), bits(width) {
  size_t next = 0;
  if (kind == ArgumentKind::Position && !spelled.empty() && spelled[next++].value != ASCENDC_TPL_UI_LIST &&
      next < spelled.size()) {
    for (uint64_t ranges = spelled[next++].value; ranges > 0 && next + 1 < spelled.size(); --ranges, next += 2) {
      for (uint64_t value = spelled[next].value; value <= spelled[next + 1].value && values.size() < kMostValues;
           ++value)
        values.push_back(value);
    }
  }
  for (; next < spelled.size(); ++next) values.push_back(spelled[next].value);
}

std::optional<FollowedParameter> ParameterOf(const TemplateArgument& argument) {
  for (const uint64_t value : argument.values) {
    if (argument.kind == ArgumentKind::Position) break;
    if (value >= ASCENDC_TPL_OUTPUT(0)) return FollowedParameter{true, value - ASCENDC_TPL_OUTPUT(0)};
    if (value >= ASCENDC_TPL_INPUT(0)) return FollowedParameter{false, value - ASCENDC_TPL_INPUT(0)};
  }
  return std::nullopt;
}

uint64_t EncodeKey(const TemplateArguments& declared, std::span<const uint64_t> values) {
  if (values.size() != declared.size())
    throw Error("{} template arguments are declared, but {} are given", declared.size(), values.size());
  uint64_t key = 0;
  uint64_t shift = 0;
  for (size_t i = 0; i < values.size(); shift += declared[i++].bits) {
    const TemplateArgument& argument = declared[i];
    // Tiling that two operators share packs both keys by one declaration, which may list a flag that only one sets as
    // 0.
    const bool isFlag = argument.kind == ArgumentKind::Value && argument.bits == 1;
    if (!isFlag && !Lists(argument, values[i]) && !ParameterOf(argument)) {
      throw Error("template argument {} must be one of {}, but is {}", argument.name, fmt::join(argument.values, ", "),
                  values[i]);
    }
    const uint64_t position =
        std::find(argument.values.begin(), argument.values.end(), values[i]) - argument.values.begin();
    const uint64_t field = argument.kind == ArgumentKind::Position ? position : values[i];
    if (field > Largest(argument.bits) || shift + argument.bits > 64) {
      throw Error("template argument {} = {} does not fit its {} bits at bit {} of the key", argument.name, values[i],
                  argument.bits, shift);
    }
    key |= field << shift % 64;
  }
  return key;
}

std::vector<uint64_t> DecodeKey(const TemplateArguments& declared, uint64_t key) {
  std::vector<uint64_t> values;
  uint64_t rest = key;
  for (const TemplateArgument& argument : declared) {
    const uint64_t field = rest & Largest(argument.bits);
    rest = argument.bits >= 64 ? 0 : rest >> argument.bits;
    if (argument.kind == ArgumentKind::Position && field >= argument.values.size()) {
      throw Error("tiling key {} picks value number {} of template argument {}, which has {}", key, field,
                  argument.name, argument.values.size());
    }
    values.push_back(argument.kind == ArgumentKind::Position ? argument.values[field] : field);
  }
  if (rest != 0) throw Error("tiling key {} has more bits than the kernel's template arguments", key);
  return values;
}

const TemplateArgument* FindNamed(const TemplateArguments& selection, const std::string& name) {
  const auto found = std::find_if(selection.begin(), selection.end(),
                                  [&](const TemplateArgument& entry) { return entry.name == name; });
  return found != selection.end() ? &*found : nullptr;
}

const TemplateArgument* FindNote(const TemplateArguments& selection, ArgumentKind kind) {
  const auto found = std::find_if(selection.begin(), selection.end(),
                                  [&](const TemplateArgument& entry) { return entry.kind == kind; });
  return found != selection.end() ? &*found : nullptr;
}

const TemplateArguments* RequireSelection(const TemplateArguments& declared,
                                          std::span<const TemplateArguments> selections,
                                          std::span<const uint64_t> values) {
  for (const TemplateArguments& selection : selections) {
    bool allows = true;
    for (size_t i = 0; allows && i < values.size(); ++i) {
      const TemplateArgument* selected = FindNamed(selection, declared[i].name);
      allows = selected == nullptr || Lists(*selected, values[i]);
    }
    if (allows) return &selection;
  }
  if (selections.empty()) return nullptr;
  throw Error("ASCENDC_TPL_SEL does not select the template arguments ({})", fmt::join(values, ", "))
      .Because(Error::Cause::BadTiling);
}

uint64_t EncodeOrLog(const TemplateArguments& declared, const std::vector<KeyValue>& values) {
  std::vector<uint64_t> numbers(values.size());
  std::transform(values.begin(), values.end(), numbers.begin(), [](KeyValue given) { return given.value; });
  try {
    return EncodeKey(declared, numbers);
  } catch (const Error& error) {
    LogFormatted(LogLevel::Error, "GET_TPL_TILING_KEY", 0, "%s", error.what());
    return kInvalidTilingKey;
  }
}

}  // namespace asctwin
