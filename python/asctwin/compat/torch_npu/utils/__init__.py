"""Helpers for builds and tests."""

from __future__ import annotations

import ctypes

from asctwin.npu import _startup


def get_cann_version(module: str = "CANN") -> str:
    version = ctypes.create_string_buffer(128)
    _startup.call("aclsysGetVersionStr", module.encode(), version)
    return version.value.decode()
