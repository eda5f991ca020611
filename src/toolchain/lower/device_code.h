// Where the device's code is in a source that was preprocessed with its keywords kept.
#pragma once

#include <optional>
#include <vector>

#include "toolchain/lower/tokens.h"

namespace asctwin {

constexpr std::string_view kAivAlone = "0, 1";
constexpr std::string_view kAicAlone = "1, 0";

// The numbers are those of tokens.
struct DeviceFunction {
  bool HasBody() const { return body != end; }

  std::string_view name;
  size_t start;
  size_t keyword;                // The first that says where it runs.
  size_t body;                   // Its opening brace, or the semicolon of a declaration.
  size_t end;                    // Its closing brace, or that semicolon.
  size_t parameters = kNoToken;  // Its opening parenthesis.
  bool isKernel = false;
  bool hasThreads = false;  // It is a SIMT kernel, or a SIMT vector function.
  std::string launchBound = {};
  std::string scheduleMode = {};
  std::string cores = {};  // The AICs and AIVs of a block, such as "1, 2", if a keyword says.
};

struct DeviceCode {
  explicit DeviceCode(std::string_view preprocessed);

  // Null outside all bodies.
  const DeviceFunction* FunctionAround(size_t token) const;
  bool Mentions(size_t first, size_t end, std::string_view word) const;
  bool UserMentions(std::string_view word) const;
  bool IsUsers(size_t token) const;
  bool HasSimtFunctions() const;
  // These two step through the tokens that are not from system headers, and then give the number of all tokens.
  size_t FirstOfUsers() const { return UsersFrom(0); }
  size_t NextOfUsers(size_t token) const { return UsersFrom(token + 1); }
  size_t UsersFrom(size_t token) const;
  // "file:line"
  std::string PlaceOf(size_t token) const { return PlaceIn(text, tokens[token]); }

  std::string_view text;
  Tokens tokens;
  std::vector<std::string_view> usersParts;
  std::vector<DeviceFunction> functions;
};

bool IsFunctionKeyword(std::string_view token);
// Any of those that Ascend C adds to C++, and that the compiler must not see.
bool IsKeyword(std::string_view token);
// Whether such a keyword has arguments, which go with it.
bool TakesArguments(std::string_view keyword);
constexpr std::string_view kBlockLocal = "__BLOCK_LOCAL__";
// The name in OnChip of the memory that a keyword such as `__ubuf__` stands for. It is empty for kBlockLocal.
std::optional<std::string_view> MemoryOfKeyword(std::string_view token);
// The tokens on one line, for a copy of them.
std::string WithoutKeywords(const Tokens& tokens, size_t first, size_t end);

}  // namespace asctwin
