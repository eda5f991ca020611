// What a core does to order its pipes, as an observer sees it.
#pragma once

#include <bitset>
#include <optional>

#include "asctwin/abi/cross_core.h"
#include "asctwin/abi/matrices.h"
#include "chip/pipes.h"
#include "events/instruction_event.h"

namespace asctwin {

// Queues and mutexes order pipes too, so each of their steps is also told as a flag, in a slot of its own.
struct FlagEvent {
  enum class Action : uint8_t { Set, Wait, ReleaseId };
  enum class Owner : uint8_t { Kernel, Queue, Mutex, Model };

  Origin TheOrigin() const { return owner == Owner::Model ? Origin::Model : Origin::Kernel; }

  Action action;
  Owner owner;
  FlagKind kind;
  int slot;
  int id = 0;  // As the kernel gave it, so it may be out of range.
};

// Told before the step changes its queue.
struct QueueEvent {
  enum class Action : uint8_t { OpenPipe, UsePipe, ResetPipe, AddBuffer, AddQueueBuffer, Alloc, EnQue, DeQue, Free };

  Action action;
  const void* pipe = nullptr;  // The TPipe, for the first three actions.
  Place tensor = {};
  const Queue* queue = nullptr;
  FlagKind flag = {};  // The one that EnQue sets.
};

// A set is told after the release of its channel, and a wait after the acquire.
struct CrossCoreFlagEvent {
  bool sets;
  CoreGroup group;
  int id;
  uint64_t channel;
  uint32_t receivers = 0;  // Of a set: the cores that must wait for it.
};

// An API takes cross-core flags for its own use.
struct ReservedFlagsEvent {
  const char* api;
  int first;
  int count;
};

// An API signals through memory of the kernel's, which the device itself leaves alone.
struct SignalMemoryEvent {
  const char* api;
  const char* name;
  const Place& place;
  uint64_t bytes;
  std::optional<uint64_t> zeroBlockAt = {};  // The offset of 32 bytes that must hold zeros by now.
};

struct MutexEvent {
  bool locks;
  Pipe pipe;
  int id;
};

// An Mmad or a Fixpipe with a unitFlag, by which the two hand each fractal of L0C to each other.
struct UnitFlagEvent {
  using Fractals = std::bitset<256>;

  const char* api;
  Pipe pipe;
  UnitFlag flag;
  Fractals fractals;
};

}  // namespace asctwin
