#include "base/text.h"

#include <cctype>

namespace asctwin {

std::string ToLower(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

std::string ToSnakeCase(std::string_view name) {
  const auto isUpper = [&](size_t i) { return std::isupper(static_cast<unsigned char>(name[i])) != 0; };
  std::string snake;
  for (size_t i = 0; i < name.size(); ++i) {
    const bool lowerFollows = i + 1 < name.size() && std::islower(static_cast<unsigned char>(name[i + 1])) != 0;
    if (i > 0 && isUpper(i) && name[i - 1] != '_' && (!isUpper(i - 1) || lowerFollows)) snake += '_';
    snake += name[i];
  }
  return ToLower(snake);
}

std::string ToCamelCase(std::string_view name, bool capitalFirst) {
  std::string camel;
  bool capital = capitalFirst;
  for (const char letter : name) {
    const bool belongs = std::isalnum(static_cast<unsigned char>(letter)) != 0;
    if (belongs) camel += capital ? static_cast<char>(std::toupper(letter)) : letter;
    capital = !belongs;
  }
  return camel;
}

}  // namespace asctwin
