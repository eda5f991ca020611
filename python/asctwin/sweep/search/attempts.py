"""Hands cases to an operator's worker, and deals with all that can go wrong beside the case itself."""

from __future__ import annotations

import json
import shlex
from collections.abc import Iterable

from asctwin._errors import Error
from asctwin.sweep.cases import sizes
from asctwin.sweep.cases.model import Case, Entry, Signature, described
from asctwin.sweep.references.names import MissingImport, ReferenceName
from asctwin.sweep.results.coverage import Reached
from asctwin.sweep.results.outcomes import Outcome, Plan, Result, Verdict
from asctwin.sweep.worker.process import ReferenceLost, SweepFailed, Worker, WorkerLost
from asctwin.sweep.worker.runner import Runner

# Tiling that is told of a UB which no chip has may divide by zero or wrap around, without the operator being at fault.
_VERDICTS_OF_ODD_TILING = (Verdict.CRASHED, Verdict.TIMED_OUT, Verdict.BAD_TILING)
_KINDS_OF_ODD_TILING = ("local-memory-full", "bad-argument", "deadlock", "timeout")
_QUICK_ELEMENTS = 4096
_MOST_PEER_VARIANTS = 2


class Attempts:
    def __init__(self, worker: Worker, signature: Signature, result: Result) -> None:
        self.signature, self.result = signature, result
        self.reached = Reached()
        """By all cases so far."""
        self.variants: set[str] = set()
        """Of the kernel, that the present combination has had compiled."""
        self.unbuilt: set[str] = set()
        self.losses = 0
        """What the present combination has cost in lost processes and in timeouts, which count for more."""
        self.most_elements = sizes.MOST_SWEPT_ELEMENTS
        self.has_reference = False
        self._worker, self._peer = worker, worker.target.peer
        self._peer_variants: set[str] = set()
        self._hangs_under_small_ub = False

    def start_combination(self) -> None:
        self.variants, self._peer_variants, self.losses = set(), set(), 0

    def use_reference(self, name: ReferenceName | None) -> None:
        self.has_reference = False
        self._worker.use_reference(name)
        self.has_reference = name is not None

    def plan(self, case: Case) -> Plan:
        if case.ub and self._hangs_under_small_ub:
            return Plan(Verdict.INCONCLUSIVE, "it was not run, since an earlier case with that UB timed out")
        try:
            plan = self._worker.ask(Runner.plan, case.entry())
        except WorkerLost as lost:
            plan = Plan(self._verdict_of(lost), str(lost))
        except Error as error:
            if not case.source or isinstance(error, SweepFailed):
                raise
            return Plan(Verdict.REFUSED, str(error))
        self.reached.add(plan.blocks)
        if case.ub and plan.verdict.is_failure:
            self._hangs_under_small_ub = plan.verdict is Verdict.TIMED_OUT
            return Plan(Verdict.INCONCLUSIVE, f"{plan.verdict.value}: {plan.message}")
        self.losses += 3 * (plan.verdict is Verdict.TIMED_OUT)
        return plan

    def compile(self, planned: Iterable[tuple[Case, Plan]]) -> None:
        new = {
            plan.variant: case.entry() for case, plan in planned if plan.variant and plan.variant not in self.variants
        }
        self.variants |= new.keys()
        # A package has its own.
        if len(new) > 1 and self.signature.is_instrumented:
            self._worker.ask(Runner.compile, list(new.values()))

    def keys_beside(self, case: Case) -> list[int]:
        try:
            return self._worker.ask(Runner.keys_beside, case.entry())
        except (Error, WorkerLost):
            return []

    def run(self, case: Case, plan: Plan, is_traced: bool = False) -> Outcome:
        if plan.verdict is not Verdict.PASSED and (case.source or plan.verdict is not Verdict.REFUSED):
            return Outcome(plan.verdict, plan.message)
        if plan.variant in self.unbuilt:
            return Outcome(Verdict.UNBUILT)
        outcome = self._outcome_of(case, plan, is_traced)
        outcome.key = plan.key
        self.reached.add(outcome.blocks)
        for note in outcome.notes:
            self.result.note(note)
        if outcome.verdict is Verdict.UNBUILT:
            self.result.add_error(outcome.message if not self.unbuilt else f"nor does it compile for {plan.variant}")
            self.unbuilt.add(plan.variant)
        is_odd = outcome.verdict in _VERDICTS_OF_ODD_TILING or not outcome.kinds.isdisjoint(_KINDS_OF_ODD_TILING)
        has_hung = outcome.verdict is Verdict.TIMED_OUT or "timeout" in outcome.kinds
        if case.ub and outcome.verdict.is_failure and is_odd:
            self._hangs_under_small_ub |= has_hung
            return Outcome(Verdict.INCONCLUSIVE, f"{outcome.verdict.value}: {outcome.message}")
        self.losses += 3 * has_hung
        if outcome.guessed_outputs:
            self._own_up_to_guess(case, outcome)
        return outcome

    def _outcome_of(self, case: Case, plan: Plan, is_traced: bool) -> Outcome:
        try:
            return self._worker.ask(Runner.run, case.entry(), self._peers(case, plan), is_traced)
        except WorkerLost as lost:
            return Outcome(self._verdict_of(lost), str(lost))
        except MissingImport as error:
            self.result.add_error(str(error))
            self.result.reference = None
            self.use_reference(None)
            return self._outcome_of(case, plan, is_traced)
        except ReferenceLost as error:
            if case.elements() <= _QUICK_ELEMENTS:
                raise
            self.most_elements = min(self.most_elements, int(case.elements()) // 4)
            return Outcome(Verdict.SKIPPED, str(error))
        except Error as error:
            if not case.source or isinstance(error, SweepFailed):
                raise
            return Outcome(Verdict.REFUSED, str(error))

    def _verdict_of(self, lost: WorkerLost) -> Verdict:
        self.losses += not lost.has_timed_out
        return Verdict.TIMED_OUT if lost.has_timed_out else Verdict.CRASHED

    def _peers(self, case: Case, plan: Plan) -> list[Entry]:
        """The same case under another tiling and on another chip, as far as that takes little more compiling."""
        if self.has_reference or not plan.variant:
            return []
        entry = case.entry()
        whole = {key: value for key, value in entry.items() if key not in ("cores", "ub")}
        other = whole if whole != entry else whole | {"cores": sizes.SMALL_CORES}
        peers = [other] if self._variant_of(other) in self.variants else []
        if self._peer and (variant := self._variant_of(whole | {"soc": self._peer})):
            self._peer_variants |= {variant} if len(self._peer_variants) < _MOST_PEER_VARIANTS else set()
            peers += [whole | {"soc": self._peer}] * (variant in self._peer_variants)
        return peers

    def _variant_of(self, entry: Entry) -> str:
        try:
            return self._worker.ask(Runner.plan, entry).variant
        except (Error, WorkerLost):
            # The other chip's own sweep says what is wrong with it.
            self._peer = "" if "soc" in entry else self._peer
            return ""

    def _own_up_to_guess(self, case: Case, outcome: Outcome) -> None:
        """A failure that the guess may have caused is not held against the kernel."""
        names = ", ".join(outcome.guessed_outputs)
        guess = (
            f"neither infershape nor a reference gives the shape of {names}, so it was guessed to be the first input's"
        )
        if outcome.verdict.is_failure and not outcome.is_of_the_kernel_alone:
            example = json.dumps({"outputs": dict.fromkeys(outcome.guessed_outputs, ["n"])})
            raise Error(
                f"{guess}. With that guess, {described(case.entry())} does not pass, so the kernel cannot be "
                f"judged. Give the shape in a case file, or as in --case {shlex.quote(example)}"
            )
        self.result.note(guess)
