"""Statements in blocks. Each step of a kernel is one statement, whose operands are variables and literals."""

from __future__ import annotations

import enum
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Union


class Location(NamedTuple):
    file: str
    line: int


@dataclass(eq=False)
class Block:
    statements: list[Statement] = field(default_factory=list)

    def walk(self) -> Iterator[Statement]:
        for statement in self.statements:
            yield statement
            for block in statement.blocks:
                yield from block.walk()

    def use_instead(self, own: Variable, outer: Variable) -> None:
        """Gives up a variable that it declares, for one from outside."""
        place = next(at for at, one in enumerate(self.statements) if isinstance(one, Let) and one.variable is own)
        let = self.statements[place]
        self.statements[place : place + 1] = [Assign(let.location, outer, let.value)] if let.value else []
        outer.is_changed = True
        for statement in self.walk():
            statement.replace({own: outer})


@dataclass(eq=False)
class Variable:
    type: str
    block: Block
    name: str = ""
    """The user's name for it. Only a variable without one may be folded into the statement that uses it."""
    hint: str = "value"
    length: int | None = None
    """Of an array."""
    is_object: bool = False
    """It is passed by reference, and its methods may change it."""
    is_changed: bool = False
    """It is assigned after its declaration, or a function gets a reference to it."""


@dataclass(frozen=True)
class Literal:
    text: str


@dataclass(frozen=True)
class Operation:
    pattern: str
    """C++ with a `{}` for each operand. Text of the user's only ever comes as a Literal."""
    operands: tuple[Expression, ...] = ()
    precedence: int | None = None
    """Of an operator. A higher one binds tighter."""


Expression = Union[Variable, Literal, Operation]


def variables_in(expression: Expression | None) -> Iterator[Variable]:
    if isinstance(expression, Variable):
        yield expression
    elif isinstance(expression, Operation):
        for operand in expression.operands:
            yield from variables_in(operand)


def replaced(expression: Expression, values: Mapping[Variable, Expression]) -> Expression:
    if isinstance(expression, Operation):
        operands = tuple(replaced(operand, values) for operand in expression.operands)
        return Operation(expression.pattern, operands, expression.precedence)
    return values.get(expression, expression) if isinstance(expression, Variable) else expression


class Effect(enum.IntEnum):
    NONE = 0
    READS = 1
    """It looks at the core's state, and may fault."""
    CHANGES = 2


class Pipe(enum.Enum):
    """Where a statement's work runs, as far as inserted synchronisation cares."""

    S = "S"
    V = "V"
    MTE2 = "MTE2"
    MTE3 = "MTE3"
    ANY = "any"
    SYNC = "sync"
    """The statement is itself a flag or a barrier."""


@dataclass(eq=False)
class Statement:
    location: Location
    value: Expression | None
    pipe: Pipe | None = None

    @property
    def blocks(self) -> tuple[Block, ...]:
        return ()

    @property
    def expressions(self) -> tuple[Expression | None, ...]:
        return (self.value,)

    def replace(self, values: Mapping[Variable, Expression]) -> None:
        if self.value is not None:
            self.value = replaced(self.value, values)


class Do(Statement):
    """Evaluates its value."""


class Break(Statement):
    """Leaves the loop unless its value holds."""


class Let(Statement):
    """Declares a variable, with its value if there is one."""

    def __init__(self, location: Location, variable: Variable, value: Expression | None, effect: Effect) -> None:
        super().__init__(location, value)
        self.variable = variable
        self.effect = effect


class Assign(Statement):
    def __init__(self, location: Location, target: Expression, value: Expression) -> None:
        super().__init__(location, value)
        self.target = target

    @property
    def expressions(self) -> tuple[Expression | None, ...]:
        return (self.target, self.value)

    def replace(self, values: Mapping[Variable, Expression]) -> None:
        super().replace(values)
        self.target = replaced(self.target, values)


class If(Statement):
    def __init__(self, location: Location, condition: Expression, then: Block, otherwise: Block) -> None:
        super().__init__(location, condition)
        self.then = then
        self.otherwise = otherwise

    @property
    def blocks(self) -> tuple[Block, ...]:
        return (self.then, self.otherwise)


class Loop(Statement):
    """Its value is the header of a `for`. Without one, it runs until a Break."""

    def __init__(self, location: Location, header: Expression | None, body: Block) -> None:
        super().__init__(location, header)
        self.body = body

    @property
    def blocks(self) -> tuple[Block, ...]:
        return (self.body,)


@dataclass(eq=False)
class Function:
    name: str
    location: Location
    body: Block = field(default_factory=Block)
    parameters: list[Variable] = field(default_factory=list)
    result: str = "void"
    steps: int = 0
    shared: list[Variable] = field(default_factory=list)
    """What lives as long as the kernel. The kernel declares these, and a device function gets them by reference."""


@dataclass
class Module:
    headers: set[str] = field(default_factory=lambda: {"kernel_operator.h"})
    definitions: list[str] = field(default_factory=list)
    """Structs and helpers, in C++."""
    functions: list[Function] = field(default_factory=list)
    """Each comes before its callers, so the last is the kernel."""
    names: set[str] = field(default_factory=set)
    """Those of the definitions and functions."""
    members: set[str] = field(default_factory=set)
    """The names of the structs' fields."""
