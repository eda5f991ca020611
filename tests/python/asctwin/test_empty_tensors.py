"""A checked call knows which npu tensors are still empty, though the process itself does not check."""

import ctypes
import functools
import os
import subprocess
import sys
from pathlib import Path

import asc
import asctwin
import pytest
import torch


@functools.cache
def relu6():
    return asctwin.load("Relu6")


def empty(*shape):
    # Memory that held other values must be known to be empty too.
    torch.ones(shape, device="npu")
    return torch.empty(shape, device="npu")


def half_written():
    x = empty(4096)
    x[:2048] = 1
    return x


def only_read_without_the_checker():
    x = empty(64)
    relu6()(x, check="off")
    return x


@pytest.mark.parametrize(
    "make",
    [
        lambda: empty(64),
        lambda: empty(1 << 20),
        lambda: empty(8, 8).t(),
        lambda: empty(64)[::2],
        lambda: empty(1 << 16).clone(),
        half_written,
        only_read_without_the_checker,
    ],
)
def test_an_empty_input_is_found(make):
    with pytest.raises(asctwin.CheckError, match="uninitialized"):
        relu6()(make())


@asc.jit
def zero_fill(address, count):
    tensor = asc.GlobalTensor()
    tensor.set_global_buffer(address)
    for index in range(count):
        tensor.set_value(index, 0.0)


@asc.jit
def copy_first(destination, source):
    to, origin = asc.GlobalTensor(), asc.GlobalTensor()
    to.set_global_buffer(destination)
    origin.set_global_buffer(source)
    to.set_value(0, origin.get_value(0))


# Most write zeros, which the memory's contents cannot give away.
WRITERS = {
    "pytorch": lambda x: x.zero_(),
    "strides": lambda x: (x[::2].zero_(), x[1::2].zero_()),
    "copy": lambda x: x.copy_(torch.zeros(len(x))),
    "checked call": lambda x: relu6()(torch.zeros_like(x), out=x),
    "unchecked call": lambda x: relu6()(torch.zeros_like(x), out=x, check="off"),
    "unchecked launch": lambda x: zero_fill[1](x, len(x), check="off"),
    "host": lambda x: ctypes.memset(x.data_ptr(), 1, x.nbytes),
}


@pytest.mark.parametrize("length", [64, 1 << 15])
@pytest.mark.parametrize("writer", WRITERS)
def test_a_written_input_is_silent(writer, length):
    x = empty(length)
    WRITERS[writer](x)
    assert torch.equal(relu6()(x), x)


def test_the_result_of_an_unchecked_program_is_silent(tmp_path):
    library, source = tmp_path / "kernels.so", Path(__file__).with_name("device_kernels.asc")
    command = [asctwin.toolkit_home() / "bin/asctwin", "cc", "-shared", "-fPIC", source, "-o", library]
    subprocess.run(command, check=True)
    # Loading the library chooses the chip of the whole process, so it gets one of its own.
    script = """if True:
        import asctwin, ctypes, sys, torch
        zeros, result = torch.zeros(8, device="npu"), torch.empty(1, device="npu")
        pointers = [ctypes.c_void_p(tensor.data_ptr()) for tensor in (zeros, result)]
        ctypes.CDLL(sys.argv[1]).LaunchSum(pointers[0], 8, pointers[1], None)
        assert asctwin.load("Relu6")(result).item() == 0
    """
    subprocess.run([sys.executable, "-c", script, library], check=True)


def test_a_strided_output_leaves_its_gaps_empty():
    x = empty(64)
    relu6()(torch.zeros(32, device="npu"), out=x[::2])
    relu6()(x[::2])
    with pytest.raises(asctwin.CheckError, match="uninitialized"):
        relu6()(x[1::2])


def test_a_checked_kernel_in_python_finds_it_too():
    copy_first[1](empty(16), torch.zeros(16, device="npu"), check="error")
    with pytest.raises(asctwin.CheckError, match="uninitialized"):
        copy_first[1](empty(16), empty(16), check="error")


def test_tiny_tensors_cost_at_most_two_pages_each_under_the_checker():
    script = """if True:
        import torch
        def resident():
            return int(open("/proc/self/statm").read().split()[1])
        torch.ones(1, device="npu")
        before = resident()
        tensors = [torch.ones(1, device="npu") for _ in range(4000)]
        assert resident() - before < 2 * len(tensors)
    """
    subprocess.run([sys.executable, "-c", script], env=os.environ | {"ASCTWIN_CHECK": "error"}, check=True)
