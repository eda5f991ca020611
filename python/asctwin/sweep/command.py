"""The command line of `asctwin test`."""

from __future__ import annotations

import argparse
import dataclasses
import functools
import os
import shutil
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from asctwin._errors import Error
from asctwin.sweep import reports
from asctwin.sweep.options import Options, sources_in
from asctwin.sweep.outcomes import Result
from asctwin.sweep.session import Session, workers_for
from asctwin.sweep.worker import Worker


def _within(kind: Callable[[str], float], lowest: float, highest: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not lowest <= kind(text) <= highest:
            raise argparse.ArgumentTypeError(f"must be {lowest:g} to {highest:g}, but is {text}")
        return kind(text)

    return number


def _file(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"there is no file {text}")
    return Path(text)


def _destination(text: str) -> Path:
    if not Path(text).resolve().parent.is_dir() or Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"must be a file in a folder that exists, but is {text}")
    return Path(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "asctwin test",
        description="Sweeps operators' types and shapes against a reference, with the checker on.",
        epilog="Exit status: 0 success; 1 a wrong result, or no case ran; 2 bad input or a compile error; 3 a finding.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "sources", nargs="+", metavar="OP_DIR", help="a project, a folder of projects, a package, or an operator's name"
    )
    add("--op", default="", metavar="NAME", help="only this one of a project's operators")
    add("--golden", type=_file, metavar="FILE.py", help="the reference (default: tests/assets/golden.py)")
    add(
        "--cases",
        type=_file,
        metavar="FILE.json",
        help="shapes, ranges and attributes (default: tests/assets/cases.json)",
    )
    add("--case", metavar="JSON", help="one entry of such a file, as a failure prints it")
    add(
        "--types",
        type=lambda text: text.split(","),
        default=[],
        metavar="A,B",
        help="only combinations with one of these",
    )
    add("--seed", type=_within(int, 0, 2**32 - 1), default=0, help="for sizes and values (default: 0)")
    add("--rtol", type=_within(float, 0, 1e30), help="the relative tolerance of floats, in place of each type's own")
    add("--atol", type=_within(float, 0, 1e30), help="the absolute one")
    add(
        "--timeout",
        type=_within(float, 0.1, 1e6),
        default=Options.timeout,
        metavar="SECONDS",
        help="for each case (default: 20)",
    )
    add(
        "-j",
        "--jobs",
        type=_within(int, 1, 1024),
        default=len(os.sched_getaffinity(0)),
        metavar="N",
        help="operators at a time",
    )
    add("--soc", default="", metavar="NAME", help="the chip (default: Ascend910B1, or the operator's first)")
    add("--debug", action="store_true", help="compile with -O0 -g")
    add("-I", dest="includes", action="append", default=[], metavar="DIR", help="also look for headers here")
    add("--check", choices=["off", "warn", "error"], default="error", help="what a finding does (default: error)")
    add("--suppress", action="append", default=[], metavar="KIND[:FILE]", help="leave out these findings")
    add("--report", "--json", type=_destination, metavar="FILE", help="write the findings and results as JSON")
    add("--junit", type=_destination, metavar="FILE", help="write the results as JUnit XML")
    return parser


class _Screen:
    """Prints above a progress bar, which only a terminal gets."""

    def __init__(self, sources: list[str]) -> None:
        self._shares = dict.fromkeys(sources, 0.0)
        self._lock = threading.Lock()
        self._is_live = sys.stderr.isatty()

    def advance(self, source: str, share: float, doing: str) -> None:
        with self._lock:
            self._shares[source] = share
            done = sum(self._shares.values()) / len(self._shares)
            self._draw(f"[{'#' * int(done * 30):<30}] {done:4.0%} {doing}")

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
        if not combinations:
            raise Error(f"no combination has one of the types {', '.join(worker.target.options.types)}")
        for number, types in enumerate(combinations):
            doing = f"{session.result.name} {' '.join(dict.fromkeys(types.values()))}"
            advance(number / len(combinations), doing)
            session.run(types, lambda share: advance((number + share) / len(combinations), doing))  # noqa: B023
    except Error as error:
        session.result.error = str(error)
    finally:
        session.close()
    return session.result


def _test_source(source: str, name: str, options: Options, screen: _Screen) -> list[Result]:
    def advance(number: int, share: float, doing: str) -> None:
        screen.advance(source, (number + share) / len(workers), doing)

    started, results = time.monotonic(), []
    screen.advance(source, 0, f"compiling {source}")
    try:
        workers = workers_for(source, name, options)
    except Error as error:
        workers, results = [], [Result(name or Path(source).resolve().name, source, error=str(error))]
    for number, worker in enumerate(workers):
        try:
            results.append(_test_operator(worker, functools.partial(advance, number)))
        except Error as error:
            results.append(Result(worker.target.name or Path(source).resolve().name, source, error=str(error)))
        results[-1].seconds, started = time.monotonic() - started, time.monotonic()
    for text in (text for result in results for text in reports.details(result)):
        screen.say(text + "\n")
    screen.advance(source, 1, "")
    return results


def _write(path: Path, text: str) -> None:
    if path.exists() and not path.is_file():
        path.write_text(text, encoding="utf-8")
        return
    draft = path.resolve().with_name(f".{path.name}.{os.getpid()}")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path.resolve())


def main() -> int:
    given = _parser().parse_args()
    values = {field.name: getattr(given, field.name) for field in dataclasses.fields(Options)}
    options = Options(**{name: tuple(value) if isinstance(value, list) else value for name, value in values.items()})  # type: ignore[arg-type]
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    sources = sources_in(given.sources)
    screen = _Screen(sources)
    pool = ThreadPoolExecutor(given.jobs)
    try:
        done = pool.map(lambda source: _test_source(source, given.op, options, screen), sources)
        results = [result for own in done for result in own]
    except KeyboardInterrupt:
        screen.say("interrupted")
        os._exit(130)  # The workers end with this process, while the pool would wait for them.
    screen.say(reports.table(results))
    try:
        for path, text in (
            (given.report or os.environ.get("ASCTWIN_REPORT"), reports.as_json),
            (given.junit, reports.as_junit),
        ):
            if path:
                _write(Path(path), text(results))
    except OSError as error:
        print(f"asctwin: error: cannot write {error.filename}: {error.strerror}", file=sys.stderr)
        return 2
    return max(result.exit_status for result in results)
