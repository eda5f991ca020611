"""Groups what went wrong in many operators, so that the cause which stops most of them is seen first."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence

from asctwin.sweep.results.outcomes import Result

_MOST_NAMED = 5
# The first of these that an error has says most about it.
_TELLING_LINES = (
    r"^asctwin: (.* (?:not supported yet|part of opbase))",
    r"\berror: (.*)",
    r"(undefined reference to .*)",
    r"(.+)",
)


def _cause_of(result: Result) -> str:
    if result.failed_outcomes:
        outcome = result.failed_outcomes[0]
        return next((one.kind for one in outcome.findings if one.severity == "error"), outcome.verdict.value)
    found = (re.search(pattern, result.error, re.MULTILINE) for pattern in _TELLING_LINES)
    # One cause must not look like many for the names of the operators that it stops.
    return next((one[1].replace(result.name, "NAME") for one in found if one), result.status)


def by_count(results: Sequence[Result]) -> str:
    """Empty if all have passed."""
    stopped: dict[str, list[str]] = defaultdict(list)
    for result in results:
        if result.exit_status:
            stopped[_cause_of(result)].append(result.name)
    lines = []
    for cause, names in sorted(stopped.items(), key=lambda item: (-len(item[1]), item[0])):
        lines.append(f"{len(names):5}  {cause}")
        lines.append(f"       {', '.join(names[:_MOST_NAMED])}{', ...' * (len(names) > _MOST_NAMED)}")
    return "\n".join(["causes, by the number of operators:", *lines]) if lines else ""
