// What the l0op functions share.
#pragma once

#include "framework/aclnn/layer_call.h"
#include "framework/aclnn/sequence.h"

namespace asctwin::hostops {

// Calls `make` with the values of `tensors`. Layers chain l0op functions, so a null argument is a failure that has been
// logged already.
template <class Make, class... Tensors>
auto StepOn(const char* name, Make make, const Tensors*... tensors) -> decltype(make(tensors->Value()...)) {
  if (((tensors == nullptr) || ...)) return nullptr;
  return MakeOrNull(name, [&] { return make(Resolve(tensors)->Value()...); });
}

// The first phase can only plan with values that are on the host.
inline Dimensions IntegersOnHost(TensorArgument tensor, const char* name) {
  if (!tensor.hostValues) throw Error("{} in device memory is not supported yet; use ConvertToTensor", name);
  tensor.ConvertTo(ElementType::Int64);
  const auto* first = reinterpret_cast<const int64_t*>(tensor.Data());
  return {first, first + tensor.Count()};
}

}  // namespace asctwin::hostops
