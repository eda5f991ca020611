"""The jagged operators' checks and aclnn calls, and the two operators that are their backwards."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable
from typing import Any

import torch
from asctwin import _aclnn, toolkit_home
from torch import Tensor

VALUE_TYPES = (torch.float32, torch.float16, torch.bfloat16, torch.int32)
MOST_OFFSETS = 1024


class ArgumentError(ValueError, RuntimeError):
    """PyTorch's own operators raise RuntimeError for a bad argument, and Python code expects ValueError."""


def _require(holds: bool, name: str, rule: str, received: object) -> None:
    if not holds:
        raise ArgumentError(f"{name} must {rule}, but got {received}")


def _check_values(name: str, values: Tensor) -> None:
    _require(values.device.type in ("npu", "meta"), name, "be on the npu device", values.device)
    _require(values.dim() == 2, name, "have rank 2", f"shape {list(values.shape)}")
    _require(values.dtype in VALUE_TYPES, name, "be float32, float16, bfloat16 or int32", values.dtype)


def _check_cuts(offset_a: Tensor, offset_b: Tensor, prefix_name: str, prefix: int) -> None:
    for name, offsets in (("offset_a", offset_a), ("offset_b", offset_b)):
        _require(offsets.dim() == 1, name, "have rank 1", f"shape {list(offsets.shape)}")
        _require(offsets.dtype in (torch.int32, torch.int64), name, "be int32 or int64", offsets.dtype)
    length = offset_a.shape[0]
    _require(offset_b.shape[0] == length, "offset_b", f"be as long as offset_a, {length}", offset_b.shape[0])
    _require(2 <= length <= MOST_OFFSETS, "offset_a", f"have 2 to {MOST_OFFSETS} entries", length)
    _require(prefix >= 0, prefix_name, "not be negative", prefix)


def check_concat(a: Tensor, b: Tensor, offset_a: Tensor, offset_b: Tensor, prefix: int) -> None:
    """What can be checked without the offsets' values."""
    _check_values("values_a", a)
    _check_values("values_b", b)
    _require(b.dtype == a.dtype, "values_b", f"have the type of values_a, {a.dtype}", b.dtype)
    _require(b.shape[1] == a.shape[1], "values_b", f"be as wide as values_a, {a.shape[1]}", b.shape[1])
    _check_cuts(offset_a, offset_b, "n_prefix_from_right", prefix)


def check_split(values: Tensor, offset_a: Tensor, offset_b: Tensor, prefix: int) -> None:
    _check_values("values", values)
    _check_cuts(offset_a, offset_b, "n_prefix_to_right", prefix)


def _read(name: str, tensor: Tensor) -> list[int]:
    offsets: list[int] = tensor.tolist()
    _require(offsets[0] == 0, name, "start at 0", offsets[0])
    if offsets != sorted(offsets):
        at = next(at for at in itertools.count(1) if offsets[at] < offsets[at - 1])
        _require(False, name, "never decrease", f"{offsets[at - 1]} and then {offsets[at]} at index {at}")
    return offsets


@functools.cache
def _acl() -> _aclnn.Acl:
    return _aclnn.Acl(toolkit_home())


def _view(tensor: Tensor, rows: int | None = None) -> _aclnn.Tensor:
    shape = tensor.shape if rows is None else (rows, tensor.shape[1])
    return _aclnn.Tensor(tensor.data_ptr(), str(tensor.dtype).removeprefix("torch."), shape, tensor.stride())


def concat(a: Tensor, b: Tensor, offset_a: Tensor, offset_b: Tensor, prefix: int, rows: int) -> Tensor:
    cuts_a, cuts_b = _read("offset_a", offset_a), _read("offset_b", offset_b)
    _require(cuts_a[-1] <= len(a), "offset_a", f"end within the {len(a)} rows of values_a", cuts_a[-1])
    _require(cuts_b[-1] <= len(b), "offset_b", f"end within the {len(b)} rows of values_b", cuts_b[-1])
    used = cuts_a[-1] + cuts_b[-1]
    result = a.new_empty(rows, a.shape[1])
    a, b = a.resolve_neg(), b.resolve_neg()
    parts = [_view(a, cuts_a[-1]), _view(b, cuts_b[-1])]
    _acl().call(
        "aclnnConcatJaggedTensor", parts, _aclnn.Ints(cuts_a + cuts_b), len(cuts_a), 2, prefix, _view(result, used)
    )
    if used < rows:
        result[used:].zero_()
    return result


def split(values: Tensor, offset_a: Tensor, offset_b: Tensor, prefix: int, *rows: int) -> tuple[Tensor, Tensor]:
    """Without `rows`, each result ends at its last offset."""
    cuts_a, cuts_b = _read("offset_a", offset_a), _read("offset_b", offset_b)
    ends = cuts_a[-1], cuts_b[-1]
    _require(sum(ends) <= len(values), "offset_a and offset_b", f"end within the {len(values)} rows of values", ends)
    a, b = (values.new_empty(count, values.shape[1]) for count in rows or ends)
    values = values.resolve_neg()
    cuts = _aclnn.Ints(cuts_a + cuts_b)
    _acl().call("aclnnSplitJaggedTensor", _view(values), cuts, len(cuts_a), 2, prefix, [_view(a), _view(b)])
    return a, b


# A gradient has the rows of its input, also those past the last offset, so these two are told how many.
@torch.library.custom_op("ops_rec::_concat_to_rows", mutates_args=())  # type: ignore[untyped-decorator]
def concat_to_rows(a: Tensor, b: Tensor, offset_a: Tensor, offset_b: Tensor, prefix: int, rows: int) -> Tensor:
    return concat(a, b, offset_a, offset_b, prefix, rows)


@torch.library.custom_op("ops_rec::_split_to_rows", mutates_args=())  # type: ignore[untyped-decorator]
def split_to_rows(
    values: Tensor, offset_a: Tensor, offset_b: Tensor, prefix: int, rows_a: int, rows_b: int
) -> tuple[Tensor, Tensor]:
    return split(values, offset_a, offset_b, prefix, rows_a, rows_b)


def save(ctx: Any, offset_a: Tensor, offset_b: Tensor, prefix: int, *inputs: Tensor) -> None:
    ctx.save_for_backward(offset_a, offset_b)
    ctx.prefix = prefix
    ctx.rows = [values.shape[0] for values in inputs]


def backward(inverse: Callable[..., Any], first_input: int = 0) -> Callable[..., tuple[Tensor | None, ...]]:
    def gradients(ctx: Any, *incoming: Tensor) -> tuple[Tensor | None, ...]:
        results = inverse(*incoming, *ctx.saved_tensors, ctx.prefix, *ctx.rows)
        known = [None] * first_input + ([results] if isinstance(results, Tensor) else list(results))
        return (*known, *[None] * (len(ctx.needs_input_grad) - len(known)))

    return gradients


concat_to_rows.register_fake(lambda a, b, offset_a, offset_b, prefix, rows: a.new_empty(rows, a.shape[1]))
split_to_rows.register_fake(
    lambda values, offset_a, offset_b, prefix, *rows: tuple(values.new_empty(each, values.shape[1]) for each in rows)
)
concat_to_rows.register_autograd(
    backward(split_to_rows), setup_context=lambda ctx, inputs, output: save(ctx, *inputs[2:5], *inputs[:2])
)
split_to_rows.register_autograd(
    backward(concat_to_rows), setup_context=lambda ctx, inputs, output: save(ctx, *inputs[1:4], inputs[0])
)
