"""Arguments, caches, threads, and the files that kernels come from."""

import ctypes
import runpy
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import asc
import asc.lib.runtime as rt
import asctwin
import numpy as np
import pytest
import torch
from asc.runtime import config, jit
from kernel_parts import report, reported, view
from support import ROOT


@asc.jit
def scale(x, y, count, factor=2.0):
    source, destination = view(x), view(y)
    for index in range(count):
        destination.set_value(index, source.get_value(index) * factor)


@pytest.fixture
def compilations(monkeypatch):
    names = []

    def counted(source, *rest, compile_function=jit.compile_function):
        names.append(source.name)
        return compile_function(source, *rest)

    monkeypatch.setattr(jit, "compile_function", counted)
    return names


def test_arrays_of_every_layout():
    x = np.arange(12, dtype=np.float32)
    frozen = np.broadcast_to(np.float32(3), 4)
    whole = np.zeros((4, 2), ">f4")
    scale[1](frozen, whole[:, 1], 4)
    assert whole.tolist() == [[0, 6]] * 4
    scale[1](x, x, count=2, factor=-1.0)
    scale[1, rt.current_stream()](x[4:], x[5:], 3)
    assert x.tolist() == [0, -1, 2, 3, 4, 8, 16, 32, 8, 9, 10, 11]
    scale[1](x[:0], np.empty(0, np.float32), 0)


@pytest.mark.parametrize("device", ["cpu", "npu"])
def test_tensors(device):
    x, y = torch.arange(4.0, device=device, requires_grad=True), torch.zeros(4, 2, device=device)
    scale[1](x, y[:, 0], 4)
    scale[1, torch.npu.current_stream()](x[3:].expand(2), y[0], 2, check="error")
    assert y.tolist() == [[6, 6], [2, 0], [4, 0], [6, 0]]


def test_an_npu_tensor_is_not_copied():
    @asc.jit
    def kernel(out, x):
        asc.inline("$0.SetValue(0, (int64_t)$1)", (view(out), x))

    x = torch.zeros(4, dtype=torch.bfloat16, device="npu")
    assert reported(kernel, 1, x) == [x.data_ptr()]


X = np.zeros(4, np.float32)


@asc.jit
def baked(out, n: asc.ConstExpr[int]):
    pass


@pytest.mark.parametrize(
    "error, message, action",
    [
        (ValueError, "1 to 65535 blocks, but got 0", lambda: scale[0]),
        (ValueError, "but got 1.0", lambda: scale[1.0]),
        (TypeError, "but has 3 values", lambda: scale[1, None, 0]),
        (TypeError, "a stream must come from", lambda: scale[1, "default"]),
        (asctwin.Error, "stream", lambda: scale[1, 64](X, X, 0)),
        (TypeError, r"launch scale\[blocks\]", lambda: scale(X, X, 1)),
        (TypeError, "missing a required argument: 'count'", lambda: scale[1](X, X)),
        (TypeError, "multiple values for argument 'x'", lambda: scale[1](X, X, 1, x=X)),
        (TypeError, "unexpected keyword argument 'fast'", lambda: scale[1](X, X, 1, fast=True)),
        (TypeError, "x must be an array, a tensor, a number or a Struct", lambda: scale[1]([1.0], X, 1)),
        (TypeError, "but is complex64", lambda: scale[1](X.astype(np.complex64), X, 1)),
        (ValueError, "on meta", lambda: scale[1](torch.empty(1, device="meta"), X, 1)),
        (OverflowError, "count must fit in int32, but is 2147483648", lambda: scale[1](X, X, 2**31)),
        (TypeError, "n is a ConstExpr, so it must be int, but is 1.5", lambda: baked[1](X, 1.5)),
        (ValueError, "check must be", lambda: scale[1](X, X, 1, check="yes")),
        (TypeError, "there is no option fast", lambda: asc.jit(fast=True)),
        (TypeError, "made with def", lambda: asc.jit(lambda: None)),
        (ValueError, "backend must be", lambda: config.set_platform("GPU")),
        (ValueError, "unknown chip 'Ascend1'", lambda: config.set_platform("Model", "Ascend1")),
        (ValueError, "device_id must be 0", lambda: rt.set_device(1)),
        (OverflowError, "must fit in int32", lambda: asc.adv.SoftmaxTiling(src_m=2**31)),
        (AttributeError, "has no field rows", lambda: asc.adv.SoftmaxTiling(rows=1)),
    ],
)
def test_bad_use_by_the_host(error, message, action):
    with pytest.raises(error, match=message):
        action()


SETTINGS = SimpleNamespace(offset=1)


def test_a_kernel_is_compiled_again_only_when_something_that_it_read_has_changed(compilations, monkeypatch, tmp_path):
    table = [10]

    @asc.jit
    def kernel(out, x, constant: asc.ConstExpr):
        report(out, [x + table[0] + SETTINGS.offset + constant])

    monkeypatch.setenv("PYASC_CACHE_DIR", str(tmp_path))
    assert [reported(kernel, 1, x, 0) for x in (1, 2)] == [[12], [13]] and len(compilations) == 1
    table[0] = 20
    assert reported(kernel, 1, 1, 0) == [22] and len(compilations) == 2
    monkeypatch.setattr(SETTINGS, "offset", 2)
    table[0] = 19
    assert reported(kernel, 1, 1, 0) == [22] and len(compilations) == 3
    assert reported(kernel, 1, 1, False) == [22] and len(compilations) == 4
    assert reported(kernel, 1, 1, 0, always_compile=True) == [22] and len(compilations) == 5
    # Those wrote three different sources, and the disk has each of them once.
    assert len(list(tmp_path.rglob("kernel.so"))) == 3


def test_threads_compile_at_once():
    barrier = threading.Barrier(3)

    @asc.jit
    def kernel(out, x, number: asc.ConstExpr[int]):
        before = x * number
        barrier.wait(60)
        assert number != 3, "one of them fails"
        report(out, [before + number])

    with ThreadPoolExecutor(3) as pool:
        first, second, third = (pool.submit(reported, kernel, 1, 10, number) for number in (1, 2, 3))
        assert (first.result(), second.result()) == ([11], [22])
        assert "one of them fails" in str(third.exception())


def test_a_file_as_windows_saves_it_and_its_dump(module_of, monkeypatch, tmp_path):
    source = """# -*- coding: gbk -*-
from __future__ import annotations
import asc
from kernel_parts import view

class Kernels:
\t@asc.jit
\tdef kernel(x, n, step: asc.ConstExpr[int]):
\t\t'''偏移
'''
\t\tfor i in asc.static_range(step):  # 展开
\t\t\toffset = (n + i) * 8
\t\tview(x).set_value(offset, 1)
"""
    module = module_of(source.replace("\n", "\r\n").encode("gbk"), '我的 "算子".py')
    monkeypatch.setenv("PYASC_DUMP_PATH", str(tmp_path / "dump"))
    with pytest.raises(asctwin.CheckError) as caught:
        module.Kernels.kernel[1](np.zeros(8, np.int8), 1, 1, check="error")
    assert [(finding.file, finding.line) for finding in caught.value.findings] == [(module.__file__, 13)]
    dump = (tmp_path / "dump/kernel.cpp").read_text()
    assert "__global__ __aicore__ void kernel(__gm__ int8_t* x, int32_t n) {" in dump
    assert "const int32_t offset = (n + 0) * 8;" in dump


def test_the_runtime():
    config.set_platform(config.Backend.NPU, config.Platform.Ascend910B4_1)
    assert (rt.current_platform(), rt.get_soc_version()) == ("Ascend910B4-1", config.Platform.Ascend910B4_1)
    assert rt.device_info(rt.DeviceModuleType.RT_MODULE_TYPE_VECTOR_CORE, rt.DeviceInfoType.INFO_TYPE_CORE_NUM) == 40
    config.set_platform("Model", "910b")

    stream, x, back = rt.create_stream(), np.ones(4, np.float32), np.zeros(4, np.float32)
    scale[1, stream](x, x, 4)
    rt.synchronize(stream)
    rt.destroy_stream(stream)
    memory = rt.copy_data_to_device(ctypes.c_void_p(x.ctypes.data), x.nbytes)
    rt.copy_data_from_device(back.ctypes.data, memory, x.nbytes)
    rt.free(memory)
    assert back.tolist() == [2] * 4
    with pytest.raises(asctwin.Error, match="stream"):
        rt.synchronize(stream)


def test_the_tutorial(capsys):
    example = ROOT / "examples/add.py"
    runpy.run_path(str(example))
    assert capsys.readouterr().out == "right\n"
    assert (
        example.read_text().partition("\n\n")[2]
        in (example.parents[1] / "docs/reference/kernels-in-python.md").read_text()
    )
