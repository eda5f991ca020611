// Packs template arguments into a tiling key and back, from bit 0 in the order that they are declared.
#pragma once

#include <optional>
#include <span>

#include "asctwin/host/template_table.h"

namespace asctwin {

constexpr uint64_t kInvalidTilingKey = ~0ULL;

// Both are an Error for what the declaration does not allow.
uint64_t EncodeKey(const TemplateArguments& declared, std::span<const uint64_t> values);
std::vector<uint64_t> DecodeKey(const TemplateArguments& declared, uint64_t key);

// What a selection says about one argument, or one of its notes. Null if nothing.
const TemplateArgument* FindNamed(const TemplateArguments& selection, const std::string& name);
const TemplateArgument* FindNote(const TemplateArguments& selection, TemplateArgument::Kind kind);

// The first selection that allows these values. If none does, that is an Error, unless there are no selections at all.
const TemplateArguments* RequireSelection(const TemplateArguments& declared,
                                          std::span<const TemplateArguments> selections,
                                          std::span<const uint64_t> values);

// For an argument that is declared to follow a parameter: ASCENDC_TPL_INPUT or ASCENDC_TPL_OUTPUT.
struct FollowedParameter {
  bool isOutput;
  size_t index;
};
std::optional<FollowedParameter> ParameterOf(const TemplateArgument& argument);

}  // namespace asctwin
