// Finds the sources that define what some objects lack, and compiles as few of them as it can.
#pragma once

#include <functional>
#include <list>
#include <set>

#include "base/files.h"
#include "base/process.h"

namespace asctwin {

// Gives an object file for each source.
using HostCompiler = std::function<Arguments(const std::vector<fs::path>& sources, const Arguments& flags)>;

struct SpareSource {
  fs::path path;
  Arguments flags;
};

// Such as "l0op::Add". Empty for anything but a C++ function.
std::string FunctionName(const std::string& symbol);

// Text only says which sources to compile first. Their objects' symbols decide which are taken.
class SymbolSearch {
 public:
  SymbolSearch(Arguments objects, const std::vector<SpareSource>& spares, const HostCompiler& compile);

  // Takes sources whose text seems to define a missing symbol, for as long as there are any.
  void TakeLikely();
  // Then goes on with all the others, if something is still missing.
  void TakeAny();
  // Other libraries will define the symbols that pass this test.
  void Ignore(std::function<bool(const std::string&)> test) { isIgnored_ = std::move(test); }

  std::set<std::string> Missing() const;
  const Arguments& Taken() const { return taken_; }
  // Also those that have defined nothing that was missing.
  Arguments Compiled() const { return taken_ + unused_; }
  // A line for each source that did not compile, to add to an error.
  const std::string& Failures() const { return failures_; }

 private:
  bool TakeCompiled(const std::set<std::string>& missing);
  bool CompileThoseThat(const std::function<bool(const fs::path&)>& qualify);

  const Arguments objects_;
  std::list<SpareSource> spares_;
  const HostCompiler& compile_;
  std::function<bool(const std::string&)> isIgnored_ = [](const std::string&) { return false; };
  Arguments taken_;
  Arguments unused_;
  std::string failures_;
};

}  // namespace asctwin
