#pragma once

#include <fmt/format.h>

#include <cstdint>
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

  // What the vendor's codes do not tell apart, and `asctwin test` must.
  enum class Cause : uint8_t {
    Refusal,
    Crash,         // An operator's host code has crashed.
    BadTiling,     // Tiling has reported success, but its result cannot be launched.
    UnknownShape,  // Nothing gives an output's shape.
  };
  Error Because(Cause cause) && {
    cause_ = cause;
    return std::move(*this);
  }
  Cause TheCause() const { return cause_; }

 private:
  int code_ = 0;
  Cause cause_ = Cause::Refusal;
};

}  // namespace asctwin
