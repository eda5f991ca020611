"""From floats to narrow types. Halves round to even."""

from __future__ import annotations

import torch
from torch import Tensor

from asctwin.npu.operators.formats import Format, get_npu_format, npu_format_cast
from asctwin.npu.operators.registry import PUBLIC, choose, operator, type_of

_FLOAT4_VALUES = (0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0)


def saturated(x: Tensor, dtype: torch.dtype) -> Tensor:
    return (
        (x.double() if dtype.itemsize > 2 else x)
        .round()
        .nan_to_num_()
        .clamp_(torch.iinfo(dtype).min, torch.iinfo(dtype).max)
        .to(dtype)
    )


def to_integers(x: Tensor, scale: Tensor, zero_point: Tensor | None, divides: bool, dtype: torch.dtype) -> Tensor:
    scaled = x.float() / scale.float() if divides else x.float() * scale.float()
    return saturated(scaled if zero_point is None else scaled + zero_point.float(), dtype)


def per_token(x: Tensor) -> tuple[Tensor, Tensor]:
    """Each row in int8, with its scale."""
    scale = x.float().abs().amax(-1) / 127
    return to_integers(x, scale.unsqueeze(-1), None, True, torch.int8), scale


def groups_of_rows(ends: Tensor, rows: int) -> Tensor:
    """The rows past the last group count as its own."""
    return torch.bucketize(torch.arange(rows, device=ends.device), ends.long(), right=True).clamp(max=len(ends) - 1)


def _packed_int4(values: Tensor) -> Tensor:
    """Eight to an int32, the first in its lowest bits."""
    return (values[..., 0::2] & 15 | values[..., 1::2] << 4).contiguous().view(torch.int32)


def unpack_int4(packed: Tensor) -> Tensor:
    return ((packed.unsqueeze(-1) << torch.arange(28, -1, -4, dtype=torch.int32, device=packed.device)) >> 28).flatten(
        -2
    )


@operator("(Tensor self, Tensor scales, Tensor? zero_points, int dtype, int axis=1, bool div_mode=True) -> Tensor")
def npu_quantize(
    x: Tensor, scales: Tensor, zero_points: Tensor | None, dtype: int, axis: int, div_mode: bool
) -> Tensor:
    # Without div_mode, the default axis stands for the last.
    axis = axis % x.dim() if div_mode or axis < 0 else x.dim() - 1
    along = (-1, *[1] * (x.dim() - 1 - axis)) if scales.dim() == 1 else scales.shape
    offsets = None if zero_points is None else zero_points.reshape(along)
    result = type_of("dtype", dtype, torch.int8, torch.uint8, torch.int32, torch.quint4x2)
    if result != torch.quint4x2:
        return to_integers(x, scales.reshape(along), offsets, div_mode, result)
    packed = _packed_int4(to_integers(x, scales.reshape(along), offsets, div_mode, torch.int8).clamp_(-8, 7))
    return npu_format_cast(packed, Format.FRACTAL_NZ) if get_npu_format(x) == Format.FRACTAL_NZ else packed


@operator(
    "(Tensor input, *, Tensor? smooth_scales=None, Tensor? group_index=None, int? dst_type=None, str "
    "quant_mode='pertoken', float dst_type_max=0.0) -> (Tensor, Tensor)"
)
def npu_dynamic_quant(
    x: Tensor, smooth_scales: Tensor | None, group_index: Tensor | None, dst_type: int | None
) -> tuple[Tensor, Tensor]:
    type_of("dst_type", dst_type, torch.int8)
    if smooth_scales is not None and group_index is not None:
        smooth_scales = smooth_scales[groups_of_rows(group_index, x.shape[:-1].numel())].reshape(x.shape)
    return per_token(x if smooth_scales is None else x.float() * smooth_scales.float())


def _float4_pairs(x: Tensor, ties_to_even: bool) -> Tensor:
    code = torch.zeros_like(x, dtype=torch.uint8)
    for below, (low, high) in enumerate(zip(_FLOAT4_VALUES, _FLOAT4_VALUES[1:])):
        code += x.abs() > (low + high) / 2 if ties_to_even and below % 2 == 0 else x.abs() >= (low + high) / 2
    code += x.signbit().to(torch.uint8) << 3
    return code[..., 0::2] | code[..., 1::2] << 4


@operator(
    "(Tensor input, *, int axis=-1, str round_mode='rint', int dst_type=296, int block_size=32, int? scale_alg=0, "
    "float dst_type_max=0.0) -> (Tensor, Tensor)"
)
def npu_dynamic_mx_quant(
    x: Tensor, axis: int, round_mode: str, dst_type: int, block_size: int
) -> tuple[Tensor, Tensor]:
    """The scales are the bits of float8_e8m0, in pairs. So are 4-bit floats."""
    choose("axis", axis, [-1, x.dim() - 1])
    is_float4 = dst_type == PUBLIC["float4_e2m1fn_x2"]
    choose("round_mode", round_mode, ["rint", "round"] if is_float4 else ["rint"])
    dtype = None if is_float4 else type_of("dst_type", dst_type, torch.float8_e4m3fn, torch.float8_e5m2)
    largest = _FLOAT4_VALUES[-1] if dtype is None else torch.finfo(dtype).max
    length = x.shape[-1]
    blocks = torch.nn.functional.pad(x.float(), (0, -length % (2 * block_size))).unflatten(-1, (-1, block_size))
    peak = blocks.abs().amax(-1, keepdim=True)
    bits = ((peak.view(torch.int32) >> 23) - (int(largest).bit_length() - 1)).clamp(min=0)
    y = (blocks * torch.exp2(127.0 - bits)).clamp(-largest, largest).flatten(-2)[..., :length]
    scales = bits.masked_fill(~peak.isfinite(), 255).to(torch.uint8).reshape(*x.shape[:-1], -1, 2)
    return _float4_pairs(y, round_mode == "rint") if dtype is None else y.to(dtype), scales


@operator("(Tensor scale, Tensor? offset=None, int? round_mode=0) -> Tensor")
def npu_trans_quant_param(scale: Tensor) -> Tensor:
    """As Fixpipe takes a scale: the top 19 bits of the float, and bit 46 for a signed result."""
    return scale.view(torch.int32).long() & 0xFFFFE000 | 1 << 46


@operator("(Tensor weight, int inner_k_tiles=0) -> Tensor", ignores="inner_k_tiles")
def npu_convert_weight_to_int4pack(weight: Tensor) -> Tensor:
    choose("weight.dtype", weight.dtype, [torch.int32])
    return _packed_int4(weight.to(torch.int8))
