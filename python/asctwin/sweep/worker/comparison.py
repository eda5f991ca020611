"""Whether a result is close enough to the reference's."""

from __future__ import annotations

import itertools
import math
import operator
from dataclasses import dataclass
from typing import Any, NamedTuple

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from asctwin._arrays import DTYPES
from asctwin.sweep.worker.values import is_float

# The relative tolerance, and the absolute one for results of about 1. They leave room for a few roundings in the type
# itself, and for sums in another order.
_FLOATS = {
    "float64": (1e-9, 1e-9),
    "complex128": (1e-9, 1e-9),
    "float32": (1e-4, 1e-5),
    "complex64": (1e-4, 1e-5),
    "float16": (4e-3, 2e-3),
    "bfloat16": (2e-2, 1e-2),
}
_QUANTISED = ("int4", "int8", "uint8", "int16", "hifloat8")
_USUAL_SHARE = 0.01
# By chance alone, the signs of errors add up to this many standard deviations in one case of 15,000.
_DEVIATIONS_OF_A_BIAS = 4
# A right kernel may break all exact ties the other way. With bfloat16 inputs, up to this share of its results are such.
_SHARE_OF_TIES = 0.005


@dataclass(frozen=True)
class Tolerance:
    rtol: float = 0
    atol: float | None = None
    """None makes it follow the magnitude of the expected values."""
    steps: int = 0
    """For integers and floats of up to 8 bits: how many of the type's values an element may be away."""
    share: float = 0
    """Of the elements that may be that far away."""
    biased: bool = False
    """Whether those may lean to one side."""


def usual_tolerance(type_name: str, comes_from_floats: bool) -> Tolerance:
    if type_name in _FLOATS:
        return Tolerance(_FLOATS[type_name][0])
    is_rounded = comes_from_floats and (type_name in _QUANTISED or is_float(type_name))
    return Tolerance(steps=1, share=_USUAL_SHARE) if is_rounded else Tolerance()


def is_wide_float(type_name: str) -> bool:
    return type_name in _FLOATS


def is_same_shape(got: tuple[int, ...], expected: tuple[int, ...]) -> bool:
    """References often leave out axes of length 1 or join neighbouring axes, which moves no element."""
    if 0 in got or 0 in expected:
        return 0 in got and 0 in expected
    first, second = ({1, *itertools.accumulate(shape, operator.mul)} for shape in (got, expected))
    return max(first) == max(second) and (first <= second or second <= first)


def widened(array: NDArray[Any]) -> NDArray[Any]:
    with np.errstate(all="ignore"):
        return array.ravel().astype(np.complex128 if array.dtype.kind == "c" else np.float64)


def magnitude_of(values: NDArray[Any]) -> float:
    """One that a quarter of the values exceed. Zeros say nothing of how large the terms of a result were."""
    sizes = np.abs(values[:: values.size // 65536 | 1])
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    return float(np.quantile(sizes, 0.75, method="higher")) if sizes.size else 0


class Comparison(NamedTuple):
    largest_error: float
    first_wrong: int | None = None
    complaint: str = ""
    """It goes on from the name of the first wrong element."""
    is_outside_domain: bool = False
    """Wherever the two differ, the expected value is not finite."""
    is_wrongly_infinite: bool = False
    """The first wrong element is an infinity or a NaN."""


def compare_floats(
    got: NDArray[Any], expected: NDArray[Any], type_name: str, tolerance: Tolerance, magnitude: float, noise: Any = 0
) -> Comparison:
    """`noise` is what each element may be off by on top of the tolerance."""
    with np.errstate(all="ignore"):
        # Rounded as a result is, so that what overflows the type is infinite on both sides.
        got, expected = got.ravel(), expected.ravel().astype(got.dtype)
        atol = tolerance.atol
        if atol is None:
            limits = ml_dtypes.finfo(got.dtype)  # type: ignore[no-untyped-call]
            # The chip may flush the subnormal numbers of types that have float32's range.
            least = limits.smallest_subnormal if type_name == "float16" else limits.smallest_normal
            atol = _FLOATS[type_name][1] * (magnitude or 1) + float(least)
        left, right = widened(got), widened(expected)
        errors, is_finite = np.abs(left - right), np.isfinite(right)
        is_right = is_finite & (errors <= atol + tolerance.rtol * np.abs(right) + noise)
        is_right |= (left == right) | (np.isnan(left) & np.isnan(right))
    largest = float(np.max(errors, initial=0, where=np.isfinite(errors)))
    if is_right.all():
        return Comparison(largest)
    wrong = np.flatnonzero(~is_right)
    first = int(next(iter(wrong[is_finite[wrong]]), wrong[0]))
    complaint = (
        f"is {got[first]}, but should be {expected[first]}; {len(wrong)} of {got.size} elements are wrong "
        f"(tolerance: {atol:.3g} + {tolerance.rtol:g} * |expected|)"
    )
    return Comparison(largest, first, complaint, not is_finite[first], not np.isfinite(left[first]))


def compare_steps(got: NDArray[Any], expected: NDArray[Any], type_name: str, tolerance: Tolerance) -> Comparison:
    """For integers, and for floats so narrow that one rounding is a large error."""
    got, expected = got.ravel(), expected.ravel()
    if is_float(type_name) or type_name == "hifloat8":
        # A reference gives the values, or their bits, or the same type from another library.
        with np.errstate(all="ignore"):
            expected = expected.view(got.dtype) if expected.itemsize == 1 else expected.astype(got.dtype)
    elif not tolerance.steps and got.dtype.kind in "iu" and expected.dtype.kind in "iu":
        # NumPy and PyTorch add integers up in a wider type, and exact arithmetic in the output's own type wraps.
        expected = expected.astype(got.dtype) if expected.itemsize > got.itemsize else expected
    left, right = _ordinals(got, type_name), _ordinals(expected, type_name)
    differing = np.flatnonzero(left != right)
    errors = left[differing].astype(np.longdouble) - right[differing].astype(np.longdouble)
    if not len(differing):
        return Comparison(0)
    far = differing[~(np.abs(errors) <= tolerance.steps)]
    # The second sum tells truncation, whose errors cancel between positive and negative values.
    lean = max(abs(np.sign(errors).sum()), abs(np.sign(errors * right[differing].astype(np.longdouble)).sum()))
    count = f"{len(differing)} of {got.size} elements differ by up to {tolerance.steps}"
    if len(far):
        why = f"{len(far)} of {got.size} elements are wrong (tolerance: {tolerance.steps or 'none'})"
    elif len(differing) > (allowed := tolerance.share * got.size) + 2 * math.sqrt(allowed) + 1:
        why = f"{count}, which rounding explains in only {tolerance.share:.0%} of them"
    elif not tolerance.biased and lean > max(_DEVIATIONS_OF_A_BIAS * len(differing) ** 0.5, _SHARE_OF_TIES * got.size):
        why = f"{count}, nearly all to the same side, as if they were rounded by another rule"
    else:
        return Comparison(float(np.abs(errors).max()))
    first = int(far[0] if len(far) else differing[0])
    return Comparison(math.inf, first, f"is {got[first]}, but should be {expected[first]}; {why}")


def _ordinals(values: NDArray[Any], type_name: str) -> NDArray[Any]:
    """Numbers in which neighbouring values of the type differ by one."""
    if not is_float(type_name):
        return values.astype(np.int8) if values.dtype == DTYPES["int4"] else values
    bits = values.view(np.uint8).astype(np.int16)
    sign = 0 if type_name == "float8_e8m0" else 8 if type_name.startswith("float4") else 128
    return np.where(bits & sign, -(bits & (sign - 1)), bits)
