// The ways in which a load or a store is given its address.
#pragma once

#include "machine.h"

namespace kernel_test {

enum class Addressing { Plain, PostUpdate, Offset };

constexpr auto kUpdate = PostLiteral::POST_MODE_UPDATE;
constexpr auto kNoUpdate = PostLiteral::POST_MODE_NORMAL;
constexpr auto kBlocks = Reg::DataCopyMode::DATA_BLOCK_COPY;

// Gives `transfer` a pointer and a stride that are only as aligned as they must be. A unit of the stride is
// `strideBytes`. The transfer's own loop reads and writes from offset 0.
inline Property Addressed(Addressing addressing, uint32_t alignment, uint32_t strideBytes, const Property& transfer) {
  const auto loop = [=](const Machine& before, Machine& after) {
    const int32_t bytes = before.stride * static_cast<int32_t>(strideBytes);
    Machine shifted = before;
    after.start = shifted.start += addressing == Addressing::Offset ? bytes : 0;
    after.advance = addressing == Addressing::PostUpdate ? bytes : 0;
    transfer.loop(shifted, after);
  };
  const auto prepare = [=](Machine& machine) {
    machine.start += alignment * RandomIn(0, 7);
    const int steps = static_cast<int>(RandomIn(0, 8)) - (addressing == Addressing::PostUpdate ? 4 : 0);
    machine.stride = steps * static_cast<int>(std::max(alignment / strideBytes, 1U));
    if (transfer.prepare) transfer.prepare(machine);
  };
  return {transfer.sources, loop, prepare};
}

}  // namespace kernel_test

// The stride, as an AddrReg.
#define OFFSET Reg::CreateAddrReg<T>(1, m.stride)
