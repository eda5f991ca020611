#include "framework/layer_call.h"

#include "asctwin/opdev/checks.h"
#include "framework/descriptors.h"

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
bool CheckLive(const T* handle) {
  return handle == nullptr || Attempt("an argument", [&] { Resolve(handle); }) == ACLNN_SUCCESS;
}

template <class List>
bool CheckList(const List* list) {
  return list == nullptr || (CheckLive(list) && std::all_of(list->values.begin(), list->values.end(),
                                                            [](const auto* member) { return CheckLive(member); }));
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
    CallHost("the call", chip, ACLNN_ERR_INNER, [&] { return static_cast<ge::graphStatus>(status = pass()); });
  } catch (const Error& error) {
    // The layer may have called other functions of the API.
    CurrentCall() = call;
    throw Error(error).WithCode(status);
  }
  return status;
}

bool IsLive(const aclTensor* handle) noexcept { return CheckLive(handle); }
bool IsLive(const aclScalar* handle) noexcept { return CheckLive(handle); }
bool IsLive(const aclIntArray* handle) noexcept { return CheckLive(handle); }
bool IsLive(const aclFloatArray* handle) noexcept { return CheckLive(handle); }
bool IsLive(const aclBoolArray* handle) noexcept { return CheckLive(handle); }
bool IsLive(const aclTensorList* handle) noexcept { return CheckList(handle); }
bool IsLive(const aclScalarList* handle) noexcept { return CheckList(handle); }

}  // namespace asctwin
