"""Holds the results of one launch against what is expected of them."""

from __future__ import annotations

import functools
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from asctwin.sweep.worker import comparison, values
from asctwin.sweep.worker.comparison import Comparison, Tolerance
from asctwin.sweep.worker.operands import Tensor

Arrays = list[Any]
"""An array, None or a list of arrays for each input; or an array or None for each result."""

_ENOUGH_ELEMENTS, _MOST_DRAWS = 64, 16
_NUDGES, _NOISE_FACTOR = 3, 4


@dataclass
class Judgement:
    complaint: str = ""
    """Empty if all results match."""
    result: int = 0
    """The number of the result that is wrong."""
    comparison: Comparison | None = None
    """None if the shapes differ."""
    has_other_size: bool = False
    largest_errors: dict[str, float] = field(default_factory=dict)


class Judge:
    def __init__(
        self, inputs: Arrays, draw_inputs: Callable[[int], Arrays], expect: Callable[[Arrays], Arrays]
    ) -> None:
        """`draw_inputs` gives other values for the same case. `expect` gives nothing for inputs that it refuses."""
        self._inputs, self._expect = inputs, expect
        self._drawn = functools.cache(lambda number: expect(draw_inputs(number)))

    def judge(self, results: Sequence[Tensor], expected: Arrays, tolerances: Mapping[str, Tolerance]) -> Judgement:
        judgement = Judgement()
        for number, (got, wanted) in enumerate(zip(results, expected)):
            if wanted is None:
                continue
            if not comparison.is_same_shape(got.array.shape, wanted.shape):
                shapes = f"the shape {list(got.array.shape)}, but the reference's is {list(wanted.shape)}"
                return Judgement(f"{got.label} has {shapes}", number, has_other_size=wanted.size != got.array.size)
            compared = self._compare(got, wanted, number, tolerances[got.parameter])
            if compared.first_wrong is not None:
                return Judgement(f"{got.element(compared.first_wrong)} {compared.complaint}", number, compared)
            errors = judgement.largest_errors
            errors[got.parameter] = max(errors.get(got.parameter, 0), compared.largest_error)
        return judgement

    def _compare(self, got: Tensor, wanted: Any, number: int, tolerance: Tolerance) -> Comparison:
        if not comparison.is_wide_float(got.type):
            return comparison.compare_steps(got.array, wanted, got.type, tolerance)
        compare = functools.partial(comparison.compare_floats, got.array, wanted, got.type, tolerance)
        magnitude = comparison.magnitude_of(comparison.widened(wanted))
        compared = compare(magnitude)
        if compared.first_wrong is None or tolerance.atol is not None:
            return compared
        # These two take further calls of the reference, so they are only worked out for a result that seems wrong.
        return compare(max(magnitude, self._usual_magnitude(wanted, number)), self._noise(got, wanted, number))

    def _usual_magnitude(self, wanted: Any, number: int) -> float:
        """A few values may be small by chance, and then say nothing of the size of their terms."""
        draws = range(1, min(_ENOUGH_ELEMENTS // wanted.size, _MOST_DRAWS) + 1)
        others = [comparison.widened(one) for draw in draws for one in _result_of(self._drawn(draw), number)]
        return comparison.magnitude_of(np.concatenate(others)) if others else 0

    def _noise(self, got: Tensor, wanted: Any, number: int) -> Any:
        """How far each expected value moves if the inputs are rounded differently. No kernel can do much better."""
        generator, finest = np.random.default_rng(0), values.epsilon(got.array.dtype)

        def nudged(value: Any) -> Any:
            if isinstance(value, list):
                return list(map(nudged, value))
            is_fine = value is not None and comparison.is_wide_float(value.dtype.name)
            return values.nudged(value, generator) if is_fine and values.epsilon(value.dtype) <= finest else value

        noise = np.zeros(wanted.size)
        for _ in range(_NUDGES):
            for other in _result_of(self._expect(nudged(self._inputs)), number):
                if other.size == wanted.size:
                    with np.errstate(all="ignore"):
                        moved = np.abs(comparison.widened(other) - comparison.widened(wanted))
                    noise = np.maximum(noise, np.nan_to_num(moved, posinf=0))
        return _NOISE_FACTOR * noise + float(np.median(noise))


def _result_of(results: Arrays, number: int) -> Arrays:
    return [one for one in results[number : number + 1] if one is not None]


def digest_of(expected: Arrays) -> int:
    """Tells whether two cases have the same expected results."""
    arrays = (np.ascontiguousarray(one).view(np.uint8) for one in expected if one is not None)
    return functools.reduce(lambda digest, array: zlib.crc32(array.data, digest), arrays, 0)


def with_settings(usual: Tolerance, *settings: Mapping[str, Any]) -> Tolerance:
    """Later settings win. Steps that are asked for hold for every element, unless a share is given too."""
    for one in settings:
        usual = replace(replace(usual, share=1) if "steps" in one else usual, **one)
    return usual
