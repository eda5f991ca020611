"""test_device.py runs this with the checker on, and the library of device_kernels.asc as its argument."""

import ctypes
import sys

import pytest
import torch

# Before the device's first use, so the autograd engine counts no devices.
torch.ones(1, requires_grad=True).sum().backward()
torch.manual_seed(5)
assert not torch.npu.is_initialized()
assert torch.ones(2).pin_memory().is_pinned()
assert torch.equal(torch.randn(4, device="npu").cpu(), torch.randn(4))
assert torch.accelerator.current_accelerator().type == "npu"

kernels = ctypes.CDLL(sys.argv[1])
kernels.LaunchSum.argtypes = [ctypes.c_void_p, ctypes.c_uint32, ctypes.c_void_p, ctypes.c_void_p]


def launch_sum(values, count=None):
    result = torch.empty((), device="npu")
    kernels.LaunchSum(
        values.data_ptr(), count or values.numel(), result.data_ptr(), torch.npu.current_stream().npu_stream
    )
    return result


def train():
    model = torch.nn.Sequential(torch.nn.Conv1d(2, 3, 2), torch.nn.BatchNorm1d(3), torch.nn.Dropout()).npu()
    optimizer = torch.optim.AdamW(model.parameters())
    for _ in range(2):
        model(torch.randn(4, 2, 5).npu()).square().mean().backward()
        optimizer.step()
    return [*model.parameters(), *(parameter.grad for parameter in model.parameters()), model[1].running_var]


def written_in_every_way():
    columns = torch.empty(4, 6, device="npu")
    columns[:, :2] = 1
    columns[:, 2:].copy_(torch.ones(4, 4, dtype=torch.int8))
    grown = torch.ones(2, device="npu").resize_(5)
    grown[2:] = 3
    resized = torch.cumsum(columns, 0, out=torch.empty(0, device="npu"))
    return [columns, grown, resized, columns.sort().values, columns.t().contiguous(), torch.arange(5.0).npu()]


for tensor in train() + written_in_every_way():
    assert launch_sum(tensor).item() == pytest.approx(tensor.sum().item(), abs=1e-4)
# Freeing a kernel's operand, and copying its result, with no synchronise between.
assert launch_sum(torch.ones(8, device="npu")).clone().cpu() == 8

torch.npu.synchronize()
print("faults follow", file=sys.stderr, flush=True)

gaps = torch.empty(8, device="npu")
gaps[::2] = 1
launch_sum(gaps)
with pytest.raises(RuntimeError, match="507035"):
    torch.npu.synchronize()
overrun = launch_sum(torch.ones(8, device="npu"), count=100)
with pytest.raises(RuntimeError, match="507035"):
    overrun.item()
torch.npu.synchronize()

# The interpreter ends with live tensors, and with the autograd thread still holding this pass.
torch.ones(3, device="npu", requires_grad=True).sum().backward()
