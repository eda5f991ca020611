// uninitialized: follows undefined bits through a core's instructions. Computing on them is harmless, so they are only
// reported where they are used: by the scalar unit, as an address, or in an output once the launch has ended.
#pragma once

#include "check/context.h"
#include "check/memory/undefined_memory.h"

namespace asctwin {

// The on-chip memories of a core's block, as they are when it starts. Its cores share the result.
IntervalMap<Undefined> UnwrittenMemoriesOf(const CoreInfo& core);

class Definedness {
 public:
  Definedness(CoreContext& context, IntervalMap<Undefined>& onChip) : context_(context), local_(onChip) {}

  // With `readsSurplus`, what it reads beyond its buffers counts as undefined.
  void OnInstruction(const char* api, const Footprint& footprint, Site site, bool readsSurplus);
  void OnScalarRead(const Actor& actor, const Access& access);
  void OnScalarWrite(const Access& access);
  // A scalar load of undefined data is only a move if the next event stores the same bits in the UB. Any other event
  // calls this first.
  void SettleLoad() {
    if (loaded_) JudgeLoad();
  }
  bool HasUnsettledLoad() const { return loaded_.has_value(); }
  // A bit for each of the 64 bytes at `address` that is not wholly undefined.
  uint64_t DefinedBytes(const Place& place, uint64_t address);
  // Bytes around `address` that are all defined. It may leave some out.
  Range DefinedAround(const Place& place, uint64_t address) const;
  void Define(const Place& place, Range bytes);
  void OnBufferClaimed(const Place& buffer, Site site);
  // For registers, which follow their own bits.
  void CollectLocal(Range bits, std::vector<UndefinedPiece>& pieces) const;
  void UndefineLocal(const UndefinedPiece& piece) { local_.Assign(piece.bits, piece.why); }

 private:
  struct UndefinedLoad {
    Fault fault;
    Undefined why;
    uint64_t bytes;
    uint64_t value;
    std::optional<Range> storedTo;
  };

  // Whether these bits of GM are all defined. It mostly knows that without asking the other cores.
  bool IsDefinedInGm(Range bits);
  void JudgeLoad();
  bool IsUndefined(const Place& place, Range bytes);
  void Collect(const Span& span, Site site, std::vector<UndefinedPiece>& pieces);
  // Adds the lanes of the flow's destination that come from undefined lanes of one source.
  void Spread(const Flow& flow, int source, Site site, const std::optional<ByteReach>& reach = {});
  // What the Shuffles of a footprint are about to leave undefined.
  std::vector<UndefinedPiece> Shuffled(const Footprint& footprint, Site site);
  void Store(const Footprint& footprint, const Span& dst, Site site);
  // Without first defining what lies between them.
  void Undefine(Space space, std::vector<UndefinedPiece>& pieces, Site site);

  CoreContext& context_;
  IntervalMap<Undefined>& local_;  // Of all the block's memories.
  std::optional<UndefinedLoad> loaded_;
  std::array<Range, 4> gaps_ = {};
  size_t oldestGap_ = 0;
  uint64_t gapsVersion_ = 0;
  bool followsSurplus_ = false;
  std::vector<UndefinedPiece> found_;
  std::vector<UndefinedPiece> results_;
};

}  // namespace asctwin
