"""What the trace of a launch's accesses to global memory says about a case."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

_CACHE_LINE = 64
_MOST_WRITERS = 3


class Access(NamedTuple):
    start: int
    end: int
    is_write: bool
    core: int
    place: str


def is_read_as_scalar(start: int, size: int, accesses: Sequence[Access]) -> bool:
    """The kernel reads the start of the tensor, and nothing past its first cache line."""
    reached = [one.end for one in accesses if one.start < start + size and one.end > start]
    return bool(reached) and size > _CACHE_LINE and max(reached) <= start + _CACHE_LINE


def who_wrote(address: int, accesses: Sequence[Access]) -> str:
    writes = [one for one in accesses if one.is_write]
    writers = dict.fromkeys(f"core {one.core} at {one.place}" for one in writes if one.start <= address < one.end)
    if writers:
        return f"it was written by {' and by '.join(list(writers)[:_MOST_WRITERS])}"
    if not writes:
        return "no core wrote it"
    nearest = min(writes, key=lambda one: (min(abs(address - one.end + 1), abs(one.start - address)), one.core))
    return f"no core wrote it; the nearest write is that of core {nearest.core} at {nearest.place}"
