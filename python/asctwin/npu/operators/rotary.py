"""Rotary position embeddings."""

from __future__ import annotations

import torch
from torch import Tensor

from asctwin.npu.operators.registry import choose, operator


@operator("(Tensor self, Tensor r1, Tensor r2, str rotary_mode='half', Tensor? rotate=None) -> Tensor")
def npu_rotary_mul(x: Tensor, r1: Tensor, r2: Tensor, rotary_mode: str) -> Tensor:
    """`r1` is the cosine, and `r2` the sine."""
    choose("rotary_mode", rotary_mode, ["half", "interleave"])
    axis = -2 if rotary_mode == "half" else -1
    first, second = x.float().unflatten(-1, (2, -1) if axis == -2 else (-1, 2)).unbind(axis)
    return (x.float() * r1 + torch.stack((-second, first), axis).flatten(-2) * r2).to(x.dtype)


@operator("(Tensor x, Tensor cos, Tensor sin) -> Tensor")
def npu_interleave_rope(x: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
    return npu_rotary_mul(torch.cat((x[..., 0::2], x[..., 1::2]), -1), cos, sin, "half")


@operator(
    "(Tensor query, Tensor key, Tensor cos, Tensor sin, str layout='BSH', str rotary_mode='half') -> (Tensor, Tensor)",
    ignores="layout",
)
def npu_apply_rotary_pos_emb(
    query: Tensor, key: Tensor, cos: Tensor, sin: Tensor, rotary_mode: str
) -> tuple[Tensor, ...]:
    """It works in place, although its schema does not say so."""
    return tuple(x.copy_(npu_rotary_mul(x, cos, sin, rotary_mode)) for x in (query, key))
