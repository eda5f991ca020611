"""Defines an operator from torch_npu's schema and a function that takes only the arguments that are implemented."""

from __future__ import annotations

import inspect
from collections.abc import Collection
from typing import Any, Callable, TypeVar

import torch

Function = TypeVar("Function", bound=Callable[..., Any])

# The names of torch_npu. It numbers a type that PyTorch may lack as acl does, plus 256.
PUBLIC: dict[str, Any] = {
    "int4": 285,
    "hifloat8": 290,
    "float8_e5m2": 291,
    "float8_e4m3fn": 292,
    "float8_e8m0fnu": 293,
    "float4_e2m1fn_x2": 296,
    "float4_e1m2fn_x2": 297,
}
_TYPES = {
    **dict(enumerate((torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64, torch.float16, torch.float32))),
    **{12: torch.int8, 13: torch.uint8, 14: torch.int32, 15: torch.bfloat16, 16: torch.quint4x2},
    **dict.fromkeys((23, 291), torch.float8_e5m2),
    **dict.fromkeys((24, 292), torch.float8_e4m3fn),
}
_operators = torch.library.Library("npu", "FRAGMENT")
_steps = torch.library.Library("asctwin_steps", "DEF")


def choose(name: str, value: Any, implemented: Collection[Any]) -> None:
    if value not in implemented:
        raise NotImplementedError(f"{name}={value!r} is not supported yet; it may be one of {list(implemented)}")


def type_of(name: str, number: int | None, *implemented: torch.dtype) -> torch.dtype:
    """A schema has types as numbers. None stands for the first of those that are implemented."""
    dtype = implemented[0] if number is None else _TYPES.get(number, number)
    choose(name, dtype, implemented)
    return dtype


def operator(schema: str, ignores: str = "", overload: str = "") -> Callable[[Function], Function]:
    """`ignores` lists the arguments that only tune a card. The function's `x` is the schema's `self` or `input`."""

    def define(function: Function) -> Function:
        name = function.__name__
        full_name = f"{name}.{overload}" if overload else name
        arguments = torch._C.parse_schema(name + schema).arguments
        names = ["x" if argument.name in ("self", "input") else argument.name for argument in arguments]
        defaults = dict(zip(names, (argument.default_value for argument in arguments)))
        taken = inspect.signature(function).parameters
        refused = set(names) - set(taken) - set(ignores.split())

        def run(*args: Any, **kwargs: Any) -> Any:
            values = {**defaults, **dict(zip(names, args)), **kwargs}
            first = args[0][0] if isinstance(args[0], list) else args[0]
            if first.is_cpu:
                raise NotImplementedError(f"{name} runs only on the npu device, but {arguments[0].name} is on the CPU")
            try:
                for key in refused:
                    if isinstance(values[key], torch.Tensor) or values[key] not in (defaults[key], []):
                        raise NotImplementedError(f"the argument {key} is not supported yet")
                return function(**{key: values[key] for key in taken})
            except NotImplementedError as error:
                raise NotImplementedError(f"torch_npu.{name}: {error}") from None

        _operators.define(full_name + schema)
        _operators.impl(full_name, run, "CompositeImplicitAutograd")
        PUBLIC[name] = getattr(torch.ops.npu, name)
        return function

    return define


def step(schema: str, shapes: Callable[..., Any]) -> Callable[[Function], Function]:
    """For work that depends on a tensor's values. As one task it need not wait for the stream, and can be captured."""

    def define(function: Function) -> Any:
        _steps.define(function.__name__ + schema)
        _steps.impl(function.__name__, function, "CPU")
        _steps.impl(function.__name__, shapes, "Meta")
        return getattr(torch.ops.asctwin_steps, function.__name__)

    return define
