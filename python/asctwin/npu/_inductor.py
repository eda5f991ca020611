"""The device under inductor: its CPU back end, whose loops run on device memory as the fallback's kernels do."""

from __future__ import annotations

from typing import Any

import torch
from torch._dynamo import device_interface
from torch._inductor import scheduler
from torch._inductor.codegen import common, cpp, cpu_device_op_overrides, wrapper

from asctwin.npu._devices import synchronize

Scheduling = cpp.CppScheduling


class PythonWrapperCodegen(wrapper.PythonWrapperCodegen):  # type: ignore[misc]
    """Inductor uses this only for graphs with npu tensors in them."""

    @staticmethod
    def create(is_subgraph: bool, *subgraph: Any, **options: Any) -> Any:
        return _SubgraphCodegen(*subgraph, **options) if is_subgraph else PythonWrapperCodegen()

    def _generate_kernel_call_helper(self, kernel_name: str, call_args: list[str], **options: Any) -> None:
        on_device = options["device"].type == "npu"
        super()._generate_kernel_call_helper(kernel_name, call_args, **{**options, "device": torch.device("cpu")})
        for argument, cpp_type in zip(call_args, options["arg_types"]):
            if on_device and not cpp_type.startswith("const "):
                self.writeline(f"torch.ops.asctwin_npu.note_written.default({argument})")


class _SubgraphCodegen(PythonWrapperCodegen, wrapper.SubgraphPythonWrapperCodegen):  # type: ignore[misc]
    """For the branches of `torch.cond` and its kin."""


class CppWrapperCodegen:
    @staticmethod
    def create(*args: Any, **kwargs: Any) -> None:
        raise NotImplementedError("the npu device supports neither inductor's cpp_wrapper nor its fx_wrapper")


WrapperFxCodegen = CppWrapperCodegen


class _Interface(device_interface.CpuInterface):  # type: ignore[misc]
    synchronize = staticmethod(synchronize)


def _uses_cpu_back_end(node: Any) -> bool:
    device = node.get_device()
    return device is not None and device.type in ("cpu", "npu")


# The scheduler asks this before transformations that only Triton's loops can take.
scheduler.BaseSchedulerNode.is_cpu = _uses_cpu_back_end
device_interface.register_interface_for_device("npu", _Interface)
common.register_device_op_overrides("npu", cpu_device_op_overrides.CpuDeviceOpOverrides())
