"""What the command shows while it runs."""

from __future__ import annotations

import itertools
import os
import shutil
import signal
import sys
import threading
import time
from typing import TextIO

from asctwin.sweep.results import reports
from asctwin.sweep.results.outcomes import Result

_SECONDS_ON_A_TERMINAL, _SECONDS_IN_A_LOG = 0.2, 10


def _write(stream: TextIO, text: str) -> None:
    try:
        print(text, end="", file=stream, flush=True)
    except BrokenPipeError:
        # The reader has left, as `head` does. Any other program would be ended by the signal.
        os._exit(128 + signal.SIGPIPE)


class Screen:
    """A terminal gets a progress bar below what is printed. A log gets a line now and then."""

    def __init__(self, sources: list[str]) -> None:
        self._shares = dict.fromkeys(sources, 0.0)
        self._doing = ""
        self._has_failed = False
        self._finished = itertools.count(1)
        self._lock = threading.Lock()
        self._is_live = sys.stderr.isatty()
        self._closed = threading.Event()
        threading.Thread(target=self._show_progress, daemon=True).start()

    def advance(self, source: str, share: float, doing: str) -> None:
        self._shares[source], self._doing = share, doing or self._doing

    def finish(self, source: str, results: list[Result]) -> None:
        """Where there are many operators, each gets a line as it ends."""
        names_chips = len({result.soc for result in results if result.soc}) > 1
        lines = [text + "\n" * ("\n" in text) for result in results for text in reports.details(result, names_chips)]
        self.advance(source, 1, "")
        if len(self._shares) > 1:
            count = f"[{next(self._finished)}/{len(self._shares)}]"
            lines = [f"{count} {source}: {', '.join(one.status for one in results)}", *lines]
        if lines:
            self.say("\n".join(lines))

    def tell_first_failure(self, text: str) -> None:
        """Someone who has just edited a kernel need not wait for the rest. It is told again with the results."""
        with self._lock:
            if not self._has_failed:
                self._has_failed = True
                self._draw("")
                _write(sys.stderr, f"asctwin: first failure: {text}\n")

    def say(self, text: str) -> None:
        with self._lock:
            self._draw("")
            _write(sys.stdout, f"{text}\n")

    def close(self) -> None:
        with self._lock:
            self._closed.set()

    def _show_progress(self) -> None:
        started = time.monotonic()
        while not self._closed.wait(_SECONDS_ON_A_TERMINAL if self._is_live else _SECONDS_IN_A_LOG):
            done = sum(self._shares.values()) / max(len(self._shares), 1)
            state = f"{done:.0%} after {time.monotonic() - started:.0f} s: {self._doing}"
            with self._lock:
                if self._is_live and not self._closed.is_set():
                    self._draw(f"[{'#' * int(done * 20):<20}] {state}")
                elif not self._closed.is_set():
                    _write(sys.stderr, f"asctwin: {state}\n")

    def _draw(self, line: str) -> None:
        if self._is_live:
            _write(sys.stderr, f"\r{line[: shutil.get_terminal_size().columns - 1]}\x1b[K")
