#include "toolchain/ast/device_language.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_map>

namespace asctwin {
namespace {

// The vendor's compiler names this limit when it refuses a function's frame.
constexpr int64_t kMostStackBytes = 32768;

bool IsInStandardLibrary(const Node& declaration) {
  Node outermost = declaration;
  while (clang_isDeclaration(outermost.Owner().Kind()) != 0) {
    if ((outermost = outermost.Owner()).Kind() == CXCursor_Namespace && outermost.Name() == "std") return true;
  }
  return false;
}

// Whether a value of this class cannot be copied as bytes, because it owns something or has a virtual table.
bool OwnsSomething(const Node& record) {
  const auto owns = [](const Node& member) {
    return (member.Kind() == CXCursor_Destructor && !member.IsDefaulted()) || member.IsVirtual();
  };
  const auto holdsOwner = [](const Node& field) { return field.Record() && OwnsSomething(*field.Record()); };
  return std::ranges::any_of(record.Pattern().Children(), owns) || std::ranges::any_of(record.Fields(), holdsOwner);
}

// asctwin's own objects have other sizes than the vendor's, so only the user's arrays of numbers count.
int64_t ArrayBytesOf(const Node& variable) {
  const std::optional<Node> record = variable.Record();
  if (!variable.IsArray() && !record) return 0;
  if (variable.IsArray() && (!record || record->Name() == "Float16Format")) return variable.Bytes();
  int64_t bytes = 0;
  for (const Node& field : record->IsUsers() ? record->Fields() : std::vector<Node>()) bytes += ArrayBytesOf(field);
  return bytes == 0 ? 0 : bytes * (variable.Bytes() / record->Bytes());
}

class LanguageCheck {
 public:
  LanguageCheck(const SyntaxTree& tree, const Architecture& architecture)
      : code_(tree.code), architecture_(architecture) {
    for (const Node& node : tree.usersNodes) {
      const bool isInDeviceCode = code_.FunctionAround(node.Token()) != nullptr;
      if (isInDeviceCode && !architecture.hasGenericPointers) Refuse(node, AddressSpaceLostBy(code_, node));
      if (node.Kind() == CXCursor_FunctionDecl) StartAt(node);
      // The instances of a kernel's template are found where the host names them.
      if (node.Kind() != CXCursor_DeclRefExpr || isInDeviceCode) continue;
      for (const Node& named : node.Referenced()) {
        if (named.Kind() == CXCursor_FunctionDecl) StartAt(named);
      }
    }
  }

  std::vector<Refusal> Refusals() const {
    std::vector<Refusal> refusals;
    for (const auto& [token, reason] : reasons_)
      refusals.push_back({LocationIn(code_.text, code_.tokens[token]), reason});
    return refusals;
  }

 private:
  enum class Progress { Running, Done };

  void Refuse(const Node& node, std::string reason) {
    if (!reason.empty() && node.IsUsers()) reasons_.try_emplace(node.Token(), std::move(reason));
  }

  // Null if this declaration has none of the keywords.
  const DeviceFunction* DeviceFunctionAt(const Node& declaration) const {
    const size_t name = declaration.Token();
    const auto found = std::ranges::lower_bound(code_.functions, name, {}, &DeviceFunction::body);
    return found != code_.functions.end() && found->start <= name ? &*found : nullptr;
  }

  bool Says(const Node& declaration, std::string_view word) const {
    return code_.Mentions(StartOfStatement(code_.tokens, declaration.Token()), declaration.Token(), word);
  }

  void StartAt(const Node& declaration) {
    const std::optional<Node> function = declaration.IsUsers() ? declaration.Definition() : std::nullopt;
    const DeviceFunction* device = function ? DeviceFunctionAt(*function) : nullptr;
    if (device == nullptr || (!device->isKernel && (Says(*function, "inline") || Says(*function, "static")))) return;
    for (const Node& parameter : device->isKernel ? function->Children() : std::vector<Node>()) {
      const std::optional<Node> record = parameter.Kind() == CXCursor_ParmDecl ? parameter.Record() : std::nullopt;
      if (record && OwnsSomething(*record)) {
        Refuse(parameter, fmt::format("a kernel takes numbers, plain structs and pointers into GM, but {} is a {}",
                                      parameter.Name(), record->Name()));
      }
    }
    Enter(*function);
  }

  void Enter(const Node& function) {
    if (!functions_.try_emplace(function, Progress::Running).second) return;
    int64_t stackBytes = 0;
    function.Walk([&](const Node& node) { return Check(node, stackBytes); });
    functions_[function] = Progress::Done;
  }

  // Returns whether the node's children run on the device.
  bool Check(const Node& node, int64_t& stackBytes) {
    const Tokens& tokens = code_.tokens;
    switch (node.Kind()) {
      case CXCursor_UnaryExpr:
      case CXCursor_StaticAssert:
      case CXCursor_TypedefDecl:
      case CXCursor_TypeAliasDecl: return false;
      case CXCursor_VarDecl: return CheckVariable(node, stackBytes);
      case CXCursor_CXXNewExpr:
        if (tokens[node.First() + 1] != "(") Refuse(node, "device code has no heap, so it cannot use new");
        break;
      case CXCursor_CXXDeleteExpr: Refuse(node, "device code has no heap, so it cannot use delete"); break;
      case CXCursor_CXXTypeidExpr:
      case CXCursor_CXXDynamicCastExpr: Refuse(node, "device code has no run-time type information"); break;
      case CXCursor_CXXThrowExpr:
      case CXCursor_CXXTryStmt: Refuse(node, "device code has no exceptions"); break;
      case CXCursor_CallExpr:
      case CXCursor_DeclRefExpr:
        // The stub's call runs on the host.
        if (tokens[node.First() - 2] == "decltype" || node.Name() == "CallStub") return false;
        for (const Node& named : node.Referenced()) named.IsFunction() ? CheckCall(node, named) : CheckUse(node, named);
        break;
      default: break;
    }
    Refuse(node, ScalarRuleBrokenBy(code_, node, architecture_));
    return true;
  }

  bool IsInDeviceMemory(const Node& variable) const {
    const size_t name = variable.Token();
    return std::any_of(code_.tokens.data() + StartOfStatement(code_.tokens, name), code_.tokens.data() + name,
                       [](std::string_view token) { return token == "__gm__" || MemoryOfKeyword(token); });
  }

  bool CheckVariable(const Node& variable, int64_t& stackBytes) {
    if (Says(variable, "constexpr")) return false;
    if (const auto record = variable.Record(); record && IsInStandardLibrary(*record) && OwnsSomething(*record))
      Refuse(variable, fmt::format("device code cannot use the standard library's std::{}", record->Name()));
    if (variable.HasStaticStorage() || variable.IsConstant() || IsInDeviceMemory(variable)) return true;
    const bool fitted = stackBytes <= kMostStackBytes;
    stackBytes += ArrayBytesOf(variable);
    if (fitted && stackBytes > kMostStackBytes) {
      Refuse(variable, fmt::format("a function's stack holds at most {} bytes, but this brings its arrays to {}; keep "
                                   "large data in the UB",
                                   kMostStackBytes, stackBytes));
    }
    return true;
  }

  void CheckUse(const Node& use, const Node& variable) {
    if (use.Kind() != CXCursor_DeclRefExpr || variable.Kind() != CXCursor_VarDecl || !variable.IsUsers()) return;
    if (!variable.HasStaticStorage() || variable.IsConstant() || IsInDeviceMemory(variable) ||
        code_.FunctionAround(variable.Token()) != nullptr || Says(variable, "__thread"))
      return;
    Refuse(use,
           fmt::format("{} is a variable of the host; make it constexpr, or pass it as an argument", variable.Name()));
  }

  void CheckLibraryCall(const Node& call, const Node& callee) {
    static const std::set<std::string> kOfTheHeap = {"malloc", "calloc", "realloc", "aligned_alloc", "free"};
    const std::string name = callee.Name();
    if (!IsInStandardLibrary(callee)) {
      if (kOfTheHeap.contains(name)) Refuse(call, fmt::format("device code has no heap, so it cannot call {}", name));
      return;
    }
    if (Says(callee, "constexpr") || callee.IsDefaulted()) return;
    // The library's functions of numbers are built in, unlike its classes and its algorithms on ranges.
    const bool isMember = callee.Kind() != CXCursor_FunctionDecl;
    // AscendC::Std::tuple is the library's own here.
    if (isMember && callee.Owner().Name() == "tuple") return;
    if (isMember || callee.TakesTemplateRange()) {
      Refuse(call, fmt::format("device code cannot use the standard library's {}",
                               isMember ? "std::" + callee.Owner().Name() : "std::" + name));
    }
  }

  // A call on a value, and not through a pointer or a reference, needs no virtual table.
  static bool HasKnownObject(const Node& call) {
    const std::vector<Node> objects = call.Children().front().Children();
    if (objects.empty()) return false;
    const Node object = objects.front().AsWritten();
    return object.TypeKind() == CXType_Record && object.Kind() != CXCursor_UnaryOperator &&
           std::ranges::none_of(object.Referenced(), &Node::HoldsAddresses);
  }

  void CheckCall(const Node& use, const Node& callee) {
    const bool isCall = use.Kind() == CXCursor_CallExpr;
    if (!callee.IsUsers()) return isCall ? CheckLibraryCall(use, callee) : void();
    if (isCall && use.IsDynamicCall() && !HasKnownObject(use))
      Refuse(use, fmt::format("device code has no virtual calls, but {} is virtual; use a template", callee.Name()));

    const std::optional<Node> definition = callee.Definition();
    const Node function = definition.value_or(callee);
    const bool isOnDevice = DeviceFunctionAt(function) != nullptr ||
                            DeviceFunctionAt(callee.FirstDeclaration()) != nullptr ||
                            code_.FunctionAround(function.Token()) != nullptr || function.IsDefaulted() ||
                            (function.Owner().Name().empty() && function.Kind() == CXCursor_CXXMethod);
    if (Says(function, "constexpr") && !isOnDevice) return;
    if (!isOnDevice) {
      if (isCall) Refuse(use, fmt::format("{} is a function of the host; declare it __aicore__", callee.Name()));
      return;
    }
    if (!definition) return;
    const auto known = functions_.find(function);
    if (isCall && known != functions_.end() && known->second == Progress::Running && !Says(function, "constexpr"))
      Refuse(use, fmt::format("device code cannot recurse, but this call leads back to {}; use a loop", callee.Name()));
    Enter(function);
  }

  const DeviceCode& code_;
  const Architecture& architecture_;
  std::unordered_map<Node, Progress, Node::Hash> functions_;
  std::map<size_t, std::string> reasons_;  // By token, so that the instances of a template give one.
};

}  // namespace

std::vector<Refusal> CheckDeviceLanguage(const SyntaxTree& tree, const Architecture& architecture) {
  return LanguageCheck(tree, architecture).Refusals();
}

}  // namespace asctwin
