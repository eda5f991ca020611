"""Loads the device on first use, and keeps the seed until then."""

from __future__ import annotations

import atexit
import ctypes
import functools
import os
import threading

import torch

import asctwin
from asctwin.npu import _dormancy, _findings

_lock = threading.RLock()
_generator: torch.Generator | None = None
_early_seed: int | None = None


def _forget_lock() -> None:
    """The thread that held it, perhaps for a whole build, does not exist in a forked child."""
    global _lock
    _lock = threading.RLock()


os.register_at_fork(after_in_child=_forget_lock)


@functools.cache
def runtime() -> ctypes.CDLL:
    return ctypes.CDLL(str(asctwin.toolkit_home() / "lib64/libascendcl.so"))


def call(function: str, *arguments: object) -> None:
    """Calls a function of aclrt, and raises RuntimeError if that fails."""
    if code := getattr(runtime(), function)(*arguments):
        runtime().aclGetRecentErrMsg.restype = ctypes.c_char_p
        raise RuntimeError(f"npu error {code}: {runtime().aclGetRecentErrMsg().decode(errors='replace')}")


def load_extension_support() -> None:
    """Extensions link libtorch_npu, and count on it being loaded."""
    runtime()
    ctypes.CDLL(str(asctwin.toolkit_home() / "python/site-packages/torch_npu/lib/libtorch_npu.so"))


def is_initialized() -> bool:
    return _generator is not None


def _drain_autograd(process: int) -> None:
    # A forked child has no autograd thread.
    if os.getpid() == process:
        torch.ops.asctwin_npu.drain()


def initialize() -> None:
    """The device must have been registered."""
    global _generator
    if _generator is not None:
        return
    with _lock:
        if _generator is not None:
            return
        from asctwin.npu import _autocast, _build, _recurrent

        load_extension_support()
        _findings.on_device_started()
        torch.ops.load_library(str(_build.built_library()))
        # The first use may come while PyTorch is tracing.
        with torch._C._DisableTorchDispatch(), torch._C.DisableTorchFunction():
            generator = torch.ops.asctwin_npu.start(
                [os.path.dirname(package.__file__ or "") + os.sep for package in (torch, asctwin)]
            )
        if _early_seed is None:
            generator.seed()
        else:
            generator.manual_seed(_early_seed)
        _autocast.register()
        _recurrent.register()
        atexit.register(_drain_autograd, os.getpid())
        _dormancy.end()
        _generator = generator


def default_generator() -> torch.Generator:
    initialize()
    return _generator


def set_seed(seed: int | None) -> None:
    """None takes a random one. `torch.manual_seed` comes here, so this must not load the device."""
    global _early_seed
    with _lock:
        if _generator is None:
            _early_seed = seed
        elif seed is None:
            _generator.seed()
        else:
            _generator.manual_seed(seed)
