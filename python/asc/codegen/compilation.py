"""What the functions of one kernel share while it is compiled."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

from asc.codegen.dependencies import Dependencies
from asc.ir.builder import Builder
from asc.ir.nodes import Block
from asc.language.core.dtype import DataType
from asc.language.core.value import describe, is_run_time


class Widened(BaseException):
    """A loop has shown that a number needs a wider type from the start, so the compilation starts again."""


class Compilation(Builder):
    def __init__(self, soc: str, loop_types: dict[Hashable, DataType]) -> None:
        super().__init__(soc)
        self.loop_types = loop_types
        self.dependencies = Dependencies()
        self.device_functions: dict[Hashable, Any] = {}
        self.callers: list[Hashable] = []
        self.unrolled_turns = 0
        self._births: dict[int, tuple[object, Block]] = {}

    def note_made(self, value: object) -> None:
        if not is_run_time(value):
            self._births.setdefault(id(value), (value, self.block))

    def has_made(self, value: object) -> bool:
        return id(value) in self._births

    def require_changeable(self, value: object) -> None:
        """A Python object changes once, at compile time. That is only right in the block that made it."""
        if not is_run_time(value) and self._births.get(id(value), (None, None))[1] is not self.block:
            raise TypeError(
                f"{describe(value)} is a constant from outside this function, run-time branch or loop, so it cannot "
                "be changed here; an asc.array can"
            )
