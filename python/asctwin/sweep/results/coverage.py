"""The blocks and lines of an operator's code that cases have reached."""

from __future__ import annotations

import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from asctwin import _native

Blocks = Mapping[str, Iterable[int]]
"""By library, the addresses of blocks."""
Lines = dict[str, dict[int, bool]]
"""By file, whether each line that has code was reached."""

CLOSING_BRACE = re.compile(rb"\s*}[\s;]*(//.*)?")


class Reached:
    def __init__(self) -> None:
        self._blocks: dict[str, set[int]] = defaultdict(set)

    def __bool__(self) -> bool:
        return any(self._blocks.values())

    def add(self, blocks: Blocks) -> None:
        for library, addresses in blocks.items():
            self._blocks[library].update(addresses)

    def news_in(self, blocks: Blocks) -> Reached:
        news = Reached()
        news.add({library: set(addresses) - self._blocks[library] for library, addresses in blocks.items()})
        return news

    def lies_within(self, blocks: Blocks) -> bool:
        return all(own.issubset(blocks.get(library, ())) for library, own in self._blocks.items())

    def lines_within(self, folder: Path) -> Lines:
        """A line counts as reached if it was in any variant of the kernel."""
        every = merged(_native.covered_lines(library, addresses) for library, addresses in self._blocks.items())
        return {
            file: _without_closing_braces(Path(file), own)
            for file, own in sorted(every.items())
            if Path(file).is_relative_to(folder) and Path(file).is_file()
        }


def _without_closing_braces(source: Path, lines: dict[int, bool]) -> dict[int, bool]:
    """The compiler puts there what cleans up after an exception, which no case should reach."""
    texts = enumerate(source.read_bytes().splitlines(), 1)
    return {number: lines[number] for number, text in texts if number in lines and not CLOSING_BRACE.fullmatch(text)}


def merged(all_lines: Iterable[Lines]) -> Lines:
    whole: Lines = defaultdict(dict)
    for file, own in itertools.chain.from_iterable(lines.items() for lines in all_lines):
        whole[file] |= {number: is_reached or whole[file].get(number, False) for number, is_reached in own.items()}
    return dict(whole)


def unreached_ranges(lines: Mapping[int, bool]) -> list[str]:
    """Such as ["12-15", "40"]. A line without code does not end a range."""
    groups = itertools.groupby(sorted(lines), lines.__getitem__)
    ranges = [list(numbers) for is_reached, numbers in groups if not is_reached]
    return [f"{one[0]}-{one[-1]}" if len(one) > 1 else str(one[0]) for one in ranges]


def as_lcov(lines: Lines) -> str:
    records = [
        [
            f"SF:{file}",
            *(f"DA:{number},{own[number]:d}" for number in sorted(own)),
            f"LF:{len(own)}",
            f"LH:{sum(own.values())}",
        ]
        for file, own in sorted(lines.items())
    ]
    return "".join(
        f"{line}\n" for line in ["TN:asctwin", *(line for one in records for line in (*one, "end_of_record"))]
    )
