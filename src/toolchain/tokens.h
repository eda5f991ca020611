// Preprocessed C++ as tokens, and the one rewrite that it needs.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "device/files.h"

namespace asctwin {

// Each token is a view into the text: a word, a number, a literal, "::", "->" or one other character.
// Directives and line markers are left out.
using Tokens = std::vector<std::string_view>;
Tokens Tokenize(std::string_view preprocessed);

bool IsWord(std::string_view token);

// The files that the line markers name.
std::set<fs::path> FilesOf(std::string_view preprocessed);

// Turns each `kernel<<<shape>>>` into an object that launches when it is called. Lines keep their numbers.
// Empty if there is no launch. `options` are the template arguments of MakeLauncher.
std::optional<std::string> RewriteLaunches(std::string_view preprocessed, std::string_view options);

}  // namespace asctwin
