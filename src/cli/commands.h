// What each subcommand does once its arguments are parsed. Each returns the exit status.
#pragma once

#include <string>

#include "check/report/exit_status.h"
#include "cli/file_call.h"

namespace asctwin {

constexpr int kExitWrongResult = 1;
constexpr int kExitBadInput = 2;

struct Options {
  std::string chip;
  bool debug = false;
  Arguments includes;

  std::string check = "error";
  bool strict = false;
  std::string report;
  std::string sarif;
  std::string baseline;
  Arguments suppressions;

  Arguments sources;
  Arguments defines;
  std::string architecture;
  std::string autoSync = "on";
  Arguments programArguments;

  std::string folder;
  std::string package;
  bool allVariants = false;
  bool portable = false;
  bool withoutOpApi = false;
  bool quiet = false;
  bool fromCMake = false;
  FileCall call;
  std::string testKind;
};

// Gives the exit status, or 128 and the number of the signal that has ended it.
int RunToEnd(const fs::path& program, const Arguments& arguments);

int RunCommand(const Options& options);
int BuildCommand(const Options& options);
int CallCommand(const Options& options);
int UnitTestCommand(const Options& options);
int NewCommand(const Options& options);
int EnvCommand();
// With a size, it first trims the cache to that.
int CacheCommand(const std::string& size);
// gdb's own options come first, if there are any, and end with `--`.
int GdbCommand(Arguments arguments);
// Hands over to the Python package, since references are written in Python. Each setting is `option=value`.
int TestCommand(const Arguments& settings);

}  // namespace asctwin
