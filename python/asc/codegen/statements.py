"""Runs a kernel's statements."""

from __future__ import annotations

import ast
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import Any

from asc.codegen import loops
from asc.codegen.branches import Branches
from asc.codegen.compilation import Compilation
from asc.codegen.expressions import Evaluator, Refusal
from asc.codegen.source import Source
from asc.ir.builder import MAX_STATEMENTS
from asc.ir.nodes import Block, Break, Expression, Loop
from asc.language.core import scalar
from asc.language.core.constexpr import static_assert
from asc.language.core.range import Turns, static_range
from asc.language.core.range import range as kernel_range
from asc.language.core.scalar import Scalar
from asc.language.core.value import describe


class _Return(BaseException):
    def __init__(self, value: Any) -> None:
        self.value = value


class Interpreter(Evaluator):
    def __init__(self, build: Compilation, source: Source, key: Hashable) -> None:
        """`key` tells this function, with the types of its arguments, from the others."""
        super().__init__(build, source)
        self._key = key
        self._top = build.block
        self._is_kernel = build.is_at_top

    def run(self) -> Any:
        """Returns what the function does."""
        try:
            self._run(self.source.tree.body)
        except _Return as returned:
            return returned.value
        return None

    def _run(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            self.visit(statement)

    def visit_Pass(self, node: ast.Pass) -> None:
        pass

    def visit_Expr(self, node: ast.Expr) -> None:
        if isinstance(self.visit(node.value), Turns):
            raise TypeError("this is a loop, which needs a body: `with matmul.iterate() as count:`")

    def visit_Return(self, node: ast.Return) -> None:
        if self.build.block is not self._top:
            raise Refusal("`return` inside a run-time `if` or loop; assign the result, and return it at the end")
        value = self.visit(node.value) if node.value else None
        if self._is_kernel and value is not None:
            raise Refusal(f"results, but this one returns {describe(value)}; write it to a tensor")
        raise _Return(value)

    def visit_Assert(self, node: ast.Assert) -> None:
        test = self.visit(node.test)
        if isinstance(test, Scalar) or not test:
            self.describes_values = True
            static_assert(test, self.visit(node.msg) if node.msg else None)

    # ---- Assignments

    def visit_Assign(self, node: ast.Assign) -> None:
        value = self.visit(node.value)
        for target in node.targets:
            self._store(target, value)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value is not None:
            self._store(node.target, self.visit(node.value))

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        target = node.target
        if isinstance(target, ast.Name):
            return self._store(target, self.apply(node.op, self.visit(target), self.visit(node.value)))
        owner = self._changeable(target.value)
        if isinstance(target, ast.Attribute):
            setattr(owner, target.attr, self.apply(node.op, getattr(owner, target.attr), self.visit(node.value)))
        else:
            index = self.visit(target.slice)
            owner[index] = self.apply(node.op, owner[index], self.visit(node.value))

    def _changeable(self, node: ast.expr) -> Any:
        owner = self.visit(node)
        self.build.require_changeable(owner)
        return owner

    def _store(self, target: ast.expr, value: Any) -> None:
        if isinstance(target, ast.Name):
            self.scope.assign(target.id, value)
        elif isinstance(target, ast.Subscript):
            self._changeable(target.value)[self.visit(target.slice)] = value
        elif isinstance(target, ast.Attribute):
            setattr(self._changeable(target.value), target.attr, value)
        elif isinstance(target, (ast.Tuple, ast.List)):
            values = list(value)
            if len(values) != len(target.elts):
                raise ValueError(f"this has {len(target.elts)} names for {len(values)} values")
            for element, one in zip(target.elts, values):
                self._store(element, one)
        else:
            raise Refusal("starred targets")

    # ---- Control flow

    def visit_If(self, node: ast.If) -> None:
        branches = Branches()
        test = self.visit(node.test)
        if not isinstance(test, Scalar):
            return self._run(node.body if test else node.orelse)
        before, after = self.scope.names, []
        for block, body in zip(branches.blocks, (node.body, node.orelse)):
            self.scope.names = dict(before)
            with self.build.inside(block):
                self._run(body)
            after.append(self.scope.names)
        self.scope.names = branches.join(before, *after)
        branches.close(test)

    @contextmanager
    def _loop(self, node: ast.For | ast.While | ast.With, body: Block, header: Expression | None) -> Iterator[None]:
        names = (one for statement in node.body for one in ast.walk(statement) if isinstance(one, ast.Name))
        assigned = dict.fromkeys(one.id for one in names if isinstance(one.ctx, ast.Store))
        carrier = loops.Carrier(self.build, self.scope, assigned, (self._key, node))
        with self.build.inside(body):
            yield
            carrier.end_turn()
        self.build.add(Loop(self.build.location, header, body))

    def visit_While(self, node: ast.While) -> None:
        if node.orelse:
            raise Refusal("`else` after a loop")
        with self._loop(node, Block(), None):
            test = self.visit(node.test)
            self.build.add(Break(self.build.location, scalar.truth(test)))
            if isinstance(test, Scalar) or test:
                self._run(node.body)

    def visit_For(self, node: ast.For) -> None:
        if node.orelse:
            raise Refusal("`else` after a loop")
        if not isinstance(node.target, ast.Name):
            raise Refusal("loops with more than one name")
        name, bounds = node.target.id, self.visit(node.iter)
        if not isinstance(bounds, kernel_range):
            raise Refusal(f"loops over {describe(bounds)}; loop over range or asc.static_range")
        if isinstance(bounds, static_range):
            return self._unroll(name, bounds, node.body)
        body = Block()
        index, header = loops.counter(name, bounds, body)
        self.scope.names.pop(name, None)
        with self._loop(node, body, header):
            # Not a Slot, so assigning the name leaves the count alone.
            self.scope.names[name] = index
            self._run(node.body)

    def _unroll(self, name: str, bounds: static_range, body: list[ast.stmt]) -> None:
        self.build.unrolled_turns += len(range(bounds.start, bounds.stop, bounds.step))
        if self.build.unrolled_turns > MAX_STATEMENTS:
            raise OverflowError(f"a kernel may unroll {MAX_STATEMENTS} turns; use range in place of static_range")
        for index in bounds:
            self.scope.assign(name, index)
            self._run(body)

    def visit_With(self, node: ast.With) -> None:
        if len(node.items) > 1:
            raise Refusal("a `with` of several items; nest them")
        (item,) = node.items
        manager = self.visit(item.context_expr)
        if isinstance(manager, Turns):
            return self._take_turns(node, manager, item.optional_vars)
        if not hasattr(manager, "__enter__"):
            raise TypeError(f"`with` needs a context manager, but has {describe(manager)}")
        with manager as value:
            if item.optional_vars is not None:
                self._store(item.optional_vars, value)
            interruption = self._attempt(node.body)
        if interruption is not None:
            raise interruption

    def _take_turns(self, node: ast.With, turns: Turns, target: ast.expr | None) -> None:
        if target is not None and not isinstance(target, ast.Name):
            raise Refusal("loops with more than one name")
        name, body = target.id if target else "", Block()
        count, header = loops.endless_counter(name or "turn", body)
        self.scope.names.pop(name, None)
        with self._loop(node, body, header):
            self.build.add(Break(self.build.location, scalar.truth(turns.advance())))
            self.scope.names[name] = count
            self._run(node.body)

    def _attempt(self, body: list[ast.stmt]) -> BaseException | None:
        """A manager must end as usual after a `return`, and must not swallow a mistake."""
        try:
            self._run(body)
        except BaseException as interruption:
            return interruption
        return None
