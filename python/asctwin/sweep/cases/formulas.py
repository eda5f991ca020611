"""The integer formulas of a case file, such as "2 * n + 1"."""

from __future__ import annotations

import ast
import functools
import operator
from collections.abc import Callable, Mapping
from typing import Any

_OPERATORS: dict[type, Callable[..., int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.USub: operator.neg,
}
_FUNCTIONS: dict[str, Callable[..., int]] = {"min": min, "max": max}
_LONGEST = 200


@functools.cache
def _parsed(formula: str) -> ast.expr:
    try:
        if len(formula) <= _LONGEST:
            return ast.parse(formula.strip(), mode="eval").body
    except (SyntaxError, ValueError):
        pass
    raise _refusal(formula)


def _refusal(formula: str) -> ValueError:
    return ValueError(
        f"a formula has up to {_LONGEST} letters of integers, names, + - * // %, min and max, but is {formula!r}"
    )


def names_in(value: Any) -> list[str]:
    """Of a formula, or of those in a list."""
    if isinstance(value, list):
        return [name for one in value for name in names_in(one)]
    nodes = ast.walk(_parsed(value)) if isinstance(value, str) else ()
    names = [node.id for node in nodes if isinstance(node, ast.Name) and node.id not in _FUNCTIONS]
    try:
        evaluated(value, dict.fromkeys(names, 1))
    except ZeroDivisionError:
        pass
    return names


def evaluated(value: Any, sizes: Mapping[str, int]) -> Any:
    """Numbers stay as they are."""
    if isinstance(value, list):
        return [evaluated(one, sizes) for one in value]
    if not isinstance(value, str):
        return value
    if value in sizes:
        return sizes[value]

    def of(node: ast.expr) -> int:
        if isinstance(node, ast.Constant) and type(node.value) is int:
            return node.value
        if isinstance(node, ast.Name) and node.id in sizes:
            return sizes[node.id]
        if isinstance(node, ast.BinOp) and type(node.op) in _OPERATORS:
            return _OPERATORS[type(node.op)](of(node.left), of(node.right))
        if isinstance(node, ast.UnaryOp) and type(node.op) in _OPERATORS:
            return _OPERATORS[type(node.op)](of(node.operand))
        if isinstance(node, ast.Call) and ast.unparse(node.func) in _FUNCTIONS and len(node.args) > 1:
            return _FUNCTIONS[ast.unparse(node.func)](*map(of, node.args))
        raise _refusal(value)

    return of(_parsed(value))
