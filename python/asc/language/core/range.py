"""What a kernel's `for` can run over."""

from __future__ import annotations

import builtins
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from asc.language.core import scalar
from asc.language.core.constexpr import ConstExpr
from asc.language.core.scalar import Scalar
from asc.language.core.value import describe


class range:
    """A loop that runs in the kernel. There, the built-in `range` is the same.

    Ascend C: for

    Parameters:
        bounds: The stop; or the start and the stop; or those and the step. Each is an integer, read once.

    Limits:
        The index is an int32, or an int64 if a bound is wider than that. It cannot be used after the loop.
    """

    def __init__(self, *bounds: int | Scalar) -> None:
        name = type(self).__name__
        values: list[Any] = [ConstExpr.unwrap(bound) for bound in bounds]
        if not 1 <= len(values) <= 3:
            raise TypeError(f"{name} takes 1 to 3 arguments, but got {len(values)}")
        for value in values:
            scalar.index(value, f"an argument of {name}")
        self.start, self.stop, self.step = [0, *values, 1] if len(values) == 1 else [*values, 1][:3]
        if not isinstance(self.step, Scalar) and self.step == 0:
            raise ValueError(f"the step of {name} must not be 0")

    def __iter__(self) -> Iterator[int]:
        return iter(builtins.range(self.start, self.stop, self.step))


class static_range(range):
    """A loop that is unrolled, so that its index is a constant in each turn.

    Ascend C: the body, once for each index

    Parameters:
        bounds: As for `range`.

    Limits:
        The bounds must be known at compile time. A whole kernel may have 50,000 steps.
    """

    def __init__(self, *bounds: int) -> None:
        super().__init__(*bounds)
        for bound in (self.start, self.stop, self.step):
            if isinstance(bound, Scalar):
                raise TypeError(f"static_range needs bounds that are known at compile time, but has {describe(bound)}")


class Turns(NamedTuple):
    """A loop that is written as `with ... as count`."""

    advance: Callable[[], Scalar]
    """Emits the start of a turn, and gives whether there is one."""
