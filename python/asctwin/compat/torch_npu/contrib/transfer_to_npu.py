"""From this import on, `cuda` means `npu`: in `torch.cuda`, `.cuda()`, `.to()` and the `device` of factories."""

from __future__ import annotations

import functools
from typing import Any, Callable

import torch

_FACTORIES = """
    arange as_tensor asarray autocast bartlett_window blackman_window empty empty_like empty_strided eye full full_like
    hamming_window hann_window kaiser_window linspace logspace normal ones ones_like rand rand_like randint
    randint_like randn randn_like randperm scalar_tensor set_default_device tensor tril_indices triu_indices zeros
    zeros_like
""".split()
_TENSOR_METHODS = "new_empty new_empty_strided new_full new_ones new_tensor new_zeros to".split()


def _for_npu(value: Any) -> Any:
    if isinstance(value, torch.device) and value.type == "cuda":
        return torch.device("npu", value.index)
    if isinstance(value, str) and value.partition(":")[0] == "cuda":
        return value.replace("cuda", "npu")
    return value


def _redirect(owner: object, name: str) -> None:
    original: Callable[..., Any] = getattr(owner, name)

    def redirected(*args: Any, **kwargs: Any) -> Any:
        return original(*map(_for_npu, args), **{key: _for_npu(value) for key, value in kwargs.items()})

    if isinstance(original, type):
        # A class stays one, so that `isinstance` and subclasses go on working.
        if "__init__" in vars(original):
            _redirect(original, "__init__")
    else:
        setattr(owner, name, functools.wraps(original)(redirected))


def _transfer() -> None:
    for name in (*_FACTORIES, "load"):
        _redirect(torch, name)
    for name in _TENSOR_METHODS:
        _redirect(torch.Tensor, name)
    for name in ("to", "to_empty"):
        _redirect(torch.nn.Module, name)
    for name in set(torch.npu.__all__) & set(dir(torch.cuda)):
        setattr(torch.cuda, name, getattr(torch.npu, name))
    for name in ("set_device", "synchronize"):
        _redirect(torch.cuda, name)
    torch.cuda.CUDAGraph = torch.npu.NPUGraph
    torch.Tensor.cuda, torch.Tensor.is_cuda = torch.Tensor.npu, torch.Tensor.is_npu
    torch.nn.Module.cuda = torch.nn.Module.npu
    _redirect(torch.Tensor, "cuda")


_transfer()
