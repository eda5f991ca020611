// What tiling tells the kernel. Both sides include this.
#pragma once

#include <cstdint>

#include "kernel_tiling/kernel_tiling.h"

struct PagedAttentionTiling {
  AscendC::tiling::TCubeTiling scores;  // The queries of a group, times the keys of a page.
  AscendC::tiling::TCubeTiling values;  // The weights, times the values of that page.
  uint32_t sequences;
  uint32_t kvHeads;
  uint32_t group;  // The query heads that share one head of keys and values.
  uint32_t headDim;
  uint32_t pageSize;
  uint32_t pagesPerSequence;
  float scale;
};
