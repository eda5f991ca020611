"""Inserted synchronisation: each instruction waits for the one before it.

That is more than a chip needs, but it is right whichever tensors overlap.
"""

from __future__ import annotations

from asc.ir.nodes import Block, Do, Function, If, Let, Loop, Module, Operation, Pipe, Statement

_ORDER = """\
template <AscendC::HardEvent event>
__aicore__ inline void Order() {
  const AscendC::TEventID id = GetTPipePtr()->FetchEventID(event);
  AscendC::SetFlag<event>(id);
  AscendC::WaitFlag<event>(id);
}"""

# The pipes on which the last instruction may have run.
_Last = frozenset[Pipe]


def insert_sync(module: Module) -> None:
    module.definitions.append(_ORDER)
    # A call waits for all pipes, so each function starts with none at work.
    for function in module.functions:
        _insert(function.body, frozenset())


def uses_pipes(function: Function) -> bool:
    return any(statement.pipe is not None for statement in function.body.walk())


def _wait(last: _Last, pipe: Pipe) -> str | None:
    if not last or last == {pipe} == {Pipe.S}:
        return None
    if len(last) > 1 or Pipe.ANY in last | {pipe}:
        return "AscendC::PipeBarrier<PIPE_ALL>()"
    (before,) = last
    if before is pipe:
        return f"AscendC::PipeBarrier<PIPE_{pipe.value}>()"
    return f"Order<AscendC::HardEvent::{before.value}_{pipe.value}>()"


def _ends(block: Block) -> _Last:
    """Those of its own instructions that may be the last."""
    last: _Last = frozenset()
    for statement in block.statements:
        last = _after(statement, last)
    return last


def _after(statement: Statement, last: _Last) -> _Last:
    if isinstance(statement, Loop):
        ends = _ends(statement.body)
        # A `while` is left in the middle of its body.
        return last | ends | ({Pipe.ANY} if ends and statement.value is None else set())
    if isinstance(statement, If):
        return last | _ends(statement.then) | _ends(statement.otherwise)
    return last if statement.pipe in (None, Pipe.SYNC) else frozenset({statement.pipe})


def _start_of_operands(statements: list[Statement]) -> int:
    """A wait goes ahead of them, so that they can still be folded into their call."""
    start = len(statements)
    while start and isinstance(let := statements[start - 1], Let) and not (let.pipe or let.variable.name):
        start -= 1
    return start


def _insert(block: Block, last: _Last) -> None:
    statements: list[Statement] = []
    for statement in block.statements:
        if statement.pipe is Pipe.SYNC:
            continue
        if statement.pipe is not None and (wait := _wait(last, statement.pipe)):
            statements.insert(_start_of_operands(statements), Do(statement.location, Operation(wait)))
        after = _after(statement, last)
        for inner in statement.blocks:
            _insert(inner, after if isinstance(statement, Loop) else last)
        statements.append(statement)
        last = after
    block.statements = statements
