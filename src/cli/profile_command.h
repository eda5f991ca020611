// `asctwin profile`, which runs what `run`, `call` or `test --case` would, and then shows the launches.
#pragma once

#include "cli/commands.h"

namespace asctwin {

struct ProfileOptions {
  std::string oneCase;
  std::string report;
  std::string trace;
  std::string page;
  std::string compare;
  std::optional<double> mostSlowdown;  // In percent.
};

int ProfileCommand(Options options, const ProfileOptions& wanted);

}  // namespace asctwin
