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
_BEYOND_ANY_AXIS = 16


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
        candidates = _candidates(example, types, search)
        news = search.news_in(candidates[0]) if candidates else Reached()
        for candidate in candidates if news or len(starts) < _FEWEST_STARTS else []:
            small = search.reduced(candidate, news)
            small = small if search.is_affordable(small) else search.reduced(small, Reached())
            starts += [small] if search.is_affordable(small) and search.take(small) else []
    return starts


def with_attributes_as_sizes(case: Case, search: Search) -> Case:
    """An integer with which the outputs grow, such as the rows of an identity matrix, is varied as lengths are."""

    def output_elements(one: Case) -> int:
        return sum(search.attempts.plan(one).output_counts)

    defaults = {one.name: one.default for one in search.attempts.signature.attributes}
    for name, value in (defaults | case.attributes).items():
        if type(value) is not int or value < 1:
            continue
        family, size = case.family, f"n{len(case.sizes)}"
        family = replace(
            family,
            attributes=family.attributes | {name: [size]},
            formula_attributes=(*family.formula_attributes, name),
        )
        sized = replace(case, family=family, attributes=case.attributes | {name: size})
        if output_elements(sized.resized(size, value * _BEYOND_ANY_AXIS)) > output_elements(case):
            case = sized.resized(size, value)
    return case


def _has_types(example: Example, types: Types) -> bool:
    return all(types[name] == one for name, one in example.types.items())


def _candidates(example: Example, types: Types, search: Search) -> list[Candidate]:
    """Shapes that infershape gives follow the inputs as those change, so they are preferred to the example's own."""
    inferred = _tiled(example, types, search, states_outputs=False)
    counts = sorted(inferred[0].plan.output_counts) if inferred else []
    stated = sorted(math.prod(one["shape"]) for one in members(example.outputs))
    if not counts and stated:
        return _tiled(example, types, search, states_outputs=True)
    if not example.is_vouched or len(counts) != len(stated) or counts == stated:
        return inferred
    # Either may be the careless one, and only a run can tell.
    doubt = f"{example.source} and infershape disagree on the size of an output"
    both = (*inferred, *_tiled(example, types, search, states_outputs=True))
    return [
        Candidate(one.case.departed(doubt + " that it states" * bool(one.case.family.outputs)), one.plan)
        for one in both
    ]


def _tiled(example: Example, types: Types, search: Search, states_outputs: bool) -> list[Candidate]:
    cases = generalising.cases_from(example, types, search.attempts.signature, states_outputs)
    cases = [_marked(one, example, types) for one in cases]
    # Some examples name a format that the OpDef does not list for these types, where any would do.
    tries = (search.tile(one) for case in cases[:1] for one in _with_and_without_formats(case))
    if not (first := next(filter(None, tries), None)):
        return []
    others = (replace(one, family=replace(one.family, settings=first.case.family.settings)) for one in cases[1:])
    return [first, *filter(None, map(search.tile, others))]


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
