"""The options of `asctwin test`, as the native program hands them over: one `option=value` for each use."""

from __future__ import annotations

import math
import os
import re
from pathlib import Path

from asctwin._errors import Error
from asctwin.sweep.cases import files
from asctwin.sweep.options import Options


class Settings:
    def __init__(self, words: list[str]) -> None:
        self._given = [word.split("=", 1) for word in words]

    def all(self, option: str) -> list[str]:
        return [value for name, value in self._given if name == option]

    def one(self, option: str) -> str:
        """Gives the last value, or an empty text."""
        return ["", *self.all(option)][-1]

    def path(self, option: str, variable: str = "") -> Path | None:
        text = self.one(option) or os.environ.get(variable)
        return Path(text) if text else None

    def number(self, option: str) -> float | None:
        if not self.one(option):
            return None
        # The parser's ranges let this one through.
        if math.isnan(value := float(self.one(option))):
            raise Error(f"--{option} must be a number, but is {self.one(option)}")
        return value

    def shard(self) -> tuple[int, int]:
        found = re.fullmatch(r"([0-9]{1,9})/([0-9]{1,9})", self.one("shard") if self.all("shard") else "1/1")
        if not found or not 1 <= int(found[1]) <= int(found[2]):
            raise Error(f"--shard must be K/N with K from 1 to N, such as 2/4, but is {self.one('shard')!r}")
        return int(found[1]), int(found[2])

    def options(self) -> Options:
        types = [name for names in self.all("types") for name in names.split(",")]
        try:
            if types:
                files.require_type_names(types, "--types")
            return Options(
                soc=self.one("soc"),
                includes=tuple(self.all("I")),
                debug=bool(self.one("debug")),
                check=self.one("check") or Options.check,
                strict=bool(self.one("strict")),
                suppress=tuple(self.all("suppress")),
                baseline=self.path("baseline", "ASCTWIN_BASELINE"),
                seed=int(self.one("seed") or Options.seed),
                timeout=self.number("timeout") or Options.timeout,
                budget=int(self.one("budget") or Options.budget),
                golden=self.path("golden"),
                cases=self.path("cases"),
                case=self.one("case") if self.all("case") else None,
                types=tuple(types),
                rtol=self.number("rtol"),
                atol=self.number("atol"),
                without_op_api=bool(self.one("without-op-api")),
            )
        except ValueError as error:
            raise Error(str(error)) from None
