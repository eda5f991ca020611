"""Whether a result is close enough to the reference's."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from asctwin.sweep.values import is_float


class Tolerance(NamedTuple):
    rtol: float = 0
    atol: float = 0

    def __str__(self) -> str:
        return f"{self.atol:g} + {self.rtol:g} * |expected|" if any(self) else "none"


# Room for a few roundings in the type itself, and for sums in another order. Types that are not here must be exact.
TOLERANCES = {
    "float64": Tolerance(1e-9, 1e-9),
    "complex128": Tolerance(1e-9, 1e-9),
    "float32": Tolerance(1e-4, 1e-5),
    "complex64": Tolerance(1e-4, 1e-5),
    "float16": Tolerance(4e-3, 2e-3),
    "bfloat16": Tolerance(2e-2, 1e-2),
}


def tolerance_for(output_type: str, all_types: Iterable[str]) -> Tolerance:
    """A float32 result of float16 inputs may have been through float16."""
    if output_type not in TOLERANCES:
        return Tolerance()
    return max(TOLERANCES.get(name, Tolerance()) for name in all_types)


def is_same_shape(got: tuple[int, ...], expected: tuple[int, ...]) -> bool:
    """Operators often give a scalar the shape [1]."""
    return (got or (1,)) == (expected or (1,))


class Difference(NamedTuple):
    wrong: int
    first: int
    got: Any
    expected: Any


def compare(got: NDArray[Any], expected: NDArray[Any], type_name: str, tolerance: Tolerance) -> Difference | None:
    """The two have as many elements."""
    got, expected = got.ravel(), expected.ravel()
    if got.itemsize == expected.itemsize == 1 and is_float(type_name) and expected.dtype.kind in "iu":
        got, expected = got.view(np.uint8), expected.view(np.uint8)  # The reference gives the bits.
    with np.errstate(all="ignore"):
        if is_float(type_name) or any(tolerance):
            # Rounded as a result is, so that what overflows the type is infinite on both sides.
            wide = np.complex128 if got.dtype.kind == "c" else np.float64
            expected = expected.astype(got.dtype) if is_float(type_name) else expected
            is_right = np.isclose(got.astype(wide), expected.astype(wide), *tolerance, equal_nan=True)
        else:
            is_right = got == expected
    wrong = np.flatnonzero(~is_right)
    return Difference(len(wrong), int(wrong[0]), got[wrong[0]], expected[wrong[0]]) if len(wrong) else None
