"""Device functions and helpers that several tests use."""

import inspect

import asc
import numpy as np


@asc.jit
def view(address):
    tensor = asc.GlobalTensor()
    tensor.set_global_buffer(address)
    return tensor


@asc.jit
def load(address, count):
    tensor = asc.LocalTensorAuto(address.dtype, count)
    asc.data_copy(tensor, view(address), count)
    return tensor


@asc.jit
def report(address, values):
    out = view(address)
    for position in asc.static_range(len(values)):
        out.set_value(position, values[position])


def reported(kernel, count, *args, dtype=np.int64, **kwargs):
    out = np.full(count, -99, dtype)
    kernel[1](out, *args, check="error", **kwargs)
    return out.tolist()


def line_of(function, text):
    lines, first = inspect.getsourcelines(function.fn)
    (offset,) = (number for number, line in enumerate(lines) if text in line)
    return first + offset
