// A call of a hand-written aclnn function, in progress on this thread.
#pragma once

#include "asctwin/acl/forwarding.h"
#include "framework/operator/catalog.h"
#include "framework/operator/host_call.h"
#include "runtime/api_call.h"

namespace asctwin {

struct LayerCall {
  // Null where a layer's code is called directly, as when it is compiled into a program.
  static const LayerCall* Current();

  // A first phase that fails or crashes is an Error, which quotes what it logged.
  aclnnStatus Run(void* function, const AscTwinRawArguments& arguments) const;

  ApiCall call;
  const Chip& chip;
  OperatorFinder findInPackage;
  // Each argument that the layer has named, as "name=value". Only kept for the call log.
  mutable std::vector<std::string> described = {};
};

// For the functions that layers call, which throw nothing: logs why `body` failed, and gives the code.
template <class Body>
aclnnStatus Attempt(const char* name, Body body) noexcept {
  try {
    body();
    return ACLNN_SUCCESS;
  } catch (const Error& error) {
    LogError(name, error.what());
    return error.CodeOr(ACLNN_ERR_PARAM_INVALID);
  } catch (const std::exception& exception) {
    LogError(name, exception.what());
    return ACLNN_ERR_INNER;
  }
}

// The same for those that give null instead.
template <class Make>
auto MakeOrNull(const char* name, Make make) noexcept {
  decltype(make()) made = nullptr;
  Attempt(name, [&] { made = make(); });
  return made;
}

}  // namespace asctwin
