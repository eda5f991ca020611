"""RMS norms. They compute in float32, and round once."""

from __future__ import annotations

import torch
from torch import Tensor

from asctwin.npu.operators.quantization import to_integers
from asctwin.npu.operators.registry import operator


def normalised(x: Tensor, gamma: Tensor, epsilon: float) -> tuple[Tensor, Tensor]:
    """Both in float32: the result, and the reciprocal of the root of the mean square."""
    if x.shape[x.dim() - gamma.dim() :] != gamma.shape:
        raise RuntimeError(f"gamma must have the last dimensions of x, {list(x.shape)}, but has {list(gamma.shape)}")
    rstd = (x.float().square().mean(tuple(range(-gamma.dim(), 0)), keepdim=True) + epsilon).rsqrt()
    return x.float() * rstd * gamma.float(), rstd


@operator("(Tensor self, Tensor gamma, float epsilon=1e-06) -> (Tensor, Tensor)")
def npu_rms_norm(x: Tensor, gamma: Tensor, epsilon: float) -> tuple[Tensor, Tensor]:
    y, rstd = normalised(x, gamma, epsilon)
    return y.to(x.dtype), rstd


@operator("(Tensor self, Tensor gamma, float epsilon=1e-06) -> (Tensor, Tensor)")
def npu_gemma_rms_norm(x: Tensor, gamma: Tensor, epsilon: float) -> tuple[Tensor, Tensor]:
    return npu_rms_norm(x, 1 + gamma.float(), epsilon)


@operator("(Tensor x1, Tensor x2, Tensor gamma, float epsilon=1e-06) -> (Tensor, Tensor, Tensor)")
def npu_add_rms_norm(x1: Tensor, x2: Tensor, gamma: Tensor, epsilon: float) -> tuple[Tensor, Tensor, Tensor]:
    total = x1 + x2
    return *npu_rms_norm(total, gamma, epsilon), total


@operator(
    "(Tensor x1, Tensor x2, Tensor gamma, Tensor scales1, Tensor? zero_points1, Tensor? beta=None, Tensor? "
    "scales2=None, Tensor? zero_points2=None, *, int axis=-1, float epsilon=1e-06, bool div_mode=True, int? "
    "dst_type=None) -> (Tensor, Tensor, Tensor)"
)
def npu_add_rms_norm_quant(
    x1: Tensor,
    x2: Tensor,
    gamma: Tensor,
    scales1: Tensor,
    zero_points1: Tensor | None,
    beta: Tensor | None,
    scales2: Tensor | None,
    zero_points2: Tensor | None,
    epsilon: float,
    div_mode: bool,
) -> tuple[Tensor, Tensor, Tensor]:
    total = x1 + x2
    y = normalised(total, gamma, epsilon)[0] + (0 if beta is None else beta)
    first = to_integers(y, scales1, zero_points1, div_mode, torch.int8)
    second = torch.empty_like(first) if scales2 is None else to_integers(y, scales2, zero_points2, div_mode, torch.int8)
    return first, second, total
