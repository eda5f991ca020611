"""What to test, and how."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Options:
    soc: str = ""
    includes: tuple[str, ...] = ()
    debug: bool = False
    check: str = "error"
    suppress: tuple[str, ...] = ()
    seed: int = 0
    timeout: float = 20
    golden: Path | None = None
    cases: Path | None = None
    case: str | None = None
    types: tuple[str, ...] = ()
    rtol: float | None = None
    atol: float | None = None


@dataclass(frozen=True)
class Target:
    source: str
    """A project, a package, or an operator's name."""
    name: str
    """Which of the source's operators, if it has several."""
    options: Options

    def asset(self, name: str) -> Path | None:
        path = Path(self.source, "tests/assets", name)
        return path.resolve() if path.is_file() else None

    @property
    def golden(self) -> Path | None:
        return self.options.golden or self.asset("golden.py")

    @property
    def cases(self) -> Path | None:
        return self.options.cases or self.asset("cases.json")


def is_project(folder: Path) -> bool:
    return (folder / "op_host").is_dir() and (folder / "op_kernel").is_dir() and folder.name != "inc"


def sources_in(words: Iterable[str]) -> list[str]:
    """A folder that is no project or package stands for the projects below it."""
    sources = []
    for word in words:
        below = []
        if not (Path(word) / "op_impl").is_dir():
            for folder, children, _ in os.walk(word):
                children[:] = sorted(child for child in children if not child.startswith("."))
                if is_project(Path(folder)):
                    below.append(folder)
                    children.clear()
        sources += below or [word]
    return list(dict.fromkeys(sources))
