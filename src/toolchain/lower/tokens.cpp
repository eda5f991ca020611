#include "toolchain/lower/tokens.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace asctwin {
namespace {

constexpr size_t kNone = std::string_view::npos;

bool IsDigit(char letter) { return letter >= '0' && letter <= '9'; }

bool IsInWord(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '$' ||
         (letter & 0x80) != 0;
}

size_t EndOfLine(std::string_view text, size_t at) { return std::min(text.find('\n', at), text.size()); }

size_t EndOfToken(std::string_view text, size_t start) {
  size_t at = start + 1;
  if (text[start] == '"' || text[start] == '\'') {
    while (at < text.size() && text[at] != text[start] && text[at] != '\n') at += text[at] == '\\' ? 2 : 1;
    return at < text.size() && text[at] == '\n' ? at : std::min(at + 1, text.size());
  }
  if (!IsInWord(text[start])) return text.substr(start, 2) == "::" || text.substr(start, 2) == "->" ? at + 1 : at;
  while (at < text.size() && (IsInWord(text[at]) || (IsDigit(text[start]) && (text[at] == '\'' || text[at] == '.'))))
    ++at;

  const std::string_view word = text.substr(start, at - start);
  const bool isRawPrefix = word == "R" || word == "LR" || word == "uR" || word == "UR" || word == "u8R";
  if (!isRawPrefix || text.substr(at, 1) != "\"") return at;
  const std::string closing = fmt::format("){}\"", text.substr(at + 1, text.find('(', at) - at - 1));
  const size_t end = text.find(closing, at);
  return end == kNone ? text.size() : end + closing.size();
}

}  // namespace

size_t Tokens::Find(size_t first, size_t end, std::string_view token) const {
  for (size_t at = first; at < std::min(end, size()); ++at) {
    if (data()[at] == token) return at;
  }
  return end;
}

bool IsWord(std::string_view token) { return IsInWord(token[0]) && !IsDigit(token[0]) && !token.ends_with('"'); }

Tokens Tokenize(std::string_view preprocessed) {
  Tokens tokens;
  for (size_t at = 0; at < preprocessed.size();) {
    if (std::isspace(static_cast<unsigned char>(preprocessed[at])) != 0) {
      ++at;
    } else if (preprocessed[at] == '#') {
      at = EndOfLine(preprocessed, at);
    } else {
      at += tokens.emplace_back(preprocessed.substr(at, EndOfToken(preprocessed, at) - at)).size();
    }
  }
  return tokens;
}

int Nesting(std::string_view token) {
  return token == "(" || token == "[" || token == "{" ? 1 : token == ")" || token == "]" || token == "}" ? -1 : 0;
}

size_t Closing(const Tokens& tokens, size_t open) {
  int depth = 0;
  for (size_t at = open; at < tokens.size(); ++at) {
    if ((depth += Nesting(tokens[at])) == 0) return at;
  }
  return kNoToken;
}

size_t StartOfStatement(const Tokens& tokens, size_t at) {
  while (at > 0 && tokens[at - 1] != ";" && tokens[at - 1] != "{" && tokens[at - 1] != "}") --at;
  return at;
}

size_t EndOfStatement(const Tokens& tokens, size_t at, size_t limit) {
  if (at >= limit) return limit;
  const std::string_view first = tokens[at];
  if (first == "{") return std::min(Closing(tokens, at), limit);
  if (first == "do") return EndOfStatement(tokens, EndOfStatement(tokens, at + 1, limit) + 1, limit);
  if (first == "if" || first == "for" || first == "while" || first == "switch") {
    const size_t close = std::min(Closing(tokens, at + (tokens[at + 1] == "constexpr" ? 2 : 1)), limit);
    const size_t end = EndOfStatement(tokens, close + 1, limit);
    return first == "if" && end < limit && tokens[end + 1] == "else" ? EndOfStatement(tokens, end + 2, limit) : end;
  }
  for (int depth = 0; at < limit && (depth != 0 || tokens[at] != ";"); ++at) depth += Nesting(tokens[at]);
  return at;
}

size_t SkipGroup(const Tokens& tokens, size_t at) {
  if (Nesting(tokens[at]) > 0) return Closing(tokens, at);
  for (int depth = tokens[at] == "<" ? 1 : 0; depth > 0;) {
    if (++at == tokens.size() || tokens[at] == ";") return kNoToken;
    depth += tokens[at] == "<" ? 1 : tokens[at] == ">" ? -1 : 0;
    if (Nesting(tokens[at]) > 0 && (at = Closing(tokens, at)) == kNoToken) break;
  }
  return at;
}

bool IsAttribute(std::string_view token) {
  return token == "__attribute__" || token == "alignas" || token == "decltype" || token == "__launch_bounds__";
}

std::string OnOneLine(const Tokens& tokens, size_t first, size_t end) {
  std::string text;
  for (size_t at = first; at < std::min(end, tokens.size()); ++at) {
    if (at > first && tokens[at].data() != tokens[at - 1].end()) text += ' ';
    text += tokens[at];
  }
  return text;
}

}  // namespace asctwin
