#include "toolchain/build/aclnn_layer.h"

#include <cxxabi.h>

#include <algorithm>
#include <cctype>
#include <sstream>

#include "base/error.h"
#include "toolchain/driver/compiler.h"
#include "toolchain/driver/missing_api.h"
#include "toolchain/driver/object_file.h"
#include "toolchain/project/source_files.h"

namespace asctwin {
namespace {

// The library lists a missing function by a symbol with this before the function's own.
constexpr std::string_view kMissing = "asctwinMissing";

bool IsWordLetter(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

// Each with nm's letter for its kind.
std::multimap<std::string, char> SymbolsOf(const Arguments& arguments) {
  std::string listing;
  if (RunProcess(Arguments{"nm", "-P"} + arguments, &listing) != 0)
    throw Error("cannot list the functions of op_api: {}", listing);
  std::multimap<std::string, char> symbols;
  std::istringstream lines(listing);
  for (std::string line; std::getline(lines, line);) {
    std::string name;
    char kind = 0;
    if (std::istringstream(line) >> name >> kind && std::ranges::all_of(name, IsWordLetter))
      symbols.emplace(name, kind);
  }
  return symbols;
}

// Such as "l0op::Add". Empty for anything but a C++ function.
std::string FunctionName(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> text(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
                                                    std::free);
  const std::string name = text && symbol.starts_with("_Z") ? text.get() : "";
  return name.find('(') == std::string::npos ? "" : name.substr(0, name.find_first_of("[("));
}

// Whether the name follows a type there, as in a definition. A wrong guess costs only a needless compile.
bool SeemsToDefine(std::string_view text, const std::string& function) {
  const std::string name = function.substr(function.rfind(':') + 1) + "(";
  for (size_t at = 0; (at = text.find(name, at + 1)) != std::string_view::npos;) {
    const size_t line = text.rfind('\n', at) + 1;
    const size_t end = text.find_first_of("{;", at);
    const bool standsAlone = !IsWordLetter(text[at - 1]) && text[line] != ' ' && text[line] != '\t';
    if (standsAlone && end != std::string_view::npos && text[end] == '{') return true;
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

// Takes sources of other layers for as long as they define what is missing.
class LayerLinker {
 public:
  LayerLinker(const Project& project, const HostCompiler& compile)
      : project_(project),
        compile_(compile),
        flags_(IncludeFlags(project.LayerIncludes()) + IncludeFlags(project.LayerFallbackIncludes(), "-idirafter") +
               Arguments{"-fvisibility=default"}) {
    std::vector<fs::path> own;
    std::ranges::copy_if(project.layerCode, std::back_inserter(own), IsSource);
    objects = compile(own, flags_);
  }

  Inputs LinkTo(const fs::path& output) {
    std::set<fs::path> files;
    std::set<std::string> missing = MissingFunctions();
    if (!missing.empty()) files = project_.LayerFiles();
    std::ranges::copy_if(files, std::inserter(spares_, spares_.end()), IsSource);
    for (const fs::path& own : project_.layerCode) spares_.erase(own);
    while (Borrow(missing)) missing = MissingFunctions();
    // The link fails for the others, with the linker's own words.
    std::erase_if(missing, [&](const std::string& symbol) { return !IsOfTheVendor(FunctionName(symbol), files); });
    const fs::path archive = output.parent_path() / "borrowed.a";
    Archive(borrowed_, archive);
    Arguments inputs = objects + Arguments{archive, "-Wl,-Bsymbolic"};
    if (!missing.empty()) inputs.push_back(Refusals(missing, output.parent_path()));
    Link(inputs, output);
    return InputsOf(objects + borrowed_ + unused_) += {files};
  }

  Arguments objects;

 private:
  std::set<std::string> MissingFunctions() const {
    std::set<std::string> missing = MissingSymbols(objects + borrowed_);
    std::erase_if(missing, [](const std::string& symbol) { return FunctionName(symbol).empty(); });
    return missing;
  }

  // Whether a missing function is one of the vendor's l0op functions, and not a mistake in the layer. It is if the
  // layer has no function of that name, and the declaration comes from outside the project.
  bool IsOfTheVendor(const std::string& function, const std::set<fs::path>& files) const {
    const auto isOwn = [&](const auto& symbol) {
      return symbol.second == 'T' && FunctionName(symbol.first) == function;
    };
    if (!function.starts_with("l0op::") || std::ranges::any_of(SymbolsOf(objects), isOwn)) return false;
    const std::set<fs::path> own = project_.layerCode;
    return std::ranges::any_of(files, [&](const fs::path& file) {
      return !own.contains(file) && !IsSource(file) &&
             ReadFile(file).find(function.substr(function.rfind(':') + 1) + "(") != std::string::npos;
    });
  }

  // Takes the objects that define some of these functions. False if there are none.
  bool Borrow(const std::set<std::string>& missing) {
    std::erase_if(spares_, [&](const fs::path& source) {
      const std::string text = ReadFile(source);
      const auto isThere = [&](const std::string& symbol) { return SeemsToDefine(text, FunctionName(symbol)); };
      if (std::ranges::none_of(missing, isThere)) return false;
      try {
        unused_ += compile_({source}, flags_);
      } catch (const Error& error) {
        Progress(fmt::format("{} was left out: {}", source.string(), FirstError(error.what())));
      }
      return true;
    });
    const auto isUseful = [&](const std::string& object) {
      return std::ranges::any_of(SymbolsOf({"--defined-only", object}),
                                 [&](const auto& symbol) { return missing.contains(symbol.first); });
    };
    const auto useful = std::ranges::find_if(unused_, isUseful);
    if (useful == unused_.end()) return false;
    borrowed_.push_back(*useful);
    unused_.erase(useful);
    return true;
  }

  // An object in which each of these functions fails the call that reaches it.
  static fs::path Refusals(const std::set<std::string>& missing, const fs::path& scratch) {
    std::string text = "namespace asctwin { void RefuseFunction(const char*); }\n";
    for (const std::string& symbol : missing) {
      text += fmt::format(R"(extern "C" {{ char {0}{1}; void {1}() {{ asctwin::RefuseFunction("{2}"); }} }})"
                          "\n",
                          kMissing, symbol, FunctionName(symbol));
    }
    WriteFile(scratch / "refusals.cpp", text);
    Compiler::ForHost().Run({"-fPIC", "-c", scratch / "refusals.cpp", "-o", scratch / "refusals.o"});
    return scratch / "refusals.o";
  }

  const Project& project_;
  const HostCompiler& compile_;
  Arguments flags_;
  std::set<fs::path> spares_;
  Arguments borrowed_;
  Arguments unused_;  // These have been compiled, but define nothing that has been missing so far.
};

}  // namespace

fs::path LinkLayer(const Project& project, const HostCompiler& compile) {
  LayerLinker linker(project, compile);
  Arguments recipe = Arguments{"layer", Compiler::ForHost().Identity()} + linker.objects;
  // A source that is new may define what was missing.
  for (const fs::path& file : project.LayerFiles()) recipe.push_back(file);
  return Cached(recipe, "layer.so", std::bind_front(&LayerLinker::LinkTo, &linker));
}

AclnnLayer ReadLayer(const Project& project, const fs::path& library) {
  AclnnLayer layer;
  for (const auto& [name, kind] : SymbolsOf({"-D", "--defined-only", library})) {
    if (kind == 'T' && name.starts_with("aclnn")) layer.functions.push_back(name);
    if (name.starts_with(kMissing)) layer.missingFunctions.insert(FunctionName(name.substr(kMissing.size())));
  }
  std::set<fs::path> headers = project.layerCode;
  std::erase_if(headers, [](const fs::path& file) {
    return file.extension() != ".h" || !file.filename().native().starts_with("aclnn");
  });
  FollowIncludes(headers, project.LayerIncludes(), nullptr);
  for (const fs::path& header : headers) layer.headers[header.filename()] = header;
  return layer;
}

Error LayerFailure(const Error& cause) {
  return Error(
      "op_api/ cannot be built: {}\nasctwin: --without-op-api leaves op_api/ out, and uses generated aclnn functions",
      cause.what());
}

}  // namespace asctwin
