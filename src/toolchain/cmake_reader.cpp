#include "toolchain/cmake_reader.h"

#include <algorithm>
#include <cctype>
#include <map>

#include "device/chip.h"

namespace asctwin {
namespace {

bool IsKeyword(const std::string& word) {
  return word.size() > 2 && word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == std::string::npos &&
         word != "OFF" && word != "FALSE" && word != "TRUE";
}

// Words and brackets, without comments and quotes.
Arguments Split(std::string_view text) {
  Arguments words;
  for (size_t at = text.starts_with("\xEF\xBB\xBF") ? 3 : 0; at < text.size();) {
    const size_t start = at++;
    if (text[start] == '#') {
      at = text.substr(at).starts_with("[[") ? text.find("]]", at) : text.find('\n', at);
    } else if (text[start] == '"') {
      while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
      words.emplace_back(text.substr(start + 1, at++ - start - 1));
    } else if (text[start] == '(' || text[start] == ')') {
      words.emplace_back(1, text[start]);
    } else if (std::isspace(static_cast<unsigned char>(text[start])) == 0) {
      at = text.find_first_of(" \t\r\n()#", start);
      words.emplace_back(text.substr(start, at - start));
    }
  }
  return words;
}

}  // namespace

Arguments CMakeCall::After(std::string_view keyword) const {
  auto first = std::find(words.begin(), words.end(), keyword);
  if (first != words.end()) ++first;
  return {first, std::find_if(first, words.end(), IsKeyword)};
}

std::string CMakeCall::ValueOf(std::string_view keyword) const {
  const auto found = std::ranges::find(words, keyword);
  return words.end() - found > 1 ? found[1] : "";
}

std::vector<CMakeCall> ReadCMakeCalls(std::string_view text) {
  constexpr size_t kMostWords = 4096;
  std::vector<CMakeCall> calls;
  std::map<std::string, Arguments> variables;
  std::string previous;
  int depth = 0;
  for (const std::string& word : Split(text)) {
    if (word == "(") {
      if (depth++ == 0) calls.push_back({ToLower(previous), {}});
    } else if (word == ")" && depth > 0) {
      const CMakeCall& call = calls.back();
      if (--depth == 0 && call.name == "set" && !call.words.empty())
        variables["${" + call.words[0] + "}"] = {call.words.begin() + 1, call.words.end()};
    } else if (depth > 0 && calls.back().words.size() < kMostWords) {
      calls.back().words += variables.contains(word) ? variables[word] : Arguments{word};
    }
    previous = word;
  }
  return calls;
}

}  // namespace asctwin
