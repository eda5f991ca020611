// Seeded arguments for instructions. Most are ordinary, so that an instruction gets past its first check, and the rest
// lie at the edges of their fields and memories.
#pragma once

#include <initializer_list>
#include <limits>
#include <random>

#include "asctwin/abi/calls.h"
#include "asctwin/abi/matrices.h"
#include "base/addresses.h"
#include "chip/chip.h"
#include "chip/memories.h"

namespace asctwin {

class HostileValues {
 public:
  HostileValues(uint64_t seed, const Architecture& architecture, const Place& global)
      : arch(architecture), generator_(seed), global_(global) {}

  uint64_t Word() { return generator_(); }
  uint32_t Below(uint64_t limit) { return Word() % limit; }
  bool OneIn(uint32_t count) { return Below(count) == 0; }
  template <class T>
  T OneOf(std::initializer_list<T> choices) {
    return choices.begin()[Below(choices.size())];
  }

  // Mostly 1 to `ordinary`, and otherwise 0, a power of two or its neighbour, or anything that the field holds.
  template <class Field>
  Field Number(uint32_t ordinary) {
    if (!OneIn(10)) return static_cast<Field>(1 + Below(ordinary));
    const uint64_t power = uint64_t{1} << Below(8 * sizeof(Field));
    return static_cast<Field>(OneOf<uint64_t>({0, 0, power - 1, power, power + 1, -power, ~0ULL, Word()}));
  }

  // Mostly near the start, where the operands of one instruction meet.
  Place In(OnChip memory, uint32_t alignment = kBlockBytes) {
    if (OneIn(200)) return {.memory = memory};
    const uint32_t size = SizeOf(memory, arch);
    const uint32_t start = Below(std::min(size, OneIn(4) ? size : 8192) / alignment) * alignment;
    const uint32_t bytes = OneIn(4) ? Below(size - start + 1) : size - start;
    std::byte* const origin = LocalMemoryStart(memory) + start;
    const int32_t offset =
        OneIn(25) ? OneOf<int32_t>({Number<int32_t>(64), static_cast<int32_t>(size - start) - 32}) : 0;
    return {Displaced(origin, offset), origin, bytes, -1, Space::Local, memory};
  }
  Place InUb() { return In(OneIn(200) ? OnChip::L1 : OnChip::UB); }
  Place InGm() {
    if (OneIn(200)) return {.space = Space::Global};
    Place place = global_;
    place.address = Displaced(place.address, OneIn(20) ? Number<int64_t>(4096) : kBlockBytes * Below(1024));
    return place;
  }

  Operand Tensor(ElementType type) {
    const bool isDense = OneIn(2);
    return {InUb(), Operand::Kind::Tensor, type, isDense ? uint16_t{1} : Number<uint16_t>(3),
            isDense ? uint16_t{8} : Number<uint16_t>(24)};
  }

  Lanes AnyLanes() {
    const auto form = static_cast<Lanes::Form>(Below(4));
    if (form == Lanes::Form::Count) return {form, 1, {Number<uint32_t>(2048)}};
    return {form, Number<uint32_t>(8), {form == Lanes::Form::Bits ? Word() : Number<uint64_t>(128), Word()}};
  }

  // In one of the layouts that the API makes.
  MatrixView Matrix(const Place& place, ElementType type, uint32_t rows, uint32_t columns) {
    const uint32_t fractals = FractalsFor(std::max(rows, columns));
    switch (Below(4)) {
      case 0: return RowMajor(place, type, rows, columns, OneIn(4) ? Number<int64_t>(256) : columns);
      case 1: return Nz(place, type, rows, columns, OneIn(4) ? Number<uint16_t>(64) : fractals * kFractalRows);
      case 2:
        return Nz(place, type, columns, rows, OneIn(4) ? Number<uint16_t>(64) : fractals * kFractalRows).Transposed();
      default: return Zz(place, type, rows, columns, OneIn(4) ? Number<uint16_t>(8) : 2 * fractals);
    }
  }

  const Architecture& arch;

 private:
  std::mt19937_64 generator_;
  const Place global_;
};

}  // namespace asctwin
