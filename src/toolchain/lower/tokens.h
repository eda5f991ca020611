// Preprocessed C++ as tokens.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "toolchain/lower/line_markers.h"

namespace asctwin {

// Each token is a view into the text: a word, a number, a literal, "::", "->" or one other character.
// Directives and line markers are left out.
struct Tokens : std::vector<std::string_view> {
  // Beyond both ends there are semicolons, so that a look ahead or back needs no test of its own.
  std::string_view operator[](size_t at) const { return at < size() ? data()[at] : ";"; }
  // The first such token from `first` on, or `end` if there is none before that.
  size_t Find(size_t first, size_t end, std::string_view token) const;
};
Tokens Tokenize(std::string_view preprocessed);

constexpr size_t kNoToken = std::string_view::npos;

bool IsWord(std::string_view token);
// A word whose brackets belong to a declaration's specifiers, and are no parameter list.
bool IsAttribute(std::string_view token);
// 1 for an opening bracket and -1 for a closing one. Angle brackets do not count.
int Nesting(std::string_view token);
size_t Closing(const Tokens& tokens, size_t open);
size_t StartOfStatement(const Tokens& tokens, size_t at);
// The last token of the statement that starts at `at`, or `limit` if it does not parse.
size_t EndOfStatement(const Tokens& tokens, size_t at, size_t limit);
// The last token of the bracketed group or template arguments at `at`, or `at` itself.
size_t SkipGroup(const Tokens& tokens, size_t at);
std::string OnOneLine(const Tokens& tokens, size_t first, size_t end);

}  // namespace asctwin
