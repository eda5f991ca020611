// Tells a compile error that is asctwin's fault from one that is the source's.
#pragma once

#include <string>

namespace asctwin {

// A line to put after the compiler's complaint, which names the vendor's headers and names in it that asctwin lacks.
// Empty if there are none, as for a misspelling. share/asctwin/vendor_names.txt says which are the vendor's.
std::string MissingApiNote(const std::string& complaint);

}  // namespace asctwin
