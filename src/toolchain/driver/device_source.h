// Compiles a source that may hold kernels: once for each kind of core that can tell the difference, and once more for
// the checker. The builds are joined in one object file.
#pragma once

#include <map>

#include "toolchain/driver/compiler.h"
#include "toolchain/lower/rewriter.h"

namespace asctwin {

enum class Checking { Plain, Checked, Both };

class DeviceSource {
 public:
  struct Options {
    Arguments flags;
    LaunchOptions launches;
    Checking checking;
    bool isLinkedWithOthers = false;   // Its device functions may call those of other sources, or be called by them.
    Arguments preprocessorFlags = {};  // These are only given once, as those that write a list of dependencies must be.
    bool checksLanguage = true;        // A checked build then also finds what the chip's compiler would refuse.
    std::string renamedKernel = {};    // As in RewriteOptions.
    fs::path cache = CacheFolder();
  };

  // Preprocesses and rewrites the first build. Its files go into `scratch`.
  DeviceSource(fs::path source, Options options, fs::path scratch);

  bool HasDeviceCode() const { return hasDeviceCode_; }
  // What names the first build to the compiler, with the flags that it has gained.
  const Arguments& FirstBuild() const { return builds_[0].arguments; }
  // Returns the compiler's warnings.
  std::string CompileTo(const fs::path& object);

  // What the builds have read. It is only complete after CompileTo.
  Inputs inputs;
  // Empty unless the options ask for launch functions.
  std::map<std::string, std::string> launchHeaders;

 private:
  struct Build {
    bool isAic;
    bool isChecked;
    bool isCopy = false;  // Its code is that of the AIV, so it needs only other names.
    Arguments arguments = {};
    fs::path object = {};
    std::string toCheck = {};  // Its text with the keywords, if its language is to be checked.
  };
  struct Preprocessed;

  Preprocessed Prepare(Build& build, const Arguments& moreFlags = {});
  // Writes the text to a file, and gives the arguments that compile it.
  Arguments InputFor(const Build& build, std::string_view text) const;
  void ChooseBuilds(const Preprocessed& first);
  std::string Compile(Build& build);
  std::string CheckLanguage(const Build& build) const;
  void AddRefusals(const std::string& refusals, const fs::path& object) const;
  void Finish(const Build& build) const;

  const fs::path source_;
  const Options options_;
  const fs::path scratch_;
  std::mutex mutex_;
  std::vector<Build> builds_;
  bool hasDeviceCode_ = false;
  bool infersCores_ = false;
};

}  // namespace asctwin
