"""Writes a module as Ascend C."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import NamedTuple

from asc.ir import spelling
from asc.ir.builder import PIPE_TYPE
from asc.ir.nodes import (
    Assign,
    Block,
    Break,
    Expression,
    Function,
    If,
    Let,
    Literal,
    Location,
    Loop,
    Module,
    Operation,
    Statement,
    Variable,
)

PREFIX = 20
"""The precedence of an operator that has one operand."""


class _Line(NamedTuple):
    text: str
    location: Location | None = None


class Listing:
    def __init__(self, module: Module, is_cube_only: bool = False, kernel_type: str = "") -> None:
        self._head = ["#define ASCENDC_CUBE_ONLY"] * is_cube_only + [
            f'#include "{one}"' for one in sorted(module.headers)
        ]
        self._kernel = module.functions[-1]
        self._names = module.names | module.members
        self._lines = [_Line(text) for definition in module.definitions for text in (*definition.split("\n"), "")]
        for function in module.functions:
            writer = _FunctionWriter(module.names)
            opening, *body = writer.function(function, function is self._kernel)
            if kernel_type and function is self._kernel:
                body.insert(0, _Line(f"  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_{kernel_type});", function.location))
            self._lines += [opening, *body, _Line("")]
            self._names |= writer.taken

    def for_reading(self) -> str:
        """With each Python line named in a comment."""
        texts = [*self._head, ""]
        previous = None
        for text, location in self._lines:
            if location is not None and location != previous and text != "}":
                text += f"  // {spelling.quoted(os.path.basename(location.file))[1:-1]}:{location.line}"
            previous = location or previous
            texts.append(text)
        return "\n".join(texts)

    def for_compiling(self) -> str:
        """With an entry that unpacks the arguments, and with line numbers that are those of the Python source."""
        # Any name of the user's may be one of the C library's macros or functions.
        texts = [*self._head, *(f"#undef {name}" for name in sorted(self._names)), "namespace kernel_code {"]
        for text, location in self._lines:
            if location is not None:
                texts.append(f"#line {location.line} {spelling.quoted(location.file)}")
            texts.append(text)
        parameters = self._kernel.parameters
        fields = "".join(f" alignas(8) {one.type} _{index};" for index, one in enumerate(parameters))
        arguments = ", ".join(f"_all->_{index}" for index in range(len(parameters)))
        return "\n".join(
            [
                *texts,
                '#line 1 "entry.asctwin.cpp"',
                f"struct _Arguments {{{fields} }};",
                'extern "C" __attribute__((__visibility__("default"))) void asctwin_entry(_Arguments* _all) {',
                f"  {self._kernel.name}({arguments});",
                "}",
                "}  // namespace kernel_code\n",
            ]
        )


class _FunctionWriter:
    def __init__(self, taken: set[str]) -> None:
        self.taken = set(taken)
        self._names: dict[Variable, str] = {}

    def function(self, function: Function, is_kernel: bool) -> Iterator[_Line]:
        parameters = ", ".join(
            f"{one.type}{'&' if one.is_object and not is_kernel else ''} {self._name(one)}"
            for one in function.parameters + ([] if is_kernel else function.shared)
        )
        qualifiers = "__global__ __aicore__" if is_kernel else "__aicore__ __forceinline__"
        yield _Line(f"{qualifiers} {function.result} {function.name}({parameters}) {{", function.location)
        for one in sorted(function.shared, key=lambda one: one.type != PIPE_TYPE) if is_kernel else ():
            yield _Line(f"  {one.type} {self._name(one)};", function.location)
        yield from self._block(function.body.statements)
        yield _Line("}", function.location)

    def _name(self, variable: Variable) -> str:
        if variable not in self._names:
            self._names[variable] = spelling.claim(variable.name or variable.hint, self.taken)
        return self._names[variable]

    def _text(self, expression: Expression | None) -> str:
        if expression is None:
            return ""
        if isinstance(expression, Literal):
            return expression.text
        if isinstance(expression, Variable):
            return self._name(expression)
        texts = []
        for index, operand in enumerate(expression.operands):
            is_right = index > 0 or expression.precedence == PREFIX
            text = self._text(operand)
            texts.append(f"({text})" if _binds_looser(operand, expression, is_right) else text)
        return expression.pattern.format(*texts)

    def _block(self, statements: list[Statement]) -> Iterator[_Line]:
        for statement in statements:
            for text, location in self._statement(statement):
                yield _Line(f"  {text}", location)

    def _statement(self, statement: Statement) -> Iterator[_Line]:
        at = statement.location
        if isinstance(statement, If):
            yield from self._branches(statement, "if")
            yield _Line("}")
        elif isinstance(statement, Loop):
            body = statement.body.statements
            if statement.value is not None:
                yield _Line(f"for ({self._text(statement.value)}) {{", at)
            elif isinstance(body[0], Break):
                yield _Line(f"while ({self._text(body[0].value)}) {{", at)
                body = body[1:]
            else:
                yield _Line("while (true) {", at)
            yield from self._block(body)
            yield _Line("}")
        elif isinstance(statement, Let):
            yield _Line(f"{self._declaration(statement.variable, statement.value)};", at)
        elif isinstance(statement, Assign):
            yield _Line(f"{self._text(statement.target)} = {self._text(statement.value)};", at)
        elif isinstance(statement, Break):
            yield _Line(f"if (!({self._text(statement.value)})) break;", at)
        else:
            yield _Line(f"{self._text(statement.value)};", at)

    def _branches(self, statement: If, opening: str) -> Iterator[_Line]:
        yield _Line(f"{opening} ({self._text(statement.value)}) {{", statement.location)
        yield from self._block(statement.then.statements)
        otherwise: Block = statement.otherwise
        if len(otherwise.statements) == 1 and isinstance(only := otherwise.statements[0], If):
            yield from self._branches(only, "} else if")
        elif otherwise.statements:
            yield _Line("} else {")
            yield from self._block(otherwise.statements)

    def _declaration(self, variable: Variable, value: Expression | None) -> str:
        name = self._name(variable) + ("" if variable.length is None else f"[{variable.length}]")
        if value is None:
            return f"{variable.type} {name}"
        if variable.length is not None:
            return f"{variable.type} {name} = {self._text(value)}"
        if variable.is_object:
            return f"auto {name} = {self._text(value)}"
        is_constant = not variable.is_changed and not variable.type.endswith("*")
        return f"{'const ' if is_constant else ''}{variable.type} {name} = {self._text(value)}"


def _binds_looser(operand: Expression, operation: Operation, is_right: bool) -> bool:
    inner = operand.precedence if isinstance(operand, Operation) else None
    if inner is None or operation.precedence is None:
        return False
    return inner <= operation.precedence if is_right else inner < operation.precedence
