"""Keeps the outcomes of one combination, and tells the operator's defects from the failures of invalid inputs."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from asctwin.sweep.cases import sizes
from asctwin.sweep.cases.model import GUESS, Case, Departure, Entry, described, members
from asctwin.sweep.results.outcomes import Cause, Failure, Outcome, Run, Verdict
from asctwin.sweep.search import shrinking
from asctwin.sweep.search.attempts import Attempts
from asctwin.sweep.search.mutations import with_tensors

_NOTHING_TO_TELL = "-"
_NAMES_OF_AXES = ("axes", "axis", "dim", "dims", "perm")
_MOST_LOSSES = 3
_MOST_SHRUNK = 5
_KINDS_OF_SHARED_TARGETS = {"core-race", "thread-race"}


class Witness(NamedTuple):
    case: Case
    outcome: Outcome


class Ledger:
    def __init__(self, run: Run, attempts: Attempts, command_for: Callable[[Entry], str]) -> None:
        self._run, self._attempts, self._command_for = run, attempts, command_for
        self._established: set[Departure] = set()
        """Some case with each of these has given right results."""
        self._harmless: set[Cause] = set()
        """Findings beside which some case has given right results, so that they do not explain a wrong one."""
        self._witnesses: dict[Cause, list[Witness]] = defaultdict(list)

    @property
    def is_closed(self) -> bool:
        """Each hang and each lost process takes seconds, so the sweep stops after a few."""
        return self._attempts.losses >= _MOST_LOSSES

    def is_established(self, case: Case) -> bool:
        return _departures_of(case) <= self._established

    def note(self, case: Case, outcome: Outcome) -> None:
        run = self._run
        run.counts[outcome.verdict] += 1
        if outcome.is_right and not case.has_empty_tensor():
            self._established |= _departures_of(case)
            self._harmless.update(outcome.causes)
        if outcome.verdict.is_failure:
            for cause in [*outcome.causes, *([outcome.as_wrong().causes[0]] if outcome.wrong_result else [])]:
                self._witnesses[cause].append(Witness(case, outcome))
            return
        run.has_computed |= outcome.verdict is Verdict.PASSED and not outcome.is_empty
        run.warnings += [outcome] if outcome.findings else []
        for name, error in outcome.largest_errors.items():
            run.largest_errors[name] = max(run.largest_errors.get(name, 0), error)
        # An empty case is refused for reasons of its own.
        if outcome.message and not case.has_empty_tensor():
            run.reasons.setdefault(outcome.verdict, f"{described(case.entry())}: {outcome.message}")

    def close(self) -> None:
        """Gives the run one failure for each cause. Findings that always come together count as one."""
        told: set[Cause] = set()
        excused: list[tuple[Cause, Witness, str]] = []
        for cause, noted in self._witnesses.items():
            witnesses = sorted(self._showing(cause, noted), key=self._doubt_about)
            if cause in told or not witnesses:
                continue
            if fair := next((one for one in witnesses if not self._excuse(one)), None):
                fair, excuse = self._confirmed(cause, fair)
                if not excuse:
                    self._run.failures.append(failure := self._explained(cause, fair))
                    told.update(failure.outcome.causes)
                elif excuse != _NOTHING_TO_TELL:
                    excused.append((cause, fair, excuse))
            elif not witnesses[0].case.ub:
                excused.append((cause, witnesses[0], self._excuse(witnesses[0])))
        self._run.failures.sort(
            key=lambda one: sum(math.prod(tensor["shape"]) for tensor in members(one.entry["inputs"]))
        )
        for cause, (case, outcome), excuse in excused:
            if cause not in told:
                told.update(outcome.causes)
                self._run.missing_validations.append(
                    Failure(outcome, case.entry(), self._command_for(case.entry()), excuse)
                )

    def _doubt_about(self, witness: Witness) -> tuple[bool, bool, float]:
        return bool(witness.case.ub), self._may_scatter_twice(witness), witness.case.elements()

    def _may_scatter_twice(self, witness: Witness) -> bool:
        """Where an operator updates its input, the order in which it takes equal indices is seldom defined."""
        outputs = self._attempts.signature.outputs
        updates = not outputs or any(one.in_place_of is not None for one in outputs)
        return updates and bool(witness.case.source and witness.outcome.repeating)

    def _showing(self, cause: Cause, noted: list[Witness]) -> Iterator[Witness]:
        for case, outcome in noted:
            if cause in outcome.causes:
                yield Witness(case, outcome)
            elif outcome.wrong_result and not outcome.was_stopped and self._harmless.issuperset(outcome.causes):
                yield from [Witness(case, outcome.as_wrong())] * (cause in outcome.as_wrong().causes)

    def _excuse(self, witness: Witness) -> str:
        """Why its input may not be valid. Empty if it must be taken to be."""
        case, outcome = witness
        origin = case.origin or case
        if case.has_empty_tensor() and (
            0 in (case.sizes[name] for name in case.family.open_names()) or origin.departures
        ):
            return "a tensor is empty"
        if not case.source or outcome.is_of_the_kernel_alone:
            return ""
        departures = _departures_of(case)
        if outcome.objection and (departures or outcome.verdict is Verdict.WRONG):
            return outcome.objection
        if departures and any(len(set(one)) < len(one) for one in _lists_of_axes(case)):
            return "it names an axis twice"
        if outcome.has_other_size and (departures - origin.departures or case.source == GUESS and outcome.kinds):
            return "the reference and infershape disagree on the size of an output"
        if (case.origin or departures) and any(one.message.startswith("assertion ") for one in outcome.findings):
            return "the kernel's own assertion refuses it"
        # An operator may well ignore the output that goes with an absent input.
        is_vouched = outcome.has_reference and not (outcome.ignores_an_output and case.lacks_inputs_of_origin())
        doubts = (one for one in departures - self._established if not (one.is_for_the_reference and is_vouched))
        return min((one.text for one in doubts), default="")

    def _confirmed(self, cause: Cause, witness: Witness) -> tuple[Witness, str]:
        """Runs the cases that tell whether the sweep's own choices are to blame. Gives an excuse if they are."""
        case, outcome = witness
        if case.ub:
            larger = (
                case.resized(name, factor * case.sizes[name]) for name in case.family.open_names() for factor in (4, 5)
            )
            real = (replace(one, ub=0) for one in (case, *larger) if one.elements() <= sizes.MOST_SWEPT_ELEMENTS)
            if not (found := next(filter(None, (self._again(cause, one) for one in real)), None)):
                self._run.counts[Verdict.INCONCLUSIVE] += 1
                self._run.reasons.setdefault(Verdict.INCONCLUSIVE, f"{described(case.entry())}: {outcome.message}")
                return witness, _NOTHING_TO_TELL
            case, outcome = witness = found
        if case.origin and case.attributes != case.origin.attributes and outcome.verdict is Verdict.WRONG:
            usual = self._outcome_of(replace(case, attributes=case.origin.attributes))
            if usual.is_right and outcome.has_reference and usual.expected_digest == outcome.expected_digest:
                names = [name for name, one in case.attributes.items() if case.origin.attributes.get(name) != one]
                self._attempts.result.note(
                    f"the reference ignores {', '.join(names)}, so other values are not compared"
                )
                return witness, _NOTHING_TO_TELL
        shares_targets = bool(outcome.kinds) and outcome.kinds <= _KINDS_OF_SHARED_TARGETS
        if case.source and outcome.repeating and (shares_targets or outcome.verdict is Verdict.WRONG):
            distinct = with_tensors(case, outcome.repeating, lambda tensor: tensor | {"distinct": True})
            second = self._outcome_of(distinct)
            if second.is_right or (second.repeating and (shares_targets or self._may_scatter_twice(witness))):
                return witness, f"some values of {' and '.join(outcome.repeating)} are equal"
        return witness, ""

    def _outcome_of(self, case: Case, is_traced: bool = False) -> Outcome:
        """It compiles nothing new, and does not count."""
        plan = self._attempts.plan(case)
        if plan.variant and plan.variant not in self._attempts.variants:
            return Outcome(Verdict.SKIPPED)
        return self._attempts.run(case, plan, is_traced)

    def _again(self, cause: Cause, case: Case, is_traced: bool = False) -> Witness | None:
        if self.is_closed:
            return None
        showing = self._showing(cause, [Witness(case, self._outcome_of(case, is_traced))])
        return next((one for one in showing if not self._excuse(one)), None)

    def _explained(self, cause: Cause, witness: Witness) -> Failure:
        known = {cause for failure in self._attempts.result.failures for cause in failure.outcome.causes}
        found, has_doubt = {repr(witness.case.entry()): witness}, self._may_scatter_twice(witness)

        def fails(candidate: Case) -> bool:
            if (key := repr(candidate.entry())) not in found and (again := self._again(cause, candidate)):
                is_new_doubt = again.outcome.verdict is Verdict.WRONG and self._may_scatter_twice(again) > has_doubt
                found.update({} if is_new_doubt else {key: again})
            return key in found

        # What another combination has shown is not shown again, so it need not be small.
        if cause not in known and len(self._run.failures) < _MOST_SHRUNK:
            witness = found[repr(shrinking.shrunk(witness.case, self._attempts.signature, fails).entry())]
            if witness.outcome.verdict is Verdict.WRONG:
                witness = self._again(cause, witness.case, is_traced=True) or witness
        return Failure(witness.outcome, witness.case.entry(), self._command_for(witness.case.entry()))


def _lists_of_axes(case: Case) -> Iterator[list[int]]:
    entry = case.entry()
    given = {name: one.get("values") for name, one in entry.get("inputs", {}).items() if isinstance(one, dict)}
    rank = max(map(len, case.shapes()), default=1) or 1
    for name, value in (given | entry.get("attributes", {})).items():
        if name in _NAMES_OF_AXES and isinstance(value, list):
            yield [axis % rank for axis in value]


def _departures_of(case: Case) -> frozenset[Departure]:
    """A length of an example may be one that the operator needs, such as the 4 numbers of a box."""
    usual = case.origin.sizes if case.origin and case.source != GUESS else {}
    changed = [name for name, size in usual.items() if case.sizes[name] != size]
    texts = (f"no case passes in which the length {usual[name]} of {case.source} is another" for name in changed)
    return case.departures | {Departure(text, name) for text, name in zip(texts, changed)}
