// y = assist1 > 0 ? x : assist2
#include "../inc/type_key.h"

#if __NPU_ARCH__ == 3510
#include "select_in_registers.h"
#else
#include "select_in_memory.h"
#endif

using namespace AscendC;

template <class T>
__global__ __aicore__ void index_fill_d(GM_ADDR x, GM_ADDR assist1, GM_ADDR assist2, GM_ADDR y, GM_ADDR /*workspace*/,
                                        GM_ADDR tilingAddress) {
  using Element = Std::conditional_t<IsSameType<T, bool>::value, int8_t, T>;
  REGISTER_TILING_DEFAULT(library::ElementwiseTiling);
  GET_TILING_DATA(tiling, tilingAddress);
  TPipe pipe;
  index_fill::Selection<Element> selection(pipe, tiling.split.perTile);
  library::ForEachTile<Element>(pipe, {x, assist1, assist2}, y, tiling.split, selection);
}
