// The line of the user's Python that is running, for findings to name.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "runtime.h"

// These are of Python's stable ABI. Declaring them here spares users the package with Python's headers.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
int Py_IsInitialized();
void Py_IncRef(void* object);
void Py_DecRef(void* object);
void* PyGILState_GetThisThreadState();
int PyGILState_Ensure();
void PyGILState_Release(int state);
void* PyEval_GetFrame();
void* PyFrame_GetBack(void* frame);
void* PyFrame_GetCode(void* frame);
int PyFrame_GetLineNumber(void* frame);
void* PyObject_GetAttrString(void* object, const char* name);
void* PyUnicode_EncodeFSDefault(void* text);
const char* PyBytes_AsString(void* bytes);
}
// NOLINTEND(readability-identifier-naming)

namespace asctwin::npu {

class PythonLine {
 public:
  // Frames in these folders are passed over.
  static inline std::vector<std::string> libraries;

  // Null on a thread that runs no Python.
  static const void* Current() {
    if (Py_IsInitialized() == 0 || PyGILState_GetThisThreadState() == nullptr) return nullptr;
    const int state = PyGILState_Ensure();
    const void* site = nullptr;
    void* frame = PyEval_GetFrame();
    Py_IncRef(frame);
    for (; frame != nullptr && site == nullptr; Py_DecRef(std::exchange(frame, PyFrame_GetBack(frame))))
      site = SiteOf(frame);
    Py_DecRef(frame);
    PyGILState_Release(state);
    return site;
  }

 private:
  static std::string Attribute(void* code, const char* name) {
    void* text = PyObject_GetAttrString(code, name);
    void* bytes = PyUnicode_EncodeFSDefault(text);
    std::string value = bytes != nullptr ? PyBytes_AsString(bytes) : "";
    Py_DecRef(bytes);
    Py_DecRef(text);
    return value;
  }

  // The GIL guards what this remembers. Each code object in it stays alive, so that no other gets its address.
  static const void* SiteOf(void* frame) {
    static auto& sites = *new std::map<std::pair<void*, int>, const void*>;
    void* code = PyFrame_GetCode(frame);
    const int line = PyFrame_GetLineNumber(frame);
    const auto [known, isNew] = sites.try_emplace({code, line});
    if (!isNew) {
      Py_DecRef(code);
    } else if (const std::string file = Attribute(code, "co_filename");
               std::ranges::none_of(libraries, [&](const std::string& folder) { return file.starts_with(folder); })) {
      known->second = SiteOfLine(file.c_str(), line, Attribute(code, "co_name").c_str());
    }
    return known->second;
  }
};

}  // namespace asctwin::npu
