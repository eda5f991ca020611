"""Compares operators that compute in float32 and round once with a reference in float64."""

import torch
from harness import junk_like, strided


def dense(tensor):
    return tensor.contiguous()


VIEWS = [dense, strided]


def output_for(expected, dtype, view=dense):
    return view(junk_like(expected.to(dtype)))


def assert_rounded(actual, expected):
    """The result's rounding, plus float32's errors in sums whose terms are about as large as the largest result."""
    scale = expected.nan_to_num(0, 0, 0).abs().max().item() if expected.numel() else 0
    rounding = torch.finfo(actual.dtype).eps / 2
    torch.testing.assert_close(actual.double(), expected, rtol=rounding, atol=4e-6 * max(scale, 1), equal_nan=True)
