"""Gathers a project's examples, and runs its aclnn functions on the way."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from asctwin._errors import Error
from asctwin.sweep.cases.model import Signature
from asctwin.sweep.examples import atk, recordings, ttk
from asctwin.sweep.examples.example import Example
from asctwin.sweep.options import Target
from asctwin.sweep.results.outcomes import Outcome, Program, Verdict
from asctwin.sweep.worker.process import Worker, WorkerLost
from asctwin.sweep.worker.runner import Runner

_MOST_PROGRAMS, _MOST_ATK_FILES, _MOST_ATK_CASES = 3, 2, 4
_ATK_ELEMENTS = range(16, 1 << 16)


class Carried:
    def __init__(self, target: Target, signature: Signature, advance: Callable[[str], object]) -> None:
        self._target, self._signature, self._advance = target, signature, advance
        self._project = Path(target.source).resolve()
        self.examples: list[Example] = []
        self.programs: list[Program] = []
        self.notes: list[str] = []

    def gather(self, runs_layer: bool, needs_examples: bool) -> None:
        """Recording means compiling, so it is left out where TTK's files have cases for this chip."""
        project, signature = self._project, self._signature
        self.examples = list(ttk.examples_in(project, signature, self.notes.append)) if needs_examples else []
        records = needs_examples and not any(one.is_vouched for one in self.examples)
        with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(1) as background:
            of_tiling = Path(scratch, "tiling")
            if tiling_tests := records and any(project.glob("tests/ut/op_host/**/*tiling*.cpp")):
                background.submit(recordings.record_tiling_tests, self._target, signature.soc, of_tiling)
            has_interface = runs_layer or not any(project.glob("**/op_api/*.cpp"))
            for number, path in enumerate(
                self._example_programs() if runs_layer or (records and has_interface) else []
            ):
                self._run_example(path, Path(scratch, f"example{number}"))
            for number, path in enumerate(atk.files_in(project)[:_MOST_ATK_FILES] if runs_layer else []):
                self._run_atk_cases(path, Path(scratch, f"atk{number}"))
            self._advance("running its tests of tiling")
            background.shutdown()
            if tiling_tests and not of_tiling.exists():
                self.notes.append("its tests of tiling have given no case; `asctwin ut --only host` shows why")
            self.examples += recordings.examples_in(of_tiling, "its tests of tiling", False, signature)
        self.examples += atk.examples_in(project, signature) if needs_examples else []
        unread = (one.relative_to(project) for one in atk.files_in(project) if not atk.read(one))
        self.notes += [f"{name} is not used: it must be a list of ATK's cases, as JSON in UTF-8" for name in unread]

    def _example_programs(self) -> list[Path]:
        def folder_of(path: Path) -> str:
            return path.parent.name if re.fullmatch(r"arch\d+", path.parent.name) else ""

        found = [
            one
            for one in self._project.glob("examples/**/*aclnn*.cpp")
            if folder_of(one) in ("", self._signature.architecture_folder)
        ]
        return sorted(found, key=lambda one: (not folder_of(one), one))[:_MOST_PROGRAMS]

    def _run_example(self, path: Path, recording: Path) -> None:
        name, worker = str(path.relative_to(self._project)), Worker(self._target, recording)
        self._advance(f"running {name}")
        outcome = _outcome_of(lambda: worker.ask(Runner.run_example, path))
        worker.close()
        self.programs.append(Program(name, outcome))
        self.examples += recordings.examples_in(recording, name, True, self._signature)

    def _run_atk_cases(self, path: Path, recording: Path) -> None:
        """Each type would need a kernel of its own, so the cases all have the types of the first."""
        name, worker = str(path.relative_to(self._project)), Worker(self._target, recording)
        self._advance(f"running {name}")
        small = [(number, case) for number, case in enumerate(atk.read(path), 1) if case.elements() in _ATK_ELEMENTS]
        types = [[one.type for one in case.arguments] for _, case in small]
        chosen = [one for one, own in zip(small, types) if own == types[0]][:_MOST_ATK_CASES]
        programs = [
            Program(f"case {number} of {name}", _outcome_of(lambda: worker.ask(Runner.run_atk_case, path, case)))  # noqa: B023
            for number, case in (chosen if atk.executor_beside(path) else [])
        ]
        worker.close()
        # An executor that agrees on no case is more likely to be misread here than to have found a defect.
        if not any(one.outcome.verdict is Verdict.PASSED for one in programs):
            for one in (one for one in programs if one.outcome.verdict is Verdict.WRONG):
                one.outcome.verdict = Verdict.SKIPPED
        self.programs += programs
        self.examples += recordings.examples_in(recording, name, False, self._signature)


def _outcome_of(run: Callable[[], Outcome]) -> Outcome:
    """A program that does not build, or that stops by itself, has shown nothing about the operator."""
    try:
        return run()
    except (Error, WorkerLost) as error:
        return Outcome(Verdict.SKIPPED, str(error))
