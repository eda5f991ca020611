"""Graphs, which capture the tasks of a stream and replay them."""

from __future__ import annotations

import ctypes
import itertools
import weakref
from collections.abc import Iterator
from contextlib import contextmanager

from asctwin.npu import _startup, _streams
from asctwin.npu._devices import synchronize

_MODES = ("global", "thread_local", "relaxed")
_pools = itertools.count(1)


def _current() -> ctypes.c_void_p:
    return ctypes.c_void_p(_streams.current_stream().npu_stream)


def graph_pool_handle() -> tuple[int, int]:
    """Each graph keeps its own memory here, so a pool is only a name."""
    return 0, next(_pools)


def is_current_stream_capturing() -> bool:
    status = ctypes.c_int()
    if _startup.is_initialized():
        _startup.call("aclmdlRICaptureGetInfo", _current(), ctypes.byref(status), None)
    return status.value != 0


class NPUGraph:
    def __init__(self) -> None:
        self._model = ctypes.c_void_p()
        self._pool = graph_pool_handle()

    def capture_begin(self, pool: tuple[int, int] | None = None, capture_error_mode: str = "global") -> None:
        if capture_error_mode not in _MODES:
            raise ValueError(f"capture_error_mode must be one of {_MODES}, but is {capture_error_mode!r}")
        if self._model:
            raise RuntimeError("this graph has been captured already; call reset() first")
        _startup.call("aclmdlRICaptureBegin", _current(), _MODES.index(capture_error_mode))
        self._pool = pool or self._pool

    def capture_end(self) -> None:
        _startup.call("aclmdlRICaptureEnd", _current(), ctypes.byref(self._model))
        self._destroy = weakref.finalize(self, _startup.call, "aclmdlRIDestroy", self._model)

    def replay(self) -> None:
        if not self._model:
            raise RuntimeError("a graph must be captured before it is replayed")
        _startup.call("aclmdlRIExecuteAsync", self._model, _current())

    def reset(self) -> None:
        if self._model:
            self._destroy()
            self._model = ctypes.c_void_p()

    def pool(self) -> tuple[int, int]:
        return self._pool


@contextmanager
def graph(
    npu_graph: NPUGraph,
    pool: tuple[int, int] | None = None,
    stream: _streams.Stream | None = None,
    auto_dispatch_capture: bool = False,
    capture_error_mode: str = "global",
) -> Iterator[None]:
    """`auto_dispatch_capture` only prepares for `NPUGraph.update`, which is not supported yet."""
    synchronize()
    with _streams.Stream() if stream is None else stream:
        npu_graph.capture_begin(pool, capture_error_mode)
        try:
            yield
        finally:
            npu_graph.capture_end()
