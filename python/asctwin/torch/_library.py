"""The built-in library as `torch.ops.asctwin`. The jagged operators are in `ops_rec`."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable
from typing import Any, cast

import torch
from torch import Tensor

from asctwin import toolkit_home
from asctwin._operator import Check, Operator, load
from asctwin._tensors import dtype_named
from asctwin.torch import _register

SELU_SCALE, SELU_ALPHA = 1.0507009873554805, 1.6732632423543772


def _define(name: str, fake: Callable[..., Any]) -> Any:
    package = toolkit_home() / "opp/built-in" / name

    @functools.cache
    def runner() -> Operator:
        return load(package)

    # As for aclnn, the process says whether to check. Every operator serves the 950, whatever chip it will run on.
    check = cast(Check, os.environ.get("ASCTWIN_CHECK") or "off")
    operator = _register.define(load(package, soc="950"), f"asctwin::{name}", runner, check)
    operator.register_fake(fake)
    return operator


def _like_first(first: Tensor, *_: Any) -> Tensor:
    return first.new_empty(first.shape)


def _quantised(x: Tensor, groups: Tensor, round_mode: Any = None, dst_type: Any = None, *_: Any) -> Any:
    scales = x.shape[0] // 64 + groups.shape[0], x.shape[1], 2
    dtype = torch.float8_e4m3fn if dst_type == 36 else torch.float8_e5m2
    return x.new_empty(x.shape, dtype=dtype), x.new_empty(scales, dtype=dtype_named("float8_e8m0"))


def _celu_slope(x: Tensor, *attributes: float | None) -> Tensor:
    alpha1, alpha2, alpha3 = (1.0 if value is None else value for value in (*attributes, None, None, None)[:3])
    return torch.where(x > 0, alpha3, alpha1 / alpha2 * torch.exp(x.clamp(max=0) / alpha2))


def _fast_gelu_slope(x: Tensor) -> Tensor:
    t = (0.7071 * x.abs()).clamp(max=1.769) - 1.769
    return 0.5 + x.sign() * (0.5 - 0.1444 * t * t) - 2 * 0.1444 * 0.7071 * x * t


SLOPES: dict[str, Callable[..., Tensor]] = {
    "bnll": torch.sigmoid,
    "celu": _celu_slope,
    "fast_gelu_v2": _fast_gelu_slope,
    "relu6": lambda x: (x > 0) & (x < 6),
    "selu": lambda x: SELU_SCALE * torch.where(x > 0, 1.0, SELU_ALPHA * torch.exp(x.clamp(max=0))),
}


def _save_inputs(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    tensors = [value for value in inputs if isinstance(value, Tensor)]
    ctx.save_for_backward(*tensors)
    ctx.attributes = inputs[len(tensors) :]


def _activation_backward(slope: Callable[..., Tensor], ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
    (x,) = ctx.saved_tensors
    return (gradient * slope(x.float(), *ctx.attributes)).to(x.dtype), *[None] * (len(ctx.needs_input_grad) - 1)


def _softsign_grad_backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor]:
    gradients, features = ctx.saved_tensors
    scaled = torch.ops.asctwin.softsign_grad(gradient, features)
    wide = features.float()
    return scaled, (-2 * wide.sign() / (1 + wide.abs()) * scaled * gradients).to(features.dtype)


def define() -> None:
    for name, slope in SLOPES.items():
        backward = functools.partial(_activation_backward, slope)
        _define(name, _like_first).register_autograd(backward, setup_context=_save_inputs)
    _define("softsign_grad", _like_first).register_autograd(_softsign_grad_backward, setup_context=_save_inputs)
    _define("index_fill_d", _like_first)
    _define("index_put_v2", _like_first)
    _define("grouped_dynamic_mx_quant", _quantised)
