// The graph API takes each name in three spellings.
#pragma once

#include "asctwin/host/ge_types.h"

namespace asctwin {

struct Text {
  Text(const char* text) : value(text != nullptr ? text : "") {}
  Text(std::string text) : value(std::move(text)) {}
  Text(const ge::AscendString& text) : value(text.GetString()) {}

  std::string value;
};

}  // namespace asctwin
