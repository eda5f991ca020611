#pragma once

#include <string>

#include "asctwin/device/print.h"

namespace asctwin {

std::string Format(const PrintCall& call);

}  // namespace asctwin
