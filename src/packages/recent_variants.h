// The variants of a kernel that sweeps have launched. After an edit, the next sweep is likely to need the same ones, so
// it compiles them while its first cases run.
#pragma once

#include "base/files.h"
#include "framework/operator/operator.h"

namespace asctwin {

// In the order of their first use. Those that no longer fit the operator are left out.
std::vector<Variant> RecentVariants(const fs::path& project, const Operator& op);
// The first call in a process starts the operator's list anew.
void NoteRecentVariant(const fs::path& project, const Operator& op, const Variant& variant);

}  // namespace asctwin
