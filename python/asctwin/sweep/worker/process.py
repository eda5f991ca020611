"""A process for each operator, so that a crash or a hang ends one case and not the run."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from asctwin._errors import Error
from asctwin.sweep.options import Options, Target
from asctwin.sweep.references.names import ReferenceName
from asctwin.sweep.worker import starting
from asctwin.sweep.worker.clock import SessionClock
from asctwin.sweep.worker.phases import Phase

# A kernel's own limit says where each core is, so that one should come first.
_GRACE_SECONDS = 5
# A reference may import a framework at its first call.
_IMPORT_SECONDS = 4
# Loading covers importing a framework. Compiling is not part of any other limit.
_LOADING_SECONDS, _COMPILING_SECONDS = 120, 900
_TICK_SECONDS = 0.5

Answer = TypeVar("Answer")


class WorkerLost(Exception):
    def __init__(self, message: str, has_timed_out: bool) -> None:
        super().__init__(message)
        self.has_timed_out = has_timed_out


class ReferenceLost(Error):
    """The reference has hung, or has ended the process."""


class SweepFailed(Error):
    """An exception that nothing has foreseen. It must not be taken for a crash or a refusal of the operator's."""


def environment_for(options: Options, recording: Path | None) -> dict[str, str]:
    """Of a process that runs an operator's code for the sweep."""
    settings = {"ASCTWIN_TIMEOUT": str(options.timeout), "ASCTWIN_CHECK": "off"}
    settings |= {"ASCTWIN_REPORT": "", "ASCTWIN_SARIF": ""}
    settings |= {"ASCTWIN_BASELINE": str(options.baseline.resolve())} if options.baseline else {}
    # On one thread, even a kernel that polls takes the same path each time.
    settings |= {"ASCTWIN_THREADS": "1", "ASCTWIN_COVERAGE_HOOKS": "1", "ASCTWIN_RECORDING": str(recording or "")}
    settings |= {"ASCTWIN_SUPPRESS": ",".join(options.suppress)} if options.suppress else {}
    settings |= {"ASCTWIN_STRICT": "1"} if options.strict else {}
    return os.environ | settings


class Worker:
    """Starts again after it is lost."""

    def __init__(self, target: Target, recording: Path | None = None) -> None:
        """If there is a `recording`, each call of an operator is added to that file."""
        self.target = target
        self._recording = recording
        self._process: subprocess.Popen[bytes] | None = None
        self._reference: ReferenceName | None = None

    def operators(self) -> list[tuple[str, list[str]]]:
        """Of the source, each with the chips to test it on. It has none if it lacks the one that was asked for."""
        return list(self._ask("operators"))

    def use_reference(self, name: ReferenceName | None) -> None:
        self._reference = None
        self._ask("use_reference", name)
        self._reference = name

    def ask(self, method: Callable[..., Answer], *arguments: object) -> Answer:
        """Calls a method of Runner in the process."""
        if self._process is None and self._reference is not None:
            self.use_reference(self._reference)
        return cast(Answer, self._ask(method.__name__, *arguments))

    def close(self) -> None:
        if process := self._process:
            self._process = None
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            self._connection.close()
            self._output.close()

    def _start(self) -> subprocess.Popen[bytes]:
        process, self._connection, self._output = starting.take()
        self._connection.send(environment_for(self.target.options, self._recording))
        return process

    def _ask(self, method: str, *arguments: object) -> Any:
        process = self._process = self._process or self._start()
        phase = message = Phase.LOADING
        try:
            self._connection.send((self.target, method, arguments))
            while isinstance(message, Phase):
                phase = message
                if not self._speaks_in_time(process, phase):
                    raise self._lost(phase, f"did not answer within {self._limit(phase):g} s", True)
                message = self._connection.recv()
        except (EOFError, ConnectionError):
            raise self._lost(phase, self._ending_of(process), False) from None
        succeeded, answer = message
        if not succeeded:
            raise answer
        return answer

    def _limit(self, phase: Phase) -> float:
        timeout = self.target.options.timeout
        limits = {Phase.OPERATOR: timeout + _GRACE_SECONDS, Phase.REFERENCE: timeout + _IMPORT_SECONDS}
        return limits.get(phase, _LOADING_SECONDS)

    def _speaks_in_time(self, process: subprocess.Popen[bytes], phase: Phase) -> bool:
        clock, seconds, compiling_seconds = SessionClock(process.pid), 0.0, 0.0
        while seconds < self._limit(phase) and compiling_seconds < _COMPILING_SECONDS:
            if self._connection.poll(_TICK_SECONDS):
                return True
            if process.poll() is not None:
                raise EOFError
            passed = clock.idle_machine_seconds(_TICK_SECONDS)
            # Outside a reference, a child is the compiler, and a lock is that of a cache entry which another is making.
            if phase is not Phase.REFERENCE and clock.has_children:
                compiling_seconds += passed
            elif phase is Phase.REFERENCE or not clock.waits_for_a_lock():
                seconds += passed
        return False

    def _ending_of(self, process: subprocess.Popen[bytes]) -> str:
        status = process.wait()
        self._output.seek(max(self._output.seek(0, os.SEEK_END) - 2000, 0))
        printed = self._output.read().decode(errors="replace").strip()
        ending = f"was ended by a signal: {signal.strsignal(-status)}" if status < 0 else f"exited with {status}"
        return f"{ending}\n{printed}".strip()

    def _lost(self, phase: Phase, what: str, has_timed_out: bool) -> Exception:
        """A reference that fails in this way says nothing about the operator."""
        self.close()
        if phase is Phase.REFERENCE:
            return ReferenceLost(
                f"{self._reference.path if self._reference else 'the reference'} {what}"
                + "; --timeout gives it longer" * has_timed_out
            )
        return WorkerLost(f"its process {what}" + "; the time goes to host code" * has_timed_out, has_timed_out)
