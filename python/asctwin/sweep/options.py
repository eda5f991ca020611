"""What to test, and how."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Options:
    soc: str = ""
    includes: tuple[str, ...] = ()
    debug: bool = False
    check: str = "error"
    strict: bool = False
    suppress: tuple[str, ...] = ()
    baseline: Path | None = None
    seed: int = 0
    timeout: float = 20
    budget: int = 100
    golden: Path | None = None
    cases: Path | None = None
    case: str | None = None
    types: tuple[str, ...] = ()
    rtol: float | None = None
    atol: float | None = None
    without_op_api: bool = False


@dataclass(frozen=True)
class Target:
    source: str
    """A project, a package, or an operator's name."""
    name: str
    """Which of the source's operators, if it has several."""
    options: Options
    other_socs: tuple[str, ...] = ()
    """The chips of other architectures that it is tested on too."""
    peer: str = ""
    """The one of those that its results are compared with, if there is no reference."""

    def asset(self, name: str) -> Path | None:
        path = Path(self.source, "tests/assets", name)
        return path.resolve() if path.is_file() else None

    @property
    def golden(self) -> Path | None:
        return self.options.golden or self.asset("golden.py")

    @property
    def cases(self) -> Path | None:
        return self.options.cases or self.asset("cases.json")
