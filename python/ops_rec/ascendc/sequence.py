"""Joining and parting jagged tensors, whose offsets cut their rows into one slice for each sample."""

from __future__ import annotations

from typing import Any

import torch
import torch._dynamo
from torch import Tensor

from ops_rec.ascendc import _jagged

__all__ = ["concat_2d_jagged", "split_2d_jagged"]


# The rows of split's results depend on the values of its offsets.
torch._dynamo.config.capture_dynamic_output_shape_ops = True


def concat_2d_jagged(
    max_seqlen: int,
    values_a: Tensor,
    values_b: Tensor,
    offset_a: Tensor,
    offset_b: Tensor,
    is_replace: bool = False,
    n_prefix_from_right: int = 0,
) -> Tensor:
    """For each sample: the first `n_prefix_from_right` rows of its slice of B, its slice of A, and the rest of B's.

    The result has as many rows as A and B together, and those past the last slices are zero. `max_seqlen` and
    `is_replace` are not used.
    """
    return torch.ops.ops_rec.concat_2d_jagged(
        max_seqlen, values_a, values_b, offset_a, offset_b, is_replace, n_prefix_from_right
    )


def split_2d_jagged(
    values: Tensor,
    max_seqlen: int,
    offset_a: Tensor,
    offset_b: Tensor,
    dense_size: int = 0,
    n_prefix_to_right: int = 0,
) -> tuple[Tensor, Tensor]:
    """The inverse of `concat_2d_jagged`. Each result ends at its last offset.

    `max_seqlen` and `dense_size` are not used.
    """
    a, b = torch.ops.ops_rec.split_2d_jagged(values, max_seqlen, offset_a, offset_b, dense_size, n_prefix_to_right)
    return a, b


@torch.library.custom_op("ops_rec::concat_2d_jagged", mutates_args=())  # type: ignore[untyped-decorator]
def _concat(
    max_seqlen: int,
    values_a: Tensor,
    values_b: Tensor,
    offset_a: Tensor,
    offset_b: Tensor,
    is_replace: bool = False,
    n_prefix_from_right: int = 0,
) -> Tensor:
    _jagged.check_concat(values_a, values_b, offset_a, offset_b, n_prefix_from_right)
    return _jagged.concat(values_a, values_b, offset_a, offset_b, n_prefix_from_right, len(values_a) + len(values_b))


@torch.library.custom_op("ops_rec::split_2d_jagged", mutates_args=())  # type: ignore[untyped-decorator]
def _split(
    values: Tensor, max_seqlen: int, offset_a: Tensor, offset_b: Tensor, dense_size: int = 0, n_prefix_to_right: int = 0
) -> tuple[Tensor, Tensor]:
    _jagged.check_split(values, offset_a, offset_b, n_prefix_to_right)
    return _jagged.split(values, offset_a, offset_b, n_prefix_to_right)


def _fake_concat(
    _: int, a: Tensor, b: Tensor, offset_a: Tensor, offset_b: Tensor, is_replace: bool = False, prefix: int = 0
) -> Tensor:
    _jagged.check_concat(a, b, offset_a, offset_b, prefix)
    return a.new_empty(a.shape[0] + b.shape[0], a.shape[1])


def _fake_split(
    values: Tensor, _: int, offset_a: Tensor, offset_b: Tensor, dense_size: int = 0, prefix: int = 0
) -> tuple[Tensor, Tensor]:
    _jagged.check_split(values, offset_a, offset_b, prefix)
    a, b = (values.new_empty(torch.library.get_ctx().new_dynamic_size(), values.shape[1]) for _ in range(2))
    return a, b


def _save_concat(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    _, a, b, offset_a, offset_b, _, prefix = inputs
    _jagged.save(ctx, offset_a, offset_b, prefix, a, b)


def _save_split(ctx: Any, inputs: tuple[Any, ...], output: tuple[Tensor, Tensor]) -> None:
    values, _, offset_a, offset_b, _, prefix = inputs
    _jagged.save(ctx, offset_a, offset_b, prefix, values)


_concat.register_fake(_fake_concat)
_split.register_fake(_fake_split)
_concat.register_autograd(_jagged.backward(_jagged.split_to_rows, first_input=1), setup_context=_save_concat)
_split.register_autograd(_jagged.backward(_jagged.concat_to_rows), setup_context=_save_split)
