#include "toolchain/build/aclnn_layer.h"

#include <algorithm>
#include <sstream>

#include "base/error.h"
#include "toolchain/driver/compiler.h"
#include "toolchain/objects/object_file.h"
#include "toolchain/project/source_files.h"

namespace asctwin {
namespace {

// The library lists a missing function by a symbol with this before the function's own.
constexpr std::string_view kMissing = "asctwinMissing";

// Those that nm gives this letter: T for a function, and B for a variable that starts as zero.
std::set<std::string> SymbolsOf(const Arguments& arguments, char kind) {
  std::string listing;
  if (RunProcess(Arguments{"nm", "-P"} + arguments, &listing) != 0)
    throw Error("cannot list the functions of op_api: {}", listing);
  std::set<std::string> symbols;
  std::istringstream lines(listing);
  for (std::string line; std::getline(lines, line);) {
    std::string name;
    if (char letter = 0; std::istringstream(line) >> name >> letter && letter == kind) symbols.insert(name);
  }
  return symbols;
}

// Whether a missing function is one of the vendor's l0op functions, and not a mistake in the layer. It is if the layer
// has no function of that name, and the declaration comes from outside the project.
bool IsOfTheVendor(const std::string& function, const std::set<std::string>& ownFunctions,
                   const std::set<fs::path>& foreignHeaders) {
  const std::string declared = function.substr(function.rfind(':') + 1) + "(";
  return function.starts_with("l0op::") && !ownFunctions.contains(function) &&
         std::ranges::any_of(foreignHeaders,
                             [&](const fs::path& file) { return ReadFile(file).find(declared) != std::string::npos; });
}

// An object in which each of these functions fails the call that reaches it.
fs::path Refusals(const std::set<std::string>& missing, const fs::path& scratch) {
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

// Gives the folder. A file that is already there stays untouched, since others may be compiling it.
fs::path WriteGenerated(const std::map<std::string, std::string>& files) {
  Arguments recipe;
  for (const auto& [name, text] : files) recipe += {name, text};
  fs::path folder = GeneratedFolder() / Digest(recipe);
  fs::create_directories(folder);
  for (const auto& [name, text] : files) {
    if (!fs::exists(folder / name) || ReadFile(folder / name) != text) WriteFile(folder / name, text);
  }
  return folder;
}

}  // namespace

fs::path GeneratedFolder() { return CacheFolder() / "generated"; }

bool CallsInnerPair(const Project& project) {
  return std::ranges::any_of(
      project.layerCode, [](const fs::path& file) { return ReadFile(file).find("aclnnInner") != std::string::npos; });
}

fs::path LinkLayer(const Project& project, const std::map<std::string, std::string>& generated,
                   const HostCompiler& compile) {
  Arguments flags = project.LayerFlags() + Arguments{"-fvisibility=default"};
  std::vector<fs::path> own;
  std::ranges::copy_if(project.layerCode, std::back_inserter(own), IsSource);
  if (!generated.empty()) {
    const fs::path folder = WriteGenerated(generated);
    flags += {"-idirafter", folder};
    std::ranges::copy_if(CodeUnder(folder), std::back_inserter(own), IsSource);
  }
  const Arguments objects = compile(own, flags);

  std::vector<SpareSource> spares;
  std::set<fs::path> foreignHeaders;
  Arguments recipe = Arguments{"layer", Compiler::ForHost().Identity()} + objects;
  const std::set<fs::path> files = project.LayerFiles();
  for (const fs::path& file : files) {
    // A source that is new may define what was missing.
    recipe.push_back(file);
    if (project.layerCode.contains(file)) continue;
    if (IsSource(file))
      spares.push_back({file, flags});
    else
      foreignHeaders.insert(file);
  }
  return Cached(recipe, "layer.so", [&](const fs::path& output) {
    SymbolSearch search(objects, spares, compile);
    search.TakeLikely();
    if (!search.Failures().empty()) Progress(search.Failures().substr(1));
    std::set<std::string> ownFunctions;
    for (const std::string& symbol : SymbolsOf(objects, 'T')) ownFunctions.insert(FunctionName(symbol));
    // The link fails for the others, with the linker's own words.
    std::set<std::string> missing = search.Missing();
    std::erase_if(missing, [&](const std::string& symbol) {
      return !IsOfTheVendor(FunctionName(symbol), ownFunctions, foreignHeaders);
    });
    Arguments inputs = objects + search.Taken() + Arguments{"-Wl,-Bsymbolic"};
    if (!missing.empty()) inputs.push_back(Refusals(missing, output.parent_path()));
    Link(inputs, output, search.Failures());
    return InputsOf(objects + search.Compiled()) += {files};
  });
}

AclnnLayer ReadLayer(const Project& project, const fs::path& library) {
  AclnnLayer layer;
  for (const std::string& name : SymbolsOf({"-D", library}, 'T')) {
    if (name.starts_with("aclnn") && !name.starts_with("aclnnInner")) layer.functions.push_back(name);
  }
  for (const std::string& name : SymbolsOf({"-D", library}, 'B')) {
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
