"""Gated and smooth activations."""

from __future__ import annotations

import torch
from torch import Tensor

from asctwin.npu.operators.quantization import groups_of_rows, per_token
from asctwin.npu.operators.registry import choose, operator


def _halves(x: Tensor, dim: int, interleaved: bool = False) -> tuple[Tensor, ...]:
    pairs = x.float().movedim(dim, -1).unflatten(-1, (-1, 2) if interleaved else (2, -1))
    return tuple(half.movedim(-1, dim) for half in pairs.unbind(-1 if interleaved else -2))


@operator("(Tensor self, int dim=-1) -> Tensor")
def npu_swiglu(x: Tensor, dim: int) -> Tensor:
    gate, value = _halves(x, dim)
    return (torch.nn.functional.silu(gate) * value).to(x.dtype)


@operator(
    "(Tensor x, *, Tensor? group_index=None, int dim=-1, float alpha=1.702, float limit=7.0, float bias=1.0, bool "
    "interleaved=True) -> Tensor",
    ignores="group_index",
)
def npu_clipped_swiglu(x: Tensor, dim: int, alpha: float, limit: float, bias: float, interleaved: bool) -> Tensor:
    """The rows past the groups are undefined on a card, so they may as well be computed."""
    gate, value = _halves(x, dim, interleaved)
    gate = gate.clamp(max=limit)
    return (gate * (alpha * gate).sigmoid() * (value.clamp(-limit, limit) + bias)).to(x.dtype)


@operator("(Tensor self) -> Tensor")
def npu_fast_gelu(x: Tensor) -> Tensor:
    return (x.float() * (1.702 * x.float()).sigmoid()).to(x.dtype)


@operator(
    "(Tensor x, *, Tensor? weight_scale=None, Tensor? activation_scale=None, Tensor? bias=None, Tensor? "
    "quant_scale=None, Tensor? quant_offset=None, Tensor? group_index=None, bool activate_left=False, int "
    "quant_mode=0, int? dst_type=None, int? round_mode=None, int? activate_dim=None, int swiglu_mode=0, float "
    "clamp_limit=7.0, float glu_alpha=1.702, float glu_bias=1.0) -> (Tensor, Tensor)"
)
def npu_dequant_swiglu_quant(
    x: Tensor,
    weight_scale: Tensor | None,
    activation_scale: Tensor | None,
    bias: Tensor | None,
    quant_scale: Tensor | None,
    group_index: Tensor | None,
    activate_left: bool,
    quant_mode: int,
) -> tuple[Tensor, Tensor]:
    choose("quant_mode", quant_mode, [1])
    group = 0 if group_index is None else groups_of_rows(group_index.cumsum(0), len(x))
    y = (x + bias if bias is not None and bias.dtype == torch.int32 else x).float()
    if weight_scale is not None:
        y = y * weight_scale.reshape(-1, x.shape[-1])[group]
    if activation_scale is not None:
        y = y * activation_scale.reshape(*x.shape[:-1], 1)
    if bias is not None and bias.is_floating_point():
        y = y + bias
    gate, value = _halves(y, -1)[:: 1 if activate_left else -1]
    y = torch.nn.functional.silu(gate) * value
    return per_token(y if quant_scale is None else y * quant_scale.reshape(-1, quant_scale.shape[-1])[group])
