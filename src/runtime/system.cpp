#include "runtime/system.h"

#include "asctwin/abi/kernels.h"
#include "asctwin/acl/base.h"
#include "base/error.h"
#include "base/settings.h"
#include "runtime/streams/stream.h"

namespace asctwin {

System& System::Instance() {
  // It is never destroyed, since programs free device memory from their own static destructors.
  static System& system = *new System;
  return system;
}

Device& System::DeviceAt(int64_t index) {
  if (index < 0 || index >= kDevices)
    throw Error("there is one device, number 0, but got {}", index).WithCode(ACL_ERROR_RT_INVALID_DEVICEID);
  Slot& slot = devices_[index];
  std::call_once(slot.opened, [&] { slot.device.emplace(static_cast<int>(index)); });
  return *slot.device;
}

const Chip* System::NamedChip() const {
  if (const Chip* chip = chosenChip_) return chip;
  static const Chip* const fromEnvironment = []() -> const Chip* {
    const auto name = Environment("ASCTWIN_SOC");
    try {
      return name ? &FindChip(*name) : nullptr;
    } catch (const Error& error) {
      throw Error("ASCTWIN_SOC: {}", error.what());
    }
  }();
  return fromEnvironment;
}

const Chip& System::ChipForArchitecture(int number) const {
  const Chip* named = NamedChip();
  if (named != nullptr && named->architecture->number == number) return *named;
  if (DefaultChip().architecture->number == number) return DefaultChip();
  return ChipOfArchitecture(fmt::format("dav-{}", number));
}

const Chip* System::ChosenChip() const {
  const int architecture = architecture_;
  return architecture != 0 ? &ChipForArchitecture(architecture) : NamedChip();
}

void System::Observe(ObserverFactory factory) {
  const std::lock_guard lock(mutex_);
  factories_.push_back(std::move(factory));
  isObserved_ = true;
}

std::vector<std::unique_ptr<Observer>> System::ObserversFor(const LaunchRequest& launch) {
  std::vector<std::unique_ptr<Observer>> observers;
  if (!isObserved_) return observers;
  const std::lock_guard lock(mutex_);
  for (const ObserverFactory& factory : factories_) {
    if (auto observer = factory(launch)) observers.push_back(std::move(observer));
  }
  return observers;
}

Device& CurrentDevice() { return System::Instance().DeviceAt(Context::CurrentDeviceIndex()); }

const Chip& CurrentChip() {
  const Chip* chip = System::Instance().ChosenChip();
  return chip != nullptr ? *chip : DefaultChip();
}

void NoteProgramArchitecture(int number) noexcept { System::Instance().ChooseArchitecture(number); }

}  // namespace asctwin
