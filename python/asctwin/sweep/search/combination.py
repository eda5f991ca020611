"""The order in which one combination of types is swept."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from asctwin._errors import Error
from asctwin.sweep.cases import sizes
from asctwin.sweep.cases.model import Case, Family, Signature
from asctwin.sweep.cases.stated import StatedEntry
from asctwin.sweep.examples.example import Example
from asctwin.sweep.references.names import MissingImport, ReferenceName
from asctwin.sweep.results.outcomes import Run, Verdict
from asctwin.sweep.search import layouts, starts
from asctwin.sweep.search.mutations import Mutations, with_positive_values
from asctwin.sweep.search.search import Candidate, Search
from asctwin.sweep.worker.process import WorkerLost

_MOST_SWEPT_NAMES = 3


def sweep_stated(run: Run, search: Search, stated: Sequence[tuple[str, Family]], seed: int) -> None:
    """Each case that the user has stated must run. The search only varies the sizes that they leave open."""
    signature, parents = search.attempts.signature, []
    for name, family in stated:
        entry, planned = StatedEntry(name, family, run.types), sizes.cases_of(family, run.types, signature, seed)
        outcomes = search.sweep(planned) if family.open_names() else []
        for case, outcome in outcomes:
            entry.note(case, outcome)
        for case in entry.further_cases() if family.open_names() else planned:
            if not search.ledger.is_closed:
                entry.note(case, search.launch(Candidate(case, search.attempts.plan(case))))
        parents += [case for case, outcome in outcomes if outcome.is_right and not case.has_empty_tensor()][:4]
        run.gaps += entry.gaps()
    if parents:
        search.corpus = [case for case in search.corpus if case.family.open_names()] or parents
        generator = random.Random(seed)
        search.explore(parents, Mutations(signature, {}, generator), generator)


def sweep_unaided(
    run: Run, search: Search, examples: Sequence[Example], references: list[ReferenceName], seed: int, is_first: bool
) -> None:
    """`references` are those that may describe the kernel. The first that does is used from then on."""
    signature, generator = search.attempts.signature, random.Random(seed)
    candidates = starts.from_examples(examples, run.types, search)
    search.attempts.compile(candidates)
    _adopt_reference(search, references, candidates)
    launched = search.launch_all(candidates)
    if launched and all(outcome.verdict is Verdict.SKIPPED for _, outcome in launched):
        launched = search.launch_all(filter(None, (search.tile(with_positive_values(case)) for case, _ in launched)))
    # An example that fails for a defect is still a start, but one that is invalid is not.
    usable = [case for case, outcome in launched if outcome.is_right and not case.has_empty_tensor()]
    usable = usable or [case for case, outcome in launched if outcome.has_reference or not case.departures]
    if not usable:
        usable = layouts.find(run.types, search)
        _adopt_reference(search, references, list(filter(None, map(search.tile, usable[:1]))))
    usable = [starts.with_attributes_as_sizes(case, search) for case in usable]
    main = max(usable, key=lambda case: 0 if not launched else min(len(case.family.open_names()), _MOST_SWEPT_NAMES))
    mutations = Mutations(signature, _attribute_values(examples, signature), generator)

    related = [case for case in usable if case is not main and case.source.startswith(main.source)]
    for case in (main, *related[:1]) if examples else ():
        _launch_mutants(search, case, mutations.each_size_changed)
    for case in (main, *related):
        free = [name for name in case.family.open_names() if _is_free(search, case, name)]
        stride = 4 if case is not main else 1 if is_first or len(free) == 1 else len(free)
        search.sweep(_over_sizes(case, free[:1] + free[1:][1 - _MOST_SWEPT_NAMES :], search, seed, stride))
    _launch_mutants(search, main, mutations.each_choice)
    search.explore(usable, mutations, generator)


def _launch_mutants(search: Search, case: Case, mutants_of: Callable[[Case], Any]) -> None:
    candidates = filter(None, (search.tile(replace(one, origin=case)) for one in mutants_of(case)))
    search.launch_all([one for one in candidates if search.take(one)])


def _is_free(search: Search, case: Case, name: str) -> bool:
    other = replace(case.resized(name, case.sizes[name] + 1), origin=case, departures=frozenset())
    return search.ledger.is_established(other)


def _over_sizes(case: Case, names: list[str], search: Search, seed: int, stride: int) -> list[Case]:
    """The other sizes stay those of the case."""
    fixed = {name: [size] for name, size in case.sizes.items() if name not in names}
    planned = sizes.cases_of(replace(case.family, sizes=fixed), case.types, search.attempts.signature, seed, stride)
    return [replace(case, sizes=one.sizes, cores=one.cores, ub=one.ub, origin=case) for one in planned]


def _attribute_values(examples: Sequence[Example], signature: Signature) -> dict[str, list[Any]]:
    """Words and small integers choose among modes. Other numbers may come from a test of extremes."""
    values = {}
    for one in signature.attributes:
        given = (example.attributes.get(one.name) for example in examples)
        choices = (value for value in given if type(value).__name__ == one.type and one.type != "float")
        values[one.name] = list(
            dict.fromkeys(value for value in choices if not isinstance(value, int) or abs(value) <= 8)
        )
    return values


def _adopt_reference(search: Search, references: list[ReferenceName], candidates: Sequence[Candidate]) -> None:
    """A function that was written for another purpose is only trusted if it agrees with the kernel on some example."""
    attempts = search.attempts
    for name in references if candidates and not attempts.has_reference else []:
        try:
            attempts.use_reference(name)
            outcomes = (attempts.run(*one) for one in candidates[:3] if one.elements() >= 8)
            if any(one.verdict is Verdict.PASSED and one.has_reference and not one.is_empty for one in outcomes):
                attempts.result.reference = str(name)
                return
            attempts.result.note(f"{name} is not used as a reference, since it agrees with the kernel on no example")
        except MissingImport as error:
            attempts.result.note(str(error))
        except (Error, WorkerLost) as error:
            attempts.result.note(f"{name} is not used as a reference: {error}")
        attempts.use_reference(None)
    del references[: len(references) * bool(candidates)]
