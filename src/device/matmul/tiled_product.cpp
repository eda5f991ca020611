#include "device/matmul/tiled_product.h"

#include "device/cube/matrix_views.h"

namespace asctwin {

TiledProduct TilingOf(const MatmulState& state, const MatrixProduct& product) {
  const auto& tiling = state.tiling;
  const Work::Product whole{product.c.rows.count, product.c.columns.count, product.a.columns.count};
  const Work::Product tile{std::min<uint32_t>(tiling.baseM, whole.m), std::min<uint32_t>(tiling.baseN, whole.n),
                           std::min<uint32_t>(tiling.baseK, whole.k)};
  const uint64_t down = FractalsFor(whole.m, tile.m);
  const uint64_t across = FractalsFor(whole.n, tile.n);
  const uint64_t deep = FractalsFor(whole.k, tile.k);
  // Only the MDL template copies several steps of K at once. The vendor's compiler fills L1 for a static tiling.
  constexpr int32_t kStaticStep = 4;
  const auto depthOfCopy = [&](int32_t step) {
    const int32_t steps = !state.declared.isMdl            ? 1
                          : state.declared.hasStaticTiling ? std::max(step, kStaticStep)
                                                           : std::max(step, 1);
    return static_cast<uint32_t>(std::min<uint64_t>(uint64_t{tile.k} * steps, whole.k));
  };
  // The view has a row for each row of A or column of B. `others` is how many of the other's this product has of
  // `ofCore`.
  const auto operand = [&](const MatrixView& view, uint32_t lines, int32_t step, int32_t tilesInL1, uint64_t uses,
                           uint32_t others, int32_t ofCore) {
    const uint64_t bytes = ElementsOf(view) * BitsOf(view.type) / 8;
    const bool staysInL1 = int64_t{tilesInL1} * tiling.baseK >= tiling.singleCoreK;
    const uint64_t loaded = staysInL1 ? (bytes * others + ofCore / 2) / std::max(ofCore, 1) : bytes * uses;
    const MatrixView copy = view.Rows(0, lines).Columns(0, std::min(depthOfCopy(step), view.columns.count));
    return TiledProduct::Operand{TransferOf(copy, Use::Read), bytes, loaded,
                                 8 * loaded / std::max<uint64_t>(ElementsOf(copy) * BitsOf(view.type), 1)};
  };
  return {product.api,
          product.a.type,
          tile,
          down * across * deep,
          uint64_t{whole.m} * whole.n * whole.k,
          state.declared.isMdl,
          {operand(product.a, tile.m, tiling.stepKa, tiling.depthA1, across, whole.n, tiling.singleCoreN),
           operand(product.b.Transposed(), tile.n, tiling.stepKb, tiling.depthB1, down, whole.m, tiling.singleCoreM)}};
}

}  // namespace asctwin
