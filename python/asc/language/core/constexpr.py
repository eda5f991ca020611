"""Values that are known at compile time."""

from __future__ import annotations

from typing import Any, Generic, TypeVar

from asc.language.core.value import Value, describe

T_co = TypeVar("T_co", covariant=True)


class ConstExpr(Generic[T_co]):
    """As an annotation, bakes a parameter into the kernel, which is then compiled once for each value that it gets."""

    def __init__(self, value: T_co | ConstExpr[T_co]) -> None:
        self.value: T_co = ConstExpr.unwrap(value)

    def __repr__(self) -> str:
        return f"ConstExpr({self.value!r})"

    @staticmethod
    def unwrap(obj: Any) -> Any:
        return obj.value if isinstance(obj, ConstExpr) else obj


def static_assert(test: object, message: str | None = None) -> None:
    """Stops the compilation unless `test` holds. A kernel's `assert` does the same.

    Ascend C: static_assert

    Parameters:
        test: A condition.
        message: What the error says.

    Limits:
        The condition must be known at compile time.
    """
    if isinstance(test, Value):
        raise TypeError(f"an assertion must be known at compile time, but is {describe(test)}")
    if not ConstExpr.unwrap(test):
        raise AssertionError("assertion failed" if message is None else f"assertion failed: {message}")
