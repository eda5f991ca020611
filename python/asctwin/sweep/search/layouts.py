"""Finds shapes that an operator takes, where its project gives none. Its tiling and its reference are the judges."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from asctwin.sweep.cases.model import GUESS, Case, Family, Signature, Types, members
from asctwin.sweep.results.outcomes import Outcome, Verdict
from asctwin.sweep.search.mutations import with_tensors
from asctwin.sweep.search.search import Search
from asctwin.sweep.worker import values

_AXES = (["n"], ["m", "n"], ["b", "m", "n"], ["b", "c", "m", "n"], ["b", "c", "d", "m", "n"])
_PROBE = {"n": 256, "m": 6, "b": 2, "c": 4, "d": 3}
_GUESSES: dict[str, list[Any]] = {"bool": [False], "int": [0, 1], "float": [1.0], "str": [""]}
# For each rank.
_MOST_TILED, _MOST_LAUNCHED = 600, 40
_POSITIVE = [0.1, 0.9]


def _layouts(signature: Signature, axes: list[str]) -> Iterator[dict[str, Any]]:
    """The fewer inputs differ from the first in shape, the earlier."""
    inputs = signature.inputs
    others = (
        [[1]]
        if len(axes) == 1
        else [[1], axes[-1:], axes[:1], axes[:-1], [*axes[:-1], 1], *[axes[1:2]] * (len(axes) > 3)]
    )
    for count in range(max(len(inputs), 1)):
        for chosen in itertools.combinations(range(1, len(inputs)), count):
            for shapes in itertools.product(others, repeat=count):
                layout = dict(zip(chosen, shapes))
                tensors = [{"shape": layout.get(position, axes)} for position in range(len(inputs))]
                yield {one.name: [tensor, tensor] if one.is_list else tensor for one, tensor in zip(inputs, tensors)}


def _families(signature: Signature, axes: list[str]) -> Iterator[Family]:
    unset = [one for one in signature.attributes if one.is_required or one.default is None]
    unset = [one for one in unset if not signature.is_count_attribute(one)]
    choices = [[*([] if one.is_required else [None]), *_GUESSES.get(one.type, [[0], [1]])] for one in unset]
    guesses = list(itertools.islice(itertools.product(*choices), 4))
    for inputs in _layouts(signature, axes):
        for guess in guesses:
            attributes = {
                one.name: [[value] if one.type == "int[][]" else value]
                for one, value in zip(unset, guess)
                if value is not None
            }
            yield Family(inputs, attributes=attributes)


def find(types: Types, search: Search) -> list[Case]:
    """The first is the main one. Where nothing fits, that is the plainest, whose sweep then shows why."""
    signature = search.attempts.signature
    fallback = None
    for number, axes in enumerate(_AXES):
        cases = (_guess(family, types) for family in itertools.islice(_families(signature, axes), _MOST_TILED))
        launched = (_tried(case, search) for case in cases if search.attempts.plan(case).verdict is not Verdict.REFUSED)
        for case, outcome in itertools.islice(launched, _MOST_LAUNCHED):
            if _fits(outcome):
                main = _refined(case, search)
                wider = [_widened(main, more) for more in _AXES[number + 1 : number + 2]]
                return [main, *(one for one in wider if _outcome_of(one, search).is_right)]
            fallback = fallback or (case if outcome.verdict.is_failure else None)
            if search.ledger.is_closed:
                return [fallback or case]
    main = fallback or _guess(next(_families(signature, _AXES[0])), types)
    # With one input there is only the rank to get wrong, and every rank has been tried.
    return [replace(main, departures=frozenset()) if len(signature.inputs) == 1 else main]


def _guess(family: Family, types: Types) -> Case:
    attributes = {name: choices[0] for name, choices in family.attributes.items()}
    case = Case(family, types, _PROBE, attributes, source=GUESS)
    return case.departed("its shapes are guessed, and no case with them passes", is_for_the_reference=True)


def _outcome_of(case: Case, search: Search, is_traced: bool = False) -> Outcome:
    """A guess that fails does not count."""
    plan = search.attempts.plan(case)
    search.attempts.variants.add(plan.variant)
    return search.attempts.run(case, plan, is_traced)


def _tried(case: Case, search: Search) -> tuple[Case, Outcome]:
    """A reference may refuse the values and not the shapes, as for a negative learning rate."""
    outcome = _outcome_of(case, search)
    if outcome.verdict is Verdict.SKIPPED and _fits(second := _outcome_of(positive := _positive(case), search)):
        return positive, second
    return case, outcome


def _positive(case: Case) -> Case:
    floats = [name for name in case.family.inputs if values.is_float(case.types[name])]
    return with_tensors(case, floats, lambda one: one | {"range": _POSITIVE})


def _fits(outcome: Outcome) -> bool:
    is_valid = outcome.is_right or outcome.has_reference or outcome.is_of_the_kernel_alone
    return is_valid or outcome.verdict is Verdict.UNBUILT or (bool(outcome.objection) and not outcome.is_finite)


def _refined(case: Case, search: Search) -> Case:
    """Tiling may take a whole tensor where the kernel reads one number, and a formula may need positive inputs."""
    outcome, names = _outcome_of(case, search, is_traced=True), list(case.family.inputs)
    scalars = with_tensors(case, set(outcome.scalars) - set(names[:1]), lambda one: one | {"shape": [1]})
    if scalars != case and _fits(second := _outcome_of(scalars, search)):
        case, outcome = scalars, second
    positive = _positive(case)
    if not outcome.is_finite and (second := _outcome_of(positive, search)).is_finite and _fits(second):
        return positive
    return case


def _widened(case: Case, axes: list[str]) -> Case:
    usual = next(members(case.family.inputs), {"shape": None})["shape"]
    return with_tensors(case, case.family.inputs, lambda one: one | {"shape": axes} if one["shape"] == usual else one)
