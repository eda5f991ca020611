"""The format in which a tensor's storage holds its elements."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum

import torch
from torch import Tensor

from asctwin.npu.operators.registry import PUBLIC, operator


class Format(IntEnum):
    UNDEFINED = -1
    NCHW = 0
    NHWC = 1
    ND = 2
    NC1HWC0 = 3
    FRACTAL_Z = 4
    FRACTAL_NZ = 29
    NCDHW = 30
    NCL = 47


@operator("(Tensor self) -> int")
def get_npu_format(x: Tensor) -> int:
    return int(torch.ops.asctwin_npu.format_of(x))


@operator("(Tensor self, int acl_format, *, int? customize_dtype=None, int? input_dtype=None) -> Tensor")
def npu_format_cast(x: Tensor, acl_format: int) -> Tensor:
    # A tracer's tensors have no storage, and so no format.
    if x.untyped_storage().device.type == "meta":
        return x.clone()
    return torch.ops.asctwin_npu.new_in_format(x.detach(), x.shape, acl_format).copy_(x)


@operator("(Tensor(a!) self, int acl_format) -> Tensor(a!)")
def npu_format_cast_(x: Tensor, acl_format: int) -> Tensor:
    with torch.no_grad():
        cast = npu_format_cast(x, acl_format)
        return x.set_(cast.untyped_storage(), 0, cast.shape, cast.stride())


def empty_with_format(
    size: Sequence[int], *, dtype: torch.dtype | None = None, device: str = "npu", acl_format: int = Format.ND
) -> Tensor:
    return torch.ops.asctwin_npu.new_in_format(torch.empty(0, dtype=dtype, device=device), size, acl_format)


PUBLIC.update(Format=Format, empty_with_format=empty_with_format)
