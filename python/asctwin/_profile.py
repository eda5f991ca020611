"""The data of `asctwin profile`, for the launches within a `with`."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any

from asctwin import _native, toolkit_home
from asctwin._errors import Error


class profile:
    """Counts and times every kernel that this process launches meanwhile. As a string, it is the command's summary."""

    def __init__(self) -> None:
        self._recorded: str | None = None

    def __enter__(self) -> profile:
        _native.start_profile()
        return self

    def __exit__(self, *exception: object) -> None:
        self._recorded = _native.stop_profile()

    def __str__(self) -> str:
        return _native.profile_summary(self._whole())

    @property
    def launches(self) -> list[dict[str, Any]]:
        """As the report has them."""
        launches: list[dict[str, Any]] = json.loads(_native.profile_report(self._whole()))["launches"]
        return launches

    def trace_events(self) -> list[dict[str, Any]]:
        events: list[dict[str, Any]] = json.loads(_native.profile_trace(self._whole()))["traceEvents"]
        return events

    def save_report(self, path: str | os.PathLike[str]) -> None:
        _native.write_file(Path(path), _native.profile_report(self._whole()).encode())

    def save_trace(self, path: str | os.PathLike[str]) -> None:
        _native.write_file(Path(path), _native.profile_trace(self._whole()).encode())

    def save_html(self, path: str | os.PathLike[str]) -> None:
        page = (toolkit_home() / "share/asctwin/profile.html").read_text(encoding="utf-8")
        _native.write_file(Path(path), _native.profile_page(self._whole(), page).encode())

    def _whole(self) -> str:
        if self._recorded is None:
            raise Error("a profile can be read once its `with` has ended")
        return self._recorded
