"""Times the operator library through aclnn, each call with both its phases, beside PyTorch."""

import os
import statistics
import sys
from collections.abc import Callable
from contextlib import ExitStack

import ml_dtypes
import numpy as np
import torch
from asctwin._aclnn import Acl, Tensor
from library_index import compare_index
from library_jagged import compare_jagged
from library_quant import compare_quantisation
from timing import ELEMENTS, ROOT, THREADS, medians, row, timed


def on_device(acl: Acl, stack: ExitStack, values: torch.Tensor) -> Tensor:
    is_bfloat16 = values.dtype == torch.bfloat16
    array = values.view(torch.int16).numpy().view(ml_dtypes.bfloat16) if is_bfloat16 else values.numpy()
    return stack.enter_context(acl.tensor(array))


def compare(acl: Acl, label: str, call: tuple[object, ...], peer_name: str, peer: Callable[[], object]) -> float:
    ours, theirs = medians(timed(lambda: acl.call(str(call[0]), *call[1:])), timed(peer), rounds=5)
    row(label, ours, peer_name, theirs)
    return ours / theirs


def compare_activations(acl: Acl, dtype: torch.dtype) -> list[float]:
    aten = torch.ops.aten
    x, gradients, out = (torch.empty(ELEMENTS).uniform_(-4, 4).to(dtype) for _ in range(3))
    with ExitStack() as stack:
        a, b, y = (on_device(acl, stack, values) for values in (x, gradients, out))
        rows: list[tuple[tuple[object, ...], str, Callable[[], object]]] = [
            (("aclnnBNLL", a, y), "softplus", lambda: aten.softplus.out(x, out=out)),
            (("aclnnCelu", a, np.float32(1.5), y), "elu", lambda: aten.elu.out(x, 1.5, 1, 1 / 1.5, out=out)),
            (("aclnnFastGeluV2", a, y), "gelu", lambda: aten.gelu.out(x, out=out)),
            (("aclnnRelu6", a, y), "hardtanh", lambda: aten.hardtanh.out(x, 0, 6, out=out)),
            (("aclnnSelu", a, y), "elu", lambda: aten.elu.out(x, 1.6732632, 1.050701, 1, out=out)),
            (
                ("aclnnSoftsignBackward", b, a, y),
                "silu_backward",
                lambda: aten.silu_backward.grad_input(gradients, x, grad_input=out),
            ),
        ]
        return [compare(acl, f"{call[0]}, {a.type}", call, name, peer) for call, name, peer in rows]


def main() -> None:
    """Runs on the chip of ASCTWIN_SOC. With the argument `activations`, it runs only those."""
    os.environ["ASCTWIN_THREADS"] = str(THREADS)
    torch.set_num_threads(THREADS)
    acl = Acl(ROOT / "build")
    print(f"the library on {os.environ.get('ASCTWIN_SOC', 'the default chip')}, {ELEMENTS} elements")
    ratios = [
        one for dtype in (torch.float32, torch.float16, torch.bfloat16) for one in compare_activations(acl, dtype)
    ]
    print(f"activations, geometric mean: {statistics.geometric_mean(ratios):.2f}x")
    if sys.argv[1:] == ["activations"]:
        return
    compare_index(acl)
    compare_jagged(acl)
    if "950" in os.environ.get("ASCTWIN_SOC", ""):
        compare_quantisation(acl)


if __name__ == "__main__":
    main()
