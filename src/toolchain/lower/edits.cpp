#include "toolchain/lower/edits.h"

#include <algorithm>

#include "base/error.h"
#include "toolchain/lower/tokens.h"

namespace asctwin {

namespace {

bool IsBlank(const std::string& text) { return text.find_first_not_of(' ') == std::string::npos; }

}  // namespace

std::string Edits::AppliedTo(std::string_view source) {
  std::stable_sort(edits_.begin(), edits_.end(), [](const Edit& a, const Edit& b) {
    return std::pair(a.old.data(), !a.old.empty()) < std::pair(b.old.data(), !b.old.empty());
  });
  std::string result;
  const char* copied = source.data();
  const std::string* previous = &result;
  for (const auto& [old, text] : edits_) {
    // Such an edit is of a semicolon beyond the end, where a source breaks off. The compiler explains that.
    if (std::less()(old.data(), source.data()) || std::less()(source.data() + source.size(), old.data())) continue;
    const bool removesAgain = old.data() + old.size() == copied && IsBlank(text) && IsBlank(*previous);
    if (old.data() < copied && removesAgain) continue;
    if (old.data() < copied) {
      throw Error("{}: asctwin cannot rewrite this, since two of its changes to '{}' overlap", PlaceIn(source, old),
                  std::string_view(old.data(), copied));
    }
    previous = &text;
    result.append(copied, old.data()).append(text);
    copied = old.data() + old.size();
  }
  return result.append(copied, source.data() + source.size());
}

}  // namespace asctwin
