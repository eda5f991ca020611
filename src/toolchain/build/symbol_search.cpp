#include "toolchain/build/symbol_search.h"

#include <cxxabi.h>

#include <algorithm>
#include <cctype>
#include <sstream>

#include "base/error.h"
#include "toolchain/driver/missing_api.h"
#include "toolchain/objects/object_file.h"

namespace asctwin {
namespace {

bool IsWordLetter(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

std::string Demangled(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> text(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
                                                    std::free);
  return text && symbol.starts_with("_Z") ? text.get() : symbol;
}

// Without a return type, template arguments and parameters. For a class's table of virtual functions, it is the class.
std::string QualifiedName(const std::string& symbol) {
  std::string name;
  int depth = 0;
  for (const char letter : Demangled(symbol)) {
    if (letter == '(' && depth == 0) break;
    depth += letter == '<' || letter == '[' ? 1 : 0;
    if (depth == 0) name = letter == ' ' ? "" : name + letter;
    depth -= letter == '>' || letter == ']' ? 1 : 0;
  }
  return name;
}

// What follows the parameters that start at `at`, past the words that may stand before a function's body.
char LetterAfterParameters(std::string_view text, size_t at) {
  int depth = 0;
  for (; at < text.size(); ++at) {
    if (depth == 0 && text[at] != '(' && !IsWordLetter(text[at]) &&
        std::isspace(static_cast<unsigned char>(text[at])) == 0)
      return text[at];
    depth += text[at] == '(' ? 1 : text[at] == ')' ? -1 : 0;
  }
  return 0;
}

bool SeemsToDefine(std::string_view text, const std::string& symbol) {
  const std::string qualified = QualifiedName(symbol);
  const size_t colons = qualified.rfind("::");
  const std::string name = qualified.substr(colons == std::string::npos ? 0 : colons + 2);
  if (symbol.starts_with("_ZT")) return text.find(name + "::") != std::string_view::npos;
  // Many classes have a method of one name.
  const std::string scope = colons == std::string::npos ? "" : qualified.substr(0, colons);
  if (name.empty() || text.find(scope.substr(scope.rfind(':') + 1)) == std::string_view::npos) return false;
  for (size_t at = 0; (at = text.find(name, at + 1)) != std::string_view::npos;) {
    const size_t next = text.find_first_not_of(" \t", at + name.size());
    if (IsWordLetter(text[at - 1]) || next == std::string_view::npos) continue;
    const char after = text[next] == '(' ? LetterAfterParameters(text, next) : '\0';
    if (after == '{' || after == ':') return true;
  }
  return false;
}

// The line of a complaint that says most, and the one that names a missing API.
std::string FirstError(const std::string& complaint) {
  std::istringstream lines(complaint);
  for (std::string line; std::getline(lines, line);) {
    if (line.find("error: ") != std::string::npos || line.find("undefined reference") != std::string::npos)
      return line + MissingApiNote(complaint);
  }
  return complaint;
}

bool DefinesAny(const std::string& object, const std::set<std::string>& symbols) {
  ObjectFile file(object);
  return std::ranges::any_of(file.Symbols(), [&](const Elf64_Sym& symbol) {
    return symbol.st_shndx != SHN_UNDEF && ELF64_ST_BIND(symbol.st_info) != STB_LOCAL &&
           symbols.contains(std::string(file.NameOf(symbol)));
  });
}

}  // namespace

std::string FunctionName(const std::string& symbol) {
  return Demangled(symbol).find('(') == std::string::npos ? "" : QualifiedName(symbol);
}

SymbolSearch::SymbolSearch(Arguments objects, const std::vector<SpareSource>& spares, const HostCompiler& compile)
    : objects_(std::move(objects)), spares_(spares.begin(), spares.end()), compile_(compile) {}

std::set<std::string> SymbolSearch::Missing() const {
  std::set<std::string> missing = MissingSymbols(objects_ + taken_);
  std::erase_if(missing, isIgnored_);
  return missing;
}

void SymbolSearch::TakeLikely() {
  for (std::set<std::string> missing; !(missing = Missing()).empty();) {
    const auto isLikely = [&](const fs::path& source) {
      const std::string text = ReadFile(source);
      return std::ranges::any_of(missing, [&](const std::string& symbol) { return SeemsToDefine(text, symbol); });
    };
    if (!TakeCompiled(missing) && !CompileThoseThat(isLikely)) return;
  }
}

void SymbolSearch::TakeAny() {
  TakeLikely();
  if (!Missing().empty() && CompileThoseThat([](const fs::path&) { return true; })) TakeLikely();
}

bool SymbolSearch::TakeCompiled(const std::set<std::string>& missing) {
  const auto useful = std::ranges::find_if(unused_, [&](const std::string& one) { return DefinesAny(one, missing); });
  if (useful == unused_.end()) return false;
  taken_.push_back(*useful);
  unused_.erase(useful);
  return true;
}

bool SymbolSearch::CompileThoseThat(const std::function<bool(const fs::path&)>& qualify) {
  std::vector<SpareSource> chosen;
  spares_.remove_if([&](const SpareSource& spare) { return qualify(spare.path) && (chosen.push_back(spare), true); });
  std::vector<Arguments> objects(chosen.size());
  Arguments complaints(chosen.size());
  ForEachInParallel(chosen.size(), [&](size_t i) {
    try {
      objects[i] = compile_({chosen[i].path}, chosen[i].flags);
    } catch (const Error& error) {
      complaints[i] = error.what();
    }
  });
  for (size_t i = 0; i < chosen.size(); ++i) {
    unused_ += objects[i];
    if (objects[i].empty())
      failures_ += fmt::format("\n{} was left out: {}", chosen[i].path.string(), FirstError(complaints[i]));
  }
  return !chosen.empty();
}

}  // namespace asctwin
