"""The sizes at which tiling and kernels go wrong."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator
from dataclasses import replace

from asctwin._arrays import DTYPES
from asctwin.sweep.cases.model import MAX_ELEMENTS, Case, Family, Signature, Types

SMALL_CORES = 2
MOST_VARIANTS = 4096
_BLOCK, _REPEAT, _MOST_REPEATS = 32, 256, 255
_COMPANIONS = (1, 2, 3, 5, 8, 17)
MOST_SWEPT_ELEMENTS = 1 << 22
REAL_LENGTHS = (128, 768, 1024, 4096, 5120, 7168, 8192, 11008)
"""Of heads, and of the hidden and feed-forward layers of well-known models."""


def small_ub(signature: Signature) -> int:
    return signature.ub // 4


def around(*sizes: int) -> list[int]:
    return [size + step for size in sizes for step in (-1, 0, 1)]


def _plans(signature: Signature, width: int, generator: random.Random) -> Iterator[tuple[int, int, int]]:
    """Each is a size, and the cores and UB that tiling is told of."""
    block, repeat, cores = _BLOCK // width, _REPEAT // width, signature.cores
    whole_chip = [0, 1, 2, *around(block, repeat), 3 * repeat + block + 1, *around(cores * block, cores * repeat)]
    whole_chip.append(4096)
    # The last gives each core more than one tile, however the UB is divided.
    whole_chip += [generator.randrange(1000, 100_000), cores * signature.ub // width // 2 + block + 1]
    yield from ((size, 0, 0) for size in whole_chip)
    yield from ((size, SMALL_CORES, 0) for size in around(SMALL_CORES * _MOST_REPEATS * repeat))
    yield SMALL_CORES * signature.ub // width + generator.randrange(1, repeat), SMALL_CORES, 0
    tiles = small_ub(signature) // width
    for size in [*around(1024, tiles), *(generator.randrange(repeat, 3 * tiles) for _ in range(8))]:
        yield size, generator.choice([SMALL_CORES, 6]), small_ub(signature)


def variants_of(family: Family, types: Types) -> list[Case]:
    """One for each choice of the attributes and the listed sizes. They lack the sizes that are left open."""
    count = len(family.attributes)
    choices = itertools.islice(itertools.product(*family.attributes.values(), *family.sizes.values()), MOST_VARIANTS)
    return [
        Case(family, types, dict(zip(family.sizes, one[count:])), dict(zip(family.attributes, one))) for one in choices
    ]


def cases_of(family: Family, types: Types, signature: Signature, seed: int, stride: int = 1) -> list[Case]:
    """Each size that the family leaves open is swept in turn, while the others are small.

    With a stride, only every so many of the cases are given.
    """
    generator = random.Random(seed)
    variants, free = variants_of(family, types), family.open_names()
    if not free:
        return [case for case in variants if case.elements() <= MAX_ELEMENTS]

    width = DTYPES[types[(signature.inputs or signature.outputs)[0].name]].itemsize
    plans = [(name, *plan) for name in reversed(free) for plan in _plans(signature, width, generator)]
    plans = plans[1::stride] if stride > 1 else plans
    generator.shuffle(variants)
    cases = []
    for turn in range(max(len(plans), len(variants))):
        name, size, cores, ub = plans[turn % len(plans)]
        variant = variants[turn % len(variants)]
        others = {other: generator.choice(_COMPANIONS if size < 10_000 else (1, 2)) for other in free}
        cases.append(replace(variant, sizes=variant.sizes | others | {name: size}, cores=cores, ub=ub))
    return [case for case in cases if case.elements() <= MOST_SWEPT_ELEMENTS]
