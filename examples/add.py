"""Adds two arrays on 8 cores, in a kernel that is written in Python."""

import asc
import numpy as np


@asc.jit
def view(address: asc.GlobalAddress) -> asc.GlobalTensor:
    tensor = asc.GlobalTensor()
    tensor.set_global_buffer(address)
    return tensor


@asc.jit
def add(x, y, z, count, tile: asc.ConstExpr[int]):
    for start in range(asc.get_block_idx() * tile, count, asc.get_block_num() * tile):
        a = asc.LocalTensorAuto(x.dtype, tile)
        b = asc.LocalTensorAuto(y.dtype, tile)
        asc.data_copy(a, view(x)[start:], tile)
        asc.data_copy(b, view(y)[start:], tile)
        asc.add(a, a, b, tile)
        asc.data_copy(view(z)[start:], a, tile)


x, y = np.random.default_rng(0).random((2, 1 << 16), np.float32)
z = np.empty_like(x)
add[8](x, y, z, z.size, tile=1024, check="error")
print("right" if np.array_equal(z, x + y) else "wrong")
