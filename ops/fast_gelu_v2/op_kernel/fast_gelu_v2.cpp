// y = x * (sign(x) * (0.5 - 0.1444 * t^2) + 0.5), where t = min(0.7071 * |x|, 1.769) - 1.769.
// That is max(x, 0) - 0.1444 * |x| * t^2, which needs no division for the sign.
#include "../inc/elementwise.h"

using namespace AscendC;

struct FastGeluV2 {
  static constexpr float kSlope = 0.7071F;
  static constexpr float kReach = 1.769F / kSlope;

  static __aicore__ void Apply(const library::Tile& tile) {
    const auto& [y, x, x2, spare, count, attributes] = tile;
    Maxs(y, x, 0.0F, count);
    Abs(x, x, count);
    Mins(spare, x, kReach, count);
    Adds(spare, spare, -kReach, count);
    Mul(spare, spare, spare, count);
    Mul(spare, spare, x, count);
    Axpy(y, spare, -0.1444F * kSlope * kSlope, count);
  }
};

template <class T>
__global__ __aicore__ void fast_gelu_v2(GM_ADDR x, GM_ADDR y, GM_ADDR /*workspace*/, GM_ADDR tiling) {
  library::Apply<T, FastGeluV2>({x}, y, tiling);
}
