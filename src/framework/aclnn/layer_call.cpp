#include "framework/aclnn/layer_call.h"

#include <sstream>

#include "framework/aclnn/descriptions.h"
#include "framework/aclnn/descriptors.h"
#include "runtime/call_log.h"

namespace asctwin {
namespace {

__thread const LayerCall* currentCall;

template <size_t... kReals, size_t... kWords>
aclnnStatus Pass(void* function, const AscTwinRawArguments& arguments, std::index_sequence<kReals...>,
                 std::index_sequence<kWords...>) {
  return reinterpret_cast<aclnnStatus (*)(ASCTWIN_RAW(double real, int64_t word))>(function)(
      arguments.reals[kReals]..., arguments.words[kWords]...);
}

template <class T>
void RequireLive(T value) {
  if constexpr (requires { value->kHandleName; }) {
    if (value != nullptr) Resolve(value);
  }
  if constexpr (std::is_same_v<T, const aclTensorList*> || std::is_same_v<T, const aclScalarList*>) {
    for (size_t i = 0; value != nullptr && i < value->Size(); ++i) RequireLive(value->values[i]);
  }
}

}  // namespace

const LayerCall* LayerCall::Current() { return currentCall; }

aclnnStatus LayerCall::Run(void* function, const AscTwinRawArguments& arguments) const {
  struct Restore {
    ~Restore() { currentCall = outer; }
    const LayerCall* outer;
  };
  const Restore restore{std::exchange(currentCall, this)};
  const auto pass = [&] {
    return Pass(function, arguments, std::make_index_sequence<std::extent_v<decltype(arguments.reals)>>(),
                std::make_index_sequence<std::extent_v<decltype(arguments.words)>>());
  };
  // A second phase leaves its own message.
  if (!std::string_view(call.name).ends_with("GetWorkspaceSize")) return pass();

  aclnnStatus status = ACLNN_ERR_INNER;
  try {
    CallHost("the call", chip, ACLNN_ERR_INNER, [&] {
      try {
        status = pass();
      } catch (const Error& refusal) {
        LogError(call.name, refusal.what());
        status = refusal.CodeOr(ACLNN_ERR_INNER);
      }
      return static_cast<ge::graphStatus>(status);
    });
  } catch (const Error& error) {
    // The layer may have called other functions of the API.
    CurrentCall() = call;
    throw Error(error).WithCode(status);
  }
  return status;
}

bool NamedArguments::Check(std::initializer_list<LayerArgument> arguments) const noexcept {
  return ACLNN_SUCCESS == Attempt("an argument", [&] {
           for (const LayerArgument& argument : arguments) std::visit([](auto value) { RequireLive(value); }, argument);
           if (currentCall == nullptr || !LogsCalls()) return;
           std::vector<std::string>& described = currentCall->described;
           std::istringstream list(names);
           for (const LayerArgument& argument : arguments) {
             std::string name;
             std::getline(list >> std::ws, name, ',');
             const std::string text = fmt::format("{}={}", name, Describe(argument));
             // One that is changed in place is named twice.
             if (std::ranges::find(described, text) == described.end()) described.push_back(text);
           }
         });
}

}  // namespace asctwin
