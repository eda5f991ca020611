// The layouts of matrices that MakeFrameLayout gives.
#pragma once

#include "asctwin/abi/matrices.h"
#include "asctwin/kernel/language/layout.h"

namespace asctwin::tensor_api {

struct Frame {
  constexpr Frame Transposed() const { return {columns, rows}; }
  MatrixAxis rows;
  MatrixAxis columns;
};

// An axis of fractals always has whole ones.
constexpr MatrixAxis WithLength(MatrixAxis axis, uint32_t length) {
  axis.count = axis.group == UINT32_MAX ? length : FractalsFor(length, axis.group) * axis.group;
  return axis;
}
constexpr MatrixAxis InGroups(uint32_t length, uint32_t group, int64_t step, int64_t groupStep) {
  return WithLength({0, step, group, groupStep}, length);
}
constexpr int64_t Padded(uint32_t length, uint32_t group) { return int64_t{FractalsFor(length, group)} * group; }

// Each pattern makes a frame from the rows, the columns and C0.
struct Rows {
  static constexpr Frame Of(uint32_t m, uint32_t n, uint32_t) { return {{m, n}, {n}}; }
};
struct StripsOfFractals {
  static constexpr Frame Of(uint32_t m, uint32_t n, uint32_t c0) {
    return {InGroups(m, kFractalRows, c0, int64_t{c0} * kFractalRows),
            InGroups(n, c0, 1, c0 * Padded(m, kFractalRows))};
  }
};
struct RowsOfFractals {
  static constexpr Frame Of(uint32_t m, uint32_t n, uint32_t c0) {
    return {InGroups(m, kFractalRows, c0, kFractalRows * Padded(n, c0)),
            InGroups(n, c0, 1, int64_t{c0} * kFractalRows)};
  }
};
struct StripsOfPairs {
  static constexpr Frame Of(uint32_t m, uint32_t n, uint32_t) { return {{m, 2}, InGroups(n, 2, 1, int64_t{2} * m)}; }
};
template <class Pattern>
struct TransposeOf {
  static constexpr Frame Of(uint32_t m, uint32_t n, uint32_t c0) { return Pattern::Of(n, m, c0).Transposed(); }
};

// A position or an extent, from a pair or from a number of a batch and a pair.
struct Triple {
  uint32_t batch;
  uint32_t row;
  uint32_t column;
};
template <class Row, class Column>
constexpr Triple TripleOf(const std::tuple<Row, Column>& pair, uint32_t batch) {
  return {batch, static_cast<uint32_t>(std::get<0>(pair)), static_cast<uint32_t>(std::get<1>(pair))};
}
template <class Batch, class Row, class Column>
constexpr Triple TripleOf(const std::tuple<Batch, std::tuple<Row, Column>>& nested, uint32_t) {
  return TripleOf(std::get<1>(nested), std::get<0>(nested));
}

template <class Pattern>
struct FrameLayout : Frame {
  using LayoutPattern = Pattern;

  template <class Coord>
  constexpr int64_t operator()(const Coord& coord) const {
    const Triple at = TripleOf(coord, 0);
    return at.batch * batchStep + rows.OffsetOf(at.row) + columns.OffsetOf(at.column);
  }
  constexpr uint64_t Size() const { return uint64_t{batches} * rows.count * columns.count; }

  // What it has from `at` on, up to `extent`.
  constexpr FrameLayout Part(Triple at, Triple extent) const {
    const auto left = [](uint32_t whole, uint32_t first, uint32_t most) {
      return first >= whole ? 0 : whole - first < most ? whole - first : most;
    };
    return {{WithLength(rows, left(rows.count, at.row, extent.row)),
             WithLength(columns, left(columns.count, at.column, extent.column))},
            left(batches, at.batch, extent.batch),
            batchStep};
  }

  uint32_t batches = 1;
  int64_t batchStep = 0;
};

template <class Trait, class = void>
constexpr uint32_t kC0Of = 8 * kBlockBytes / kBitsOf<Trait>;
template <class Trait>
constexpr uint32_t kC0Of<Trait, std::void_t<decltype(Trait::C0_ELEMENT)>> = Trait::C0_ELEMENT;
template <class Integer, Integer c0>
constexpr uint32_t kC0Of<std::integral_constant<Integer, c0>> = c0;

}  // namespace asctwin::tensor_api

namespace AscendC::Te {

using AscendC::MakeCoord, AscendC::MakeShape;

struct NDLayoutPtn : asctwin::tensor_api::Rows {};
struct NDExtLayoutPtn : asctwin::tensor_api::Rows {};
struct ScaleANDLayoutPtn : asctwin::tensor_api::Rows {};
struct DNLayoutPtn : asctwin::tensor_api::TransposeOf<NDLayoutPtn> {};
struct DNExtLayoutPtn : asctwin::tensor_api::TransposeOf<NDLayoutPtn> {};
struct ScaleBDNLayoutPtn : asctwin::tensor_api::TransposeOf<NDLayoutPtn> {};
struct NZLayoutPtn : asctwin::tensor_api::StripsOfFractals {};
struct ZNLayoutPtn : asctwin::tensor_api::TransposeOf<NZLayoutPtn> {};
struct ZZLayoutPtn : asctwin::tensor_api::RowsOfFractals {};
struct NNLayoutPtn : asctwin::tensor_api::TransposeOf<ZZLayoutPtn> {};
struct ScaleADNLayoutPtn : asctwin::tensor_api::StripsOfPairs {};
struct ScaleBNDLayoutPtn : asctwin::tensor_api::TransposeOf<ScaleADNLayoutPtn> {};

using _0 = Std::Int<0>;
using _1 = Std::Int<1>;
using _2 = Std::Int<2>;
using _4 = Std::Int<4>;
using _8 = Std::Int<8>;
using _16 = Std::Int<16>;
using _32 = Std::Int<32>;
using _64 = Std::Int<64>;

template <class T, class C0 = Std::Int<asctwin::tensor_api::kC0Of<T>>>
struct LayoutTrait {
  static constexpr C0 C0_ELEMENT = {};
};
template <class T = uint16_t>
using LayoutTraitDefault = LayoutTrait<T>;

template <class Layout>
using GetLayoutPattern = typename std::decay_t<Layout>::LayoutPattern;

template <class Pattern, size_t c0>
constexpr asctwin::tensor_api::FrameLayout<Pattern> MakeFrameLayout(uint32_t batches, uint32_t rows, uint32_t columns) {
  const asctwin::tensor_api::Frame frame = Pattern::Of(rows, columns, c0);
  return {frame, batches, int64_t{frame.rows.count} * frame.columns.count};
}
template <class Pattern, size_t c0>
constexpr auto MakeFrameLayout(uint32_t rows, uint32_t columns) {
  return MakeFrameLayout<Pattern, c0>(1, rows, columns);
}
template <class Pattern, class Trait = std::conditional_t<std::is_same_v<Pattern, NNLayoutPtn>, _2, _16>,
          class... Lengths>
constexpr auto MakeFrameLayout(const Lengths&... lengths) {
  return MakeFrameLayout<Pattern, asctwin::tensor_api::kC0Of<Trait>>(lengths...);
}

}  // namespace AscendC::Te
