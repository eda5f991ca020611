#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace asctwin {

// A refusal, worded for the user. The C API turns it into a return code, and the command into exit status 2.
class Error : public std::runtime_error {
 public:
  template <class... Arguments>
  explicit Error(fmt::format_string<Arguments...> format, Arguments&&... arguments)
      : std::runtime_error(fmt::format(format, std::forward<Arguments>(arguments)...)) {}

  // Adds the vendor's code, where the API's usual one for a bad argument does not fit.
  Error WithCode(int code) && {
    code_ = code;
    return std::move(*this);
  }
  int CodeOr(int usual) const { return code_ != 0 ? code_ : usual; }

 private:
  int code_ = 0;
};

}  // namespace asctwin
