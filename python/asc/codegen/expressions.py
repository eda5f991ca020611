"""Evaluates a kernel's expressions."""

from __future__ import annotations

import ast
import builtins
import difflib
import enum
import operator
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any

from asc.codegen.branches import Branches
from asc.codegen.compilation import Compilation
from asc.codegen.errors import CodegenError, UnsupportedSyntaxError
from asc.codegen.scope import Scope
from asc.codegen.source import Source
from asc.ir.nodes import Location
from asc.language import missing
from asc.language.core.constexpr import ConstExpr
from asc.language.core.dtype import DataType, int1
from asc.language.core.range import range as kernel_range
from asc.language.core.scalar import Scalar
from asc.language.core.value import describe, is_run_time

_BUILTINS = {
    **{kind.__name__: kind for kind in (dict, float, int, isinstance, issubclass, len, list, repr, str, tuple, type)},
    "range": kernel_range,
}

_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.MatMult: operator.matmul,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
    ast.Invert: operator.invert,
    ast.Not: lambda value: value.logical_not() if isinstance(value, Scalar) else not value,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
}

# What pyasc refuses is refused here too, so that a kernel which runs here can go to the chip.
_REFUSED = {
    "Break": "`break`; put the condition in a `while`",
    "Continue": "`continue`; put the rest of the turn in an `if`",
    "FunctionDef AsyncFunctionDef ClassDef": "nested definitions; mark a function outside with @asc.jit",
    "Lambda": "lambdas; mark a function outside with @asc.jit",
    "ListComp SetComp DictComp GeneratorExp": "comprehensions; append to a list in a loop over asc.static_range",
    "Dict Set": "dict or set literals; dict(key=value) makes a constant",
    "Try TryStar": "`try`",
    "Raise": "`raise`; `assert` stops the compilation, and asc.trap() the kernel",
    "Import ImportFrom": "`import`; import outside the function",
    "Global Nonlocal": "`global` or `nonlocal`; names from outside can only be read",
    "Yield YieldFrom Await": "generators or coroutines",
    "NamedExpr": "`:=`",
    "Delete": "`del`",
    "Match": "`match`",
}
_REFUSALS = {kind: text for kinds, text in _REFUSED.items() for kind in kinds.split()}
_CHANGING_METHODS = frozenset("append clear extend insert pop popitem remove reverse setdefault sort update".split())
_MAX_EXPONENT = 4096


class Refusal(Exception):
    """Names the syntax that kernels do not have."""


class Evaluator:
    def __init__(self, build: Compilation, source: Source) -> None:
        self.build = build
        self.source = source
        self.scope = Scope()
        self.describes_values = False
        """An f-string may then hold run-time values, as it is only a message."""

    def visit(self, node: Any) -> Any:
        """Whatever goes wrong in it becomes an error at its place."""
        outer = self.build.location
        self.build.location = location = Location(self.source.location.file, node.lineno)
        kind = type(node).__name__
        try:
            if not hasattr(self, f"visit_{kind}"):
                raise Refusal(_REFUSALS.get(kind, f"`{kind}`"))
            value = getattr(self, f"visit_{kind}")(node)
        except CodegenError:
            raise
        except Refusal as refusal:
            raise UnsupportedSyntaxError(f"kernels do not have {refusal}", location, _columns(node)) from None
        except RecursionError:
            raise CodegenError("this is nested too deeply to compile", location) from None
        except Exception as error:
            raise CodegenError(_message(error), location, _columns(node)) from error
        self.build.location = outer
        return ConstExpr.unwrap(value)

    def visit_Constant(self, node: ast.Constant) -> Any:
        return node.value

    def visit_Name(self, node: ast.Name) -> Any:
        name = node.id
        if name in self.scope.names:
            return self.scope.load(name)
        self.build.dependencies.use_name(self.source, name)
        if read := self.source.outer(name):
            return read()
        if name in self.source.function.__code__.co_varnames:
            raise NameError(f"{name} has no value yet")
        if name in _BUILTINS:
            return _BUILTINS[name]
        if hasattr(builtins, name):
            raise NameError(
                f"kernels do not have {name}; of Python's built-ins they have {', '.join(sorted(_BUILTINS))}"
            )
        raise NameError(f"{name} is not defined{_guess(name, self.scope.names)}")

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        owner = self.visit(node.value)
        if isinstance(owner, (list, dict)) and node.attr in _CHANGING_METHODS:
            self.build.require_changeable(owner)
        try:
            value = getattr(owner, node.attr)
        except AttributeError as error:
            guess = "" if node.attr in missing.REASONS else _guess(node.attr, dir(owner))
            raise AttributeError(f"{error}{guess}") from None
        if not (_is_ours(owner) or self.build.has_made(owner)):
            self.build.dependencies.use_attribute(owner, node.attr, value)
        return value

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        value = self.visit(node.value)[self.visit(node.slice)]
        return self._made(value) if isinstance(node.slice, ast.Slice) else value

    def visit_Slice(self, node: ast.Slice) -> slice:
        return slice(*(None if part is None else self.visit(part) for part in (node.lower, node.upper, node.step)))

    def visit_Tuple(self, node: ast.Tuple) -> tuple[Any, ...]:
        return tuple(self._spread(node.elts))

    def visit_List(self, node: ast.List) -> Any:
        return self._made(self._spread(node.elts))

    def visit_JoinedStr(self, node: ast.JoinedStr) -> str:
        return "".join(map(self.visit, node.values))

    def visit_FormattedValue(self, node: ast.FormattedValue) -> str:
        value = self.visit(node.value)
        if is_run_time(value):
            if not self.describes_values:
                raise TypeError(f"an f-string is made at compile time, but has {describe(value)}; asc.printf takes %d")
            return describe(value)
        convert: Any = {ord("r"): repr, ord("s"): str, ord("a"): ascii}.get(node.conversion)
        return format(convert(value) if convert else value, self.visit(node.format_spec) if node.format_spec else "")

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Any:
        return _OPERATORS[type(node.op)](self.visit(node.operand))

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        return self.apply(node.op, self.visit(node.left), self.visit(node.right))

    def apply(self, operation: ast.AST, left: Any, right: Any) -> Any:
        if isinstance(operation, (ast.Pow, ast.LShift)) and type(left) is type(right) is int and right > _MAX_EXPONENT:
            raise OverflowError(f"an exponent or a shift may be {_MAX_EXPONENT} at most, but is {describe(right)}")
        return self._made(_OPERATORS[type(operation)](left, right))

    def visit_Compare(self, node: ast.Compare) -> Any:
        if len(node.ops) > 1:
            raise Refusal("chained comparisons; write a < b and b < c")
        if isinstance(node.ops[0], (ast.In, ast.NotIn)):
            raise Refusal("`in`; compare with each value")
        return _OPERATORS[type(node.ops[0])](self.visit(node.left), self.visit(node.comparators[0]))

    def visit_BoolOp(self, node: ast.BoolOp) -> Any:
        if len(node.values) > 2:
            raise Refusal("three operands in one `and` or `or`; put two of them in brackets")
        is_and = isinstance(node.op, ast.And)
        left = self.visit(node.values[0])
        if isinstance(left, Scalar):
            return (left.logical_and if is_and else left.logical_or)(self.visit(node.values[1]))
        if bool(left) != is_and:
            return left
        right = self.visit(node.values[1])
        return right.cast(int1) if isinstance(right, Scalar) else right

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        branches = Branches()
        condition = self.visit(node.test)
        if not isinstance(condition, Scalar):
            return self.visit(node.body if condition else node.orelse)
        values = []
        for block, side in zip(branches.blocks, (node.body, node.orelse)):
            with self.build.inside(block):
                values.append(self.visit(side))
        value = branches.merge(*values)
        branches.close(condition)
        return value

    def visit_Call(self, node: ast.Call) -> Any:
        function = self.visit(node.func)
        args = self._spread(node.args)
        kwargs: dict[str, Any] = {}
        for keyword in node.keywords:
            value = self.visit(keyword.value)
            kwargs = dict(**kwargs, **(value if keyword.arg is None else {keyword.arg: value}))
        location = self.build.location
        try:
            return self._made(function(*args, **kwargs))
        except CodegenError as error:
            error.callers.append((getattr(function, "__name__", "a function"), location))
            raise

    def _spread(self, nodes: list[ast.expr]) -> list[Any]:
        values: list[Any] = []
        for node in nodes:
            values += self.visit(node.value) if isinstance(node, ast.Starred) else [self.visit(node)]
        return values

    def _made(self, value: Any) -> Any:
        self.build.note_made(value)
        return value


def _is_ours(owner: object) -> bool:
    """Its attributes cannot change between launches."""
    if isinstance(owner, ModuleType):
        return owner.__name__.partition(".")[0] == "asc"
    return is_run_time(owner) or isinstance(owner, (DataType, enum.EnumMeta))


def _columns(node: Any) -> tuple[int, int]:
    return node.col_offset, node.end_col_offset if node.end_lineno == node.lineno else 1 << 20


def _message(error: Exception) -> str:
    return f"there is no key {error}" if isinstance(error, KeyError) else str(error) or type(error).__name__


def _guess(name: str, names: Iterable[str]) -> str:
    close = difflib.get_close_matches(name, [one for one in names if not one.startswith("_")], 1, 0.8)
    return f"; did you mean {close[0]}?" if close else ""
