"""Streams and events, which are those of aclrt."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch

from asctwin.npu._devices import Device, set_device


class Stream(torch.Stream):  # type: ignore[misc]
    def __new__(cls, device: Device = None, priority: int = 0, **identity: int) -> Any:
        set_device(device)
        return super().__new__(cls, **identity) if identity else super().__new__(cls, "npu:0", priority=priority)

    @property
    def npu_stream(self) -> int:
        """The aclrtStream to launch kernels on."""
        return int(self.stream_id)


class _EventType(type):
    def __instancecheck__(cls, instance: Any) -> bool:
        return isinstance(instance, torch.Event) and instance.device.type == "npu"


class Event(metaclass=_EventType):
    """Makes plain `torch.Event`s, whose methods refuse a subclass."""

    def __new__(cls, enable_timing: bool = False, blocking: bool = False, interprocess: bool = False) -> Any:
        if interprocess:
            raise NotImplementedError("npu events cannot be shared between processes")
        set_device(None)
        return torch.Event("npu:0", enable_timing=enable_timing, blocking=blocking)


def _numbered(number: int, device: Device) -> Stream:
    device_type = int(torch._C._autograd.DeviceType.PrivateUse1)
    stream: Stream = Stream(device, stream_id=number, device_index=0, device_type=device_type)
    return stream


def default_stream(device: Device = None) -> Stream:
    return _numbered(0, device)


def current_stream(device: Device = None) -> Stream:
    set_device(device)
    return _numbered(torch.accelerator.current_stream().stream_id, device)


def set_stream(stream: Stream | None) -> None:
    if stream is not None:
        torch.accelerator.set_stream(stream)


def stream(stream: Stream | None) -> AbstractContextManager[Any]:
    return nullcontext() if stream is None else stream
