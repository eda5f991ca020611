"""A process for each operator, so that a crash or a hang ends one case and not the run."""

from __future__ import annotations

import contextlib
import ctypes
import os
import pickle
import select
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import IO, Any

import asctwin
from asctwin._errors import Error
from asctwin.sweep.options import Target

_START = "import sys; sys.path[:] = [*sys.argv[1:]]; from asctwin.sweep.worker import serve; serve()"
# A kernel's own limit says where each core is, so that one should come first.
_GRACE_SECONDS = 5
# Loading covers importing a framework. Compiling is not part of any other limit.
_LOADING_SECONDS, _COMPILING_SECONDS = 120, 900
_PR_SET_PDEATHSIG = 1


class WorkerLost(Exception):
    def __init__(self, message: str, has_timed_out: bool) -> None:
        super().__init__(message)
        self.has_timed_out = has_timed_out


class Worker:
    """Starts again after it is lost."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self._process: subprocess.Popen[bytes] | None = None
        self._reference: Path | None = None

    def names(self) -> list[str]:
        """Of the source's operators."""
        return list(self._ask(_LOADING_SECONDS, "names"))

    def signature(self) -> Any:
        return self._ask(_LOADING_SECONDS, "signature")

    def use_reference(self, path: Path | None) -> None:
        self._reference = None
        self._ask(_LOADING_SECONDS, "use_reference", path)
        self._reference = path

    def run(self, entry: dict[str, Any], is_traced: bool = False) -> Any:
        if self._process is None:
            self.use_reference(self._reference)
        return self._ask((self.target.options.timeout + _GRACE_SECONDS) * (1 + is_traced), "run", entry, is_traced)

    def close(self) -> None:
        if process := self._process:
            self._process = None
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.communicate()
            self._output.close()

    def _start(self) -> subprocess.Popen[bytes]:
        options = self.target.options
        settings = {"ASCTWIN_TIMEOUT": str(options.timeout), "ASCTWIN_CHECK": "off", "ASCTWIN_REPORT": ""}
        settings |= {"ASCTWIN_SUPPRESS": ",".join(options.suppress)} if options.suppress else {}
        paths = [str(Path(asctwin.__file__).parents[1]), *sys.path]
        self._output = tempfile.TemporaryFile()
        return subprocess.Popen(
            [sys.executable, "-c", _START, *paths],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._output,
            env=os.environ | settings,
            start_new_session=True,
        )

    def _ask(self, seconds: float, method: str, *arguments: object) -> Any:
        process = self._process = self._process or self._start()
        assert process.stdin and process.stdout
        try:
            pickle.dump((self.target, method, arguments), process.stdin)
            process.stdin.flush()
            if not _answers_within(process.pid, process.stdout, seconds):
                self.close()
                raise WorkerLost(
                    f"it did not end within {seconds:g} s; the time goes to host code, not to the kernel", True
                )
            succeeded, answer = pickle.load(process.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            status = process.wait()
            self._output.seek(max(self._output.seek(0, os.SEEK_END) - 2000, 0))
            printed = self._output.read().decode(errors="replace").strip()
            self.close()
            ending = f"was ended by a signal: {signal.strsignal(-status)}" if status < 0 else f"exited with {status}"
            raise WorkerLost(f"its process {ending}\n{printed}".strip(), False) from None
        if not succeeded:
            raise Error(answer)
        return answer


def _answers_within(pid: int, answers: IO[bytes], seconds: float) -> bool:
    give_up = time.monotonic() + seconds + _COMPILING_SECONDS
    while seconds > 0 and time.monotonic() < give_up:
        if select.select([answers], [], [], 0.5)[0]:
            return True
        seconds -= 0 if _is_compiling(pid) else 0.5
    return False


def _is_compiling(pid: int) -> bool:
    """It has a child, or waits for the lock of a cache entry that another process is making."""
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            if int(stat.read_bytes().rpartition(b")")[2].split()[1]) == pid:
                return True
    with contextlib.suppress(OSError):
        return any("->" in line and str(pid) in line.split() for line in Path("/proc/locks").read_text().splitlines())
    return False


def serve() -> None:
    # First, since a conda NumPy brings the newer libstdc++ that its PyTorch needs.
    import numpy  # noqa: F401

    from asctwin import _native
    from asctwin.sweep.runner import Runner

    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    # Kernels and references print, and may read.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    runner = None
    while requests.peek(1):
        target, method, arguments = pickle.load(requests)
        try:
            if method == "names":
                options = target.options
                answer = True, _native.Operator.names_in(target.source, options.soc, options.includes, options.debug)
            else:
                runner = runner or Runner(target)
                answer = True, getattr(runner, method)(*arguments)
        except (Error, MemoryError) as error:
            answer = False, str(error)  # type: ignore[assignment]
        pickle.dump(answer, answers)
        answers.flush()
