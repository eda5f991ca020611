// output = gradients / (1 + |features|)^2
#include "../inc/elementwise.h"

using namespace AscendC;

struct SoftsignGrad {
  static __aicore__ void Apply(const library::Tile& tile) {
    const auto& [y, gradients, features, spare, count, attributes] = tile;
    Abs(features, features, count);
    Adds(features, features, 1.0F, count);
    // The square could overflow where the quotient does not.
    Div(y, gradients, features, count);
    Div(y, y, features, count);
  }
};

template <class T>
__global__ __aicore__ void softsign_grad(GM_ADDR gradients, GM_ADDR features, GM_ADDR output, GM_ADDR /*workspace*/,
                                         GM_ADDR tiling) {
  library::Apply<T, SoftsignGrad>({gradients, features}, output, tiling);
}
