"""`asctwin.load`, and calls on NumPy arrays and CPU tensors."""

import functools
import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import asctwin
import ml_dtypes
import numpy as np
import pytest
import torch
from support import PROJECTS

X = np.arange(-20, 44, dtype=np.float32)


@functools.cache
def load(source, **options):
    return asctwin.load(PROJECTS / source if source.islower() else source, **options)


@pytest.mark.parametrize("dtype", [np.float32, np.float16, ml_dtypes.bfloat16, np.int32])
@pytest.mark.parametrize("shape", [(), (0, 3), (7,), (3, 100_001)])
def test_an_output_is_allocated_by_infershape(dtype, shape):
    x = np.array(np.random.default_rng(0).normal(3, 4, shape), dtype)
    y = load("Relu6")(x)
    assert (type(y), y.dtype, y.shape) == (np.ndarray, x.dtype, shape)
    np.testing.assert_array_equal(y.astype(float), np.clip(x.astype(float), 0, 6))


def test_a_large_result_is_an_ordinary_array_and_the_next_calls_input():
    x = np.linspace(-9, 9, 1 << 20, dtype=np.float32)
    y = load("Relu6")(x, check="off")[1:]
    y += 1
    np.testing.assert_array_equal(load("Relu6")(y), np.clip(x[1:], 0, 5) + 1)


@pytest.mark.parametrize(
    "view", [lambda x: x[::-2], lambda x: x.reshape(8, 8).T, lambda x: x.astype(">f4"), lambda x: x[25], np.fliplr]
)
def test_any_layout(view):
    x = view(X.reshape(8, 8) if view is np.fliplr else X)
    np.testing.assert_array_equal(load("Relu6")(x), np.clip(x, 0, 6))


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_cpu_tensors_give_cpu_tensors(dtype):
    x = torch.randn(5, 9).to(dtype).T[1:] * 5
    assert torch.equal(load("Relu6")(x), x.clamp(0, 6))
    assert torch.equal(load("Relu6")(x[:1].expand(3, 5)), x[:1].expand(3, 5).clamp(0, 6))
    assert torch.equal(load("Relu6")(torch._neg_view(x)), (-x).clamp(0, 6))


@pytest.mark.parametrize("convert", [np.asarray, torch.from_numpy])
def test_out_may_have_gaps_or_be_the_input(convert):
    memory = np.full(128, -1, np.float32)
    out = convert(memory)[::2]
    assert load("Relu6")(convert(X), out=out) is out
    np.testing.assert_array_equal(memory, np.stack([np.clip(X, 0, 6), np.full(64, -1)], 1).ravel())
    x = convert(X.copy())
    load("Relu6")(x, out=x)
    np.testing.assert_array_equal(x, np.clip(X, 0, 6))


@pytest.mark.parametrize("convert", [np.asarray, torch.from_numpy])
def test_an_in_place_operator_updates_its_argument(convert):
    memory = np.zeros(8, np.float32)
    x = convert(memory)[::2]
    assert load("features", name="Increment")(x) is x
    assert memory.tolist() == [1, 0, 1, 0, 0, 0, 0, 0]


def test_autograd_notices_an_update():
    weight, x = torch.ones(4, requires_grad=True), torch.zeros(4)
    product = (weight * x).sum()
    load("features", name="Increment")(x)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        product.backward()


def test_attributes_are_keywords_and_have_defaults():
    echo = load("features", name="Echo")
    x = np.array([7], np.float32)
    assert echo(x, whole=3).tolist() == [7, 0, 3, 0.5, ord("A"), 1, 2, 3, 4, 5, 1, 0, 1, 6, 7]
    lists = {"ints": np.array([-4, 5, 6]), "floats": (0.25, 8), "bools": [False, True, 1], "rows": [[1, 2], []]}
    result = echo(x=x, whole=np.int64(-9), flag=np.True_, real=1.5, text="z", **lists)
    assert result.tolist()[1:] == [1, -9, 1.5, ord("z"), -4, 5, 6, 0.25, 8, 0, 1, 1, 3, 0]
    assert repr(echo).startswith("<Echo(x, whole: int, flag: bool = False, real: float = 0.5, text: str = 'A', ints:")


def test_optional_inputs_and_lists():
    shift = load("features", name="Shift")
    assert (shift(X) - X).tolist() == [10] * 64
    assert (shift(X, bias=X) - 2 * X).tolist() == [10] * 64
    a, b = np.int32([[1], [2], [3]]), np.int32([[4], [5], [6], [7]])
    cuts = {"offsets": [0, 1, 2, 3, 0, 1, 3, 4], "offsetLen": 4, "jtNum": 2}
    joined = load("ConcatJaggedTensor")([a, b], **cuts)
    assert joined.ravel().tolist() == [1, 4, 2, 5, 6, 3, 7]
    assert [part.tolist() for part in load("SplitJaggedTensor")(joined, output_count=2, **cuts)] == [
        a.tolist(),
        b.tolist(),
    ]


@pytest.mark.parametrize("convert", [np.asarray, torch.from_numpy])
def test_numbers_as_inputs_and_a_shape_from_the_kernel(convert):
    pick = load("host_values")
    y, count = pick(convert(X), [21, 999, 23], 2, offset=0.5, out=(convert(X[:3].copy()), convert(np.int32([0]))))
    assert (y.tolist(), count.tolist(), pick.soc) == ([2.5, 6.5], [102], "Ascend910_9391")


def test_8_bit_floats():
    x = np.array([0, 8, 64, 512] * 2, ml_dtypes.bfloat16).reshape(8, 1)
    y, scales = load("GroupedDynamicMxQuant")(x, np.int32([4, 8]), dst_type=36)
    assert (y.dtype, scales.dtype) == (ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e8m0fnu)
    assert (y.view(np.uint8).ravel().tolist(), scales.view(np.uint8).ravel().tolist()) == (
        [0, 72, 96, 120] * 2,
        [128, 0] * 2,
    )


def test_4_bit_numbers_take_a_byte_each():
    x = np.arange(-8, 8).repeat(64)
    convert = load("small_numbers")
    packed = convert(x.astype(np.float16))
    assert (packed.dtype, packed.astype(int).tolist()) == (ml_dtypes.int4, x.tolist())
    assert convert(packed).tolist() == x.tolist()


def faulty(fault, **options):
    return load("faulty")(X, fault=fault, **options)


def test_a_finding_is_raised_with_its_line_each_time(capfd):
    lines = (PROJECTS / "faulty/op_kernel/faulty.cpp").read_text().splitlines()
    for _ in range(2):
        with pytest.raises(asctwin.CheckError, match=r"faulty.cpp:\d+: error: DataCopy writes") as raised:
            faulty("writes_past")
        [finding] = raised.value.findings
        assert (finding.kind, finding.severity, finding.count, finding.cores) == ("out-of-bounds", "error", 1, (0,))
        assert lines[finding.line - 1].endswith("// writes_past")
    assert pickle.loads(pickle.dumps(raised.value)).findings == [finding]
    np.testing.assert_array_equal(faulty("none"), 2 * X + 1)
    assert capfd.readouterr().err == ""


def test_other_findings_are_warnings():
    with pytest.warns(asctwin.FindingWarning, match="unwritten-output") as caught:
        faulty("writes_half")
    assert caught[0].filename == __file__
    with pytest.warns(asctwin.FindingWarning, match="out-of-bounds"):
        np.testing.assert_array_equal(faulty("writes_past", check="warn"), 2 * X + 1)


@pytest.mark.filterwarnings("error")
def test_without_the_checker_only_a_fault_that_stops_the_kernel_is_raised():
    np.testing.assert_array_equal(faulty("writes_past", check="off"), 2 * X + 1)
    with pytest.raises(asctwin.CheckError, match="out-of-bounds"):
        faulty("lacks_workspace", check="off")


def test_threads_keep_their_own_modes_and_findings():
    def outcome(index):
        try:
            return faulty("writes_past" if index % 2 else "none", check="off" if index % 4 == 3 else "error").tolist()
        except asctwin.CheckError as error:
            return [finding.kind for finding in error.findings]

    with ThreadPoolExecutor(4) as pool:
        outcomes = list(pool.map(outcome, range(200)))
    assert outcomes == [["out-of-bounds"] if index % 4 == 1 else (2 * X + 1).tolist() for index in range(200)]


def test_python_runs_during_a_launch():
    """With switching all but off, the other thread only runs where the call lets go of the GIL."""
    bnll, x, out = load("BNLL"), np.zeros(1 << 22, np.float32), np.zeros(1 << 22, np.float32)
    started, seen = threading.Event(), []
    watcher = threading.Thread(target=lambda: (started.wait(), seen.append(True)))
    watcher.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        started.set()
        assert any(bnll(x, out=out) is out and seen for _ in range(200))
    finally:
        sys.setswitchinterval(interval)
        watcher.join()


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: asctwin.load("Sellu"), asctwin.Error, "no operator of that name"),
        (lambda: asctwin.load("Selu", soc="a100"), asctwin.Error, "a100"),
        (lambda: asctwin.load("GroupedDynamicMxQuant", soc="910B"), asctwin.Error, "does not run on"),
        (lambda: asctwin.load("Selu", check=True), ValueError, "check must be"),
        (lambda: load("features"), asctwin.Error, "has the operators [DoubleEach, Echo"),
        (lambda: load("Selu")(), TypeError, "needs its input x"),
        (lambda: load("Selu")(X, X), TypeError, "has 1 inputs, but got 2"),
        (lambda: load("Selu")(X, x=X), TypeError, "got its input x twice"),
        (lambda: load("Selu")(X, alpha=1), TypeError, "no input or attribute 'alpha'"),
        (lambda: load("Selu")(X, check="loud"), ValueError, "but is 'loud'"),
        (lambda: load("Selu")([1.0]), TypeError, "input x must be a NumPy array or a PyTorch tensor, but is list"),
        (lambda: load("Selu")(np.array(["a"])), TypeError, "but holds <U1"),
        (lambda: load("Selu")(X.astype(float)), asctwin.Error, "but got (float64)"),
        (lambda: load("Selu")(X, out=X[:3].copy()), asctwin.Error, "one shape"),
        (lambda: load("Selu")(X, out=np.broadcast_to(X, 64)), ValueError, "read-only"),
        (lambda: load("Selu")(torch.ones(3), out=torch.ones(1).expand(3)), ValueError, "share memory"),
        (lambda: load("Selu")(torch.ones(3, device="meta")), ValueError, "is on meta"),
        (lambda: load("Selu")(torch.ones(3).to_sparse()), ValueError, "must be dense"),
        (lambda: load("SoftsignGrad")(torch.ones(64), X), TypeError, "input features must be a tensor"),
        (lambda: load("Celu")(X, alpha1="2"), TypeError, "attribute alpha1 must be float, but is '2'"),
        (lambda: load("Celu")(X, alpha2=0), asctwin.Error, "not 0, but is 0"),
        (lambda: load("features", name="Echo")(X), TypeError, "needs its attribute whole"),
        (lambda: load("features", name="Echo")(X, whole=1.5), TypeError, "whole must be int"),
        (lambda: load("features", name="Echo")(X, whole=2**63), ValueError, "must fit in 64 bits"),
        (lambda: load("features", name="DoubleEach")(X), TypeError, "x must be a list"),
        (lambda: load("SplitJaggedTensor")(X, offsets=[0] * 4, offsetLen=2, jtNum=2), TypeError, "output_count"),
    ],
)
def test_refusals(call, kind, words):
    with pytest.raises(kind) as raised:
        call()
    assert words in str(raised.value)


def test_a_compile_error_in_any_encoding_is_an_error(tmp_path):
    project = tmp_path / "我的 operator"
    for part in ("op_host", "op_kernel"):
        (project / part).mkdir(parents=True)
    (project / "op_host/broken.cpp").write_bytes("OP_ADD(Broken);  // 错误\r\n".encode("gbk"))
    with pytest.raises(asctwin.Error, match="broken.cpp:1"):
        asctwin.load(project)


def test_it_needs_no_pytorch():
    script = (
        "import sys; sys.modules['torch'] = None; import asctwin, numpy; print(asctwin.load('Relu6')(numpy.int32(9)))"
    )
    environment = os.environ | {"PYTHONPATH": str(Path(asctwin.__file__).parents[1])}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment, text=True) == "6\n"
