"""What a call from Python costs on top of its kernel."""

import os

import asctwin
import numpy as np
import torch
from asctwin._aclnn import Acl, Tensor
from timing import ELEMENTS, THREADS, medians, row, timed

SMALL = 1024


def compare_small(relu6: asctwin.Operator) -> None:
    array, tensor = np.ones(SMALL, np.float32), torch.ones(SMALL)
    on_npu = tensor.to("npu")
    calls = {
        "NumPy": lambda: relu6(array, check="off"),
        "NumPy, checked": lambda: relu6(array),
        "cpu tensor, checked": lambda: relu6(tensor),
        "npu tensor, checked": lambda: relu6(on_npu),
        "torch.ops, npu": lambda: torch.ops.asctwin.relu6(on_npu),
    }
    *ours, peer = medians(*(timed(call, 1000) for call in [*calls.values(), lambda: tensor.clamp(0, 6)]), rounds=5)
    for label, seconds in zip(calls, ours):
        row(f"Relu6, 1K, {label}", seconds, "clamp", peer)


def compare_large(relu6: asctwin.Operator) -> None:
    """A call that copies nothing takes as long as the kernel alone, which is what aclnn's takes."""
    acl = Acl(asctwin.toolkit_home())
    x, y = (torch.ones(ELEMENTS, device="npu") for _ in range(2))
    views = [Tensor(each.data_ptr(), "float32", each.shape) for each in (x, y)]
    array, out = np.ones(ELEMENTS, np.float32), np.ones(ELEMENTS, np.float32)
    on_npu, on_host, direct = medians(
        timed(lambda: relu6(x, out=y, check="off")),
        timed(lambda: relu6(array, out=out, check="off")),
        timed(lambda: acl.call("aclnnRelu6", *views)),
    )
    row("Relu6, 16M, npu tensors", on_npu, "aclnnRelu6", direct)
    row("Relu6, 16M, NumPy", on_host, "aclnnRelu6", direct)


def main() -> None:
    os.environ["ASCTWIN_THREADS"] = str(THREADS)
    torch.set_num_threads(THREADS)
    relu6 = asctwin.load("Relu6")
    compare_small(relu6)
    compare_large(relu6)


if __name__ == "__main__":
    main()
