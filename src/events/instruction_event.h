// An instruction as an observer sees it: what kind of work it is, how much of it, and on demand which bytes it touches.
#pragma once

#include <optional>
#include <utility>

#include "asctwin/abi/calls.h"
#include "base/source_location.h"
#include "events/footprint.h"

namespace asctwin {

enum class Origin : uint8_t {
  Kernel,  // The kernel asked for it, itself or through a queue.
  Model,   // asctwin has added it, to stand for what an API does inside.
};

enum class Operation : uint8_t {
  Elementwise,
  Reduce,
  Gather,
  Scatter,
  Broadcast,
  Transpose,
  Compact,
  Sort,
  HighLevel,  // A whole high-level API, which is many instructions on the chip.
  Scratch,    // What such an API does to its temporary buffer.
  Copy,
  Mmad,
  Fixpipe,
};

// An end of a route: an on-chip memory, GM, or nothing where the data is a constant or stays in a register.
enum class Memory : uint8_t { UB, L1, L0A, L0B, L0C, Bias, Fix, ScalesA, ScalesB, Index, TSCM, GM, None };

inline Memory MemoryOf(const Place& place) {
  return place.space == Space::Global ? Memory::GM : static_cast<Memory>(place.memory);
}

struct Work {
  struct Route {
    Memory from = Memory::UB;
    Memory to = Memory::UB;
  };
  struct Product {
    uint32_t m = 0;
    uint32_t n = 0;
    uint32_t k = 0;
  };
  // The side of a copy that is in GM.
  struct Transfer {
    const std::byte* address = nullptr;  // Null if there is none.
    uint64_t burstBytes = 0;
    uint64_t step = 0;  // From one burst's start to the next.
    bool isPastL2 = false;
  };

  uint64_t Bytes() const { return elements * BitsOf(dstType) / 8; }

  const char* api;
  Operation operation;
  ElementType dstType;
  ElementType srcType;
  uint64_t elements;          // The lanes that work, or the elements that are moved or produced.
  std::optional<Op> op = {};  // Of elementwise work and reductions, and of copies that combine atomically.
  Pipe pipe = Pipe::V;
  Route route = {};
  Product product = {};  // Of an Mmad.
  Origin origin = Origin::Kernel;
  Transfer transfer = {};
  uint64_t repeats = 0;                         // Of the vector unit, or 0 if all but the last are full.
  const VectorInstruction* operands = nullptr;  // Of elementwise work.
};

inline Work::Transfer TransferAt(const Place& place, bool isWritten, uint64_t burstBytes, int64_t step) {
  if (place.space != Space::Global) return {};
  return {place.address, burstBytes, static_cast<uint64_t>(step),
          (place.pastL2 & (isWritten ? kWritesPastL2 : kReadsPastL2)) != 0};
}

// What a Matmul object does on the chip for a part of its result. The host computes that part in larger pieces.
struct TiledProduct {
  struct Operand {
    Work::Transfer transfer;  // None if the object does not load it from GM by itself.
    uint64_t bytes;
    uint64_t loadedBytes;  // Each tile loads its rows or columns again, unless L1 keeps them.
    uint64_t copies;
  };

  const char* api;
  ElementType type;
  Work::Product tile;
  uint64_t steps;  // Each multiplies one tile.
  uint64_t multiplyAdds;
  bool preloads;
  Operand operands[2];
};

class InstructionEvent {
 public:
  // `describe` fills in an empty footprint. It is called at most once, and only if an observer asks.
  template <class Describe>
  InstructionEvent(const Work& what, Footprint& empty, const Describe& describe)
      : work(what), footprint_(empty), describer_(&describe), describe_([](const void* erased, Footprint& footprint) {
          (*static_cast<const Describe*>(erased))(footprint);
        }) {}

  const Footprint& TheFootprint() const {
    if (describer_ != nullptr) describe_(std::exchange(describer_, nullptr), footprint_);
    return footprint_;
  }

  const Work& work;

 private:
  Footprint& footprint_;
  mutable const void* describer_;
  void (*describe_)(const void*, Footprint&);
};

}  // namespace asctwin
