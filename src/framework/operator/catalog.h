// Operators by name, for graphs and for hand-written aclnn layers.
#pragma once

#include <memory>
#include <string>

#include "framework/operator/operator.h"

namespace asctwin {

// Gives null for a name that it does not know.
using OperatorFinder = std::function<std::shared_ptr<const Operator>(const std::string& name)>;

// For the process's chip: from the packages of ASCEND_CUSTOM_OPP_PATH in order, and then from the built-in library.
// An Error if none has the name, or the first that has it lacks this chip.
std::shared_ptr<const Operator> FindOperator(const std::string& name);

// Opening a package may mean compiling, so it is the toolchain that says how, when it is loaded.
void SetOperatorFinder(OperatorFinder finder);

}  // namespace asctwin
