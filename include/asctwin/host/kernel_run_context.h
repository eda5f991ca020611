// KernelRunContext, through which the helpers of unit tests take an input out of a context that they have built.
#pragma once

#include "asctwin/host/contexts.h"

namespace asctwin {

// What `values[i]` of a KernelRunContext leads to. Only null can be assigned to its pointer.
struct SlotOfInput {
  struct Pointer {
    void operator=(std::nullptr_t) const {
      inputs.absent.push_back(index);
    }  // NOLINT(misc-unconventional-assign-operator)
    NodeSide& inputs;
    size_t index;
  };
  const SlotOfInput* operator->() const { return this; }

  struct {
    Pointer pointer;
  } data;
};

}  // namespace asctwin

// Tests cast a context to this. Every context starts with the address of its node, and so does each member here.
union KernelRunContext {
  struct {
    operator size_t() const { return node->GetInputsNum(); }
    gert::ComputeNodeInfo* node;
  } input_size;
  struct {
    asctwin::SlotOfInput operator[](size_t index) const { return {{{node->inputs, index}}}; }
    gert::ComputeNodeInfo* node;
  } values;
};
