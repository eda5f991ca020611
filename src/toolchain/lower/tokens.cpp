#include "toolchain/lower/tokens.h"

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

// Such as `# 12 "file.h" 1 3`.
struct LineMarker {
  std::string_view text;
  int line;
  std::string file;
  bool entersSystemHeader;
};

template <class Visit>
void ForEachMarker(std::string_view preprocessed, Visit visit) {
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
    const bool entersSystemHeader = line.substr(line.rfind('"')).starts_with("\" 1 3");
    visit(LineMarker{line, std::atoi(line.data() + 2), std::move(name), entersSystemHeader});
  }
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

std::set<fs::path> FilesOf(std::string_view preprocessed) {
  std::set<std::string> names;
  ForEachMarker(preprocessed, [&](const LineMarker& marker) { names.insert(marker.file); });
  std::set<fs::path> files;
  for (const std::string& name : names) {
    if (fs::is_regular_file(name)) files.insert(name);
  }
  return files;
}

std::set<fs::path> UsersFilesOf(std::string_view preprocessed) {
  std::set<fs::path> files = FilesOf(preprocessed);
  ForEachMarker(preprocessed, [&](const LineMarker& marker) {
    if (marker.entersSystemHeader) files.erase(marker.file);
  });
  return files;
}

std::vector<std::string_view> UsersPartsOf(std::string_view preprocessed) {
  std::set<std::string> systemHeaders;
  std::vector<std::string_view> parts;
  const char* start = nullptr;
  ForEachMarker(preprocessed, [&](const LineMarker& marker) {
    if (start != nullptr) parts.emplace_back(start, marker.text.data());
    if (marker.entersSystemHeader) systemHeaders.insert(marker.file);
    start = systemHeaders.contains(marker.file) ? nullptr : marker.text.end();
  });
  if (start != nullptr) parts.emplace_back(start, preprocessed.end());
  return parts;
}

SourceLocation LocationIn(std::string_view preprocessed, std::string_view token) {
  LineMarker last{preprocessed.substr(0, 0), 2, "", false};
  ForEachMarker({preprocessed.data(), token.data()}, [&](const LineMarker& marker) { last = marker; });
  return {last.file, last.line - 1 + static_cast<int>(std::count(last.text.end(), token.data(), '\n'))};
}

std::string PlaceIn(std::string_view preprocessed, std::string_view token) {
  const SourceLocation location = LocationIn(preprocessed, token);
  return fmt::format("{}:{}", location.file, location.line);
}

}  // namespace asctwin
