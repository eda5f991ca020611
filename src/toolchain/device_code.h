// Where the device's code is in a source that was preprocessed with its keywords kept.
#pragma once

#include <vector>

#include "toolchain/tokens.h"

namespace asctwin {

constexpr std::string_view kVectorCoresAlone = "0, 1";

// The numbers are those of tokens.
struct DeviceFunction {
  bool HasBody() const { return body != end; }

  std::string_view name;
  size_t start;
  size_t keyword;  // The first that says where it runs.
  size_t body;     // Its opening brace, or the semicolon of a declaration.
  size_t end;      // Its closing brace, or that semicolon.
  bool isKernel = false;
  bool hasThreads = false;  // It is a SIMT kernel, or a SIMT vector function.
  std::string launchBound = {};
  std::string cores = {};  // The cube and vector cores of a block, such as "1, 2", if a keyword says.
};

struct DeviceCode {
  explicit DeviceCode(std::string_view preprocessed);

  // Null outside all bodies.
  const DeviceFunction* FunctionAround(size_t token) const;
  bool Mentions(size_t first, size_t end, std::string_view word) const;
  bool UserMentions(std::string_view word) const;
  bool IsUsers(size_t token) const;
  // "file:line"
  std::string PlaceOf(size_t token) const { return PlaceIn(text, tokens[token]); }

  std::string_view text;
  Tokens tokens;
  std::vector<std::string_view> usersParts;
  std::vector<DeviceFunction> functions;
};

bool IsFunctionKeyword(std::string_view token);

}  // namespace asctwin
