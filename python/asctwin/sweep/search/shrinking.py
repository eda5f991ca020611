"""Makes a failing case smaller, for as long as it fails in the same way."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import replace

from asctwin.sweep.cases import sizes
from asctwin.sweep.cases.model import Case, Signature

# A limit of time would give a busy machine another result.
_MOST_TRIES, _MOST_ELEMENTS = 300, 1 << 24
_LADDER = sorted({1, 2, 3, 4, 5, *sizes.around(*(1 << power for power in range(3, 24)))})


def shrunk(case: Case, signature: Signature, fails: Callable[[Case], bool]) -> Case:
    tries, elements = itertools.count(), 0.0

    def still_fails(candidate: Case) -> bool:
        nonlocal elements
        if candidate.elements() > case.elements() or next(tries) >= _MOST_TRIES or elements > _MOST_ELEMENTS:
            return False
        elements += candidate.elements()
        return fails(candidate)

    best = case
    if case.origin and still_fails(usual := replace(case, attributes=case.origin.attributes)):
        best = usual
    chips = [(sizes.SMALL_CORES, sizes.small_ub(signature)), (sizes.SMALL_CORES, 0), (case.cores, case.ub), (0, 0)]
    free = case.family.open_names()
    for name in sorted(free, key=lambda name: -case.sizes[name]) * min(len(free), 2):
        # A smaller chip reaches the same path with fewer elements.
        for cores, ub in dict.fromkeys(chips):
            best = _smallest(replace(best, cores=cores, ub=ub), name, still_fails) or best
    # The less is pretended, the better.
    plainer = (replace(best, cores=0, ub=0), replace(best, ub=0))
    return next((one for one in plainer if one != best and fails(one)), best)


def _smallest(case: Case, name: str, fails: Callable[[Case], bool]) -> Case | None:
    """Climbs a ladder of sizes to the first that fails, and then halves the last step."""
    passing = 0
    for failing in (size for size in _LADDER if size < case.sizes[name]):
        if fails(case.resized(name, failing)):
            break
        passing = failing
    else:
        return None
    while failing - passing > 1:
        middle = (passing + failing) // 2
        passing, failing = (passing, middle) if fails(case.resized(name, middle)) else (middle, failing)
    return case.resized(name, failing)
