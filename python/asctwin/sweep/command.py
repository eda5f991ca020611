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
from asctwin.sweep import cases, destinations, reports
from asctwin.sweep.options import Options
from asctwin.sweep.outcomes import Result
from asctwin.sweep.session import Session, workers_for
from asctwin.sweep.sources import Sources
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


def _types(text: str) -> list[str]:
    try:
        cases.require_type_names(names := text.split(","), "types")
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return names


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "asctwin test",
        description="Sweeps operators' types and shapes against a reference, with the checker on.",
        epilog="Exit status: 0 success; 1 a wrong result, or something not shown; "
        "2 bad input or a compile error; 3 a finding.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "sources", nargs="+", metavar="OP_DIR", help="a project, a folder of projects, a package, or an operator's name"
    )
    add("--op", default="", metavar="NAME", help="only this one of a project's operators")
    add("--golden", type=_file, metavar="FILE.py", help="the reference (default: tests/assets/golden.py)")
    stated = parser.add_mutually_exclusive_group()
    stated.add_argument(
        "--cases",
        type=_file,
        metavar="FILE.json",
        help="shapes, ranges and attributes (default: tests/assets/cases.json)",
    )
    stated.add_argument("--case", metavar="JSON", help="one entry of such a file, as a failure prints it")
    add(
        "--types",
        type=_types,
        action="extend",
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
    add("--without-op-api", action="store_true", help="do not build op_api/")
    add("--check", choices=["off", "warn", "error"], default="error", help="what a finding does (default: error)")
    add("--suppress", action="append", default=[], metavar="KIND[:FILE]", help="leave out these findings")
    add("--report", "--json", type=Path, metavar="FILE", help="write the findings and results as JSON")
    add("--junit", type=Path, metavar="FILE", help="write the results as JUnit XML")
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
    for text in (text for result in results for text in reports.details(result)):
        screen.say(text + "\n")
    screen.advance(source, 1, "")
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


def _test(given: argparse.Namespace) -> int:
    values = {field.name: getattr(given, field.name) for field in dataclasses.fields(Options)}
    options = Options(**{name: tuple(value) if isinstance(value, list) else value for name, value in values.items()})  # type: ignore[arg-type]
    report = given.report or os.environ.get("ASCTWIN_REPORT")
    inputs = [path for path in (options.golden, options.cases) if path]
    outputs = destinations.checked(Path(report) if report else None, given.junit, inputs)
    sources = Sources.named(given.sources)
    screen = _Screen(sources.found)
    pool = ThreadPoolExecutor(given.jobs)
    try:
        done = pool.map(lambda source: _test_source(source, given.op, options, screen), sources.found)
        results = [result for own in done for result in own]
    except KeyboardInterrupt:
        screen.say("interrupted")
        os._exit(130)  # The workers end with this process, while the pool would wait for them.
    for result in (untested := _untested(sources) + _types_that_never_ran(results, options.types)):
        screen.say("\n".join(reports.details(result)))
    results += untested
    screen.say(reports.table(results))
    for output in outputs:
        output.write(results)
    return max(result.exit_status for result in results)


def main() -> int:
    given = _parser().parse_args()
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        return _test(given)
    except (Error, OSError) as error:
        print(f"asctwin: error: {error}", file=sys.stderr)
        return 2
