"""The sweep of one operator, which both the command and the pytest plug-in run."""

from __future__ import annotations

import json
import shlex
import time
from collections.abc import Callable
from typing import Any

from asctwin._errors import Error
from asctwin.sweep import cases, layouts, shrinking, sizes
from asctwin.sweep.cases import Case, Family, Types
from asctwin.sweep.options import Options, Target
from asctwin.sweep.outcomes import Failure, Outcome, Result, Run, Verdict
from asctwin.sweep.worker import Worker, WorkerLost

Progress = Callable[[float], object]
"""Gets the share of a combination's cases that are done."""

# Tiling that is told of a UB which no chip has may divide by zero or wrap around. That says nothing about the operator.
_KINDS_OF_ODD_TILING = ("local-memory-full", "bad-argument", "deadlock")


class Session:
    def __init__(self, worker: Worker) -> None:
        self.target = target = worker.target
        self._worker = worker
        try:
            self.signature: cases.Signature = self._worker.signature()
            self._families = self._stated_families()
        except (Error, WorkerLost) as error:
            self.close()
            raise Error(str(error)) from None
        self.result = Result(self.signature.name, target.source, self.signature.soc)
        self._has_reference = False

    def close(self) -> None:
        self._worker.close()

    def _stated_families(self) -> list[Family]:
        if self.target.options.case is not None:
            return [cases.parse(self.target.options.case, self.signature)]
        return cases.read(self.target.cases, self.signature) if self.target.cases else []

    def combinations(self) -> list[Types]:
        wanted = set(self.target.options.types)
        return [
            types
            for types in self.signature.combinations
            if (not wanted or wanted & set(types.values()))
            and any(one.takes(types) for one in self._families or [Family({})])
        ]

    def run(self, types: Types, progress: Progress = lambda share: None) -> Run:
        """An Error if the kernel does not compile."""
        started, run = time.monotonic(), Run(types)
        self._load_reference()
        families = [one for one in self._families if one.takes(types)] or layouts.find(
            self.signature, types, self._attempt
        )
        seed, is_stated = self.target.options.seed, bool(self._families)
        planned = [
            case
            for number, family in enumerate(families)
            for case in sizes.cases_of(family, types, self.signature, seed, is_brief=number > 0 and not is_stated)
        ]
        self.result.runs.append(run)
        for number, case in enumerate(planned):
            progress(number / len(planned))
            outcome = self._attempt(case)
            run.counts[outcome.verdict] += 1
            if outcome.verdict.is_failure:
                run.failure = self._explained(case, outcome)
                break
            run.has_computed |= outcome.verdict is Verdict.PASSED and not outcome.is_empty
            run.warnings += [outcome] if outcome.findings else []
            # An empty case is refused for reasons of its own.
            if outcome.message and 0 not in case.sizes.values():
                run.reasons.setdefault(outcome.verdict, f"{cases.described(case.entry())}: {outcome.message}")
        run.seconds = time.monotonic() - started
        return run

    def _load_reference(self) -> None:
        """Where that fails, the checker still has its say."""
        if self._has_reference or self.target.golden is None:
            return
        self._has_reference = True
        try:
            self._worker.use_reference(self.target.golden.resolve())
            self.result.reference = str(self.target.golden)
        except (Error, WorkerLost) as error:
            self.result.error = str(error)

    def _attempt(self, case: Case, is_traced: bool = False) -> Outcome:
        try:
            outcome: Outcome = self._worker.run(case.entry(), is_traced)
        except WorkerLost as lost:
            outcome = Outcome(Verdict.TIMED_OUT if lost.has_timed_out else Verdict.CRASHED, str(lost))
        stopped = outcome.verdict in (Verdict.CRASHED, Verdict.TIMED_OUT)
        if case.ub and (
            stopped or any(one.kind in _KINDS_OF_ODD_TILING and one.severity == "error" for one in outcome.findings)
        ):
            return Outcome(Verdict.REFUSED)
        return outcome

    def _explained(self, case: Case, outcome: Outcome) -> Failure:
        outcomes = {json.dumps(case.entry()): outcome}

        def fails(candidate: Case) -> bool:
            if (key := json.dumps(candidate.entry())) not in outcomes:
                outcomes[key] = self._attempt(candidate)
            return outcomes[key].cause == outcome.cause

        small = shrinking.shrunk(case, self.signature, fails)
        final = outcomes[json.dumps(small.entry())]
        if final.verdict is Verdict.WRONG and (traced := self._attempt(small, is_traced=True)).cause == final.cause:
            final = traced
        return Failure(final, small.entry(), self._command(small.entry()))

    def _command(self, entry: dict[str, Any]) -> str:
        options, usual = self.target.options, Options()
        words = ["asctwin", "test", self.target.source, "--soc", self.signature.soc]
        words += ["--op", self.target.name] * bool(self.target.name)
        for name in ("golden", "check", "seed", "timeout", "rtol", "atol"):
            words += [f"--{name}", str(getattr(options, name))] * (getattr(options, name) != getattr(usual, name))
        for flag, values in (("-I", options.includes), ("--suppress", options.suppress)):
            words += [word for value in values for word in (flag, value)]
        return shlex.join([*words, "--case", json.dumps(entry, separators=(",", ":"))])


def workers_for(source: str, name: str, options: Options) -> list[Worker]:
    """One for each of the source's operators."""
    worker = Worker(Target(source, name, options))
    try:
        names = [name] if name else worker.names()
    except (Error, WorkerLost) as error:
        worker.close()
        raise Error(str(error)) from None
    if len(names) <= 1:
        return [worker]
    worker.close()
    return [Worker(Target(source, one, options)) for one in names]
