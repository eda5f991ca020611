#pragma once

#include <string>

#include "asctwin/abi/print.h"

namespace asctwin {

std::string Format(const PrintCall& call);

}  // namespace asctwin
