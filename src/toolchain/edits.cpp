#include "toolchain/edits.h"

#include <algorithm>

namespace asctwin {

std::string Edits::AppliedTo(std::string_view source) {
  std::stable_sort(edits_.begin(), edits_.end(), [](const Edit& a, const Edit& b) {
    return std::pair(a.old.data(), !a.old.empty()) < std::pair(b.old.data(), !b.old.empty());
  });
  std::string result;
  const char* copied = source.data();
  for (const auto& [old, text] : edits_) {
    if (old.data() < copied) continue;
    result.append(copied, old.data()).append(text);
    copied = old.data() + old.size();
  }
  return result.append(copied, source.data() + source.size());
}

}  // namespace asctwin
