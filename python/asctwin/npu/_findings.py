"""Hands the checker's findings to a test runner. Nothing is loaded or changed until the device is first used."""

from __future__ import annotations

import ctypes

_is_wanted = False
_has_started = False


def _collect_if_due() -> None:
    if _is_wanted and _has_started:
        from asctwin.npu import _startup

        _startup.call("asctwinCollectFindings")


def want() -> None:
    """This turns the checker on, unless ASCTWIN_CHECK says otherwise."""
    global _is_wanted
    if not _is_wanted:
        _is_wanted = True
        _collect_if_due()


def on_device_started() -> None:
    global _has_started
    _has_started = True
    _collect_if_due()


def take() -> tuple[str, bool]:
    """The report of the findings since the last call, and whether one is an error."""
    if not (_is_wanted and _has_started):
        return "", False
    from asctwin.npu import _startup

    text, has_error = ctypes.c_char_p(), ctypes.c_bool()
    _startup.call("asctwinTakeFindings", ctypes.byref(text), ctypes.byref(has_error))
    return (text.value or b"").decode(errors="replace"), has_error.value
