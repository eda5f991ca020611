"""Runs `asctwin test`, whose command line the native program has parsed."""

from __future__ import annotations

import functools
import itertools
import os
import shutil
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from asctwin._errors import Error
from asctwin.sweep import building, causes, destinations, reports
from asctwin.sweep.options import Options
from asctwin.sweep.outcomes import Result
from asctwin.sweep.session import Session, workers_for
from asctwin.sweep.settings import Settings
from asctwin.sweep.sources import Sources
from asctwin.sweep.worker import Worker


class _Screen:
    """Prints above a progress bar, which only a terminal gets."""

    def __init__(self, sources: list[str]) -> None:
        self._shares = dict.fromkeys(sources, 0.0)
        self._finished = itertools.count(1)
        self._lock = threading.Lock()
        self._is_live = sys.stderr.isatty()

    def advance(self, source: str, share: float, doing: str) -> None:
        with self._lock:
            self._shares[source] = share
            done = sum(self._shares.values()) / len(self._shares)
            self._draw(f"[{'#' * int(done * 30):<30}] {done:4.0%} {doing}")

    def finish(self, source: str, results: list[Result]) -> None:
        """Where there are many operators, each gets a line as it ends."""
        lines = [text + "\n" for result in results for text in reports.details(result)]
        self.advance(source, 1, "")
        if len(self._shares) > 1:
            count = f"[{next(self._finished)}/{len(self._shares)}]"
            lines = [f"{count} {source}: {', '.join(one.status for one in results)}", *lines]
        if lines:
            self.say("\n".join(lines))

    def say(self, text: str) -> None:
        with self._lock:
            self._draw("")
            print(text, flush=True)

    def _draw(self, line: str) -> None:
        if self._is_live:
            print(f"\r{line[: shutil.get_terminal_size().columns - 1]}\x1b[K", end="", file=sys.stderr, flush=True)


def _test_operator(worker: Worker, advance: Callable[[float, str], object]) -> Result:
    session = Session(worker)
    try:
        combinations = session.combinations()
        for number, types in enumerate(combinations):
            doing = f"{session.result.name} {' '.join(dict.fromkeys(types.values()))}"
            advance(number / len(combinations), doing)
            session.run(types, lambda share: advance((number + share) / len(combinations), doing))  # noqa: B023
    except Error as error:
        session.result.add_error(str(error))
    finally:
        session.close()
    return session.result


def _test_source(source: str, name: str, options: Options, screen: _Screen) -> list[Result]:
    def advance(number: int, share: float, doing: str) -> None:
        screen.advance(source, (number + share) / len(workers), doing)

    started = time.monotonic()
    screen.advance(source, 0, f"compiling {source}")
    try:
        workers, results = workers_for(source, name, options)
    except Error as error:
        workers, results = [], [Result(name or Path(source).resolve().name, source, error=str(error))]
    for number, worker in enumerate(workers):
        try:
            results.append(_test_operator(worker, functools.partial(advance, number)))
        except Error as error:
            results.append(Result(worker.target.name or Path(source).resolve().name, source, error=str(error)))
        results[-1].seconds, started = time.monotonic() - started, time.monotonic()
    return results


def _untested(sources: Sources) -> list[Result]:
    left_out = [
        Result(path, path, notes=[f"left out: {why}"], is_left_out=True) for path, why in sources.left_out.items()
    ]
    return left_out + [Result(path, path, error=error) for path, error in sources.unreadable.items()]


def _types_that_never_ran(results: list[Result], names: tuple[str, ...]) -> list[Result]:
    """One operator may lack a type that others have. A type that none of them has is a mistake."""
    ran = {name for result in results for run in result.runs for name in run.types.values()}
    # An operator that could not be tested may have had it.
    lacking = [name for name in names if name not in ran and not any(result.error for result in results)]
    return [Result(f"--types {name}", "", error="no combination that was tested has this type") for name in lacking]


def _test(given: Settings) -> int:
    options = given.options()
    report, junit = given.one("report") or os.environ.get("ASCTWIN_REPORT"), given.path("junit")
    inputs = [path for path in (options.golden, options.cases) if path]
    outputs = destinations.checked(Path(report) if report else None, junit, inputs)
    sources = Sources.named(given.all("OP_DIR"))
    if given.one("sample"):
        sources = sources.sample(int(given.one("sample")), options.seed)
    screen = _Screen(sources.found)

    def finish(source: str) -> list[Result]:
        if given.one("build-only"):
            screen.advance(source, 0, f"compiling {source}")
            own = [building.build(source, options)]
        else:
            own = _test_source(source, given.one("op"), options, screen)
        screen.finish(source, own)
        return own

    pool = ThreadPoolExecutor(int(given.one("jobs") or len(os.sched_getaffinity(0))))
    try:
        results = [result for own in pool.map(finish, sources.found) for result in own]
    except KeyboardInterrupt:
        screen.say("interrupted")
        os._exit(130)  # The workers end with this process, while the pool would wait for them.
    untested = _untested(sources)
    if not given.one("build-only"):
        untested += _types_that_never_ran(results, options.types)
    for result in untested:
        screen.say("\n".join(reports.details(result)))
    screen.say(building.totals(results) if given.one("build-only") else reports.table(results + untested))
    if len(sources.found) > 1 and (grouped := causes.by_count(results)):
        screen.say(f"\n{grouped}")
    results += untested
    for output in outputs:
        output.write(results)
    return max(result.exit_status for result in results)


def main() -> int:
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        return _test(Settings(sys.argv[1:]))
    except (Error, OSError) as error:
        print(f"asctwin: error: {error}", file=sys.stderr)
        return 2
