#include "chip/pipes.h"

#include <fmt/format.h>

namespace asctwin {

std::string_view NameOf(Pipe pipe) {
  constexpr std::string_view kNames[] = {"S", "V", "M", "MTE1", "MTE2", "MTE3", "ALL"};
  return pipe <= Pipe::All ? kNames[static_cast<int>(pipe)] : "FIX";
}

std::string NameOf(FlagKind kind) { return fmt::format("{}_{}", NameOf(kind.from), NameOf(kind.to)); }

}  // namespace asctwin
