"""The API is a table of functions, each with forms. A call takes the first form that its arguments fit.

A form is a Python signature and a piece of C++:

    Form("dst: Local[T], src: Local[T], count: int32, fast: Const[bool] = False", "Abs[<{T}, {fast}>]", V)

In the C++, `{name}` is an argument or a type variable, and `{0}` a variable that the call fills in and returns. The
part in square brackets is left out while its arguments have their defaults. Without an argument list, the call gets
all the arguments that are not used elsewhere, in order, less those that are None.
"""

from __future__ import annotations

import ast
import functools
import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from asc.ir import builder
from asc.ir.nodes import Effect, Expression, Literal, Operation, Pipe
from asc.language import kinds, manual
from asc.language.core import enums
from asc.language.core.constexpr import ConstExpr
from asc.language.core.dtype import BY_NAME
from asc.language.core.scalar import scalar_type
from asc.language.core.value import Value, describe
from asc.language.kinds import Kind, Mismatch, Types

S, V, MTE2, MTE3, ANY, SYNC = Pipe
REQUIRED = inspect.Parameter.empty
# The vendor's functions differ in this for no reason, and its documents mix them up.
_OTHER_SPELLING = {"repeat_time": "repeat_times", "repeat_times": "repeat_time"}
_FIELD = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: Kind
    default: Any = REQUIRED
    is_variadic: bool = False

    def __str__(self) -> str:
        text = f"{'*' if self.is_variadic else ''}{self.name}: {self.kind.text}"
        return text if self.default is REQUIRED else f"{text} = {describe(self.default)}"


@dataclass
class Call:
    """A form, with arguments that fit it."""

    form: Form
    arguments: dict[str, Any]
    types: Types = field(default_factory=dict)
    extras: dict[str, list[Expression]] = field(default_factory=dict)
    """What a form with an `emit` of its own has worked out for a name."""

    def __getitem__(self, name: str) -> Any:
        return self.arguments[name]

    def lowered(self, name: str) -> list[Expression]:
        if name in self.extras:
            return self.extras[name]
        if name in self.types:
            return [Literal(self.types[name].cpp)]
        if name == "self":
            return [self["self"].expression]
        parameter = next(one for one in self.form.parameters if one.name == name)
        values = self[name] if parameter.is_variadic else [] if self[name] is None else [self[name]]
        return [parameter.kind.lower(value, self.types) for value in values]

    def operation(self, cpp: str, outputs: Sequence[Value] = ()) -> Operation:
        """Fills in a piece of C++."""
        named = set(_FIELD.findall(cpp))
        cpp = re.sub(r"\[(<.*>)\]", lambda part: part[1] if self._is_needed(part[1]) else "", cpp)
        if not cpp.endswith((")", "]")):
            others = [one.name for one in self.form.parameters if not one.kind.is_template and one.name not in named]
            cpp += f"({', '.join(f'{{{name}}}' for name in others)})"
        pattern, operands = "", []
        for position, piece in enumerate(_FIELD.split(cpp)):
            if position % 2 == 0:
                pattern += piece
                continue
            values = [outputs[int(piece)].expression] if piece.isdigit() else self.lowered(piece)
            pattern = pattern + ", ".join(["{}"] * len(values)) if values else pattern.removesuffix(", ")
            operands += values
        return Operation(pattern if cpp.startswith(("{", "(")) else f"AscendC::{pattern}", tuple(operands))

    def _is_needed(self, part: str) -> bool:
        return any(f"{{{one.name}}}" in part and self[one.name] != one.default for one in self.form.parameters)

    def emit(self, cpp: str | None = None) -> Any:
        form, build = self.form, builder.current()
        cpp = cpp or form.cpp
        if "{0}" in cpp:
            outputs = [self._result(kind).let(None) for kind in form.results]
            build.do(self.operation(cpp, outputs), form.pipe)
            return outputs[0] if len(outputs) == 1 else tuple(outputs)
        if not form.results:
            return build.do(self.operation(cpp), form.pipe)
        result, value = self._result(form.results[0]), self.operation(cpp)
        if isinstance(form.results[0], kinds.Integer):
            value = Operation(f"static_cast<{result.cpp_type}>({{}})", (value,))
        return result.let(value, Effect.CHANGES if form.changes else Effect.READS, form.pipe)

    def _result(self, kind: Kind) -> Value:
        return (
            kind.result(self.types)
            if isinstance(kind, kinds.Object)
            else scalar_type(kinds.number_type(kind, self.types))
        )


@dataclass
class Form:
    signature: str
    cpp: str
    pipe: Pipe | None = None
    changes: bool = False
    """It returns something, and changes the core's state as well."""
    emit: Callable[[Call], Any] = Call.emit

    def __post_init__(self) -> None:
        self.parameters, self.results = _parse(self.signature)

    @property
    def counterpart(self) -> str:
        name = re.search(r"(?<![{\w])([A-Z]\w+|printf)|(?<=\.)\w+", self.cpp.removeprefix("AscendC::"))
        return name[0] if name else ""

    def text(self, name: str) -> str:
        results = ", ".join(kind.text for kind in self.results)
        returned = f" -> tuple[{results}]" if len(self.results) > 1 else f" -> {results}" if results else ""
        return f"{name}({', '.join(map(str, self.parameters))}){returned}"

    def bind(self, owner: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Call:
        call = Call(self, {"self": owner})
        if getattr(owner, "dtype", None) is not None:
            call.types["T"] = owner.dtype
        self._place(call.arguments, args, kwargs)
        for parameter in self.parameters:
            value = call[parameter.name]
            for one in value if parameter.is_variadic else [value]:
                try:
                    parameter.kind.check(one, call.types)
                except Mismatch as mismatch:
                    raise Mismatch(f"{parameter.name} must be {mismatch}, but is {describe(one)}") from None
        return call

    def _place(self, arguments: dict[str, Any], args: Sequence[Any], kwargs: Mapping[str, Any]) -> None:
        names = [one.name for one in self.parameters if not one.is_variadic]
        arguments.update(zip(names, args))
        if len(names) < len(self.parameters):
            arguments[self.parameters[-1].name] = args[len(names) :]
        elif len(args) > len(names):
            raise Mismatch(f"it takes {len(names)} arguments at most")
        for keyword, value in kwargs.items():
            name = keyword if keyword in names else _OTHER_SPELLING.get(keyword, keyword)
            if name not in names or name in arguments:
                raise Mismatch(f"{name} is given twice" if name in names else f"it has no parameter {keyword}")
            arguments[name] = value
        for parameter in self.parameters:
            if arguments.setdefault(parameter.name, parameter.default) is REQUIRED:
                raise Mismatch(f"{parameter.name} is missing")


@functools.cache
def _parse(signature: str) -> tuple[list[Parameter], list[Kind]]:
    parameters, _, results = signature.partition("->")
    arguments = ast.parse(f"def form({parameters}): pass").body[0].args  # type: ignore[attr-defined]
    defaults = [REQUIRED] * (len(arguments.args) - len(arguments.defaults)) + list(map(_default, arguments.defaults))
    parsed = [
        Parameter(one.arg, kinds.parse(one.annotation), default) for one, default in zip(arguments.args, defaults)
    ]
    if arguments.vararg:
        parsed.append(Parameter(arguments.vararg.arg, kinds.parse(arguments.vararg.annotation), is_variadic=True))
    returned = ast.parse(f"[{results}]", mode="eval").body.elts  # type: ignore[attr-defined]
    return parsed, list(map(kinds.parse, returned))


def _default(node: ast.expr) -> Any:
    if isinstance(node, ast.Attribute):
        return getattr(enums, ast.unparse(node.value))[node.attr]
    return BY_NAME[node.id] if isinstance(node, ast.Name) else ast.literal_eval(node)


def _choose(name: str, forms: Sequence[Form], owner: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Call:
    build = builder.current(f"asc.{name}")
    args = [ConstExpr.unwrap(value) for value in args]
    kwargs = {keyword: ConstExpr.unwrap(value) for keyword, value in kwargs.items()}
    given = [*map(kinds.shown, args), *(f"{keyword}={kinds.shown(value)}" for keyword, value in kwargs.items())]
    written = f"{name}({', '.join(given)})"
    reasons = []
    for form in forms:
        try:
            call = form.bind(owner, args, kwargs)
        except Mismatch as mismatch:
            reasons.append(f"\n  {form.text(name)}\n      {mismatch}")
            continue
        build.calls.setdefault(build.location, []).append((written, form.counterpart))
        return call
    raise TypeError(f"{written} fits no form of {name}:{''.join(reasons)}")


def function(name: str, purpose: str, *forms: Form, limits: str = "", **meanings: str) -> Any:
    """A row of the table. `meanings` explain the parameters that the manual's glossary does not."""

    def call(*args: Any, **kwargs: Any) -> Any:
        chosen = _choose(name, forms, None, args, kwargs)
        return chosen.form.emit(chosen)

    return manual.documented(call, name, purpose, forms, limits, meanings)


def method(name: str, purpose: str, *forms: Form, limits: str = "", **meanings: str) -> Any:
    """The same in a class, where `{self}` is the object and T its dtype."""

    def call(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        if "." in name and getattr(self, "dtype", "") is None and name != "GlobalTensor.set_global_buffer":
            raise ValueError("this GlobalTensor has no memory yet; call its set_global_buffer first")
        chosen = _choose(name, forms, self, args, kwargs)
        return chosen.form.emit(chosen)

    return manual.documented(call, name, purpose, forms, limits, meanings)


def construct(call: Call) -> None:
    """Declares an object. The form's C++ is its type, with an argument list if that is not the usual one."""
    owner: Value = call["self"]
    value = call.operation(call.form.cpp)
    head = value.pattern.partition("(")[0]
    vars(owner)["constructed_type"] = head.format(*(one.text for one in value.operands if isinstance(one, Literal)))
    if "T" in call.types:
        vars(owner)["dtype"] = call.types["T"]
    if getattr(owner, "is_aggregate", False):
        value = Operation(head + "{{" + value.pattern[len(head) + 1 : -1] + "}}", value.operands)
    initial = None if value.pattern.endswith("()") else value
    owner.expression = builder.current().let(owner.new_variable(), initial, Effect.READS)


def constructor(name: str, purpose: str, *forms: str | Form, limits: str = "", **meanings: str) -> Any:
    """A form that is only a signature passes its arguments to the C++ class of the same name."""
    whole = [Form(form, name) if isinstance(form, str) else form for form in forms]
    for form in whole:
        form.emit = construct if form.emit is Call.emit else form.emit
    return method(name, purpose, *whole, limits=limits, **meanings)
