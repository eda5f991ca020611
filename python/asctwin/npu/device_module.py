"""This module is `torch.npu`."""

from __future__ import annotations

from typing import Any

import torch

from asctwin.npu import _startup, amp
from asctwin.npu._devices import (
    current_device,
    device,
    device_count,
    get_device_limit,
    get_device_name,
    get_device_properties,
    get_soc_version,
    is_available,
    set_device,
    synchronize,
)
from asctwin.npu._graphs import NPUGraph, graph, graph_pool_handle, is_current_stream_capturing
from asctwin.npu._memory import (
    empty_cache,
    max_memory_allocated,
    mem_get_info,
    memory_allocated,
    memory_stats,
    reset_peak_memory_stats,
)
from asctwin.npu._random import (
    get_rng_state,
    get_rng_state_all,
    initial_seed,
    manual_seed,
    seed,
    set_rng_state,
    set_rng_state_all,
)
from asctwin.npu._startup import is_initialized
from asctwin.npu._streams import Event, Stream, current_stream, default_stream, set_stream, stream

__all__ = [
    "Event",
    "NPUGraph",
    "Stream",
    "amp",
    "config",
    "current_device",
    "current_stream",
    "default_stream",
    "device",
    "device_count",
    "empty_cache",
    "get_amp_supported_dtype",
    "get_device_limit",
    "get_device_name",
    "get_device_properties",
    "get_rng_state",
    "get_rng_state_all",
    "get_soc_version",
    "graph",
    "graph_pool_handle",
    "init",
    "initial_seed",
    "is_available",
    "is_bf16_supported",
    "is_current_stream_capturing",
    "is_initialized",
    "manual_seed",
    "manual_seed_all",
    "max_memory_allocated",
    "max_memory_reserved",
    "mem_get_info",
    "memory_allocated",
    "memory_reserved",
    "memory_stats",
    "reset_max_memory_allocated",
    "reset_peak_memory_stats",
    "seed",
    "seed_all",
    "set_compile_mode",
    "set_device",
    "set_rng_state",
    "set_rng_state_all",
    "set_stream",
    "stream",
    "synchronize",
]

SUBMODULES = ["amp"]
# Inductor asks for these when it first compiles.
_INDUCTOR_CLASSES = ("Scheduling", "PythonWrapperCodegen", "CppWrapperCodegen", "WrapperFxCodegen")

init = _lazy_init = _startup.initialize
manual_seed_all, seed_all = manual_seed, seed
reset_max_memory_allocated = reset_peak_memory_stats
memory_reserved, max_memory_reserved = memory_allocated, max_memory_allocated


class _Config:
    """Only `npu_format_cast` gives a tensor another format, so the setting is kept and changes nothing."""

    __slots__ = ("allow_internal_format",)

    def __init__(self) -> None:
        self.allow_internal_format = False


config = _Config()


def set_compile_mode(jit_compile: bool = False) -> None:
    """Changes nothing: it chooses between two builds of the vendor's operators, for which the CPU's stand in."""


def is_bf16_supported() -> bool:
    return True


def get_amp_supported_dtype() -> list[torch.dtype]:
    return [torch.float16, torch.bfloat16]


def _is_in_bad_fork() -> bool:
    return False


def __getattr__(name: str) -> Any:
    if name == "default_generators":
        return (_startup.default_generator(),)
    if name in _INDUCTOR_CLASSES:
        from asctwin.npu import _inductor

        return getattr(_inductor, name)
    raise AttributeError(f"asctwin does not implement torch.npu.{name}")
