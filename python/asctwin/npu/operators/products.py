"""Matrix products. Integers are multiplied in float64, where their sums are exact."""

from __future__ import annotations

import torch
from torch import Tensor

from asctwin.npu.operators.quantization import groups_of_rows, saturated, unpack_int4
from asctwin.npu.operators.registry import choose, operator, step, type_of


def _as_floats(scale: Tensor) -> Tensor:
    """A 64-bit scale holds a float in its low half."""
    return (
        scale.float() if scale.is_floating_point() else (scale.view(torch.int64) << 32 >> 32).int().view(torch.float32)
    )


def _dequantised(sums: Tensor, bias: Tensor | None, scale: Tensor | None, token_scale: Tensor | None) -> Tensor:
    """An integer bias is added before the scales, and another after them."""
    if bias is not None and not bias.is_floating_point():
        sums, bias = sums + bias, None
    if scale is not None:
        sums = sums * _as_floats(scale)
    if token_scale is not None:
        sums = sums * token_scale.reshape(-1, 1)
    return sums if bias is None else sums + bias


def _rounded(values: Tensor, dtype: torch.dtype) -> Tensor:
    return values.to(dtype) if dtype.is_floating_point else saturated(values, dtype)


@operator(
    "(Tensor x1, Tensor x2, Tensor scale, *, Tensor? offset=None, Tensor? pertoken_scale=None, Tensor? bias=None, "
    "int? output_dtype=None, int? x1_dtype=None, int? x2_dtype=None, int? pertoken_scale_dtype=None, int? "
    "scale_dtype=None, int[]? group_sizes=None, Tensor? y_scale=None) -> Tensor"
)
def npu_quant_matmul(
    x1: Tensor,
    x2: Tensor,
    scale: Tensor,
    offset: Tensor | None,
    pertoken_scale: Tensor | None,
    bias: Tensor | None,
    output_dtype: int | None,
) -> Tensor:
    for name, operand in (("x1", x1), ("x2", x2)):
        choose(f"{name}.dtype", operand.dtype, [torch.int8, torch.float8_e4m3fn, torch.float8_e5m2])
    dtype = type_of("output_dtype", output_dtype, torch.int8, torch.float16, torch.bfloat16, torch.float32, torch.int32)
    y = _dequantised(x1.double() @ x2.double(), bias, None if dtype == torch.int32 else scale, pertoken_scale)
    return _rounded(y if offset is None else y + offset, dtype)


@operator(
    "(Tensor x, Tensor weight, Tensor antiquant_scale, Tensor? antiquant_offset=None, Tensor? quant_scale=None, "
    "Tensor? quant_offset=None, Tensor? bias=None, int antiquant_group_size=0, int inner_precise=0, int? "
    "weight_dtype=None) -> Tensor",
    ignores="inner_precise",
)
def npu_weight_quant_batchmatmul(
    x: Tensor,
    weight: Tensor,
    antiquant_scale: Tensor,
    antiquant_offset: Tensor | None,
    bias: Tensor | None,
    antiquant_group_size: int,
) -> Tensor:
    choose("weight.dtype", weight.dtype, [torch.int8, torch.int32])
    if weight.dtype == torch.int32:
        weight = unpack_int4(weight) if len(weight) == x.shape[-1] else unpack_int4(weight.T).T

    def for_each_row(values: Tensor) -> Tensor:
        return values.repeat_interleave(antiquant_group_size, 0)[: len(weight)] if antiquant_group_size else values

    weight = weight.to(x.dtype) + (0 if antiquant_offset is None else for_each_row(antiquant_offset))
    y = x.float() @ (weight * for_each_row(antiquant_scale)).float()
    return (y if bias is None else y + bias).to(x.dtype)


@operator(
    "(Tensor input, Tensor weight, *, Tensor? bias=None, Tensor? scale=None, int[]? perm_x1=None, int[]? "
    "perm_x2=None, int[]? perm_y=None, int? batch_split_factor=1) -> Tensor"
)
def npu_transpose_batchmatmul(
    x: Tensor, weight: Tensor, perm_x1: list[int] | None, perm_x2: list[int] | None, perm_y: list[int] | None
) -> Tensor:
    y = x.float().permute(perm_x1 or (0, 1, 2)) @ weight.float().permute(perm_x2 or (0, 1, 2))
    return y.permute(perm_y or (1, 0, 2)).to(x.dtype).contiguous()


def _sums_of(x: Tensor, weights: list[Tensor], ends: Tensor) -> Tensor:
    return x.new_zeros(len(x), weights[0].shape[-1], dtype=torch.float32 if x.is_floating_point() else torch.float64)


@step("(Tensor x, Tensor[] weights, Tensor ends) -> Tensor", _sums_of)
def multiply_groups(x: Tensor, weights: list[Tensor], ends: Tensor) -> Tensor:
    sums, bounds = _sums_of(x, weights, ends), [0, *ends.tolist()]
    if len(ends) != len(weights) or bounds != sorted(bounds) or bounds[-1] > len(x):
        raise RuntimeError(f"group_list must split at most {len(x)} rows in {len(weights)} groups, but gives {bounds}")
    for weight, start, end in zip(weights, bounds, bounds[1:]):
        if end > start:
            sums[start:end] = x[start:end].to(sums.dtype) @ weight.to(sums.dtype)
    return sums


def _stacked(tensors: list[Tensor] | None, groups: int) -> Tensor | None:
    return torch.stack(tensors).reshape(groups, -1) if tensors else None


@operator(
    "(Tensor[] x, Tensor[] weight, *, Tensor[]? bias=None, Tensor[]? scale=None, Tensor[]? offset=None, Tensor[]? "
    "antiquant_scale=None, Tensor[]? antiquant_offset=None, Tensor[]? per_token_scale=None, Tensor? group_list=None, "
    "Tensor[]? activation_input=None, Tensor[]? activation_quant_scale=None, Tensor[]? activation_quant_offset=None, "
    "int? split_item=0, int? group_type=None, int? group_list_type=0, int? act_type=0, int[]? tuning_config=None, "
    "int? output_dtype=None, int? x_dtype=None, int? weight_dtype=None, int? scale_dtype=None, int? "
    "per_token_scale_dtype=None) -> Tensor[]",
    ignores="tuning_config",
)
@operator(
    "(Tensor[] x, Tensor[] weight, *, Tensor[]? bias=None, Tensor[]? scale=None, Tensor[]? offset=None, Tensor[]? "
    "antiquant_scale=None, Tensor[]? antiquant_offset=None, Tensor[]? per_token_scale=None, int[]? group_list=None, "
    "Tensor[]? activation_input=None, Tensor[]? activation_quant_scale=None, Tensor[]? activation_quant_offset=None, "
    "int? split_item=0, int? group_type=None, int? group_list_type=0, int? act_type=0, ScalarType? output_dtype=None) "
    "-> Tensor[]",
    overload="List",
)
def npu_grouped_matmul(
    x: list[Tensor],
    weight: list[Tensor],
    bias: list[Tensor] | None,
    scale: list[Tensor] | None,
    antiquant_scale: list[Tensor] | None,
    antiquant_offset: list[Tensor] | None,
    per_token_scale: list[Tensor] | None,
    group_list: Tensor | list[int] | None,
    split_item: int | None,
    group_type: int | None,
    group_list_type: int | None,
    output_dtype: int | torch.dtype | None,
) -> list[Tensor]:
    choose("group_type", group_type, [None, -1, 0])
    choose("group_list_type", group_list_type, [None, 0, 1])
    choose("weight.dtype", weight[0].dtype, [torch.int8, torch.float16, torch.bfloat16, torch.float32])
    weights = [matrix for own in weight for matrix in (own.unbind() if own.dim() == 3 else [own])]
    kinds = (x[0].dtype, torch.float16, torch.bfloat16, torch.float32, torch.int32)
    dtype = output_dtype if isinstance(output_dtype, torch.dtype) else type_of("output_dtype", output_dtype, *kinds)
    if antiquant_scale:
        factors, offsets = _stacked(antiquant_scale, len(weights)), _stacked(antiquant_offset, len(weights))
        assert factors is not None
        weights = [(own + (0 if offsets is None else offsets[at])) * factors[at] for at, own in enumerate(weights)]

    def multiply(rows: Tensor, ends: Tensor, part: slice) -> Tensor:
        group = groups_of_rows(ends, len(rows))
        columns = [_stacked(own and own[part], len(ends)) for own in (bias, None if dtype == torch.int32 else scale)]
        added, factor = (None if own is None else own[group] for own in columns)
        tokens = torch.cat(per_token_scale[part]) if per_token_scale else None
        return _rounded(_dequantised(multiply_groups(rows, weights[part], ends), added, factor, tokens), dtype)

    if len(x) == 1 and group_list is not None:
        ends = torch.as_tensor(group_list, device=x[0].device)
        ends = ends.cumsum(0) if group_list_type == 1 else ends
        y = multiply(x[0], ends, slice(None))
        return [y] if split_item in (2, 3) else list(y.tensor_split(ends.tolist())[:-1])
    if len(x) != len(weights):
        raise RuntimeError(
            f"without a group_list, x must have a tensor for each of {len(weights)} weights, not {len(x)}"
        )
    results = []
    for at, own in enumerate(x):
        rows = own.flatten(0, -2)
        ends = torch.full((1,), len(rows), device=rows.device)
        results.append(multiply(rows, ends, slice(at, at + 1)).unflatten(0, own.shape[:-1]))
    return [torch.cat(results)] if split_item in (2, 3) else results
