// Much tiling code includes the atvoss template library only for the helpers that come with it. Those are here.
#pragma once

#include "asctwin/host/helpers.h"
#include "asctwin/host/log.h"
#include "asctwin/host/registry.h"
#include "asctwin/host/template_key.h"
#include "asctwin/host/tiling_data.h"

namespace Ops::Base {

template <class T>
std::string VectorToString(const std::vector<T>& values) {
  std::string text;
  for (const T& value : values) text += (text.empty() ? "" : ", ") + std::to_string(value);
  return text;
}

class __attribute__((unavailable("atvoss's ElewiseBaseTiling is not supported yet"))) ElewiseBaseTiling;
template <class...>
class __attribute__((unavailable("atvoss's BroadcastBaseTiling is not supported yet"))) BroadcastBaseTiling {};

}  // namespace Ops::Base
