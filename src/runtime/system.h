// The process's Ascend system: its devices, which chip they are, and who watches them. It is the runtime's one
// singleton.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>

#include "check/memory/undefined_memory.h"
#include "check/order/stream_races.h"
#include "device/launch/launch.h"

namespace asctwin {

// Makes the observer of one launch, or null to pass it over. An observer is destroyed when its launch has ended.
using ObserverFactory = std::function<std::unique_ptr<Observer>(const LaunchRequest&)>;

class System {
 public:
  static constexpr int kDevices = 1;

  static System& Instance();

  // An Error if there is no such device. The first call reserves the addresses of its memory.
  Device& DeviceAt(int64_t index);

  // The chip that ChooseChip, ASCTWIN_SOC or the program's architecture asks for, or null if none does.
  const Chip* ChosenChip() const;
  // The chosen chip if it has this architecture, or else the architecture's largest.
  const Chip& ChipForArchitecture(int number) const;
  void ChooseChip(const Chip& chip) { chosenChip_ = &chip; }
  void ChooseArchitecture(int number) { architecture_ = number; }

  // Every later launch gets such an observer, beside the checker if that is on.
  void Observe(ObserverFactory factory);
  std::vector<std::unique_ptr<Observer>> ObserversFor(const LaunchRequest& launch);

  // What the checker remembers from task to task. It goes by addresses, which no two devices share.
  UndefinedMemory undefinedMemory;
  StreamRaces streamRaces;

 private:
  struct Slot {
    std::once_flag opened;
    std::optional<Device> device;
  };

  System() = default;
  const Chip* NamedChip() const;

  std::array<Slot, kDevices> devices_;
  std::atomic<const Chip*> chosenChip_ = nullptr;
  std::atomic<int> architecture_ = 0;
  std::atomic<bool> isObserved_ = false;
  std::mutex mutex_;
  std::vector<ObserverFactory> factories_;
};

// That of the thread's context, or else the first.
Device& CurrentDevice();
// The chosen chip, or else the default one.
const Chip& CurrentChip();

}  // namespace asctwin
