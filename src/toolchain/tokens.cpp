#include "toolchain/tokens.h"

#include <fmt/core.h>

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
    return std::min(at + 1, text.size());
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

bool IsTriple(const Tokens& tokens, size_t at, std::string_view bracket) {
  return at + 2 < tokens.size() && tokens[at] == bracket && tokens[at + 1] == bracket && tokens[at + 2] == bracket &&
         tokens[at + 2].data() == tokens[at].data() + 2;
}

int Nesting(std::string_view token) {
  return token == "(" || token == "[" || token == "{" ? 1 : token == ")" || token == "]" || token == "}" ? -1 : 0;
}

// The bracket that the one at `close` closes. Angle brackets only count outside the other kinds.
size_t Opening(const Tokens& tokens, size_t close) {
  int depth = 0;
  int angles = 0;
  for (size_t at = close + 1; at-- > 0;) {
    depth -= Nesting(tokens[at]);
    if (depth == 0) angles += tokens[at] == ">" ? 1 : tokens[at] == "<" ? -1 : 0;
    if (depth == 0 && angles == 0) return at;
    if (depth < 0) break;
  }
  return kNone;
}

// The first token of the expression that ends just before `end`, such as `ns::kernel<T, 2>` or `table[i]`.
size_t StartOfCallee(const Tokens& tokens, size_t end) {
  const auto isName = [&](size_t at) {
    return IsWord(tokens[at]) && tokens[at] != "return" && tokens[at] != "else" && tokens[at] != "do";
  };
  for (size_t start = end; start > 0 && start != kNone;) {
    const std::string_view last = tokens[start - 1];
    if (last == ")") return Opening(tokens, start - 1);
    if (last == ">" || last == "]") {
      start = Opening(tokens, start - 1);
      continue;
    }
    if (!isName(--start)) return kNone;
    if (start > 0 && tokens[start - 1] == "template") --start;
    if (start == 0 || (tokens[start - 1] != "::" && tokens[start - 1] != "." && tokens[start - 1] != "->"))
      return start;
    if (--start == 0 || !(isName(start - 1) || tokens[start - 1] == ">" || tokens[start - 1] == "]")) return start;
  }
  return kNone;
}

size_t EndOfShape(const Tokens& tokens, size_t at) {
  for (int depth = 0; at + 3 < tokens.size() && depth >= 0; depth += Nesting(tokens[at++])) {
    if (depth == 0 && tokens[at] == ";") break;
    if (depth == 0 && IsTriple(tokens, at, ">") && tokens[at + 3] == "(") return at;
  }
  return kNone;
}

}  // namespace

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

std::set<fs::path> FilesOf(std::string_view preprocessed) {
  std::set<std::string> names;
  for (size_t at = 0; at < preprocessed.size(); at = EndOfLine(preprocessed, at) + 1) {
    const std::string_view line = preprocessed.substr(at, EndOfLine(preprocessed, at) - at);
    if (line.size() < 3 || !line.starts_with("# ") || !IsDigit(line[2]) || line.find('"') == kNone) continue;
    std::string name;
    for (size_t i = line.find('"') + 1; i < line.size() && line[i] != '"'; ++i) {
      if (line[i] != '\\' || ++i == line.size()) {
        name += line[std::min(i, line.size() - 1)];
      } else if (IsDigit(line[i])) {
        name += static_cast<char>(std::stoi(std::string(line.substr(i, 3)), nullptr, 8));
        i += 2;
      } else {
        name += line[i] == 'n' ? '\n' : line[i] == 't' ? '\t' : line[i];
      }
    }
    names.insert(name);
  }
  std::set<fs::path> files;
  for (const std::string& name : names) {
    if (fs::is_regular_file(name)) files.insert(fs::absolute(name));
  }
  return files;
}

std::optional<std::string> RewriteLaunches(std::string_view preprocessed, std::string_view options) {
  if (preprocessed.find("<<<") == kNone) return std::nullopt;
  const Tokens tokens = Tokenize(preprocessed);
  std::string result;
  const char* copied = preprocessed.data();
  for (size_t at = 1; at < tokens.size(); ++at) {
    if (!IsTriple(tokens, at, "<") || tokens[at - 1] == "operator") continue;
    const size_t start = StartOfCallee(tokens, at);
    const size_t end = EndOfShape(tokens, at + 3);
    // What is not a launch is left for the compiler to explain.
    if (start == kNone || end == kNone || tokens[start].data() < copied) continue;

    std::string onOneLine;
    for (size_t i = start; i < at; ++i) {
      if (i > start && tokens[i].data() != tokens[i - 1].end()) onOneLine += ' ';
      onOneLine += tokens[i];
    }
    result.append(copied, tokens[start].data());
    result += fmt::format(
        "::asctwin::MakeLauncher<{}>([&](auto asctwinTake) -> decltype(asctwinTake({})) {{ return {{}}; }}, "
        "[&](auto&... asctwinArguments) {{ {}(asctwinArguments...); }}, {})",
        options, onOneLine, std::string_view(tokens[start].data(), tokens[at].data()),
        std::string_view(tokens[at + 2].end(), tokens[end].data()));
    copied = tokens[end + 2].end();
    at = end + 2;
  }
  if (copied == preprocessed.data()) return std::nullopt;
  return result.append(copied, preprocessed.end());
}

}  // namespace asctwin
