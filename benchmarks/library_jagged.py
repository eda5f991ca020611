"""Jagged concat and split in uneven slices, beside a plain copy of the same bytes."""

from contextlib import ExitStack

import numpy as np
import torch
from asctwin._aclnn import Acl, Ints
from timing import ELEMENTS, medians, row, timed


def compare_layout(acl: Acl, dtype: torch.dtype, width: int, slices: int) -> None:
    rows = ELEMENTS // width
    random = np.random.default_rng(0)
    sizes = [rows // 4, rows - rows // 4]
    offsets = [int(cut) for size in sizes for cut in (0, *np.sort(random.integers(0, size, slices - 1)), size)]
    layout = (Ints(offsets), slices + 1, 2, 1)
    source, copy = (torch.rand(rows, width).to(dtype) for _ in range(2))
    with ExitStack() as stack:
        a, b, merged = (stack.enter_context(acl.tensor(values.numpy())) for values in (*source.split(sizes), copy))
        concat, split, peer = medians(
            timed(lambda: acl.call("aclnnConcatJaggedTensor", [a, b], *layout, merged)),
            timed(lambda: acl.call("aclnnSplitJaggedTensor", merged, *layout, [a, b])),
            timed(lambda: copy.copy_(source)),
            rounds=5,
        )
    row(f"concat, {slices} slices, {merged.type}", concat, "copy_", peer)
    row(f"split, {slices} slices, {merged.type}", split, "copy_", peer)


def compare_jagged(acl: Acl) -> None:
    compare_layout(acl, torch.float32, width=256, slices=1023)
    compare_layout(acl, torch.float16, width=8, slices=3)
