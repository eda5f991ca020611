// A shape and its strides, as tuples.
#pragma once

#include "asctwin/kernel/language/traits.h"

namespace AscendC {

template <class... Lengths>
using Shape = Std::tuple<Lengths...>;
template <class... Lengths>
constexpr Shape<Lengths...> MakeShape(const Lengths&... lengths) {
  return {lengths...};
}

template <class... Steps>
using Stride = Std::tuple<Steps...>;
template <class... Steps>
constexpr Stride<Steps...> MakeStride(const Steps&... steps) {
  return {steps...};
}

template <class... Indices>
using Coord = Std::tuple<Indices...>;
template <class... Indices>
constexpr Coord<Indices...> MakeCoord(const Indices&... indices) {
  return {indices...};
}

template <class Lengths, class Steps>
class Layout {
 public:
  constexpr Layout(const Lengths& shape = {}, const Steps& stride = {}) : shape_(shape), stride_(stride) {}
  constexpr const Lengths& GetShape() const { return shape_; }
  constexpr const Steps& GetStride() const { return stride_; }
  // The offset of an element.
  template <class... Indices>
  constexpr auto operator()(const Coord<Indices...>& coord) const {
    return OffsetOf(coord, std::index_sequence_for<Indices...>());
  }

 private:
  template <class Indices, size_t... axes>
  constexpr auto OffsetOf(const Indices& coord, std::index_sequence<axes...>) const {
    return ((Std::get<axes>(coord) * Std::get<axes>(stride_)) + ...);
  }

  Lengths shape_;
  Steps stride_;
};

template <class Lengths, class Steps>
constexpr Layout<Lengths, Steps> MakeLayout(const Lengths& shape, const Steps& stride) {
  return {shape, stride};
}

}  // namespace AscendC
