"""MX quantisation on the 950, beside the same steps composed in PyTorch."""

import math
from contextlib import ExitStack

import ml_dtypes
import numpy as np
import torch
from asctwin._aclnn import Acl
from timing import ELEMENTS, medians, row, timed

COLUMNS = math.isqrt(ELEMENTS)
ROWS = ELEMENTS // COLUMNS
# Whole blocks, so that PyTorch needs no loop over the groups.
GROUP_ENDS = [ROWS // 8, ROWS // 8 + 96, ROWS // 2, ROWS]


def composed(x: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """To e4m3fn, with scale_alg 0. It leaves out the rule for infinities and the pairing of the scales."""
    blocks = x.view(-1, 32, COLUMNS).float()
    largest = blocks.abs().amax(1, keepdim=True)
    scales = ((largest.view(torch.int32) >> 23) - 8).clamp_(min=0)
    reciprocals = ((254 - scales) << 23).view(torch.float32)
    return blocks.mul_(reciprocals).clamp_(-448, 448).to(torch.float8_e4m3fn), scales.to(torch.uint8)


def compare_type(acl: Acl, dtype: torch.dtype, numpy_type: type) -> None:
    x = torch.randn(ROWS, COLUMNS).to(dtype)
    arrays = (
        x.view(torch.int16).numpy().view(numpy_type),
        np.array(GROUP_ENDS, np.int32),
        np.ones((ROWS, COLUMNS), ml_dtypes.float8_e4m3fn),
        np.ones((ROWS // 64 + len(GROUP_ENDS), COLUMNS, 2), ml_dtypes.float8_e8m0fnu),
    )
    with ExitStack() as stack:
        values, ends, y, scales = (stack.enter_context(acl.tensor(array)) for array in arrays)
        ours, theirs = medians(
            timed(lambda: acl.call("aclnnGroupedDynamicMxQuant", values, ends, "rint", 36, 32, y, scales)),
            timed(lambda: composed(x), 1),
            rounds=5,
        )
    row(f"MX quantisation, {values.type}", ours, "composed steps", theirs)


def compare_quantisation(acl: Acl) -> None:
    compare_type(acl, torch.bfloat16, ml_dtypes.bfloat16)
    compare_type(acl, torch.float16, np.float16)
