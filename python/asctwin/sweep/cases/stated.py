"""Holds the sweep to the cases that the user has stated: each of them must run, and pass."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator
from dataclasses import replace

from asctwin.sweep.cases import sizes
from asctwin.sweep.cases.model import MAX_ELEMENTS, Case, Family, Types, described
from asctwin.sweep.results.outcomes import Outcome, Verdict

_PLAIN_LENGTHS = (64, 1)


class StatedEntry:
    """An entry states a case for each choice of its attributes and listed sizes.

    The sizes that it leaves open are the sweep's own choice, so the operator may refuse some of those.
    """

    def __init__(self, name: str, family: Family, types: Types) -> None:
        self._name, self._family = name, family
        self._unshown = {self._key(variant): variant for variant in sizes.variants_of(family, types)}
        self._why_not: dict[str, str] = {}
        self._good_lengths: list[dict[str, int]] = []

    def note(self, case: Case, outcome: Outcome) -> None:
        lengths = {name: case.sizes[name] for name in self._family.open_names()}
        if 0 in lengths.values():
            return
        if outcome.verdict is Verdict.PASSED or outcome.verdict.is_failure:
            self._unshown.pop(self._key(case), None)
            self._good_lengths = [lengths, *self._good_lengths[:1]]
        else:
            reason = f"{described(case.entry())} was {outcome.verdict.value}: {outcome.message}"
            self._why_not.setdefault(self._key(case), reason)

    def further_cases(self) -> Iterator[Case]:
        """The sweep may have given a choice only sizes that the operator refuses, so it gets some ordinary ones too."""
        if names := self._family.open_names():
            for lengths in [*self._good_lengths, *(dict.fromkeys(names, length) for length in _PLAIN_LENGTHS)]:
                resized = [replace(variant, sizes=variant.sizes | lengths) for variant in self._unshown.values()]
                yield from (case for case in resized if case.elements() <= MAX_ELEMENTS)

    def gaps(self) -> list[str]:
        reasons = [self._why_not.get(key) or self._why_dropped(variant) for key, variant in self._unshown.items()]
        if (count := self._family.choice_count()) > sizes.MOST_VARIANTS:
            reasons.append(f"all but {sizes.MOST_VARIANTS} of its {count} choices were dropped; split it")
        return [f"{self._name}: {reason}" for reason in reasons]

    def _key(self, case: Case) -> str:
        return json.dumps([case.attributes, {name: case.sizes[name] for name in self._family.sizes}])

    def _why_dropped(self, variant: Case) -> str:
        smallest = replace(variant, sizes=variant.sizes | dict.fromkeys(self._family.open_names(), 1))
        if math.isinf(elements := smallest.elements()):
            return f"the sizes {variant.sizes} were dropped, since a formula divides by zero or gives a negative length"
        rule = f"a tensor may have {MAX_ELEMENTS} elements, but one has {elements}"
        return f"{described(smallest.entry())} was dropped: {rule}"
