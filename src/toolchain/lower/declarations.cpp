#include "toolchain/lower/declarations.h"

#include <algorithm>
#include <utility>

#include "toolchain/lower/rewriter.h"

namespace asctwin {
namespace {

using Words = std::set<std::string_view>;

// Adds the names that declarations introduce to a set.
class DeclarationReader {
 public:
  // It reads no further than `limit`. Among members, a name before a parenthesis is a function's.
  DeclarationReader(const Tokens& tokens, size_t limit, bool readsMembers, Words& names)
      : tokens_(tokens), limit_(limit), readsMembers_(readsMembers), names_(names) {}

  void ReadParameters(size_t open) {
    const size_t close = Closing(tokens_, open);
    for (size_t at = open; at < close; at = EndOfDeclarator(at + 1)) ReadDeclarator(at + 1, at + 1);
  }

  // What is declared between brackets that close before the limit is gone by then.
  void ReadBlock(size_t open) {
    for (size_t at = open + 1; at < limit_; ++at) {
      if (StartsStatement(at)) ReadDeclaration(at);
      if (tokens_[at] == "for" && EndOfStatement(tokens_, at, limit_) == limit_) ReadDeclaration(at + 2);
      const size_t close = Nesting(tokens_[at]) > 0 ? Closing(tokens_, at) : kNoToken;
      if (close > limit_) continue;
      const bool isLambda = tokens_[at - 1] == "]" && tokens_[at] == "(" && tokens_[close + 1] == "{";
      if (isLambda && Closing(tokens_, close + 1) > limit_) ReadParameters(at);
      at = close;
    }
  }

 private:
  static bool IsQualifier(std::string_view token) {
    static const Words qualifiers = {"const",        "volatile", "typename", "struct", "__restrict",
                                     "__restrict__", "*",        "&",        "::"};
    return qualifiers.contains(token) || MemoryOfKeyword(token) || token == "__gm__";
  }

  static bool RulesOutVariable(std::string_view word) {
    static const Words words = {"constexpr", "static", "extern", "using", "typedef", "namespace",
                                "template",  "friend", "class",  "union", "enum",    "return",
                                "else",      "do",     "goto",   "case",  "if"};
    return words.contains(word);
  }

  bool StartsStatement(size_t at) const {
    static const Words accesses = {"public", "protected", "private"};
    const std::string_view before = tokens_[at - 1];
    return before == "{" || before == "}" || before == ";" || (before == ":" && accesses.contains(tokens_[at - 2]));
  }

  bool MayBeDeclaredName(size_t at) const {
    static const Words endsOfTypes = {"int", "char", "short", "long"};
    static const Words followers = {"=", ";", ",", ")", "{", "[", "__attribute__"};
    if (tokens_[at - 1] == "::" || endsOfTypes.contains(tokens_[at])) return false;
    return followers.contains(tokens_[at + 1]) || (tokens_[at + 1] == "(" && !readsMembers_);
  }

  void ReadDeclaration(size_t start) {
    if (!ReadDeclarator(start, start)) return;
    for (size_t at = EndOfDeclarator(start); tokens_[at] == ","; at = EndOfDeclarator(at + 1))
      ReadDeclarator(start, at + 1);
  }

  // Only a declaration starts with two names in a row, a type's and a variable's. False if this is none.
  bool ReadDeclarator(size_t declaration, size_t first) {
    bool hasType = first != declaration;
    for (size_t at = first; at < limit_ && !RulesOutVariable(tokens_[at]); ++at) {
      const std::string_view token = tokens_[at];
      if (token == "<" || IsAttribute(token)) {
        at = std::min(SkipGroup(tokens_, token == "<" ? at : at + 1), limit_);
        hasType |= token == "decltype";
      } else if (!IsQualifier(token)) {
        if (!IsWord(token)) break;
        if (!std::exchange(hasType, true) || !MayBeDeclaredName(at)) continue;
        if (!LiesOnChip(declaration, first, at)) names_.insert(token);
        return true;
      }
    }
    return false;
  }

  // A `__ubuf__` variable does, and a pointer to one does not.
  bool LiesOnChip(size_t declaration, size_t declarator, size_t name) const {
    const auto isKeyword = [](std::string_view token) { return MemoryOfKeyword(token).has_value(); };
    return std::any_of(tokens_.data() + declaration, tokens_.data() + name, isKeyword) &&
           tokens_.Find(declarator, name, "*") == name;
  }

  // The comma or semicolon after a declarator and its initialiser, or the end of its list.
  size_t EndOfDeclarator(size_t at) const {
    for (; at < limit_ && tokens_[at] != "," && tokens_[at] != ";" && Nesting(tokens_[at]) >= 0; ++at) {
      if (const size_t last = SkipGroup(tokens_, at); last != kNoToken) at = last;
    }
    return std::min(at, limit_);
  }

  const Tokens& tokens_;
  const size_t limit_;
  const bool readsMembers_;
  Words& names_;
};

// The opening brace of the nearest definition of this class before `at`.
size_t BodyOfClass(const Tokens& tokens, std::string_view name, size_t at) {
  while (at-- > 1) {
    if (tokens[at] != name || (tokens[at - 1] != "class" && tokens[at - 1] != "struct")) continue;
    const auto endsHead = [](std::string_view token) { return token == "{" || token == ";"; };
    const auto end = std::find_if(tokens.begin() + static_cast<ptrdiff_t>(at), tokens.end(), endsHead);
    if (end != tokens.end() && *end == "{") return end - tokens.begin();
  }
  return kNoToken;
}

// The opening brace of the class that a function belongs to. `name` is where the function is named.
size_t BodyOfOwner(const DeviceCode& code, size_t name) {
  const Tokens& tokens = code.tokens;
  size_t at = name;
  if (tokens[name - 1] == "::") {
    at -= 2;
    for (int depth = 0; at > 0 && (depth != 0 || tokens[at] == ">"); --at)
      depth += tokens[at] == ">" ? 1 : tokens[at] == "<" ? -1 : 0;
    return BodyOfClass(tokens, tokens[at], at);
  }
  for (int depth = 0; depth <= 0; depth += Nesting(tokens[--at])) {
    if (at == 0) return kNoToken;
  }
  const size_t head = StartOfStatement(tokens, at);
  return code.Mentions(head, at, "class") || code.Mentions(head, at, "struct") ? at : kNoToken;
}

// A base with template arguments is left out, since its members may only be visible through `this`.
void ReadMembers(const Tokens& tokens, size_t body, Words& names) {
  if (body == kNoToken || Closing(tokens, body) == kNoToken) return;
  DeclarationReader(tokens, Closing(tokens, body), true, names).ReadBlock(body);
  const size_t head = StartOfStatement(tokens, body);
  bool isInBases = false;
  for (size_t at = head; at < body; at = std::min(SkipGroup(tokens, at), body) + 1) {
    if (isInBases && (tokens[at + 1] == "," || tokens[at + 1] == "{"))
      ReadMembers(tokens, BodyOfClass(tokens, tokens[at], head), names);
    isInBases |= tokens[at] == ":";
  }
}

}  // namespace

std::set<std::string_view> VariablesAt(const DeviceCode& code, const DeviceFunction& function, size_t place) {
  const Tokens& tokens = code.tokens;
  Words names;
  DeclarationReader locals(tokens, place, false, names);
  locals.ReadBlock(function.body);
  for (size_t name = function.keyword; name < function.body; ++name) {
    if (tokens[name] != function.name || tokens[name + 1] != "(") continue;
    locals.ReadParameters(name + (function.name == "operator" ? 3 : 1));
    if (!code.Mentions(function.start, name, "static")) ReadMembers(tokens, BodyOfOwner(code, name), names);
    break;
  }
  return names;
}

}  // namespace asctwin
