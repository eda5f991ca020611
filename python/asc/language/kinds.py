"""What a parameter of a form takes, and how its argument is written in C++."""

from __future__ import annotations

import ast
import enum
from dataclasses import dataclass
from typing import Any

from asc.ir import builder, spelling
from asc.ir.nodes import Expression, Literal, Operation, Variable
from asc.language.core import enums, scalar
from asc.language.core.dtype import BY_NAME, DataType, int1, uint64
from asc.language.core.scalar import GlobalAddress, Scalar
from asc.language.core.value import Value, blank, describe

Types = dict[str, DataType]
"""The type that each of a form's type variables has turned out to be."""


class Mismatch(Exception):
    """Says what an argument must be."""


class Kind:
    text: str
    """As help and errors show it."""
    stub: str
    """As type checkers read it."""
    is_template = False
    """It goes between angle brackets, if anywhere."""

    def check(self, value: Any, types: Types) -> None:
        raise NotImplementedError

    def lower(self, value: Any, types: Types) -> Expression:
        raise NotImplementedError


def _bind(name: str, dtype: DataType | None, types: Types) -> bool:
    """`name` is a type, a type variable, or empty for any."""
    return dtype is not None and (not name or dtype == (BY_NAME.get(name) or types.setdefault(name, dtype)))


@dataclass
class Object(Kind):
    name: str
    element: str = ""

    def __post_init__(self) -> None:
        self.text = f"{self.name}[{self.element}]" if self.element else self.name
        self.stub = self.name

    def check(self, value: Any, types: Types) -> None:
        fits = isinstance(value, Value.classes[self.name])
        if fits and getattr(value, "dtype", "") is None:
            raise Mismatch("a GlobalTensor that has been given its memory with set_global_buffer")
        if not fits or (self.element and not _bind(self.element, value.dtype, types)):
            element = types.get(self.element, self.element)
            raise Mismatch(f"{self.name}[{element}]" if element else self.name)

    def lower(self, value: Value, types: Types) -> Expression:
        return value.lowered()

    def result(self, types: Types) -> Value:
        element = {"dtype": BY_NAME.get(self.element) or types[self.element]} if self.element else {}
        return blank(Value.classes[self.name], **element)


@dataclass
class Integer(Kind):
    dtype: DataType
    text = "int"
    stub = "_Int"

    def check(self, value: Any, types: Types) -> None:
        if not scalar.is_integer(value) or isinstance(value, enum.Enum):
            raise Mismatch("an integer")
        lowest, highest = self.dtype.limits()
        # A mask of all ones is often written as -1.
        lowest = -(1 << 63) if self.dtype == uint64 else lowest
        if not isinstance(value, Scalar) and not lowest <= int(value) <= highest:
            raise Mismatch(f"{lowest} to {highest}")

    def lower(self, value: Any, types: Types) -> Expression:
        return scalar.index(value, "this")


@dataclass
class Real(Kind):
    """Any number, converted to a type or to a type variable."""

    element: str
    stub = "_Number"

    def __post_init__(self) -> None:
        self.text = "float" if self.element in BY_NAME else self.element

    def check(self, value: Any, types: Types) -> None:
        if not scalar.is_number(value) or isinstance(value, enum.Enum):
            raise Mismatch("a number")
        if self.element not in BY_NAME:
            types.setdefault(self.element, scalar.type_of(value))

    def lower(self, value: Any, types: Types) -> Expression:
        return scalar.converted(value, BY_NAME.get(self.element) or types[self.element])


class Flag(Kind):
    text = "bool"
    stub = "_Bool"

    def check(self, value: Any, types: Types) -> None:
        if not scalar.is_integer(value) or not (isinstance(value, Scalar) or value in (0, 1)):
            raise Mismatch("a bool")

    def lower(self, value: Any, types: Types) -> Expression:
        return scalar.truth(value)


@dataclass
class Constant(Kind):
    inner: Kind
    is_template = True

    def __post_init__(self) -> None:
        self.text = f"ConstExpr[{self.inner.text}]"
        self.stub = self.inner.text

    def check(self, value: Any, types: Types) -> None:
        self.inner.check(value, types)
        if isinstance(value, Value):
            raise Mismatch("known at compile time")

    def lower(self, value: Any, types: Types) -> Expression:
        return self.inner.lower(value, types)


@dataclass
class Member(Kind):
    enumeration: type[enums.Enumeration]

    def __post_init__(self) -> None:
        self.text = self.stub = self.enumeration.__name__

    def check(self, value: Any, types: Types) -> None:
        if not isinstance(value, self.enumeration) and not (type(value) is int and value in list(self.enumeration)):
            raise Mismatch(f"a member of asc.{self.text}")

    def lower(self, value: Any, types: Types) -> Expression:
        return Literal(self.enumeration(value).cpp)


@dataclass
class Type(Kind):
    variable: str
    stub = "DataType"
    is_template = True

    def __post_init__(self) -> None:
        self.text = f"DataType[{self.variable}]"

    def check(self, value: Any, types: Types) -> None:
        if not isinstance(value, DataType) or value.is_void() or not _bind(self.variable, value, types):
            raise Mismatch(str(types.get(self.variable, "a type such as asc.float32")))

    def lower(self, value: DataType, types: Types) -> Expression:
        return Literal(value.cpp)


class Text(Kind):
    text = stub = "str"

    def check(self, value: Any, types: Types) -> None:
        if not isinstance(value, str):
            raise Mismatch("a string")

    def lower(self, value: str, types: Types) -> Expression:
        return Literal(spelling.quoted(value))


class Printable(Kind):
    text = "int | float | str | GlobalAddress"
    stub = "_Number | str | GlobalAddress"

    def check(self, value: Any, types: Types) -> None:
        if not (scalar.is_number(value) or isinstance(value, (str, GlobalAddress))):
            raise Mismatch("a number, a string or an address")

    def lower(self, value: Any, types: Types) -> Expression:
        if isinstance(value, str):
            return Literal(spelling.quoted(value))
        return value.expression if isinstance(value, Value) else scalar.literal(value, scalar.type_of(value))


@dataclass
class Several(Kind):
    """A list, which becomes an array. A short one is filled up with zeros."""

    element: Kind
    fewest: int
    length: int

    def __post_init__(self) -> None:
        self.text = f"list[{self.element.text}]"
        self.stub = f"Sequence[{self.element.stub}]"

    def check(self, value: Any, types: Types) -> None:
        count = self.length if self.fewest == self.length else f"{self.fewest} to {self.length}"
        if not isinstance(value, (list, tuple)) or not self.fewest <= len(value) <= self.length:
            raise Mismatch(f"a list of {count} values")
        for one in value:
            try:
                self.element.check(one, types)
            except Mismatch as mismatch:
                raise Mismatch(f"a list in which each value is {mismatch}") from None

    def lower(self, value: Any, types: Types) -> Expression:
        if isinstance(self.element, Object):
            cpp, elements = value[0].cpp_type, [one.expression for one in value]
        else:
            dtype = number_type(self.element, types)
            cpp, elements = dtype.cpp, [scalar.converted(one, dtype) for one in value]
        variable = Variable(cpp, builder.current().block, hint="values", length=self.length, is_object=True)
        return builder.current().let(variable, braced(elements))


@dataclass
class Either(Kind):
    first: Kind
    second: Kind | None
    """Without one, None stands for an argument that is left out."""

    def __post_init__(self) -> None:
        self.text = f"{self.first.text} | {self.second.text if self.second else None}"
        self.stub = f"{self.first.stub} | {self.second.stub if self.second else None}"
        self.is_template = self.first.is_template

    def _for(self, value: Any) -> Kind:
        return self.second if self.second and isinstance(value, (list, tuple)) else self.first

    def check(self, value: Any, types: Types) -> None:
        if value is not None or self.second:
            self._for(value).check(value, types)

    def lower(self, value: Any, types: Types) -> Expression:
        return self._for(value).lower(value, types)


def braced(elements: list[Expression]) -> Operation:
    return Operation("{{" + ", ".join(["{}"] * len(elements)) + "}}", tuple(elements))


def number_type(kind: Kind, types: Types) -> DataType:
    if isinstance(kind, Real):
        return BY_NAME.get(kind.element) or types[kind.element]
    return kind.dtype if isinstance(kind, Integer) else int1


_SHORT = {"Local": "LocalTensor", "Global": "GlobalTensor", "Address": "GlobalAddress"}
_PLAIN: dict[str, Kind] = {
    "bool": Flag(),
    "str": Text(),
    "Printable": Printable(),
    "Mask": Either(Integer(uint64), Several(Integer(uint64), 1, 2)),
}


def parse(node: Any) -> Kind:
    """Reads an annotation of the table, such as `Local[T]`, `uint8`, `Const[bool]` or `List[uint16, 4] | None`."""
    if isinstance(node, ast.BinOp):
        return Either(parse(node.left), None)
    if isinstance(node, ast.Subscript):
        name, inner = ast.unparse(node.value), node.slice
        if name == "List" and isinstance(inner, ast.Tuple):
            lengths = [ast.literal_eval(one) for one in inner.elts[1:]]
            return Several(parse(inner.elts[0]), lengths[0], lengths[-1])
        if name == "Const":
            return Constant(parse(inner))
        return Type(ast.unparse(inner)) if name == "Type" else Object(_SHORT.get(name, name), ast.unparse(inner))
    if node.id in _PLAIN:
        return _PLAIN[node.id]
    if node.id in BY_NAME and BY_NAME[node.id].is_int():
        return Integer(BY_NAME[node.id])
    if node.id in BY_NAME or len(node.id) == 1:
        return Real(node.id)
    return Member(getattr(enums, node.id)) if hasattr(enums, node.id) else Object(_SHORT.get(node.id, node.id))


def shown(value: object) -> str:
    """An argument, as an error lists it."""
    return describe(value).removeprefix("a run-time ")
