"""Collects the statements of one compilation. Each thread has a builder of its own, and only while it compiles."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from asc.ir import spelling
from asc.ir.nodes import (
    Assign,
    Block,
    Do,
    Effect,
    Expression,
    Function,
    Let,
    Location,
    Module,
    Pipe,
    Statement,
    Variable,
    variables_in,
)

MAX_STATEMENTS = 50_000
PIPE_TYPE = "AscendC::TPipe"

Self = TypeVar("Self", bound="Builder")
_thread = threading.local()


class OutsideKernelError(RuntimeError):
    """A part of the kernel API was used by the host."""


def is_building() -> bool:
    return getattr(_thread, "builder", None) is not None


def current(what: str = "a kernel's value") -> Builder:
    builder: Builder | None = getattr(_thread, "builder", None)
    if builder is None:
        raise OutsideKernelError(f"{what} can only be used inside a kernel, which is a function marked with @asc.jit")
    return builder


class Builder:
    def __init__(self, soc: str) -> None:
        self.soc = soc
        self.module = Module()
        self.location = Location("", 0)
        self.wants_sync = False
        self.has_made_pipe = False
        self.has_inline_code = False
        self.calls: dict[Location, list[tuple[str, str]]] = {}
        """For each line, its calls of the API: as Python has them, and their names in C++."""
        self._functions: list[Function] = []
        self._open: list[Block] = []
        self._defined: dict[object, str] = {}

    def __enter__(self: Self) -> Self:
        self._outer = getattr(_thread, "builder", None)
        _thread.builder = self
        return self

    def __exit__(self, *_: object) -> None:
        _thread.builder = self._outer

    @property
    def block(self) -> Block:
        return self._open[-1]

    @property
    def is_at_top(self) -> bool:
        """What is emitted here runs exactly once."""
        return len(self._functions) == len(self._open) == 1

    @property
    def is_in_kernel(self) -> bool:
        """And not in a device function."""
        return len(self._functions) == 1

    @contextmanager
    def function(self, name: str) -> Iterator[Function]:
        function = Function(spelling.claim(name, self.module.names), self.location)
        outer, self._open = self._open, [function.body]
        self._functions.append(function)
        yield function
        self._open = outer
        self.module.functions.append(self._functions.pop())

    @contextmanager
    def inside(self, block: Block) -> Iterator[Block]:
        self._open.append(block)
        yield block
        self._open.pop()

    def count(self, steps: int) -> None:
        """Device functions are inlined, as on the chip, so each call counts with all of its steps."""
        self._functions[-1].steps += steps
        if self._functions[-1].steps > MAX_STATEMENTS:
            raise OverflowError(f"a kernel may have {MAX_STATEMENTS} steps; use range in place of a long static_range")

    def add(self, statement: Statement) -> None:
        self.count(1)
        for expression in statement.expressions:
            for variable in variables_in(expression):
                if variable.block not in self._open and variable.block not in statement.blocks:
                    raise ValueError("this uses a value from a branch, loop, function or compilation that has ended")
        self.block.statements.append(statement)

    def let(
        self, variable: Variable, value: Expression | None, effect: Effect = Effect.NONE, pipe: Pipe | None = None
    ) -> Variable:
        statement = Let(self.location, variable, value, effect)
        statement.pipe = pipe
        self.add(statement)
        return variable

    def do(self, value: Expression, pipe: Pipe | None = None) -> None:
        self.add(Do(self.location, value, pipe))

    def assign(self, target: Expression, value: Expression) -> None:
        if isinstance(target, Variable):
            target.is_changed = True
        self.add(Assign(self.location, target, value))

    def define(self, key: object, name: str, text: Callable[[str], str]) -> str:
        """Defines something ahead of the functions, once. `text` gets the name that it may have."""
        if key not in self._defined:
            self._defined[key] = spelling.claim(name, self.module.names)
            self.module.definitions.append(text(self._defined[key]))
        return self._defined[key]

    def include(self, header: str) -> None:
        self.module.headers.add(header)

    def require(self, definition: str) -> None:
        if definition not in self.module.definitions:
            self.module.definitions.append(definition)

    def shared(self, type: str, hint: str) -> Variable:
        """A variable that lives as long as the kernel. There is one pipe, and anything else is new for each caller."""
        function = self._functions[-1]
        for variable in function.shared:
            if variable.type == type == PIPE_TYPE:
                return variable
        function.shared.append(Variable(type, function.body, hint=hint, is_object=True))
        return function.shared[-1]

    def pipe(self) -> Variable:
        return self.shared(PIPE_TYPE, "pipe")
