"""Makes a failing case smaller, for as long as it fails in the same way."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import replace

from asctwin.sweep import sizes
from asctwin.sweep.cases import Case, Signature

_SECONDS = 10
_LADDER = sorted({1, 2, 3, 4, 5, *sizes.around(*(1 << power for power in range(3, 24)))})


def shrunk(case: Case, signature: Signature, fails: Callable[[Case], bool]) -> Case:
    deadline = time.monotonic() + _SECONDS

    def still_fails(candidate: Case) -> bool:
        return time.monotonic() < deadline and candidate.elements() <= case.elements() and fails(candidate)

    chips = [(sizes.SMALL_CORES, sizes.small_ub(signature)), (sizes.SMALL_CORES, 0), (case.cores, case.ub), (0, 0)]
    free = [name for name in case.sizes if name in case.family.open_names()]
    best = case
    for name in sorted(free, key=lambda name: -case.sizes[name]) * min(len(free), 2):
        # A smaller chip reaches the same path with fewer elements.
        for cores, ub in dict.fromkeys(chips):
            best = _smallest(replace(best, cores=cores, ub=ub), name, still_fails) or best
    # The less is pretended, the better.
    plainer = (replace(best, cores=0, ub=0), replace(best, ub=0))
    return next((one for one in plainer if one != best and still_fails(one)), best)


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
