"""Writes beyond 2^32 elements, in a tensor too large to pass to a Chip. Only the pages that it touches take memory."""

import sys
from pathlib import Path

import numpy as np
from asctwin._aclnn import Acl, Tensor

ELEMENTS = (1 << 32) + (1 << 20)

acl = Acl(Path(sys.argv[1]))


def read(address, count):
    values = np.empty(count, np.uint8)
    acl.copy(values.ctypes.data, address, count)
    return values


with acl.memory(ELEMENTS) as address:
    for width in (1, 16, 1 << 15):
        rows = ELEMENTS // width
        x = Tensor(address, "uint8", (rows, width))
        far = np.array([rows - 1, rows // 2, rows - 7])
        # Enough entries for several cores.
        picks = np.arange(max(6000 // width, 3)) % 3
        values = np.random.default_rng(width).integers(0, 200, (3, width), np.uint8)
        with acl.tensor(far[picks]) as index, acl.tensor(values[picks]) as given:
            acl.call("aclnnIndexPutImpl", x, [index], given, False, False)
            assert all((read(address + int(row) * width, width) == put).all() for row, put in zip(far, values))
            acl.call("aclnnInplaceIndexFill", x, 0, index, np.uint8(255))
            assert all((read(address + int(row) * width, width) == 255).all() for row in far)
