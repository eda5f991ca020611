#include "toolchain/build/kernel_marks.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <optional>
#include <span>

#include "base/error.h"
#include "toolchain/lower/tokens.h"

namespace asctwin {
namespace {

using TokenSpan = std::span<const std::string_view>;
using ArgumentKind = TemplateArgument::Kind;

// The comma-separated items within the bracket that `tokens` starts with.
std::vector<TokenSpan> ItemsOf(TokenSpan tokens) {
  std::vector<TokenSpan> items;
  int depth = 0;
  for (size_t at = 0, start = 1; at < tokens.size(); ++at) {
    depth += tokens[at] == "(" ? 1 : tokens[at] == ")" ? -1 : 0;
    if (depth > 1 || (depth == 1 && tokens[at] != ",")) continue;
    if (at > start) items.push_back(tokens.subspan(start, at - start));
    if (depth <= 0) break;
    start = at + 1;
  }
  return items;
}

// The vendor's toolchain finds each of these wherever it stands, so operators get by without commas between them.
std::vector<TokenSpan> GroupsIn(std::span<const TokenSpan> items) {
  std::vector<TokenSpan> groups;
  for (const TokenSpan item : items) {
    int depth = 0;
    for (size_t at = 0, start = 0; at < item.size(); ++at) {
      depth += item[at] == "(" ? 1 : item[at] == ")" ? -1 : 0;
      if (at + 1 < item.size() && (depth != 0 || item[at] != ")" || item[at + 1] != "(")) continue;
      groups.push_back(item.subspan(start, at + 1 - start));
      start = at + 1;
    }
  }
  return groups;
}

std::string TextOf(std::span<const TokenSpan> items) {
  std::vector<std::string> texts;
  for (const TokenSpan item : items) texts.push_back(fmt::format("{}", fmt::join(item, " ")));
  return fmt::format("{}", fmt::join(texts, ", "));
}

std::string Unquoted(TokenSpan literals) {
  std::string text;
  for (const std::string_view literal : literals)
    text += literal.size() >= 2 ? literal.substr(1, literal.size() - 2) : literal;
  return text;
}

// A sum of plain numbers, in any brackets. The vendor's toolchain reads these as text too.
std::optional<uint64_t> Evaluate(TokenSpan tokens) {
  uint64_t sum = 0;
  for (const std::string_view token : tokens) {
    if (token[0] >= '0' && token[0] <= '9')
      sum += std::strtoull(std::string(token).c_str(), nullptr, 0);
    else if (token == "true")
      ++sum;
    else if (token != "false" && token != "(" && token != ")" && token != "+")
      return std::nullopt;
  }
  return sum;
}

TemplateArguments ReadArguments(std::span<const TokenSpan> list, bool isSelection) {
  static const std::map<std::string_view, ArgumentKind> kinds = {{"Type", ArgumentKind::Type},
                                                                 {"Value", ArgumentKind::Value},
                                                                 {"Position", ArgumentKind::Position},
                                                                 {"KernelType", ArgumentKind::KernelType},
                                                                 {"Deterministic", ArgumentKind::Deterministic},
                                                                 {"Struct", ArgumentKind::Struct}};
  TemplateArguments arguments;
  for (const TokenSpan argument : GroupsIn(list)) {
    const std::vector<TokenSpan> items = ItemsOf(argument);
    if (items.size() < 3 || !kinds.contains(items[0][0]))
      throw Error("'{}' is not one of the ASCENDC_TPL macros that declare or select", TextOf({&argument, 1}));
    const ArgumentKind kind = kinds.at(items[0][0]);
    const auto number = [&](TokenSpan item) {
      if (const auto value = Evaluate(item)) return *value;
      throw Error("the values of template argument {} must be numbers or macros for numbers, but one is '{}'",
                  Unquoted(items[1]), TextOf({&item, 1}));
    };
    const auto rest = std::span(items).subspan(3);
    std::vector<KeyValue> values;
    for (size_t i = 0; kind != ArgumentKind::Struct && i < rest.size(); ++i) {
      // A name that is no macro selects nothing, and real operators have such leftovers.
      const bool isLeftover = isSelection && rest[i].size() == 1 && !Evaluate(rest[i]);
      if (!isLeftover) values.emplace_back(number(rest[i]));
    }
    arguments.emplace_back(kind, kind == ArgumentKind::Struct ? TextOf(rest) : Unquoted(items[1]), number(items[2]),
                           values);
  }
  return arguments;
}

KernelMarks::Entry ReadEntry(const Tokens& tokens, size_t mark) {
  KernelMarks::Entry entry{"", false};
  for (size_t at = mark; at > 0 && tokens[at] != ";" && tokens[at] != "}" && tokens[at] != "{"; --at)
    entry.isTemplate |= tokens[at] == "template";
  // A kernel returns void, so its name is the word after that which a bracket follows.
  for (size_t at = mark + 2; at + 1 < tokens.size() && entry.name.empty(); ++at) {
    if (IsWord(tokens[at]) && tokens[at + 1] == "(" && !tokens[at].starts_with("__") && tokens[at] != "unavailable")
      entry.name = tokens[at];
  }
  return entry;
}

// Its name, or nothing if no definition starts there.
std::string_view StructDefinedAt(const Tokens& tokens, size_t at) {
  if (tokens[at] != "struct" && tokens[at] != "class") return "";
  for (++at; at + 1 < tokens.size() && (tokens[at] == "alignas" || tokens[at] == "__attribute__");)
    at = Closing(tokens, at + 1) + 1;
  return at + 1 < tokens.size() && tokens[at + 1] == "{" ? std::string_view(tokens[at]) : "";
}

}  // namespace

KernelMarks::KernelMarks(std::string_view preprocessed) {
  const Tokens tokens = Tokenize(preprocessed);
  int depth = 0;
  for (size_t at = 0; at < tokens.size(); ++at) {
    depth += tokens[at] == "{" ? 1 : tokens[at] == "}" ? -1 : 0;
    if (const std::string_view name = depth == 0 ? StructDefinedAt(tokens, at) : ""; !name.empty())
      globalStructs.emplace(name);
    if (tokens[at].starts_with("DTYPE_") || tokens[at].starts_with("ORIG_DTYPE_") || tokens[at].starts_with("FORMAT_"))
      missingMacros.emplace(tokens[at]);
    if (tokens[at] != "__asctwin_mark") continue;
    const std::vector<TokenSpan> items = ItemsOf(TokenSpan(tokens).subspan(at + 1));
    const std::string_view what = items.at(0)[0];
    const auto rest = std::span(items).subspan(1);
    if (what == "entry") {
      entries.push_back(ReadEntry(tokens, at));
    } else if (what == "key" && !rest.empty()) {
      const auto key = Evaluate(rest[0]);
      keysAreComplete &= key.has_value();
      if (key && std::count(keys.begin(), keys.end(), *key) == 0) keys.push_back(*key);
    } else if (what == "default_struct") {
      defaultStruct = TextOf(rest);
    } else if (what == "struct_if" && !rest.empty()) {
      conditionalStructs.push_back({Unquoted(rest[0]), TextOf(rest.subspan(1))});
    } else if (what == "declared") {
      declared = ReadArguments(rest, false);
    } else if (what == "selections") {
      for (const TokenSpan selection : GroupsIn(rest)) selections.push_back(ReadArguments(ItemsOf(selection), true));
    }
  }
}

}  // namespace asctwin
