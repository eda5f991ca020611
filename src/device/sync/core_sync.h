// What the barriers and signals between cores have in common.
#pragma once

#include <cstdint>

namespace asctwin {

class Core;

// A signal is known by its sender and its event. With this one, IBSet writes a slot, whose number stands for the
// sender.
constexpr int kSlotEvent = 0;
// This one passes the turn on to the next block.
constexpr int kTurnEvent = 1;
// This one says that a core has done a Matmul for its whole block.
constexpr int kResultsEvent = 2;
// The cross-core flags come after those.
constexpr int kFirstFlagEvent = 3;

// Each use of a barrier or signal is a channel of its own. The top bit keeps them apart from channels that are
// addresses.
constexpr uint64_t ChannelOf(bool isSignal, uint64_t cores, uint64_t event, uint32_t use) {
  return 1ULL << 63 | uint64_t{isSignal} << 62 | (cores & 0x3FFFF) << 44 | (event & 0xFFF) << 32 | use;
}

// Waits in SyncAll until this many cores have come there.
void Meet(Core& core, uint32_t expected);
void SendSignal(Core& core, int event);
// For a wait that involves every block of the launch.
void CheckScheduleMode(const Core& core, const char* api);

// One core of a block tells the others that it has done their work too.
void AwaitResults(Core& core, const char* api, const Core& worker);

}  // namespace asctwin
