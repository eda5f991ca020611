// y = alpha3 * max(x, 0) + alpha1 * (e^(min(x, 0) / alpha2) - 1)
#include "../inc/elementwise.h"

using namespace AscendC;

struct Celu {
  // Near 0, e^t - 1 is off by up to 2^-24, and alpha1 multiplies that.
  static constexpr float kLargestHarmlessAlpha = 4;

  static __aicore__ void Apply(const library::Tile& tile) {
    const auto& [y, x, x2, spare, count, attributes] = tile;
    const float alpha1 = attributes[0];
    Maxs(y, x, 0.0F, count);
    Muls(y, y, attributes[2], count);
    Mins(x, x, 0.0F, count);
    Muls(x, x, 1.0F / attributes[1], count);
    if (alpha1 > kLargestHarmlessAlpha || alpha1 < -kLargestHarmlessAlpha) return AddBySeries(tile);
    Exp(x, x, count);
    Adds(x, x, -1.0F, count);
    Axpy(y, x, alpha1, count);
  }

  // y += alpha1 * (e^x - 1), with a series for the part of x within 1/32 of 0, and Exp for the rest.
  static __aicore__ void AddBySeries(const library::Tile& tile) {
    const auto& [y, x, x2, spare, count, attributes] = tile;
    Maxs(spare, x, -1.0F / 32, count);
    Mins(spare, spare, 1.0F / 32, count);
    Exp(x, x, count);
    // h + h^2 / 2 + h^3 / 6
    Axpy(y, spare, attributes[0], count);
    Muls(x2, spare, 1.0F / 6, count);
    Adds(x2, x2, 0.5F, count);
    Mul(spare, spare, spare, count);
    Mul(spare, spare, x2, count);
    Axpy(y, spare, attributes[0], count);
    Maxs(spare, x, 0.96923323F, count);  // e^(-1/32)
    Mins(spare, spare, 1.03174341F, count);
    Sub(x, x, spare, count);
    Axpy(y, x, attributes[0], count);
  }
};

template <class T>
__global__ __aicore__ void celu(GM_ADDR x, GM_ADDR y, GM_ADDR /*workspace*/, GM_ADDR tiling) {
  library::Apply<T, Celu>({x}, y, tiling);
}
