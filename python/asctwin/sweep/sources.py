"""Finds the projects and packages that the words of a command line stand for."""

from __future__ import annotations

import random
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

_PARTS = ("op_host", "op_kernel")
# Folders of these names have op_host and op_kernel too, but for shared headers or for tests.
_NO_OPERATORS = (("common", "inc"), ("tests", "ut"))


def is_project(folder: Path) -> bool:
    return all((folder / part).is_dir() for part in _PARTS) and folder.absolute().parts[-2:] not in _NO_OPERATORS


def _is_package(folder: Path) -> bool:
    return (folder / "op_impl/asctwin").is_dir()


@dataclass
class Sources:
    """A folder that is no project or package stands for those below it."""

    found: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)
    """Why, for each folder that looks like a project and is not tested."""
    unreadable: dict[str, str] = field(default_factory=dict)
    _seen: set[Path] = field(default_factory=set)

    @classmethod
    def named(cls, words: Iterable[str]) -> Sources:
        sources = cls()
        for word in dict.fromkeys(words):
            sources._take(word)
        return sources

    def sample(self, count: int, seed: int) -> Sources:
        """The same seed draws the same operators, wherever their repository lies."""
        return Sources(sorted(random.Random(seed).sample(self.found, min(count, len(self.found)))), {}, self.unreadable)

    def shard(self, number: int, count: int) -> Sources:
        """The first also reports the folders that cannot be tested."""
        found = self.found[number - 1 :: count]
        return Sources(found, self.left_out, self.unreadable) if number == 1 else Sources(found)

    def _take(self, word: str) -> None:
        folder, below = Path(word), Sources()
        if folder.is_dir() and not is_project(folder) and not _is_package(folder):
            below._search(folder)
        # Where there is nothing to test, loading the word says why.
        self.found += [one for one in below.found or [word] if one not in self.found]
        self.left_out |= {path: reason for path, reason in below.left_out.items() if path != str(folder)}
        self.unreadable |= below.unreadable

    def _search(self, folder: Path) -> None:
        # Symbolic links may lead to one folder twice, or in a circle.
        if folder.resolve() in self._seen or folder.absolute().parts[-2:] in _NO_OPERATORS:
            return
        self._seen.add(folder.resolve())
        try:
            children = sorted(folder.iterdir())
            parts = [part for part in _PARTS if (folder / part).is_dir()]
            if is_project(folder) or _is_package(folder):
                self.found.append(str(folder))
            elif parts:
                self.left_out[str(folder)] = f"it has {parts[0]}, but no {_PARTS[parts[0] == _PARTS[0]]}"
            for child in [] if _is_package(folder) else children:
                if not parts or child.name not in (*_PARTS, "tests"):
                    self._search_child(child)
        except OSError as error:
            self.unreadable[str(folder)] = f"cannot search {folder}: {error.strerror}"

    def _search_child(self, child: Path) -> None:
        if child.name.startswith("."):
            if is_project(child):
                self.left_out[str(child)] = "its name starts with a dot; name it to test it"
        elif child.is_dir():
            self._search(child)
        elif not child.exists():
            self.left_out[str(child)] = "it is a link that leads nowhere"
