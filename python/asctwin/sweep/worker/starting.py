"""Starts the processes of workers. Importing NumPy takes as long as a small compile, so some can start early."""

from __future__ import annotations

import ctypes
import os
import signal
import subprocess
import sys
import tempfile
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import IO, Any, NamedTuple

_START = "import sys; sys.path[:] = sys.argv[2:]; from asctwin.sweep.worker.starting import run; run(int(sys.argv[1]))"
_PR_SET_PDEATHSIG = 1


class Started(NamedTuple):
    """It waits for its environment, and then serves."""

    process: subprocess.Popen[bytes]
    connection: Connection[Any, Any]
    output: IO[bytes]


_waiting: list[Started] = []


def _start() -> Started:
    output = tempfile.TemporaryFile()
    connection, workers_end = Pipe()
    with workers_end:
        process = subprocess.Popen(
            [sys.executable, "-c", _START, str(workers_end.fileno()), str(Path(__file__).parents[3]), *sys.path],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            pass_fds=[workers_end.fileno()],
            start_new_session=True,
        )
    return Started(process, connection, output)


def start_ahead(count: int) -> None:
    """Those that nobody takes end with the calling thread."""
    _waiting.extend(_start() for _ in range(count))


def take() -> Started:
    try:
        return _waiting.pop()
    except IndexError:
        return _start()


def run(descriptor: int) -> None:
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    os.set_inheritable(descriptor, False)
    connection: Connection[Any, Any] = Connection(descriptor)
    # NumPy comes before the native module, since a conda NumPy brings the newer libstdc++ that its PyTorch needs.
    import ml_dtypes  # noqa: F401

    # The native module reads its settings as it loads.
    os.environ.update(connection.recv())
    from asctwin.sweep.worker.server import serve

    serve(connection)
