// Much tiling code includes the atvoss template library only for the helpers that come with it. Those are here, for
// those who have no copy of opbase.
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

}  // namespace Ops::Base
