"""With `pytest --asctwin`, each operator project is a folder of tests: one for each combination of types.

Every pytest run loads this, so it imports the sweep only when that is asked for.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from asctwin.sweep.options import Options
from asctwin.sweep.sources import is_project

if TYPE_CHECKING:
    from asctwin.sweep.cases.model import Types
    from asctwin.sweep.session import Session


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("asctwin")
    group.addoption("--asctwin", action="store_true", help="sweep the operator projects among the paths")
    group.addoption("--asctwin-soc", default="", metavar="NAME", help="the chip")
    group.addoption("--asctwin-seed", type=int, default=Options.seed, help="for sizes and values")
    group.addoption("--asctwin-timeout", type=float, default=Options.timeout, metavar="SECONDS", help="for each case")
    group.addoption("--asctwin-budget", type=int, default=Options.budget, metavar="N", help="for the search")
    group.addoption("--asctwin-without-op-api", action="store_true", help="do not build op_api/")


@pytest.hookimpl(optionalhook=True, tryfirst=True)
def pytest_collect_directory(path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    return Project.from_parent(parent, path=path) if parent.config.getoption("asctwin") and is_project(path) else None


class Project(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from asctwin._errors import Error
        from asctwin.sweep.results.outcomes import Run
        from asctwin.sweep.session import Session, workers_for

        names = ("soc", "seed", "timeout", "budget", "without_op_api")
        options = Options(**{name: self.config.getoption(f"asctwin_{name}") for name in names})
        self._sessions: list[Session] = []
        try:
            workers, left_out = workers_for(str(self.path), "", options)
            for result in left_out:
                self.warn(pytest.PytestWarning(f"{result.name} is left out: {result.notes[0]}"))
            for worker in workers:
                self._sessions.append(session := Session(worker))
                session.close()  # Its process starts again with its first test.
                chip = f"-{session.result.soc}" * bool(worker.target.peer)
                for number, types in enumerate(session.combinations()):
                    name = f"{session.result.name}[{Run(types).label}{chip}]"
                    yield Combination.from_parent(self, name=name, sweep=session, types=types, is_first=number == 0)
        except Error as error:
            raise self.CollectError(str(error)) from None

    def teardown(self) -> None:
        for session in self._sessions:
            session.close()


class Combination(pytest.Item):
    def __init__(self, *, sweep: Session, types: Types, is_first: bool, **rest: Any) -> None:
        super().__init__(**rest)
        self._sweep, self._types, self._is_first = sweep, types, is_first

    def runtest(self) -> None:
        from asctwin._errors import Error
        from asctwin.sweep.results import reports
        from asctwin.sweep.worker.process import WorkerLost

        result = self._sweep.result
        try:
            run = self._sweep.run(self._types)
            programs = [one for one in result.programs if self._is_first and one.outcome.verdict.is_failure]
            failures = [*map(reports.failure_text, run.failures), *map(reports.program_text, programs)]
            problem = "\n".join(failures) or result.error or "\n".join(run.gaps)
        except (Error, WorkerLost) as error:
            problem = str(error)
        if problem:
            pytest.fail(problem, pytrace=False)
        unjudged = ["there is no reference, so only the checker has judged it"] * (result.reference is None)
        for text in (
            *map(reports.failure_text, run.missing_validations),
            *reports.remarks(run),
            *result.notes,
            *unjudged,
        ):
            self.warn(pytest.PytestWarning(f"{result.name}: {text}"))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
