// Random numbers come from the CPU's operators, so each of the device's generators holds a CPU generator of its own.
#pragma once

#include <ATen/CPUGeneratorImpl.h>

#include "runtime.h"

namespace asctwin::npu {

class Generator final : public c10::GeneratorImpl {
 public:
  explicit Generator(at::Generator host = at::detail::createCPUGenerator())
      : GeneratorImpl(TheDevice(), c10::DispatchKeySet(c10::DispatchKey::PrivateUse1)), host_(std::move(host)) {}

  static const at::Generator& Default() {
    static const auto& generator = *new at::Generator(at::make_generator<Generator>());
    return generator;
  }

  static const at::Generator& HostOf(const at::Generator& generator) {
    TORCH_CHECK(generator.device().type() == kType, "Expected a 'npu' device type for generator but found '",
                generator.device().type(), "'");
    return generator.get<Generator>()->host_;
  }

  void set_current_seed(uint64_t seed) override { Locked()->set_current_seed(seed); }
  uint64_t current_seed() const override { return Locked()->current_seed(); }
  uint64_t seed() override { return Locked()->seed(); }
  void set_state(const c10::TensorImpl& state) override { Locked()->set_state(state); }
  c10::intrusive_ptr<c10::TensorImpl> get_state() const override { return Locked()->get_state(); }
  void set_offset(uint64_t) override { TORCH_CHECK_NOT_IMPLEMENTED(false, "npu generators have no offset"); }
  uint64_t get_offset() const override { TORCH_CHECK_NOT_IMPLEMENTED(false, "npu generators have no offset"); }

 private:
  // Operators lock the CPU generator, and not this one.
  struct LockedHost {
    c10::GeneratorImpl* operator->() const { return host; }
    c10::GeneratorImpl* host;
    std::lock_guard<std::mutex> lock{host->mutex_};
  };
  LockedHost Locked() const { return {host_.unsafeGetGeneratorImpl()}; }

  Generator* clone_impl() const override { return new Generator(at::Generator(Locked()->clone())); }

  at::Generator host_;
};

}  // namespace asctwin::npu
