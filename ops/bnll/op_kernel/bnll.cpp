// y = ln(1 + e^x), as max(x, 0) + ln(1 + e^-|x|), which cannot overflow.
#include "../inc/elementwise.h"

using namespace AscendC;

struct BNLL {
  static __aicore__ void Apply(const library::Tile& tile) {
    const auto& [y, x, x2, spare, count, attributes] = tile;
    Abs(spare, x, count);
    Muls(spare, spare, -1.0F, count);
    Exp(spare, spare, count);
    Maxs(y, x, 0.0F, count);
    // The sum u = 1 + e drops the low bits of e. They are e - (u - 1), and are added back.
    Adds(x, spare, 1.0F, count);
    Adds(x, x, -1.0F, count);
    Sub(spare, spare, x, count);
    Adds(x, x, 1.0F, count);
    Ln(x, x, count);
    Add(x, x, spare, count);
    Add(y, y, x, count);
  }
};

template <class T>
__global__ __aicore__ void bnll(GM_ADDR x, GM_ADDR y, GM_ADDR /*workspace*/, GM_ADDR tiling) {
  library::Apply<T, BNLL>({x}, y, tiling);
}
