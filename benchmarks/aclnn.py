"""The native aclnn operators beside PyTorch's on the CPU, at the sizes of ordinary models. Arguments choose rows."""

import os
import statistics
import sys
from collections.abc import Callable, Iterator

import asctwin
import numpy as np
import torch
from asctwin import _native
from asctwin._aclnn import TYPES, Acl, Ints, Tensor
from timing import THREADS, medians, row, timed

Case = tuple[str, str, list[object], Callable[[], object]]
TOKENS, WIDTH = 4096, 768


def tensor(*shape: int, dtype: torch.dtype = torch.float32) -> torch.Tensor:
    """In device memory, where both sides use it."""
    memory = _native.device_bytes(int(np.prod(shape)) * dtype.itemsize)
    return torch.from_numpy(memory).view(dtype).view(shape).normal_()


def described(value: object) -> object:
    if not isinstance(value, torch.Tensor):
        return value
    return Tensor(value.data_ptr(), str(value.dtype).removeprefix("torch."), value.shape)


def cases() -> Iterator[Case]:
    x, y, out = (tensor(TOKENS, WIDTH) for _ in range(3))
    yield "add, 4096 x 768", "Add", [x, y, np.float32(1), out], lambda: torch.add(x, y, out=out)
    yield "exp, 4096 x 768", "Exp", [x, out], lambda: torch.exp(x, out=out)
    halves = tensor(TOKENS, WIDTH, dtype=torch.float16)
    yield "cast to float16, 4096 x 768", "Cast", [x, TYPES["float16"], halves], lambda: halves.copy_(x)
    sums = tensor(TOKENS)
    yield "sum of rows, 4096 x 768", "ReduceSum", [x, Ints([1]), False, 0, sums], lambda: torch.sum(x, 1, out=sums)

    scores, weights = tensor(12, 512, 512), tensor(12, 512, 512)
    yield "softmax, 12 x 512 x 512", "Softmax", [scores, -1, weights], lambda: torch.softmax(scores, -1, out=weights)
    gamma, beta = tensor(WIDTH), tensor(WIDTH)
    normalised = [x, Ints([WIDTH]), gamma, beta, 1e-5, out, None, None]
    yield "layer norm, 4096 x 768", "LayerNorm", normalised, lambda: torch.layer_norm(x, [WIDTH], gamma, beta)
    images, turned, axes = tensor(16, 64, 56, 56), tensor(16, 56, 56, 64), (0, 2, 3, 1)
    yield "permute, NCHW to NHWC", "Permute", [images, Ints(axes), turned], lambda: turned.copy_(images.permute(axes))

    rows, matrix, product = tensor(512, WIDTH), tensor(WIDTH, 3072), tensor(512, 3072)
    yield "matmul, 512 x 768 x 3072", "Matmul", [rows, matrix, product, 0], lambda: torch.mm(rows, matrix, out=product)
    filters, features, ones = tensor(64, 64, 3, 3), tensor(16, 64, 56, 56), Ints([1, 1])
    convolved = [images, filters, None, ones, ones, ones, False, Ints([0, 0]), 1, features, 0]
    yield (
        "convolution 3 x 3, 16 x 64 x 56 x 56",
        "Convolution",
        convolved,
        lambda: torch.conv2d(images, filters, None, 1, 1),
    )


def main() -> None:
    os.environ["ASCTWIN_THREADS"] = str(THREADS)
    torch.set_num_threads(THREADS)
    acl = Acl(asctwin.toolkit_home())
    ratios = []
    for label, name, arguments, peer in cases():
        if sys.argv[1:] and not label.startswith(tuple(sys.argv[1:])):
            continue
        values = [described(value) for value in arguments]
        ours, theirs = medians(timed(lambda: acl.call(f"aclnn{name}", *values)), timed(peer))  # noqa: B023
        row(label, ours, "PyTorch", theirs)
        ratios.append(ours / theirs)
    print(f"geometric mean: {statistics.geometric_mean(ratios):.2f}x")


if __name__ == "__main__":
    main()
