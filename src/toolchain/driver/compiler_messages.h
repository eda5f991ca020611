// Puts a compiler's complaint in the terms of the user's source.
#pragma once

#include <string>

namespace asctwin {

// Types get the vendor's names. If the kernel API has refused a call, the line of that call comes first.
std::string ForTheUser(std::string complaint);

}  // namespace asctwin
