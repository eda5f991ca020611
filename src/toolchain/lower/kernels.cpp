// `__global__ void k(T a) { CODE }` becomes, on the same lines:
//
//   void k(T a) { struct AscTwinKernel { static void k(T a) { CODE } }; CallStub<key, AscTwinKernel::k>(cores, a); }
//
// So the code keeps its name for findings and debuggers, and a launch is a plain call with all of C++'s rules.
#include "toolchain/lower/kernels.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <regex>
#include <set>
#include <utility>

namespace asctwin {
namespace {

constexpr std::string_view kTaskType = "__task_type__";

bool IsBuiltInType(std::string_view word) {
  static const std::set<std::string_view> words = {"void",     "bool",     "char",     "short",    "int",      "long",
                                                   "float",    "double",   "signed",   "unsigned", "__int128", "__fp16",
                                                   "_Float16", "char16_t", "char32_t", "wchar_t",  "auto"};
  return words.contains(word);
}

bool IsSpecifier(std::string_view word) {
  static const std::set<std::string_view> words = {"const",      "volatile",     "struct",   "class",
                                                   "enum",       "union",        "typename", "template",
                                                   "__restrict", "__restrict__", "register"};
  return words.contains(word) || IsKeyword(word);
}

struct Parameter {
  size_t start;
  size_t name;  // Its token, or the one that a name would have to come before.
  bool hasName = false;
  bool isPack = false;
  bool isKfcWorkspace = false;
};

// A declaration has just one type name, so the next plain name is what it declares. That needs no look-up.
Parameter ReadParameter(const Tokens& tokens, size_t at, size_t end) {
  Parameter parameter{at, end};
  for (bool hasType = false; at < end; ++at) {
    const std::string_view token = tokens[at];
    parameter.isPack |= token == ".";
    parameter.isKfcWorkspace |= token == "__kfc_workspace__";
    const bool opensDeclarator = token == "(" && (tokens[at + 1] == "*" || tokens[at + 1] == "&");
    if (IsAttribute(token) || token == "<" || (token == "[" && tokens[at + 1] == "[")) {
      hasType |= token == "decltype";
      at = std::min(SkipGroup(tokens, IsWord(token) ? at + 1 : at), end);
    } else if (token == "=" || token == "[" || token == ")" || (token == "(" && !opensDeclarator)) {
      parameter.name = at;
      break;
    } else if (IsWord(token) && !IsSpecifier(token) && tokens[at + 1] != "::") {
      const bool continuesType = IsBuiltInType(token) || tokens[at - 1] == "::" || tokens[at - 1] == "template";
      if (!std::exchange(hasType, true) || continuesType) continue;
      parameter.name = at;
      parameter.hasName = true;
      break;
    }
  }
  return parameter;
}

std::vector<Parameter> ParametersOf(const Tokens& tokens, size_t open, size_t close) {
  std::vector<Parameter> parameters;
  if (close == open + 1 || (close == open + 2 && tokens[open + 1] == "void")) return parameters;
  for (size_t at = open + 1, start = at; at <= close; ++at) {
    if (at == close || tokens[at] == ",") {
      parameters.push_back(ReadParameter(tokens, std::exchange(start, at + 1), at));
    } else if (const size_t last = SkipGroup(tokens, at); last < close) {
      at = last;
    }
  }
  return parameters;
}

// The C function through which host code launches a kernel. It takes any pointer as `void*`, and a struct by its
// address.
struct LaunchFunction {
  LaunchFunction(const Tokens& tokens, const DeviceFunction& kernel) {
    static const std::regex kNumber(R"((std :: )?(u?int(8|16|32|64|ptr)_t|s?size_t))");
    const std::string head = fmt::format("uint32_t aclrtlaunch_{}(uint32_t blockDim, void* stream", kernel.name);
    std::string declared;
    for (const Parameter& parameter : ParametersOf(tokens, kernel.parameters, Closing(tokens, kernel.parameters))) {
      std::vector<std::string_view> words;
      for (size_t at = parameter.start; at < parameter.name; ++at) {
        if (!IsSpecifier(tokens[at]) && tokens[at] != "&") words.push_back(tokens[at]);
      }
      const std::string type = fmt::format("{}", fmt::join(words, " "));
      const std::string name = fmt::format("argument{}", count++);
      const bool isPointer = std::ranges::count(words, "*") != 0;
      const bool isStruct = !isPointer && !IsBuiltInType(words.back()) && !std::regex_match(type, kNumber);
      declared += fmt::format(", {} {}", isPointer ? "void*" : isStruct ? "const void*" : type, name);
      erased += fmt::format("{}{} {}", erased.empty() ? "" : ", ", isPointer ? "const void*" : type, name);
      const std::string own = WithoutKeywords(tokens, parameter.start, parameter.name);
      arguments += (arguments.empty() ? "" : ", ") + (isStruct ? fmt::format("*({}*){}", type, name) : name);
      restored += (restored.empty() ? "" : ", ") + (isPointer ? fmt::format("({}){}", own, name) : name);
    }
    signature = head + declared + ")";
  }

  static bool ExistsFor(const DeviceCode& code, const DeviceFunction& kernel) {
    return kernel.isKernel && kernel.HasBody() && !code.Mentions(kernel.start, kernel.parameters, "template");
  }

  std::string signature;
  std::string arguments;
  // An overload of the kernel takes any pointers, as `<<<>>>` does in such a library, and gives them their types.
  std::string erased;
  std::string restored;
  int count = 0;
};

// What the kernel's KERNEL_TASK_TYPEs and keywords say.
struct StatedCores {
  StatedCores(const Tokens& tokens, const DeviceFunction& kernel) {
    std::string otherwise = fmt::format("::asctwin::CoresPerBlock{{{}}}", kernel.cores.empty() ? "0, 0" : kernel.cores);
    hasAic = !kernel.cores.empty() && kernel.cores != kAivAlone;
    hasAiv = kernel.cores != kAicAlone && hasAic;
    for (size_t at = kernel.body; at < kernel.end; ++at) {
      if (tokens[at] != kTaskType || tokens[at + 1] != "(") continue;
      const size_t close = Closing(tokens, at + 1);
      const size_t comma = tokens.Find(at, close, ",");
      const std::string_view type = tokens[comma - 1];
      const bool isMixed = !type.starts_with("KERNEL_TYPE_") || type.ends_with("AIC_1_1") || type.ends_with("AIC_1_2");
      hasAic |= isMixed || type.ends_with("AIC_ONLY") || type.ends_with("AIC_1_0");
      hasAiv |= isMixed;
      const std::string cores = fmt::format("::asctwin::CoresOf({})", OnOneLine(tokens, at + 2, comma));
      if (comma == close)
        otherwise = cores;
      else
        expression += fmt::format("({}) ? {} : ", OnOneLine(tokens, comma + 1, close), cores);
    }
    expression += otherwise;
  }

  std::string expression;
  bool hasAic;
  bool hasAiv;  // Beside an AIC.
};

void RewriteKernel(const DeviceCode& code, const DeviceFunction& kernel, const RewriteOptions& options, Edits& edits) {
  const Tokens& tokens = code.tokens;
  const size_t close = Closing(tokens, kernel.parameters);
  std::string arguments;
  std::string prologue;
  const std::vector<Parameter> parameters = ParametersOf(tokens, kernel.parameters, close);
  for (const Parameter& parameter : parameters) {
    const std::string name =
        parameter.hasName ? std::string(tokens[parameter.name]) : fmt::format("asctwinUnnamed{}", parameter.name);
    if (!parameter.hasName) edits.Before(tokens[parameter.name], " " + name + " ");
    arguments += fmt::format(", {}{}", name, parameter.isPack ? "..." : "");
    if (parameter.isKfcWorkspace && parameter.hasName)
      prologue = fmt::format(" ::asctwin::CoreRegisters().systemWorkspace = {};", name);
    if (&parameter + options.launches.workspaceFromEnd == parameters.data() + parameters.size() && parameter.hasName)
      prologue = fmt::format(" ::asctwin::SplitWorkspace({});", name);
  }
  if (!kernel.scheduleMode.empty()) prologue += fmt::format(" ::asctwin::SetScheduleMode({});", kernel.scheduleMode);

  // A member of the kernel's own name would hide the functions of that name which its code calls.
  const std::string name =
      fmt::format("{}{}", kernel.name, code.Mentions(kernel.body, kernel.end, kernel.name) ? "_" : "");
  edits.Before(tokens[kernel.keyword], "__attribute__((section(\"asctwin_kernels\"))) ");
  edits.After(tokens[kernel.body], fmt::format(" struct {} {{ static void {}{} {{{}", kKernelHolder, name,
                                               WithoutKeywords(tokens, kernel.parameters, close + 1), prologue));
  // The marks are for a kernel without a stated type that calls this one, as in the CPU mode.
  const StatedCores stated(tokens, kernel);
  edits.After(tokens[kernel.end],
              fmt::format(" }}; {}{}::asctwin::CallStub<::asctwin::KernelKey({}ULL, __PRETTY_FUNCTION__), "
                          "{}::{}, {}>({}{}); }}",
                          stated.hasAic ? "::asctwin::MarkNeedsAic(); " : "",
                          stated.hasAiv ? "::asctwin::MarkNeedsAiv(); " : "", options.sourceKey, kKernelHolder, name,
                          kernel.hasThreads && options.launches.architecture->hasSimt, stated.expression, arguments));
  if (!options.launches.hasLaunchFunctions || !LaunchFunction::ExistsFor(code, kernel)) return;
  const LaunchFunction launch(tokens, kernel);
  edits.After(tokens[kernel.end],
              fmt::format(" extern \"C++\" {{ template <class = void> void {0}({1}) {{ {0}({2}); }} }}", kernel.name,
                          launch.erased, launch.restored));
  edits.After(tokens[kernel.end],
              fmt::format(" extern \"C\" __attribute__((weak, visibility(\"default\"))) {0} {{ "
                          "::asctwin::StatedLaunch({1}, {2}, ::asctwin::ShapeOf<{1}>(blockDim, nullptr, stream)), "
                          "{3}({4}); return 0; }}",
                          launch.signature, options.launches.architecture->number, options.launches.autoSync,
                          kernel.name, launch.arguments));
}

bool IsCubeName(std::string_view word) {
  for (const std::string_view part : {"Mmad", "Fixpipe", "LoadData", "Matmul", "OverrideCores"}) {
    if (word.find(part) != std::string_view::npos) return true;
  }
  return false;
}

bool IsInClass(const Tokens& tokens, size_t at) {
  for (int depth = 0; at-- > 0;) {
    depth += tokens[at] == "}" ? 1 : tokens[at] == "{" ? -1 : 0;
    if (depth >= 0) continue;
    const size_t start = StartOfStatement(tokens, at);
    return at > 0 && !tokens[at - 1].ends_with('"') && tokens.Find(start, at, "namespace") == at;
  }
  return false;
}

bool IsExported(const DeviceCode& code, const DeviceFunction& function) {
  for (const std::string_view word : {"inline", "static", "constexpr", "template", "["}) {
    if (code.Mentions(function.start, function.parameters, word)) return false;
  }
  return !IsInClass(code.tokens, function.start);
}

}  // namespace

void RewriteKernels(const DeviceCode& code, const RewriteOptions& options, Edits& edits) {
  for (const DeviceFunction& function : code.functions) {
    if (function.isKernel && function.name == options.renamedKernel)
      edits.After(code.tokens[function.parameters - 1], kRenamedKernelSuffix);
    if (function.isKernel && function.HasBody()) RewriteKernel(code, function, options, edits);
  }
}

std::map<std::string, std::string> LaunchHeaders(const DeviceCode& code) {
  std::map<std::string, std::string> headers;
  for (const DeviceFunction& kernel : code.functions) {
    if (!LaunchFunction::ExistsFor(code, kernel)) continue;
    headers[fmt::format("aclrtlaunch_{}.h", kernel.name)] = fmt::format(R"(#pragma once

#include <cstdint>

#include "acl/acl_base.h"

#ifndef ACLRT_LAUNCH_KERNEL
#define ACLRT_LAUNCH_KERNEL(kernel) aclrtlaunch_##kernel
#endif

extern "C" {};
)",
                                                                        LaunchFunction(code.tokens, kernel).signature);
  }
  return headers;
}

CoreHints::CoreHints(const DeviceCode& code) {
  const Tokens& tokens = code.tokens;
  if (code.functions.empty()) return;
  for (size_t at = code.FirstOfUsers(); at + 1 < tokens.size(); at = code.NextOfUsers(at)) {
    readsCoreType |= tokens[at] == "g_coreType";
    mayUseAic = mayUseAic || IsCubeName(tokens[at]);
    const bool instantiates = tokens[at] == "template" && tokens[at + 1] != "<" && StartOfStatement(tokens, at) == at;
    exportsFunctions |= instantiates;
  }
  for (const DeviceFunction& function : code.functions) {
    if (function.isKernel)
      mayUseAic |= StatedCores(tokens, function).hasAic;
    else if (function.HasBody())
      exportsFunctions = exportsFunctions || (code.IsUsers(function.keyword) && IsExported(code, function));
    else
      importsFunctions |= !code.Mentions(function.start, function.end, "inline");
  }
}

}  // namespace asctwin
