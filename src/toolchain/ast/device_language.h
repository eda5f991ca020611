// not-device-code: what the host's compiler takes in a kernel, and the chip's does not.
#pragma once

#include "chip/chip.h"
#include "toolchain/ast/syntax_tree.h"
#include "toolchain/driver/refusals.h"

namespace asctwin {

// Only what a kernel or an exported device function reaches is judged, with templates as they are instantiated.
std::vector<Refusal> CheckDeviceLanguage(const SyntaxTree& tree, const Architecture& architecture);

// The rules that need no more than one node. Each gives the reason to refuse it, or nothing.
std::string ScalarRuleBrokenBy(const DeviceCode& code, const Node& node, const Architecture& architecture);
std::string AddressSpaceLostBy(const DeviceCode& code, const Node& node);

}  // namespace asctwin
