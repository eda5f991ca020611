"""The index operators on floats, at random indices, beside PyTorch."""

import math
from contextlib import ExitStack

import numpy as np
import torch
from asctwin._aclnn import Acl
from timing import ELEMENTS, medians, row, timed

SIDE = math.isqrt(ELEMENTS)


def compare_fill(acl: Acl, label: str, shape: tuple[int, ...], dim: int, count: int) -> None:
    x, out = torch.rand(shape), torch.rand(shape)
    index = torch.randint(shape[dim], (count,))
    with ExitStack() as stack:
        a, i, y = (stack.enter_context(acl.tensor(tensor.numpy())) for tensor in (x, index, out))
        # PyTorch's index_fill is these two steps, after it has allocated the result.
        ours, theirs = medians(
            timed(lambda: acl.call("aclnnIndexFill", a, dim, i, np.float32(1), y), 1),
            timed(lambda: out.copy_(x).index_fill_(dim, index, 1), 1),
            rounds=5,
        )
    row(f"aclnnIndexFill, {label}", ours, "copy_, index_fill_", theirs)


def compare_put(acl: Acl, label: str, width: int, accumulate: bool = False) -> None:
    rows = ELEMENTS // width
    x, values = (torch.rand(rows, width).squeeze(1) for _ in range(2))
    index = torch.randint(rows, (rows,))
    with ExitStack() as stack:
        a, i, v = (stack.enter_context(acl.tensor(tensor.numpy())) for tensor in (x, index, values))
        ours, theirs = medians(
            timed(lambda: acl.call("aclnnIndexPutImpl", a, [i], v, accumulate, False), 1),
            timed(lambda: x.index_put_((index,), values, accumulate), 1),
            rounds=5,
        )
    row(f"aclnnIndexPutImpl, {label}", ours, "index_put_", theirs)


def compare_index(acl: Acl) -> None:
    compare_fill(acl, "half the rows", (SIDE, SIDE), 0, SIDE // 2)
    compare_fill(acl, "half the columns", (SIDE, SIDE), 1, SIDE // 2)
    compare_fill(acl, "elements", (ELEMENTS,), 0, ELEMENTS // 4)
    for width in (128, 1024, 4096):
        compare_put(acl, f"rows of {width}", width)
    compare_put(acl, "rows, adding", 1024, accumulate=True)
    compare_put(acl, "elements", 1)
    compare_put(acl, "elements, adding", 1, accumulate=True)
