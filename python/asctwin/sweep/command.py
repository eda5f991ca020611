"""Runs `asctwin test`, whose command line the native program has parsed."""

from __future__ import annotations

import functools
import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from asctwin import _native
from asctwin._errors import Error
from asctwin.sweep import building
from asctwin.sweep.options import Options
from asctwin.sweep.results import causes, destinations, reports
from asctwin.sweep.results.outcomes import Result, Run
from asctwin.sweep.results.screen import Screen
from asctwin.sweep.session import Session, workers_for
from asctwin.sweep.settings import Settings
from asctwin.sweep.sources import Sources
from asctwin.sweep.worker.process import Worker, WorkerLost


def _test_operator(worker: Worker, advance: Callable[[float, str], object], screen: Screen) -> Result:
    session = Session(worker)
    try:
        combinations = session.combinations()
        for number, types in enumerate(combinations):
            title, share = (
                f"{session.result.name} {Run(types).label} on {session.result.soc}",
                number / len(combinations),
            )
            run = session.run(types, lambda doing: advance(share, f"{title}: {doing}"))  # noqa: B023
            if run.failures:
                screen.tell_first_failure(f"{title}: {reports.failure_text(run.failures[0])}")
    except (Error, WorkerLost) as error:
        session.result.add_error(str(error))
    finally:
        session.close()
    session.find_lines()
    return session.result


def _test_source(source: str, name: str, options: Options, screen: Screen, jobs: int) -> list[Result]:
    """Up to `jobs` of its operators and chips run side by side."""
    shares: dict[Worker, float] = {}

    def advance(worker: Worker, share: float, doing: str) -> None:
        shares[worker] = share
        screen.advance(source, sum(shares.copy().values()) / len(workers), doing)

    def test(worker: Worker) -> Result:
        target, since = worker.target, started if worker is workers[0] else time.monotonic()
        try:
            result = _test_operator(worker, functools.partial(advance, worker), screen)
        except Error as error:
            result = Result(target.name or Path(source).resolve().name, source, target.options.soc, error=str(error))
        advance(worker, 1, "")
        result.seconds = time.monotonic() - since
        return result

    started = time.monotonic()
    screen.advance(source, 0, f"compiling {source}")
    try:
        workers, results = workers_for(source, name, options)
    except Error as error:
        workers, results = [], [Result(name or Path(source).resolve().name, source, error=str(error))]
    with ThreadPoolExecutor(jobs) as pool:
        results += pool.map(test, workers)
    _require_some_chip(results)
    return results


def _require_some_chip(results: list[Result]) -> None:
    """Types and stated cases need only fit one of an operator's chips, but that they must."""
    for name in dict.fromkeys(result.name for result in results if result.soc):
        own = [result for result in results if result.name == name]
        if misfits := set.intersection(*(result.misfits for result in own)):
            own[0].error = min(misfits)
        elif all(result.is_left_out for result in own):
            own[0].error = own[0].notes.pop()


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
    if options.baseline:
        _native.read_baseline("--baseline", options.baseline)
    paths = {f"--{name}": given.path(name) for name in ("junit", "coverage", "save-cases")}
    paths = {f"--{name}": given.path(name, f"ASCTWIN_{name.upper()}") for name in ("report", "sarif")} | paths
    outputs = destinations.checked(paths, [path for path in (options.golden, options.cases, options.baseline) if path])
    sources = Sources.named(given.all("OP_DIR"))
    if given.one("sample"):
        sources = sources.sample(int(given.one("sample")), options.seed)
    sources = sources.shard(*given.shard())
    if paths["--save-cases"] and len(sources.found) > 1:
        raise Error(f"--save-cases needs one operator, but there are {len(sources.found)}")
    screen, jobs = Screen(sources.found), int(given.one("jobs") or len(os.sched_getaffinity(0)))

    def finish(source: str) -> list[Result]:
        if given.one("build-only"):
            screen.advance(source, 0, f"compiling {source}")
            own = [building.build(source, options)]
        else:
            own = _test_source(source, given.one("op"), options, screen, max(jobs // len(sources.found), 1))
        screen.finish(source, own)
        return own

    pool = ThreadPoolExecutor(jobs)
    try:
        results = [result for own in pool.map(finish, sources.found) for result in own]
    except KeyboardInterrupt:
        screen.say("interrupted")
        os._exit(130)  # The workers end with this process, while the pool would wait for them.
    screen.close()
    untested = _untested(sources)
    if sources.found and not given.one("build-only") and not given.all("shard"):
        untested += _types_that_never_ran(results, options.types)
    for result in untested:
        screen.say("\n".join(reports.details(result)))
    screen.say(building.totals(results) if given.one("build-only") else reports.table(results + untested))
    if len(sources.found) > 1 and (grouped := causes.by_count(results)):
        screen.say(f"\n{grouped}")
    results += untested
    for output in outputs:
        output.write(results)
    return max((result.exit_status for result in results), default=0)


def main() -> int:
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        return _test(Settings(sys.argv[1:]))
    except (Error, OSError) as error:
        print(f"asctwin: error: {error}", file=sys.stderr)
        return 2
