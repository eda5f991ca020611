// y = scale * (max(x, 0) + alpha * (e^min(x, 0) - 1))
#include "../inc/elementwise.h"

using namespace AscendC;

struct Selu {
  static constexpr float kAlpha = 1.6732632423543772F;
  static constexpr float kScale = 1.0507009873554805F;

  static __aicore__ void Apply(const library::Tile& tile) {
    const auto& [y, x, x2, spare, count, attributes] = tile;
    Maxs(y, x, 0.0F, count);
    Mins(x, x, 0.0F, count);
    Exp(x, x, count);
    Adds(x, x, -1.0F, count);
    Axpy(y, x, kAlpha, count);
    Muls(y, y, kScale, count);
  }
};

template <class T>
__global__ __aicore__ void selu(GM_ADDR x, GM_ADDR y, GM_ADDR /*workspace*/, GM_ADDR tiling) {
  library::Apply<T, Selu>({x}, y, tiling);
}
