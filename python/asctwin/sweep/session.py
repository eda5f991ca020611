"""The sweep of one operator, which both the command and the pytest plug-in run."""

from __future__ import annotations

import itertools
import json
import os
import shlex
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from asctwin._errors import Error
from asctwin.sweep import cases, layouts, shrinking, sizes
from asctwin.sweep.cases import Case, Family, Types
from asctwin.sweep.options import Options, Target
from asctwin.sweep.outcomes import Failure, Outcome, Result, Run, Verdict
from asctwin.sweep.stated import StatedEntry
from asctwin.sweep.worker import Worker, WorkerLost

Progress = Callable[[float], object]
"""Gets the share of a combination's cases that are done."""

# Tiling that is told of a UB which no chip has may divide by zero or wrap around, without the operator being at fault.
_VERDICTS_OF_ODD_TILING = (Verdict.CRASHED, Verdict.TIMED_OUT, Verdict.BAD_TILING)
_KINDS_OF_ODD_TILING = ("local-memory-full", "bad-argument", "deadlock", "timeout")
# An output of the wrong shape cannot cause these.
_KINDS_OF_THE_KERNEL_ALONE = ("pipe-race", "flag-misuse", "queue-misuse", "misaligned")


class Session:
    def __init__(self, worker: Worker) -> None:
        self.target = target = worker.target
        self._worker = worker
        try:
            self.signature: cases.Signature = self._worker.signature()
            self._stated = self._stated_families()
        except (Error, WorkerLost) as error:
            self.close()
            raise Error(str(error)) from None
        self.result = Result(self.signature.name, target.source, self.signature.soc)
        if override := self._worker.override_note():
            self.result.note(override)
        self._is_prepared = False
        self._hangs_under_small_ub = False

    def close(self) -> None:
        self._worker.close()

    def _stated_families(self) -> dict[str, Family]:
        """By what to call them."""
        if self.target.options.case is not None:
            return {"--case": cases.parse(self.target.options.case, self.signature)}
        families = cases.read(self.target.cases, self.signature) if self.target.cases else []
        return {f"case {number} of {self.target.cases}": family for number, family in enumerate(families, 1)}

    def combinations(self) -> list[Types]:
        """Those to run. The result gets a note of the others, unless the command line has chosen."""
        options = self.target.options
        declared = [*self.signature.combinations, *(types for types, _ in self.signature.unsweepable)]
        wanted = [types for types in declared if not options.types or set(options.types) & set(types.values())]
        chosen = [types for types in wanted if any(one.takes(types) for one in self._stated.values() or [Family({})])]
        if not chosen:
            among = " that the cases take" * bool(wanted)
            raise Error(f"no combination{among} has one of the types {', '.join(options.types)}")
        if options.case is None and (uncovered := [Run(types).label for types in wanted if types not in chosen]):
            self.result.note(f"{self.target.cases} has no case for {', '.join(uncovered)}")
        if lacking := [name for name in options.types if not any(name in types.values() for types in chosen)]:
            self.result.note(f"no combination that ran has {' or '.join(lacking)}")
        return chosen

    def run(self, types: Types, progress: Progress = lambda share: None) -> Run:
        """An Error if the kernel does not compile, or if its outputs' shapes are needed and unknown."""
        started, run = time.monotonic(), Run(types)
        self._prepare()
        if reason := next((reason for one, reason in self.signature.unsweepable if one == types), None):
            run.gaps.append(f"no case ran, since {reason}; --types or a case file can leave it out")
        else:
            self._sweep(run, progress)
        run.seconds = time.monotonic() - started
        self.result.runs.append(run)
        return run

    def _sweep(self, run: Run, progress: Progress) -> None:
        stated = [(name, one) for name, one in self._stated.items() if one.takes(run.types)]
        entries: list[StatedEntry | None] = [StatedEntry(name, family, run.types) for name, family in stated]
        families = [family for _, family in stated] or layouts.find(self.signature, run.types, self._attempt)
        for number, family in enumerate(families):
            is_brief, entry = number > 0 and not stated, entries[number] if stated else None
            planned = sizes.cases_of(family, run.types, self.signature, self.target.options.seed, is_brief)
            for done, case in enumerate(itertools.chain(planned, entry.further_cases() if entry else [])):
                progress((number + done / max(len(planned), done + 1)) / len(families))
                outcome = self._attempt(case)
                self._count(run, case, outcome)
                if run.failure:
                    return
                if entry:
                    entry.note(case, outcome)
            run.gaps += entry.gaps() if entry else []
        run.gaps += _gaps_in_counts(run)

    def _count(self, run: Run, case: Case, outcome: Outcome) -> None:
        run.counts[outcome.verdict] += 1
        if outcome.verdict.is_failure:
            run.failure = self._explained(case, outcome)
            return
        run.has_computed |= outcome.verdict is Verdict.PASSED and not outcome.is_empty
        run.warnings += [outcome] if outcome.findings else []
        # An empty case is refused for reasons of its own.
        if outcome.message and 0 not in case.sizes.values():
            run.reasons.setdefault(outcome.verdict, f"{cases.described(case.entry())}: {outcome.message}")

    def _prepare(self) -> None:
        """Where op_api/ or the reference fails, the checker still has its say about the kernel."""
        if self._is_prepared:
            return
        self._is_prepared = True
        for step in (self._build_layer, self._load_reference):
            try:
                step()
            except (Error, WorkerLost) as error:
                self.result.add_error(str(error))

    def _build_layer(self) -> None:
        if not self.target.options.without_op_api and (missing := self._worker.build_layer()):
            self.result.note(f"op_api/ calls these, which are not supported yet: {', '.join(missing)}")

    def _load_reference(self) -> None:
        if self.target.golden is not None:
            self._worker.use_reference(self.target.golden.resolve())
            self.result.reference = str(self.target.golden)

    def _attempt(self, case: Case, is_traced: bool = False) -> Outcome:
        if case.ub and self._hangs_under_small_ub:
            return Outcome(Verdict.INCONCLUSIVE, "it was not run, since an earlier case with that UB timed out")
        try:
            outcome: Outcome = self._worker.run(case.entry(), is_traced)
        except WorkerLost as lost:
            outcome = Outcome(Verdict.TIMED_OUT if lost.has_timed_out else Verdict.CRASHED, str(lost))
        for note in outcome.notes:
            self.result.note(note)
        kinds = {one.kind for one in outcome.findings if one.severity == "error"}
        is_odd = outcome.verdict in _VERDICTS_OF_ODD_TILING or not kinds.isdisjoint(_KINDS_OF_ODD_TILING)
        if case.ub and outcome.verdict.is_failure and is_odd:
            self._hangs_under_small_ub = outcome.verdict is Verdict.TIMED_OUT or "timeout" in kinds
            return Outcome(Verdict.INCONCLUSIVE, f"{outcome.verdict.value}: {outcome.message}")
        if outcome.guessed_outputs:
            self._own_up_to_guess(case, outcome, kinds)
        return outcome

    def _own_up_to_guess(self, case: Case, outcome: Outcome, kinds: Iterable[str]) -> None:
        """A failure that the guess may have caused is not held against the kernel."""
        names = ", ".join(outcome.guessed_outputs)
        guess = (
            f"neither infershape nor a reference gives the shape of {names}, so it was guessed to be the first input's"
        )
        if outcome.verdict.is_failure and not (kinds and set(kinds) <= set(_KINDS_OF_THE_KERNEL_ALONE)):
            example = json.dumps({"outputs": dict.fromkeys(outcome.guessed_outputs, ["n"])})
            raise Error(
                f"{guess}. With that guess, {cases.described(case.entry())} does not pass, so the kernel cannot be "
                f"judged. Give the shape in a case file, or as in --case {shlex.quote(example)}"
            )
        self.result.note(guess)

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
        words += ["--without-op-api"] * options.without_op_api + ["--strict"] * options.strict
        words += ["--opbase", opbase] if (opbase := os.environ.get("ASCTWIN_OPBASE")) else []
        for flag, values in (("-I", options.includes), ("--suppress", options.suppress)):
            words += [word for value in values for word in (flag, value)]
        return shlex.join([*words, "--case", json.dumps(entry, separators=(",", ":"))])


def _gaps_in_counts(run: Run) -> list[str]:
    reasons = [f"the first that was {verdict.value}: {reason}" for verdict, reason in run.reasons.items()]
    if not run.has_computed:
        return [
            "\n".join(["no case ran", *reasons, "a case file can give shapes, values and attributes that it takes"])
        ]
    skipped, passed = run.counts[Verdict.SKIPPED], run.counts[Verdict.PASSED]
    if skipped > passed:
        first = run.reasons.get(Verdict.SKIPPED, "an empty case")
        return [f"the reference raised for {skipped} of {skipped + passed} cases, such as {first}"]
    return []


def workers_for(source: str, name: str, options: Options) -> tuple[list[Worker], list[Result]]:
    """One for each of the source's operators, and a result for each that lacks the chip which was asked for."""
    worker = Worker(Target(source, name, options))
    try:
        operators = [(one, soc) for one, soc in worker.operators() if name in ("", one)]
    except (Error, WorkerLost) as error:
        worker.close()
        raise Error(str(error)) from None
    # Where nothing can run, the worker says why as it loads.
    if not any(soc for _, soc in operators) or (len(operators) == 1 and not name):
        return [worker], []
    worker.close()
    workers = [Worker(Target(source, one, replace(options, soc=soc))) for one, soc in operators if soc]
    notes = ["its OpDef does not list the chip that was asked for"]
    return workers, [Result(one, source, notes=notes, is_left_out=True) for one, soc in operators if not soc]
