// What a kernel's source says about its own variants, read from the marks that its macros leave when it is probed.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "asctwin/host/template_table.h"

namespace asctwin {

struct KernelMarks {
  explicit KernelMarks(std::string_view preprocessed);

  struct Entry {
    std::string name;
    bool isTemplate;
  };
  struct ConditionalStruct {
    std::string condition;
    std::string name;
  };

  std::vector<Entry> entries;
  // What TILING_KEY_IS asks about. Not all of them if one is more than a plain number.
  std::vector<uint64_t> keys;
  bool keysAreComplete = true;
  std::string defaultStruct;
  std::vector<ConditionalStruct> conditionalStructs;
  TemplateArguments declared;
  // A Struct note has the struct's name as its own.
  std::vector<TemplateArguments> selections;
  // Structs that the kernel defines itself, and that must not be generated again.
  std::set<std::string> globalStructs;
  // Type macros that the kernel uses although they were not defined.
  std::set<std::string> missingMacros;
};

}  // namespace asctwin
