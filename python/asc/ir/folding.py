"""Puts nested expressions back together, so that the C++ reads like the Python that it came from."""

from __future__ import annotations

from collections import Counter

from asc.ir.nodes import (
    Assign,
    Block,
    Do,
    Effect,
    Expression,
    Function,
    Let,
    Loop,
    Operation,
    Statement,
    Variable,
    variables_in,
)

# Keeps a long chain of operations within what compilers and readers can take.
_MAX_FOLDED = 24


def fold(function: Function) -> None:
    _drop_copies(function.body, {})
    uses = Counter(
        variable
        for statement in function.body.walk()
        for expression in statement.expressions
        for variable in variables_in(expression)
    )
    _fold_block(function.body, uses)


def _is_temporary(variable: Variable) -> bool:
    return not variable.name and not variable.is_changed and variable.length is None


def _drop_copies(block: Block, originals: dict[Variable, Expression]) -> None:
    """Reading a name makes a copy, in case the name is assigned later. Most never are."""
    kept = []
    for statement in block.statements:
        statement.replace(originals)
        for inner in statement.blocks:
            _drop_copies(inner, originals)
        source = statement.value
        if (
            isinstance(statement, Let)
            and _is_temporary(statement.variable)
            and isinstance(source, Variable)
            and not (source.is_changed or source.is_object)
        ):
            originals[statement.variable] = source
        else:
            kept.append(statement)
    block.statements = kept


def _size(expression: Expression | None) -> int:
    return 1 + sum(map(_size, expression.operands)) if isinstance(expression, Operation) else 0


def _can_fold(let: Let, user: Statement, uses: Counter[Variable]) -> bool:
    variable = let.variable
    if let.value is None or not _is_temporary(variable) or uses[variable] != 1 or isinstance(user, Loop):
        return False
    if let.effect is not Effect.NONE and let.location != user.location:
        return False  # A finding must name the line of the call.
    if let.effect is Effect.CHANGES:
        # C++ leaves the order of operands open, so there must be no others.
        return user.value is variable and not (isinstance(user, Assign) and isinstance(user.target, Operation))
    is_used_here = any(variable in variables_in(expression) for expression in user.expressions)
    return is_used_here and _size(let.value) < _MAX_FOLDED


def _fold_block(block: Block, uses: Counter[Variable]) -> None:
    kept: list[Statement] = []
    for statement in block.statements:
        for inner in statement.blocks:
            _fold_block(inner, uses)
        while kept and isinstance(let := kept[-1], Let) and let.value and _can_fold(let, statement, uses):
            statement.replace({let.variable: let.value})
            if isinstance(statement, Let):
                statement.effect = max(statement.effect, let.effect)
            kept.pop()
        if isinstance(statement, Let) and statement.effect is Effect.CHANGES and not uses[statement.variable]:
            statement = Do(statement.location, statement.value)
        kept.append(statement)
    block.statements = kept
