"""Times a worker as an idle machine would, so that a busy one gives the same verdict."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path

# A thread in one of these states would go on if the machine let it.
_READY = b"RDT"
# These count from the field after a process's name in /proc/PID/stat.
_STATE, _SESSION, _PROCESSOR_TIMES = 0, 3, slice(11, 15)


def _fields(stat: Path) -> list[bytes]:
    """Empty if the process or thread has ended."""
    with contextlib.suppress(OSError):
        return stat.read_bytes().rpartition(b")")[2].split()
    return []


class SessionClock:
    """Of a process that leads a session, with all that it has started."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._used: float | None = None
        self.has_children = False

    def idle_machine_seconds(self, real_seconds: float) -> float:
        """How long an idle machine would have taken for what has been done since the last call."""
        processes = {stat.parent: _fields(stat) for stat in Path("/proc").glob("[0-9]*/stat")}
        members = {folder: own for folder, own in processes.items() if own and int(own[_SESSION]) == self._pid}
        self.has_children = len(members) > 1
        before = self._used
        self._used = sum(int(ticks) for own in members.values() for ticks in own[_PROCESSOR_TIMES]) / os.sysconf(
            "SC_CLK_TCK"
        )
        ready = 0
        for folder in members:
            with contextlib.suppress(OSError):
                ready += sum(own[_STATE] in _READY for own in map(_fields, folder.glob("task/*/stat")) if own)
        if ready == 0:
            return real_seconds
        return 0 if before is None else max(self._used - before, 0) / min(ready, len(os.sched_getaffinity(0)))

    def waits_for_a_lock(self) -> bool:
        with contextlib.suppress(OSError):
            locks = Path("/proc/locks").read_text().splitlines()
            return any("->" in line and str(self._pid) in line.split() for line in locks)
        return False
