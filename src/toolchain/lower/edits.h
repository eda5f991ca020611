// Changes to a preprocessed source that leave every line its number.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace asctwin {

// The views point into the source.
class Edits {
 public:
  void Replace(std::string_view old, std::string text) { edits_.push_back({old, std::move(text)}); }
  void Remove(std::string_view token) { Replace(token, std::string(token.size(), ' ')); }
  void Before(std::string_view token, std::string text) { Replace(token.substr(0, 0), std::move(text)); }
  void After(std::string_view token, std::string text) { Replace(token.substr(token.size()), std::move(text)); }

  bool Empty() const { return edits_.empty(); }
  // An Error if two edits overlap, unless both only remove the same token.
  std::string AppliedTo(std::string_view source);

 private:
  struct Edit {
    std::string_view old;
    std::string text;
  };
  std::vector<Edit> edits_;
};

}  // namespace asctwin
