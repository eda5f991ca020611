"""The sweep of one operator on one chip, which both the command and the pytest plug-in run."""

from __future__ import annotations

import json
import os
import shlex
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from asctwin._errors import Error
from asctwin.sweep.cases import files
from asctwin.sweep.cases.model import Entry, Family, Signature, Types
from asctwin.sweep.examples import atk
from asctwin.sweep.examples.carried import Carried
from asctwin.sweep.examples.example import Example
from asctwin.sweep.options import Options, Target
from asctwin.sweep.references import scripts
from asctwin.sweep.references.names import ReferenceName
from asctwin.sweep.results.outcomes import Result, Run, Verdict
from asctwin.sweep.search import combination
from asctwin.sweep.search.attempts import Attempts
from asctwin.sweep.search.ledger import Ledger
from asctwin.sweep.search.search import Budget, Search
from asctwin.sweep.worker.process import Worker, WorkerLost
from asctwin.sweep.worker.runner import Runner

Progress = Callable[[str], object]
"""Gets what the sweep is doing."""

_MOST_BORROWED_REFERENCES = 6


class Session:
    def __init__(self, worker: Worker) -> None:
        self.target = target = worker.target
        self._worker = worker
        try:
            self.signature: Signature = worker.ask(Runner.signature)
            self._stated = self._stated_families()
        except (Error, WorkerLost) as error:
            self.close()
            raise Error(str(error)) from None
        self.result = Result(self.signature.name, target.source, self.signature.soc)
        if override := worker.ask(Runner.override_note):
            self.result.note(override)
        if self.signature.is_instrumented and target.options.case is None:
            worker.ask(Runner.compile_recent_ahead)
        self._attempts = Attempts(worker, self.signature, self.result)
        self._attempts.reached.add(worker.ask(Runner.blocks_of_loading))
        self._is_prepared = False
        self._examples: list[Example] = []
        self._references: list[ReferenceName] = []

    def close(self) -> None:
        self._worker.close()

    def _stated_families(self) -> dict[str, Family]:
        """By what to call them."""
        if self.target.options.case is not None:
            return {"--case": files.parse(self.target.options.case, self.signature)}
        families = files.read(self.target.cases, self.signature) if self.target.cases else {}
        return {f"case {number} of {self.target.cases}": family for number, family in families.items()}

    def combinations(self) -> list[Types]:
        """Those to run. The result gets a note of the others, unless the command line has chosen."""
        options, has_cases = self.target.options, self.target.cases or self.target.options.case is not None
        declared = [*self.signature.combinations, *(types for types, _ in self.signature.unsweepable)]
        wanted = [types for types in declared if not options.types or set(options.types) & set(types.values())]
        chosen = [types for types in wanted if not has_cases or any(one.takes(types) for one in self._stated.values())]
        self.result.misfits = {
            f"{name}: types must fit one of the OpDef's combinations, but is {json.dumps(family.types)}"
            for name, family in self._stated.items()
            if not any(map(family.takes, declared))
        }
        if self.result.misfits and not self.target.other_socs:
            raise Error(min(self.result.misfits))
        if not chosen:
            among = " that the cases take" * bool(wanted)
            problem = f"no combination{among} has one of the types {', '.join(options.types)}"
            if not self.target.other_socs:
                raise Error(problem if options.types else f"no case is for {self.signature.soc}")
            self.result.is_left_out = True
            self.result.note(problem if options.types else "no case is for this chip")
            return []
        if options.case is None and (uncovered := [Run(types).label for types in wanted if types not in chosen]):
            self.result.note(f"{self.target.cases} has no case for {', '.join(uncovered)}")
        if lacking := [name for name in options.types if not any(name in types.values() for types in chosen)]:
            self.result.note(f"no combination that ran has {' or '.join(lacking)}")
        return chosen

    def run(self, types: Types, advance: Progress = lambda doing: None) -> Run:
        """An Error if its outputs' shapes are needed and unknown. It does not depend on which others have run."""
        self._prepare(advance)
        started, run = time.monotonic(), Run(types)
        if reason := next((reason for one, reason in self.signature.unsweepable if one == types), None):
            run.gaps.append(f"no case ran, since {reason}; --types or a case file can leave it out")
        else:
            self._sweep(run, advance)
        run.seconds = time.monotonic() - started
        self.result.runs.append(run)
        return run

    def find_lines(self) -> None:
        self.result.lines = self._attempts.reached.lines_within(Path(self.target.source).resolve())

    def _sweep(self, run: Run, advance: Progress) -> None:
        options, chosen = self.target.options, self.combinations()
        is_first = run.types == chosen[0]
        budget = Budget.of(options.budget, chosen.index(run.types), len(chosen))
        self._attempts.start_combination()
        ledger = Ledger(run, self._attempts, self._command)
        search = Search(run, self._attempts, ledger, budget, advance)
        if stated := [(name, one) for name, one in self._stated.items() if one.takes(run.types)]:
            combination.sweep_stated(run, search, stated, options.seed)
        else:
            combination.sweep_unaided(run, search, self._examples, self._references, options.seed, is_first)
        advance("looking into its failures")
        ledger.close()
        run.kept = [case.entry() for case in search.corpus] + [one.entry for one in run.failures]
        if search.corpus and self.signature.is_instrumented and options.case is None:
            run.declared_keys = set(self._attempts.keys_beside(search.corpus[0]))
        run.gaps = [] if run.failures else run.gaps + _gaps_in_counts(run)

    def _prepare(self, advance: Progress) -> None:
        """Where op_api/ or the reference fails, the checker still has its say about the kernel."""
        if self._is_prepared:
            return
        self._is_prepared, options, project = True, self.target.options, Path(self.target.source)
        advance("compiling op_api/")
        has_layer = (
            not options.without_op_api and self._tried(self._build_layer) and any(project.glob("**/op_api/*.cpp"))
        )
        if self.signature.is_instrumented and options.case is None:
            carried = Carried(self.target, self.signature, advance)
            carried.gather(runs_layer=has_layer, needs_examples=not self.target.cases)
            self._examples, self.result.programs = carried.examples, carried.programs
            self.result.notes += carried.notes
            for program in carried.programs:
                program.command = self._command(None)
        advance("loading its reference")
        if self.target.golden is not None:
            self._tried(self._load_golden)
        elif self.signature.is_instrumented:
            borrowed = [*atk.references_in(project), *scripts.candidates(project, self.signature)]
            self._references = borrowed[:_MOST_BORROWED_REFERENCES]

    def _tried(self, step: Callable[[], None]) -> bool:
        try:
            step()
        except (Error, WorkerLost) as error:
            self.result.add_error(str(error))
            return False
        return True

    def _build_layer(self) -> None:
        if missing := self._worker.ask(Runner.build_layer):
            self.result.note(f"op_api/ calls these, which are not supported yet: {', '.join(missing)}")

    def _load_golden(self) -> None:
        assert self.target.golden is not None
        self._attempts.use_reference(ReferenceName(self.target.golden.resolve()))
        self.result.reference = str(self.target.golden)

    def _command(self, entry: Entry | None) -> str:
        """One that repeats the case. Without a case, it repeats the runs of the project's aclnn functions."""
        options, usual = self.target.options, Options()
        words = ["asctwin", "test", self.target.source, "--soc", self.signature.soc]
        words += ["--op", self.target.name] * bool(self.target.name)
        for name in ("golden", "check", "seed", "timeout", "rtol", "atol"):
            words += [f"--{name}", str(getattr(options, name))] * (getattr(options, name) != getattr(usual, name))
        words += ["--without-op-api"] * options.without_op_api + ["--strict"] * options.strict
        words += ["--opbase", opbase] if (opbase := os.environ.get("ASCTWIN_OPBASE")) else []
        for flag, values in (("-I", options.includes), ("--suppress", options.suppress)):
            words += [word for value in values for word in (flag, value)]
        return shlex.join(
            words + (["--case", json.dumps(entry, separators=(",", ":"))] if entry else ["--budget", "0"])
        )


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
    """One for each operator of the source and each of its chips, and a result for each that lacks the chosen chip."""
    worker = Worker(Target(source, name, options))
    try:
        operators = [(one, socs) for one, socs in worker.operators() if name in ("", one)]
    except (Error, WorkerLost) as error:
        worker.close()
        raise Error(str(error)) from None
    is_alone = len(operators) == 1 and not name
    # Where nothing can run, the worker says why as it loads.
    if not any(socs for _, socs in operators) or (is_alone and len(operators[0][1]) == 1):
        return [worker], []
    workers = []
    for one, socs in operators:
        for number, soc in enumerate(socs):
            others = tuple(other for other in socs if other != soc)
            target = Target(
                source, "" if is_alone else one, replace(options, soc=soc), others, socs[0] if number else ""
            )
            workers.append(Worker(target))
    # It has loaded no operator yet, so it can serve any.
    worker.target = workers[0].target
    workers[0] = worker
    notes = ["its OpDef does not list the chip that was asked for"]
    return workers, [Result(one, source, notes=notes, is_left_out=True) for one, socs in operators if not socs]
