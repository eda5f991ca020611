// The edge of the graph API, where exceptions become a status and a message.
#pragma once

#include <string>

#include "asctwin/host/ge_types.h"
#include "runtime/api_call.h"

namespace asctwin {

// This thread's, until they are read.
struct GraphMessages {
  static GraphMessages& OfThisThread();

  std::string error;
  std::string warnings;
};

void Warn(const std::string& text);

// Keeps the message of the failure that Guard has just caught.
ge::graphStatus KeepFailure();

template <class Body>
ASCTWIN_INLINE ge::graphStatus GuardGraph(const char* name, Body body) noexcept {
  return Guard(name, body) == ACL_SUCCESS ? ge::GRAPH_SUCCESS : KeepFailure();
}

// Runs `body`, and says in any Error from it what it was about.
template <class Body>
decltype(auto) About(const std::string& subject, Body body) {
  try {
    return body();
  } catch (const Error& error) {
    throw Error("{}: {}", subject, error.what());
  }
}

}  // namespace asctwin
