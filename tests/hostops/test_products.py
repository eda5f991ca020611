import ctypes
import json
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import asctwin
import pytest
import torch
from floats import VIEWS, assert_rounded, dense, output_for
from harness import NULL, call, junk_like, refused, sample, strided, types_of

aten = torch.ops.aten
zeros = torch.zeros


def by_columns(tensor):
    return tensor.mT.contiguous().mT if tensor.dim() > 1 else tensor


def with_long_rows(tensor):
    return torch.cat([tensor, tensor], -1)[..., : tensor.shape[-1]]


def repeating(tensor):
    return tensor[..., :1].expand(tensor.shape)


def multiply(a, b, name="Matmul", math=0, dtype=None, view=dense):
    out = output_for(a.double() @ b.double(), dtype or a.dtype, view)
    call(name, a, b, out, math)
    return out


PRODUCTS = [
    ((5, 7), (7, 3)),
    ((7,), (7,)),
    ((7,), (2, 7, 3)),
    ((2, 5, 7), (7,)),
    ((1, 7), (7, 3)),
    ((5, 1), (1, 3)),
    ((2, 3, 5, 7), (1, 7, 3)),
    ((2, 1, 3, 1, 5, 7), (4, 1, 2, 7, 3)),
    ((0, 7), (7, 3)),
    ((5, 0), (0, 3)),
    ((0, 5, 7), (1, 7, 3)),
]


@pytest.mark.parametrize(("left", "right"), PRODUCTS)
def test_matmul(left, right):
    for dtype in types_of("Matmul"):
        for view in [*VIEWS, by_columns, with_long_rows, repeating]:
            a, b = sample(left, dtype), sample(right, dtype, seed=1)
            for x, y in [(view(a), b), (a, view(b)), (view(a), view(b))]:
                out = multiply(x, y, view=strided if view is strided else dense)
                assert_rounded(out, x.double() @ y.double())


@pytest.mark.parametrize(("m", "k", "n"), [(601, 70, 530), (1, 700, 1201), (1201, 700, 1), (33, 3000, 65)])
def test_matmul_in_tiles(m, k, n):
    a, b = sample((m, k)), sample((k, n), seed=1)
    for view in (dense, by_columns):
        assert_rounded(multiply(view(a), view(b)), a.double() @ b.double())


@pytest.mark.parametrize("dtype", types_of("BatchMatMul"))
def test_batch_matmul(dtype):
    for left, right in [((3,), (3,)), ((1,), (3,)), ((3,), (1,)), ((2, 3), (2, 3))]:
        a, b = sample((*left, 4, 5), dtype), by_columns(sample((*right, 5, 6), dtype, seed=1))
        assert_rounded(multiply(a, b, "BatchMatMul", dtype=torch.float32), a.double() @ b.double())


def test_matmul_mixes_types_and_passes_special_values_on():
    a, b = sample((3, 4), torch.float16), sample((4, 3))
    a[0, 0], b[1, 1], b[0, 2] = torch.inf, torch.nan, 0
    for x in (a, a[0]):
        assert_rounded(multiply(x, b, dtype=torch.float32), x.double() @ b.double())


def test_matmul_into_an_operand_or_a_single_element():
    a, one = sample((40, 40)), zeros(1)
    call("Matmul", a[0], a[1], one, 0)
    assert_rounded(one[0], a[0].double() @ a[1].double())
    expected = a.double() @ a.double()
    call("Matmul", a, a, a, 0)
    assert_rounded(a, expected)


def test_cube_math_type_lowers_the_precision():
    def to_hfloat32(values):
        fraction, exponent = torch.frexp(values.double())
        return torch.ldexp(torch.round(fraction * 2**12), exponent - 12)

    a, b = sample((5, 7)), sample((7, 3), seed=1)
    assert torch.equal(multiply(a, b, math=4), multiply(a, b))
    for math in (1, 3):
        assert torch.equal(multiply(a, b, math=math), multiply(to_hfloat32(a).float(), to_hfloat32(b).float()))
        assert not torch.equal(multiply(a, b, math=math), multiply(a, b))
    assert_rounded(multiply(a, b, math=2), a.half().double() @ b.half().double())


def test_matmul_from_several_threads():
    operands = [sample((200, 200), seed=seed) for seed in range(8)]
    with ThreadPoolExecutor(4) as pool:
        products = list(pool.map(lambda a: multiply(a, a), operands))
    assert all(torch.equal(product, multiply(a, a)) for a, product in zip(operands, products))


def test_matmul_refusals():
    a = zeros(2, 2)
    refused("self must have as many columns as mat2 has rows", "Matmul", a, zeros(3, 2), a, 0)
    refused("the batch axes of mat2 must broadcast", "Matmul", zeros(2, 2, 2), zeros(3, 2, 2), a, 0)
    refused("out must have the shape [2, 2], but has [4]", "Matmul", a, a, zeros(4), 0)
    refused("self must have 1 to 6 dimensions", "Matmul", zeros(()), a, a, 0)
    refused("mat2 must be one of", "Matmul", a, a.int(), a, 0)
    refused("cubeMathType must be 0 to 4, but is -1", "Matmul", a, a, a, -1)
    refused("must not be 2 for operands of bfloat16", "Matmul", a.bfloat16(), a.bfloat16(), a, 2)
    refused("must not be 3 for operands of float16", "Matmul", a.half(), a.half(), a, 3)
    refused("self must have 3 to 6 dimensions", "BatchMatMul", a, a, a, 0)
    refused("cubeMathType must be 0 to 3, but is 4", "BatchMatMul", a[None], a[None], a[None], 4)


# Without PyTorch, which is slow to import.
PROGRAM = """
import ctypes, hashlib, json, os, asctwin, numpy as np
from asctwin._aclnn import Acl, AclError
acl, facts = Acl(asctwin.toolkit_home()), {}
values = np.random.default_rng(0).random((400, 400), np.float32)
with acl.tensor(values) as a, acl.tensor(values) as c:
    facts["loaded"] = ["libopenblasp" in open("/proc/self/maps").read()]
    before = len(os.listdir("/proc/self/task"))
    try:
        acl.call("aclnnMatmul", a, a, c, 0)
    except AclError as error:
        print(json.dumps(str(error)))
        raise SystemExit
    facts["new threads"] = len(os.listdir("/proc/self/task")) - before
    facts["loaded"].append("libopenblasp" in open("/proc/self/maps").read())
    acl.copy(values.ctypes.data, c.address, values.nbytes)
facts["result"] = hashlib.sha256(values).hexdigest()
facts["the program's threads"] = ctypes.CDLL("libopenblas.so.0").openblas_get_num_threads()
print(json.dumps(facts))
"""


def facts_under(**settings):
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "2"} | settings
    return json.loads(subprocess.check_output([sys.executable, "-c", PROGRAM], env=environment))


def test_openblas_is_loaded_late_and_shares_nothing():
    alone = facts_under(ASCTWIN_THREADS="1")
    assert alone["loaded"] == [False, True]
    assert alone["new threads"] == 0
    second = facts_under(ASCTWIN_THREADS="3", OPENBLAS_CORETYPE="Prescott", LD_PRELOAD="libopenblas.so.0")
    assert second["result"] == alone["result"]
    assert alone["the program's threads"] == second["the program's threads"] == min(2, len(os.sched_getaffinity(0)))


def test_a_broken_openblas_is_named(tmp_path):
    (tmp_path / "libopenblas.so.0").touch()
    assert "need OpenBLAS (Debian's libopenblas0)" in facts_under(LD_LIBRARY_PATH=str(tmp_path))


def test_openblas_uses_the_widest_vectors():
    multiply(zeros(2, 2), zeros(2, 2))
    libc = ctypes.CDLL(None)
    libc.dlmopen.restype = ctypes.c_void_p
    handle = libc.dlmopen(ctypes.c_long(1), b"libopenblas.so.0", os.RTLD_LAZY | os.RTLD_NOLOAD)
    name = ctypes.CDLL("", handle=handle).openblas_get_corename
    name.restype = ctypes.c_char_p
    flags = Path("/proc/cpuinfo").read_text().split()
    assert name() == (b"SkylakeX" if "avx512bw" in flags else b"Haswell") or "avx2" not in flags


def check_convolution(shape, window, stride, padding, dilation, transposed, extra, groups, dtype, view):
    """Both directions. `padding` may have both sides of each axis."""
    x, weight = sample(shape, dtype, -1, 1), sample(window, dtype, -1, 1, seed=1)
    bias = sample((window[1] * groups if transposed else window[0],), dtype, seed=2)
    leaves = [tensor.double().requires_grad_() for tensor in (x, weight, bias)]
    padded, even = leaves[0], padding
    if len(padding) > len(stride):
        padded, even = aten.constant_pad_nd(padded, padding[-2:] + padding[:-2]), [0] * len(stride)
    expected = aten.convolution(padded, *leaves[1:], stride, even, dilation, transposed, extra, groups)
    options = stride, padding, dilation, transposed, extra, groups

    out = output_for(expected, dtype, view)
    call("Convolution", view(x), view(weight), view(bias), *options, out, 0)
    assert_rounded(out, expected.detach())
    given = sample(expected.shape, dtype, -1, 1, seed=3)
    outs = [output_for(leaf, dtype, view) for leaf in leaves]
    call("ConvolutionBackward", view(given), view(x), view(weight), bias.shape, *options, [True] * 3, 0, *outs)
    for out, gradient in zip(outs, torch.autograd.grad(expected, leaves, given.double())):
        assert_rounded(out, gradient)


@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize("axes", [1, 2, 3])
def test_random_convolutions(axes, transposed):
    pick = random.Random(axes)
    for _ in range(25):
        taps, stride, dilation = ([pick.randint(1, 3) for _ in range(axes)] for _ in range(3))
        groups, first, second = (pick.randint(1, 3) for _ in range(3))
        padding = [pick.randint(0, 3) for _ in range(axes)]
        extra = [pick.randrange(step) * transposed for step in stride]
        overhangs = [gap * (tap - 1) + 1 - 2 * pad for tap, gap, pad in zip(taps, dilation, padding)]
        lengths = [max(2 - over if transposed else over, 1) + pick.randint(0, 5) for over in overhangs]
        shape = (pick.randint(1, 2), groups * (first if transposed else second), *lengths)
        options = stride, padding, dilation, transposed, extra, groups
        dtype = pick.choice(types_of("Convolution"))
        check_convolution(shape, (groups * first, second, *taps), *options, dtype, pick.choice(VIEWS))


CONVOLUTIONS = {
    "several spans and parts of channels": ((2, 40, 25, 23), (6, 40, 3, 3), [1, 1], [1, 1], 1),
    "several parts of filters": ((1, 3, 5, 5), (530, 3, 2, 2), [1, 1], [0, 0], 1),
    "pointwise": ((2, 300, 19, 19), (5, 300, 1, 1), [1, 1], [0, 0], 1),
    "depthwise": ((2, 12, 190, 190), (12, 1, 3, 3), [2, 2], [1, 1], 12),
    "a span within a row": ((1, 30, 1500), (4, 30, 9), [1], [4], 1),
    "four paddings": ((1, 2, 5, 6), (3, 2, 3, 2), [1, 2], [2, 0, 1, 3], 1),
    "two paddings": ((1, 2, 6), (3, 2, 1), [1], [0, 2], 1),
    "no samples": ((0, 2, 5, 5), (3, 2, 3, 3), [1, 1], [0, 0], 1),
    "a stride beyond the image": ((1, 2, 5), (3, 2, 3), [2**31 - 1], [0], 1),
}


@pytest.mark.parametrize("case", CONVOLUTIONS)
def test_convolution(case):
    shape, window, stride, padding, groups = CONVOLUTIONS[case]
    ones, none = [1] * len(stride), [0] * len(stride)
    check_convolution(shape, window, stride, padding, ones, False, none, groups, torch.float32, dense)


def test_convolution_without_channels_is_its_bias():
    bias, out = sample((3,)), junk_like(zeros(1, 3, 4))
    call("Convolution", zeros(1, 0, 5), zeros(3, 0, 2), bias, [1], [0], [1], False, [0], 1, out, 0)
    assert torch.equal(out, bias.view(1, 3, 1).expand(1, 3, 4))


def test_convolution_in_float16_without_bias():
    x, weight, out = sample((1, 2, 5)), sample((3, 2, 2)), zeros(1, 3, 4)
    call("Convolution", x, weight, None, [1], [0], [1], False, [0], 1, out, 2)
    assert_rounded(out, torch.conv1d(x.half().double(), weight.half().double()))


@pytest.mark.parametrize("place", range(3))
def test_the_output_mask(place):
    inputs = sample((2, 3, 4)), sample((2, 2, 5)), sample((3, 2, 2))
    options, mask = ([3], [1], [0], [1], False, [0], 1), [i == place for i in range(3)]
    expected = aten.convolution_backward(*(one.double() for one in inputs), *options, mask)[place]
    outs = [zeros(2, 2, 5), zeros(3, 2, 2), zeros(3)]
    outs[place - 1] = None
    call("ConvolutionBackward", *inputs, *options, mask, 0, *outs)
    assert_rounded(outs[place], expected)
    assert not outs[place - 2].any()
    refused("as outputMask asks for it", "ConvolutionBackward", *inputs, *options, [True] * 3, 0, *outs, code=NULL)
    refused("outputMask must have a length of 3", "ConvolutionBackward", *inputs, *options, [True], 0, *outs)


GOOD = {
    "input": zeros(1, 4, 5, 5),
    "weight": zeros(4, 4, 3, 3),
    "bias": None,
    "stride": [1, 1],
    "padding": [1, 1],
    "dilation": [1, 1],
    "transposed": False,
    "outputPadding": [0, 0],
    "groups": 1,
    "output": zeros(1, 4, 5, 5),
    "cubeMathType": 0,
}
CONVOLUTION_REFUSALS = {
    "input must have 3 to 5 dimensions": {"input": zeros(4, 5)},
    "weight must have 4 dimensions": {"weight": zeros(4, 4, 3)},
    "the window of weight must be 1 to": {"weight": zeros(4, 4, 0, 3)},
    "bias must have the shape [4]": {"bias": zeros(3)},
    "stride must be 1 to 2147483647 on each axis, but is [0, 1]": {"stride": [0, 1]},
    "padding must have a length of 2 or 4": {"padding": [1]},
    "padding must be 0 to": {"padding": [2**62, 1]},
    "dilation must be 1 to": {"dilation": [-(2**63), 1]},
    "must fit the padded input": {"dilation": [2**31 - 1, 1]},
    "groups must be 1 to 65535, but is 0": {"groups": 0},
    "groups must divide": {"groups": 3},
    "input must have 8 channels": {"groups": 2},
    "outputPadding must be 0 or more, and less than": {"transposed": True, "outputPadding": [1, 0]},
    "padding must not exceed the output": {"transposed": True, "padding": [9, 9]},
    "output must be float32": {"transposed": True, "output": zeros(1, 4, 5, 5).half()},
    "output must have the shape [1, 4, 3, 3]": {"padding": [0, 0]},
    "cubeMathType must be 0 to 3": {"cubeMathType": 4},
}


def test_convolution_refusals(monkeypatch):
    call("Convolution", *GOOD.values())
    for reason, changes in CONVOLUTION_REFUSALS.items():
        refused(reason, "Convolution", *(GOOD | changes).values())
    monkeypatch.setattr(asctwin._aclnn, "FORMAT_ND", 1)  # NHWC
    refused("input in a format with the channels last is not supported", "Convolution", *GOOD.values())
