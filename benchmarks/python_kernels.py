"""A kernel in Python beside the same kernel in C++, and what its first and later launches cost."""

import ctypes
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import asc
import asctwin
import numpy as np
import torch
from timing import ELEMENTS, ROOT, THREADS, medians, row, timed

BLOCKS = 48


@asc.jit
def copy_in(queue: asc.TQue, source: asc.GlobalTensor, count: int) -> None:
    tensor = queue.alloc_tensor(source.dtype)
    asc.data_copy(tensor, source, count)
    queue.enque(tensor)


@asc.jit
def add(x: asc.GlobalAddress, y: asc.GlobalAddress, z: asc.GlobalAddress, count: int, tile: int) -> None:
    x_gm, y_gm, z_gm = asc.GlobalTensor(), asc.GlobalTensor(), asc.GlobalTensor()
    x_gm.set_global_buffer(x)
    y_gm.set_global_buffer(y)
    z_gm.set_global_buffer(z)
    pipe = asc.TPipe()
    x_in, y_in, z_out = asc.TQue(asc.TPosition.VECIN), asc.TQue(asc.TPosition.VECIN), asc.TQue(asc.TPosition.VECOUT)
    pipe.init_buffer(x_in, 2, tile * x.dtype.sizeof())
    pipe.init_buffer(y_in, 2, tile * y.dtype.sizeof())
    pipe.init_buffer(z_out, 2, tile * z.dtype.sizeof())
    for start in asc.range(asc.get_block_idx() * tile, count, asc.get_block_num() * tile):
        copy_in(x_in, x_gm[start:], tile)
        copy_in(y_in, y_gm[start:], tile)
        a, b, c = x_in.deque(x.dtype), y_in.deque(y.dtype), z_out.alloc_tensor(z.dtype)
        asc.add(c, a, b, tile)
        x_in.free_tensor(a)
        y_in.free_tensor(b)
        z_out.enque(c)
        c = z_out.deque(z.dtype)
        asc.data_copy(z_gm[start:], c, tile)
        z_out.free_tensor(c)


def load_peer(folder: str) -> Callable[..., None]:
    library = Path(folder) / "add.so"
    command = [str(asctwin.toolkit_home() / "bin/asctwin"), "cc", "-O2", "-shared", "-o", str(library)]
    subprocess.run([*command, str(ROOT / "benchmarks/python_kernels.asc")], check=True)
    launch = ctypes.CDLL(str(library)).LaunchAdd
    launch.argtypes = [ctypes.c_int32, *[ctypes.c_void_p] * 3, ctypes.c_int32, ctypes.c_int32]
    return launch


def compare_large(peer: Callable[..., None], tile: int) -> None:
    x, y, z = (torch.ones(ELEMENTS, device="npu") for _ in range(3))
    ours, theirs = medians(
        timed(lambda: add[BLOCKS](x, y, z, ELEMENTS, tile)),
        timed(lambda: peer(BLOCKS, x.data_ptr(), y.data_ptr(), z.data_ptr(), ELEMENTS, tile)),
        rounds=21,
    )
    row(f"asc add, 16M, tiles of {tile}", ours, "the same in C++", theirs)


def compare_small(peer: Callable[..., None]) -> None:
    arrays = [np.ones(1024, np.float32) for _ in range(3)]
    tensors = [torch.ones(1024, device="npu") for _ in range(3)]
    addresses = [tensor.data_ptr() for tensor in tensors]
    launches = {"NumPy": lambda: add[8](*arrays, 1024, 128), "npu tensors": lambda: add[8](*tensors, 1024, 128)}
    *ours, theirs = medians(*(timed(one, 1000) for one in [*launches.values(), lambda: peer(8, *addresses, 1024, 128)]))
    for label, seconds in zip(launches, ours):
        row(f"asc add, 1K, {label}", seconds, "the same in C++", theirs)


def main() -> None:
    os.environ["ASCTWIN_THREADS"] = str(THREADS)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PYASC_CACHE_DIR"] = folder
        start = time.perf_counter()
        add[1](*np.ones((3, 64), np.float32), 64, 64)
        first = time.perf_counter()
        peer = load_peer(folder)
        row("asc add, first call", first - start, "asctwin cc", time.perf_counter() - first)
        compare_small(peer)
        for tile in (4096, 64):
            compare_large(peer, tile)


if __name__ == "__main__":
    main()
