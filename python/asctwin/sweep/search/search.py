"""Searches outward from valid cases, and keeps those that reach a new tiling key or a new block of code.

Tiling takes microseconds, so most cases are only tiled. Every limit counts work and not time, so a seed gives the same
cases on any machine.
"""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from asctwin.sweep.cases import sizes
from asctwin.sweep.cases.model import Case, described
from asctwin.sweep.results.coverage import Reached
from asctwin.sweep.results.outcomes import Outcome, Plan, Run, Verdict
from asctwin.sweep.search.attempts import Attempts
from asctwin.sweep.search.ledger import Ledger
from asctwin.sweep.search.mutations import Mutations

_TINY_ELEMENTS, _SMALL_ELEMENTS = 1 << 12, 1 << 15
_LARGEST_TILED = 1 << 40
# Each of these takes about as long as a small launch.
_ELEMENTS_OF_A_UNIT, _STEPS_OF_A_UNIT = 50_000, 500_000


@dataclass
class Budget:
    """What is left."""

    tilings: float
    variants: float
    """Of the kernel, each of which takes seconds to compile."""
    launches: float
    """A large one counts as several."""
    elements: int
    """Of the largest tensor of any one launch."""
    steps: int
    """Of any one launch."""

    @classmethod
    def of(cls, size: int, number: int, count: int) -> Budget:
        """For one of `count` combinations. Paths seldom depend on types, so the first gets as much as the rest."""
        share = size if number == 0 else size / max(count - 1, 4)
        elements, steps = (sizes.MOST_SWEPT_ELEMENTS, 30_000_000) if number == 0 else (1 << 19, 5_000_000)
        return cls(10 * share, 1 + share / 12, 2 * share, elements, steps * max(size // 100, 1))


class Candidate(NamedTuple):
    case: Case
    plan: Plan

    def elements(self) -> float:
        """Of all its tensors."""
        return sum(map(math.prod, self.case.shapes())) + sum(self.plan.output_counts)


class Search:
    def __init__(
        self, run: Run, attempts: Attempts, ledger: Ledger, budget: Budget, advance: Callable[[str], object]
    ) -> None:
        self.budget, self.ledger, self.attempts = budget, ledger, attempts
        self.corpus: list[Case] = []
        """The cases that have reached something new, without a failure that makes them useless to go on from."""
        self._run, self._advance = run, advance
        self._by_tiling, self._by_kernel = Reached(), Reached()
        self._launched: dict[str, Outcome] = {}
        self._classes: set[object] = set()
        self._steps: dict[str, tuple[float, int]] = {}
        """By variant, the elements and the steps of its largest launch."""

    def tile(self, case: Case) -> Candidate | None:
        """None if tiling refuses it. If tiling fails, that is noted."""
        if self.ledger.is_closed or case.elements() > _LARGEST_TILED or self._is_slow_to_make(case):
            return None
        plan = self.attempts.plan(case)
        if plan.verdict.is_failure:
            self.ledger.note(case, self.attempts.run(case, plan))
        if plan.verdict is Verdict.REFUSED and case.source and case.origin is None:
            self._run.reasons.setdefault(plan.verdict, f"{described(case.entry())}, from {case.source}: {plan.message}")
        if plan.key is not None:
            self._run.tiled_keys.add(plan.key)
        return Candidate(case, plan) if plan.verdict is Verdict.PASSED else None

    def news_in(self, candidate: Candidate) -> Reached:
        """What its tiling has reached that no candidate had which was taken."""
        return self._by_tiling.news_in(_features(candidate.plan))

    def take(self, candidate: Candidate) -> bool:
        """False if the budget has no room for its variant."""
        variant = candidate.plan.variant
        if variant and variant not in self.attempts.variants and variant not in self._classes:
            if self.budget.variants < 1:
                return False
            self.budget.variants -= 1
            self._classes.add(variant)
        self._by_tiling.add(_features(candidate.plan))
        return True

    def reduced(self, candidate: Candidate, news: Reached) -> Candidate:
        """Halves its lengths, as long as tiling still reaches the news. What a length leaves over 64 stays."""
        stuck: set[str] = set()
        while candidate.elements() > _SMALL_ELEMENTS:
            case = candidate.case
            name = max(set(case.family.open_names()) - stuck, key=lambda one: (case.sizes[one], one), default=None)
            if name is None or (size := case.sizes[name]) < 2:
                break
            smaller = case.resized(name, size // 128 * 64 + size % 64 if size >= 128 else size // 2)
            tries = (self.tile(one) for one in (smaller, replace(smaller, cores=sizes.SMALL_CORES)))
            if found := next((one for one in tries if one and news.lies_within(_features(one.plan))), None):
                candidate = found
            else:
                stuck.add(name)
        return candidate

    def is_affordable(self, candidate: Candidate) -> bool:
        """The largest launch of its variant so far tells how many steps it would take."""
        most = min(self.attempts.most_elements, self.budget.elements)
        if max([candidate.case.elements(), *candidate.plan.output_counts]) > most or candidate.elements() > 4 * most:
            return False
        elements, steps = self._steps.get(candidate.plan.variant) or max(self._steps.values(), default=(1, 0))
        # A tiny launch is mostly the kernel's start, and says little about a larger one.
        return candidate.elements() < _TINY_ELEMENTS or steps * candidate.elements() / elements <= self.budget.steps

    def launch_all(self, candidates: Iterable[Candidate]) -> list[tuple[Case, Outcome]]:
        """The small ones come first, and tell what the large ones would cost."""
        ordered = sorted(candidates, key=Candidate.elements)
        if self.ledger.is_closed:
            return []
        self._advance("compiling")
        self.attempts.compile(ordered)
        affordable = (one for one in ordered if not self.ledger.is_closed and self.is_affordable(one))
        return [(one.case, self.launch(one)) for one in affordable]

    def sweep(self, cases: Iterable[Case]) -> list[tuple[Case, Outcome]]:
        """Launches each of these, whatever the budget says. Those that tiling refuses are counted too."""
        planned = [Candidate(case, self.attempts.plan(case)) for case in cases if not self.ledger.is_closed]
        stopped = [(one.case, self.launch(one)) for one in planned if one.plan.verdict is not Verdict.PASSED]
        accepted = [one for one in planned if one.plan.verdict is Verdict.PASSED]
        for one in accepted:
            self._by_tiling.add(_features(one.plan))
        return stopped + self.launch_all(accepted)

    def launch(self, candidate: Candidate) -> Outcome:
        case, plan = candidate
        if (key := repr(case.entry())) in self._launched:
            return self._launched[key]
        self._advance("running")
        self.attempts.variants.add(plan.variant)
        outcome = self._launched[key] = self.attempts.run(case, plan)
        self.ledger.note(case, outcome)
        self._classes |= _classes_of(candidate)
        if (
            outcome.verdict in (Verdict.PASSED, Verdict.SKIPPED, Verdict.WRONG, Verdict.FINDING)
            and plan.key is not None
        ):
            self._run.launched_keys.add(plan.key)
        if candidate.elements() >= self._steps.get(plan.variant, (1, 0))[0] and outcome.verdict is not Verdict.REFUSED:
            self._steps[plan.variant] = (candidate.elements(), outcome.steps)
        if outcome.is_right and not case.has_empty_tensor():
            reached = _features(plan) | outcome.blocks
            if self._by_kernel.news_in(reached):
                self._by_kernel.add(reached)
                self.corpus.append(case)
        outcome.blocks = {}
        return outcome

    def explore(self, parents: list[Case], mutations: Mutations, generator: random.Random) -> None:
        """First as far as tiling leads, with the variants compiled side by side, and then as far as the kernel does."""
        found: list[Candidate] = []
        self._advance("searching")
        for _ in range(int(self.budget.tilings / 2)):
            parent = generator.choice([*parents, *self.corpus, *(one.case for one in found if self._is_safe(one.case))])
            if (candidate := self._mutant_of(parent, mutations)) and (news := self.news_in(candidate)):
                candidate = self.reduced(candidate, news)
                found += [candidate] if self.is_affordable(candidate) and self.take(candidate) else []
        self.attempts.compile(found)
        for candidate in sorted(found, key=Candidate.elements):
            if self.budget.launches > 0 or candidate.plan.key not in self._run.launched_keys:
                self._spend_on(candidate)

        for _ in range(int(self.budget.tilings)):
            if self.budget.launches <= 0 or not self.attempts.signature.is_instrumented:
                break
            candidate = self._mutant_of(generator.choice(self.corpus or parents), mutations)
            is_new = candidate is not None and not _classes_of(candidate) <= self._classes
            if candidate and is_new and self.is_affordable(candidate) and self.take(candidate):
                self._spend_on(candidate)

    def _spend_on(self, candidate: Candidate) -> None:
        if not self.ledger.is_closed and self.is_affordable(candidate):
            steps = self.launch(candidate).steps
            self.budget.launches -= 1 + candidate.elements() / _ELEMENTS_OF_A_UNIT + steps / _STEPS_OF_A_UNIT

    def _mutant_of(self, parent: Case, mutations: Mutations) -> Candidate | None:
        case = replace(mutations.any_of(parent), origin=parent.origin or parent)
        candidate = self.tile(case)
        added = case.departures - parent.departures
        if candidate is None or not added or not self.news_in(candidate):
            return candidate
        # Tiling has code of its own for this change, so it is meant to take it.
        meant = {one._replace(is_for_the_reference=True) for one in added}
        return Candidate(replace(case, departures=parent.departures | meant), candidate.plan)

    def _is_safe(self, case: Case) -> bool:
        """Whether its mutants would show anything. Those of a case that may be invalid would only be set apart."""
        return all(one.is_for_the_reference for one in case.departures) or self.ledger.is_established(case)

    def _is_slow_to_make(self, case: Case) -> bool:
        """Tiling gets the values of some inputs, so those are made even where nothing is launched."""
        read = {name: case.family.inputs[name] for name in self.attempts.signature.read_by_host}
        return bool(read) and replace(case, family=replace(case.family, inputs=read, outputs={})).elements() > 1 << 20


def _features(plan: Plan) -> dict[str, list[int]]:
    """A variant counts as a library with one block."""
    return plan.blocks | {plan.variant: [0]}


def _classes_of(candidate: Candidate) -> set[object]:
    """Tiling often splits its work without a branch, so each variant also gets lengths of every order and alignment."""
    case, variant = candidate.case, candidate.plan.variant
    classes: set[object] = {(variant, one) for one in case.departures}
    for shape in case.shapes()[:4]:
        orders = tuple(length.bit_length() // 3 for length in shape)
        classes.add((variant, orders, bool(case.cores), tuple(length % 32 == 0 for length in shape[-1:])))
    return classes
