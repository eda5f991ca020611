"""torch_npu's profiler, on PyTorch's. Beside the host's times, its trace has asctwin's estimates for the kernels."""

from __future__ import annotations

import gzip
import json
from collections.abc import Iterable
from enum import Enum
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Callable

import asctwin
import torch
from asctwin import _native
from torch.profiler import ProfilerAction, schedule

__all__ = [
    "AiCMetrics",
    "ExportType",
    "ProfilerAction",
    "ProfilerActivity",
    "ProfilerLevel",
    "profile",
    "schedule",
    "supported_activities",
    "tensorboard_trace_handler",
]

ProfilerActivity = Enum("ProfilerActivity", "CPU NPU")
ProfilerLevel = Enum("ProfilerLevel", "Level0 Level1 Level2 Level_none")
ExportType = Enum("ExportType", "Text Db")
AiCMetrics = Enum(
    "AiCMetrics",
    "AiCoreNone PipeUtilization ArithmeticUtilization Memory MemoryL0 MemoryUB "
    "ResourceConflictRatio L2Cache MemoryAccess",
)


class _ExperimentalConfig(SimpleNamespace):
    """Chooses among a card's counters, so it changes nothing here."""


def supported_activities() -> set[ProfilerActivity]:
    return set(ProfilerActivity)


def tensorboard_trace_handler(
    dir_name: str | None = None, worker_name: str | None = None, analyse_flag: bool = True, async_mode: bool = False
) -> Callable[[Any], None]:
    handler: Callable[[Any], None] = torch.profiler.tensorboard_trace_handler(dir_name or ".", worker_name)
    return handler


class profile(torch.profiler.profile):  # type: ignore[misc]
    def __init__(
        self,
        *,
        activities: Iterable[ProfilerActivity] | None = None,
        experimental_config: _ExperimentalConfig | None = None,
        **options: Any,
    ) -> None:
        super().__init__(activities=[torch.profiler.ProfilerActivity.CPU], **options)
        self._wants_kernels = activities is None or ProfilerActivity.NPU in activities
        self._kernels: asctwin.profile | None = None

    def start_trace(self) -> None:
        super().start_trace()
        if self._wants_kernels:
            self._kernels = asctwin.profile().__enter__()

    def stop_trace(self) -> None:
        if self._kernels is not None:
            self._kernels.__exit__()
        super().stop_trace()

    def export_chrome_trace(self, path: str, *args: Any, **kwargs: Any) -> None:
        super().export_chrome_trace(path, *args, **kwargs)
        if self._kernels is None:
            return
        file = Path(path)
        unpack, pack = (gzip.decompress, gzip.compress) if file.suffix == ".gz" else (bytes, bytes)
        trace = json.loads(unpack(file.read_bytes()))
        start = min((event["ts"] for event in trace["traceEvents"] if event["ph"] == "X"), default=0)
        for event in self._kernels.trace_events():
            # Linux gives no process so high a number.
            trace["traceEvents"].append(event | {"pid": event["pid"] + (1 << 23), "ts": start + event.get("ts", 0)})
        _native.write_file(file, pack(json.dumps(trace).encode()))
