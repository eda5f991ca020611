"""A mistake in a kernel, at its line of Python."""

from __future__ import annotations

import linecache

from asc.ir.nodes import Location


class CodegenError(Exception):
    def __init__(self, message: str, location: Location, columns: tuple[int, int] | None = None) -> None:
        """`columns` are those of the syntax tree, in bytes of UTF-8."""
        super().__init__(message, location, columns)
        self.message = message
        self.file, self.line = location
        self.callers: list[tuple[str, Location]] = []
        self._excerpt = _excerpt(location, columns)

    def __str__(self) -> str:
        headline, *details = self.message.split("\n")
        calls = [f"       = in {function}, called at {file}:{line}" for function, (file, line) in self.callers]
        return "\n".join([f"{self.file}:{self.line}: {headline}", *self._excerpt, *calls, *details])


class UnsupportedSyntaxError(CodegenError):
    """Python that kernels do not have."""


def _excerpt(location: Location, columns: tuple[int, int] | None) -> list[str]:
    text = linecache.getline(*location).rstrip()
    if not text:
        return []
    lines = [f"{location.line:>6} | {text}"]
    if columns is not None:
        start, end = (len(text.encode()[:column].decode(errors="ignore")) for column in columns)
        indent = "".join(letter if letter.isspace() else " " for letter in text[:start])
        lines.append(f"       | {indent}{'^' * (end - start)}")
    return lines
