"""Finds shapes that an operator takes, where no case file gives them. Its tiling and its reference are the judges."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from asctwin.sweep import values
from asctwin.sweep.cases import Case, Family, Signature, Types, members
from asctwin.sweep.outcomes import Outcome, Verdict

Attempt = Callable[[Case, bool], Outcome]

_AXES = (["n"], ["m", "n"], ["b", "m", "n"], ["b", "c", "m", "n"], ["b", "c", "d", "m", "n"])
_PROBE = {"n": 256, "m": 6, "b": 2, "c": 4, "d": 3}
_GUESSES: dict[str, list[Any]] = {"bool": [False], "int": [0, 1], "float": [1.0], "str": [""]}
_MOST_TRIES = 600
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


def _probe(family: Family, types: Types) -> Case:
    return Case(family, types, _PROBE, {name: choices[0] for name, choices in family.attributes.items()})


def _fits(outcome: Outcome) -> bool:
    return outcome.verdict not in (Verdict.REFUSED, Verdict.SKIPPED) and not outcome.has_other_size


def _changed(family: Family, names: list[str], **change: Any) -> Family:
    def tensor(name: str, value: Any) -> Any:
        return (
            value
            if name not in names
            else [one | change for one in value]
            if isinstance(value, list)
            else value | change
        )

    return replace(family, inputs={name: tensor(name, value) for name, value in family.inputs.items()})


def _refined(family: Family, types: Types, attempt: Attempt) -> Family:
    """Tiling may take a whole tensor where the kernel reads one number, and a formula may need positive inputs."""
    outcome = attempt(_probe(family, types), True)
    scalars = _changed(family, [name for name in outcome.scalars if name != next(iter(family.inputs))], shape=[1])
    if scalars != family and _fits(second := attempt(_probe(scalars, types), False)):
        family, outcome = scalars, second
    positive = _changed(family, [name for name in family.inputs if values.is_float(types[name])], range=_POSITIVE)
    if not outcome.is_finite and (second := attempt(_probe(positive, types), False)).is_finite and _fits(second):
        return positive
    return family


def find(signature: Signature, types: Types, attempt: Attempt) -> list[Family]:
    """The first is the main one. Where nothing fits, that is the plainest, whose sweep then shows why."""
    found: list[Family] = []
    for axes in _AXES:
        # A second rank is only tried as the first was laid out.
        candidates = [_widened(found[0], axes)] if found else itertools.islice(_families(signature, axes), _MOST_TRIES)
        fitting = next((one for one in candidates if _fits(attempt(_probe(one, types), False))), None)
        if found:
            found += [fitting] if fitting else []
            break
        found += [_refined(fitting, types, attempt)] if fitting else []
    main = found[0] if found else next(_families(signature, _AXES[0]))
    absent = {one.name: None for one in signature.inputs if one.is_optional}
    return [main, *found[1:], *([replace(main, inputs=main.inputs | absent)] if absent else [])]


def _widened(family: Family, axes: list[str]) -> Family:
    usual = next(members(family.inputs), {"shape": None})["shape"]
    whole = [name for name, value in family.inputs.items() if next(members({name: value}))["shape"] == usual]
    return _changed(family, whole, shape=axes)
