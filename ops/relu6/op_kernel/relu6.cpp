// y = min(max(x, 0), 6)
#include "../inc/elementwise.h"

using namespace AscendC;

struct Relu6 {
  template <class T>
  static __aicore__ void Apply(const library::TileOf<T>& tile) {
    const auto& [y, x, x2, spare, count, attributes] = tile;
    Maxs(y, x, static_cast<T>(0), count);
    Mins(y, y, static_cast<T>(6), count);
  }
};

template <class T>
__global__ __aicore__ void relu6(GM_ADDR x, GM_ADDR y, GM_ADDR /*workspace*/, GM_ADDR tiling) {
  // Only the 950 compares bfloat16.
  using Wide = Std::conditional_t<IsSameType<T, bfloat16_t>::value && __NPU_ARCH__ != 3510, float, T>;
  library::Apply<T, Relu6, Wide>({x}, y, tiling);
}
