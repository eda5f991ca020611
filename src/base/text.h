// Changes to the spelling of names.
#pragma once

#include <string>
#include <string_view>

namespace asctwin {

std::string ToLower(std::string_view text);
// These two turn "FastGeluV2" into "fast_gelu_v2", and back.
std::string ToSnakeCase(std::string_view name);
std::string ToCamelCase(std::string_view name, bool capitalFirst);

}  // namespace asctwin
