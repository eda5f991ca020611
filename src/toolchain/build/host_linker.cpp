#include "toolchain/build/host_linker.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/error.h"
#include "toolchain/driver/compiler.h"
#include "toolchain/objects/covered_lines.h"
#include "toolchain/objects/object_file.h"

namespace asctwin {
namespace {

// The first argument, without quotes, of each call of a macro whose name starts with `prefix`.
std::set<std::string> NamesGivenTo(std::string_view prefix, std::string_view text) {
  const auto endOfName = [&](size_t at) {
    while (at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_')) ++at;
    return at;
  };
  std::set<std::string> names;
  for (size_t at = 0; (at = text.find(prefix, at)) != std::string_view::npos;) {
    at = text.find_first_not_of(" \t", endOfName(at));
    if (at == std::string_view::npos || text[at] != '(') continue;
    at = text.find_first_not_of(" \t\r\n\"", at + 1);
    if (at != std::string_view::npos) names.emplace(text.substr(at, endOfName(at) - at));
  }
  return names;
}

// No symbol leads to such a source, since it only acts when the library is loaded.
bool RegistersFor(const Arguments& operators, const fs::path& source) {
  const std::string text = ReadFile(source);
  std::set<std::string> names = NamesGivenTo("REGISTER_", text);
  names.merge(NamesGivenTo("IMPL_OP", text));
  return std::ranges::any_of(operators, [&](const std::string& name) { return names.contains(name); });
}

}  // namespace

void Link(const Arguments& inputs, const fs::path& output, const std::string& note) try {
  Compiler::ForHost().Run(inputs + (output.extension() == ".so" ? Arguments{"-shared", "-Wl,-z,defs"} : Arguments{}) +
                          Arguments{"-o", output} + LinkFlags());
} catch (const Error& error) {
  throw Error("{}{}", error.what(), note);
}

Arguments LinkFlagsOf(const Project& project) {
  return project.hasCoverageHooks ? Arguments{kKeepRelocations} : Arguments{};
}

fs::path LinkHost(const Project& project, const Chip* chip, const Arguments& operators, const HostCompiler& compile,
                  const Arguments& tests) {
  Arguments objects = compile(project.HostSources(chip), project.HostFlagsOf(project));
  Arguments recipe = {"host library", Compiler::ForHost().Identity()};
  std::vector<SpareSource> spares;
  // Shared tiling may call that of another chip, behind a test of the platform.
  for (const fs::path& source : project.OtherHostSources(chip)) {
    spares.push_back({source, project.HostFlagsOf(project)});
    recipe += Arguments{source} + spares.back().flags;
  }
  for (const OperatorFolder& dependency : project.dependencies) {
    const Arguments flags = project.HostFlagsOf(dependency) + Arguments{"-DASCTWIN_DEPENDENCY"};
    std::vector<fs::path> registering;
    for (const fs::path& source : dependency.HostSources(chip)) {
      if (RegistersFor(operators, source)) {
        registering.push_back(source);
      } else {
        spares.push_back({source, flags});
        recipe += Arguments{source} + flags;
      }
    }
    objects += compile(registering, flags);
  }

  objects += tests;
  return Cached(recipe + objects, tests.empty() ? "host.so" : "host_tests", [&](const fs::path& output) {
    SymbolSearch search(objects, spares, compile);
    // GoogleTest is among the libraries of the tests.
    search.Ignore([](const std::string& symbol) { return symbol.find("7testing") != std::string::npos; });
    search.TakeAny();
    Link(objects + search.Taken() + LinkFlagsOf(project), output, search.Failures());
    Inputs inputs = InputsOf(objects + search.Compiled());
    // After a change, another source may define what was missing.
    return search.Compiled().empty() ? inputs : inputs += {project.ReachableFiles()};
  });
}

void RequireTiling(const Project& project, const HostLibrary& library, const std::string& operatorName) {
  const auto& functions = library.Registry().functions;
  const bool hasTiling = library.Definitions().at(operatorName)->aiCore.tiling != nullptr ||
                         (functions.contains(operatorName) && functions.at(operatorName).tiling != nullptr);
  if (!hasTiling && !project.missingDependencies.empty())
    throw Error("{} has no tiling function{}", operatorName, project.Doubts());
}

}  // namespace asctwin
