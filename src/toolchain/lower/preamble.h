// A fast path. Most of the time for a small kernel goes to the headers at its top, which are the same from one variant,
// edit and project to the next. That part of the preprocessed text, the preamble, is precompiled. It is known by its
// text alone, so no macro or search path can make a compile see other tokens than it would have.
#pragma once

#include <string>

#include "toolchain/lower/device_code.h"

namespace asctwin {

// How many of the text's line markers the preamble spans, or 0 if none is worth precompiling. Warnings in it are lost,
// so with `keepsWarnings` it has only system headers.
size_t FindPreamble(const DeviceCode& code, bool keepsWarnings);

// The same source, but its preamble has an end mark, and names neither `scratch` nor a file that only includes others.
std::string WithPreamble(std::string_view preprocessed, size_t markers, const fs::path& scratch);

// Of a text from WithPreamble. It is empty if there is none.
std::string_view PreambleOf(std::string_view text);
// The rest of such a text. Its first line marker names the source.
std::string_view WithoutPreamble(std::string_view text);

}  // namespace asctwin
