"""Runs a compiled kernel, and tells what the checker found."""

from __future__ import annotations

import ctypes
import numbers
import os
from dataclasses import dataclass
from typing import Any

from asctwin import _native
from asctwin._errors import announce

from asc.runtime.arguments import Arguments


@dataclass
class LaunchOptions:
    """What stands in the brackets of `kernel[core_num, stream]`."""

    core_num: int = 0
    stream: Any = None


class Launcher:
    def __init__(self, options: LaunchOptions) -> None:
        blocks, stream = options.core_num, getattr(options.stream, "npu_stream", options.stream)
        is_whole = type(blocks) is int or (isinstance(blocks, numbers.Integral) and not isinstance(blocks, bool))
        if not is_whole or not 1 <= blocks <= _native.MAX_BLOCKS:
            raise ValueError(f"a launch takes 1 to {_native.MAX_BLOCKS} blocks, but got {blocks!r}")
        stream = stream.value if isinstance(stream, ctypes.c_void_p) else stream
        if stream is not None and not (isinstance(stream, int) and 0 <= stream < 1 << 64):
            raise TypeError(f"a stream must come from asc.lib.runtime or torch.npu, but is {options.stream!r}")
        self._blocks, self._stream = int(blocks), stream or 0

    def run(self, kernel: _native.Kernel, arguments: Arguments, check: str | None) -> None:
        """With no `check`, findings go to stderr."""
        if os.environ.get("DRY_RUN"):
            return
        result = kernel.launch(self._blocks, self._stream, bytes(arguments.data), arguments.buffers, check)
        arguments.finish()
        if result is not None:
            announce(*result, stacklevel=4)
