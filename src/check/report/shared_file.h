// A file in memory that a process shares with its descendants, so that what they find counts for it too.
//
// Descendants find it among the descriptors of their ancestors, which works whatever they do to their environment.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace asctwin {

class SharedFile {
 public:
  static SharedFile Create(const std::string& name);
  // Those that this process's ancestors have made under the name, the nearest first.
  static std::vector<SharedFile> OfAncestors(const std::string& name);

  // Other threads and processes wait meanwhile. If the program has closed the file, `change` starts from no text.
  void Update(const std::function<void(std::string& text)>& change) const;
  void Append(std::string_view text) const;
  bool IsEmpty() const noexcept;

 private:
  SharedFile(int descriptor, const std::string& name);

  std::string path_;
  std::string linkText_;
};

}  // namespace asctwin
