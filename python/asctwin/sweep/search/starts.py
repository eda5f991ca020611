"""Chooses the cases from which the search of one combination of types starts."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from asctwin.sweep.cases.model import Case, Types, members
from asctwin.sweep.examples import generalising
from asctwin.sweep.examples.example import Example
from asctwin.sweep.results.coverage import Reached
from asctwin.sweep.search.search import Candidate, Search

_FEWEST_STARTS, _FEWEST_TRIED = 3, 40
_TELLING_ELEMENTS = 16


def from_examples(examples: Sequence[Example], types: Types, search: Search) -> list[Candidate]:
    """The first few examples that tiling takes, and each further one that reaches something new.

    An example that has other types is still of use, since the shapes that an operator takes seldom depend on those.
    """

    def rank(example: Example) -> tuple[bool, bool, bool]:
        counts = [math.prod(one["shape"]) for one in members(example.inputs)]
        is_trivial = 0 in counts or max(counts, default=_TELLING_ELEMENTS) < _TELLING_ELEMENTS
        return is_trivial, not example.is_vouched, not _has_types(example, types)

    starts: list[Candidate] = []
    for example in itertools.islice(sorted(examples, key=rank), _FEWEST_TRIED + int(search.budget.tilings / 5)):
        candidates = list(_candidates(example, types, search))
        news = search.news_in(candidates[0]) if candidates else Reached()
        for candidate in candidates if news or len(starts) < _FEWEST_STARTS else []:
            small = search.reduced(candidate, news)
            small = small if search.is_affordable(small) else search.reduced(small, Reached())
            starts += [small] if search.is_affordable(small) and search.take(small) else []
    return starts


def _has_types(example: Example, types: Types) -> bool:
    return all(types[name] == one for name, one in example.types.items())


def _candidates(example: Example, types: Types, search: Search) -> Iterator[Candidate]:
    """Shapes that infershape gives follow the inputs as those change, so they are preferred to the example's own."""
    signature = search.attempts.signature
    stated = sorted(math.prod(one["shape"]) for one in members(example.outputs))
    for states_outputs in (False, True)[: 1 + bool(example.outputs)]:
        cases = [
            _marked(one, example, types) for one in generalising.cases_from(example, types, signature, states_outputs)
        ]
        # Some examples name a format that the OpDef does not list, where any would do.
        first = next(
            filter(None, (search.tile(one) for case in cases[:1] for one in _with_and_without_formats(case))), None
        )
        counts = first.plan.output_counts if first else []
        disagrees = example.is_vouched and len(counts) == len(stated) and sorted(counts) != stated
        if first and (states_outputs or not example.outputs or (counts and not disagrees)):
            others = (
                replace(one, family=replace(one.family, settings=first.case.family.settings)) for one in cases[1:]
            )
            yield from (first, *filter(None, map(search.tile, others)))
            return


def _marked(case: Case, example: Example, types: Types) -> Case:
    if example.is_vouched and _has_types(example, types):
        return case
    return case.departed(f"no case passes that comes from {example.source}", is_for_the_reference=True)


def _with_and_without_formats(case: Case) -> Iterator[Case]:
    yield case
    if "formats" in (settings := case.family.settings):
        yield replace(
            case, family=replace(case.family, settings={key: settings[key] for key in settings.keys() - {"formats"}})
        )
