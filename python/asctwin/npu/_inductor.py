"""The device under inductor: its CPU back end, whose loops run on device memory as the fallback's kernels do."""

from __future__ import annotations

from typing import Any

from torch._inductor.codegen import common, cpp, cpu_device_op_overrides, wrapper

Scheduling = cpp.CppScheduling


class PythonWrapperCodegen(wrapper.PythonWrapperCodegen):  # type: ignore[misc]
    pass


class CppWrapperCodegen:
    @staticmethod
    def create(*args: Any, **kwargs: Any) -> None:
        raise NotImplementedError("the npu device supports neither inductor's cpp_wrapper nor its fx_wrapper")


WrapperFxCodegen = CppWrapperCodegen

common.register_device_op_overrides("npu", cpu_device_op_overrides.CpuDeviceOpOverrides())
