"""What an example says of formats, lists, indices and values carries over to the cases that come of it."""

import pytest
from asctwin._signature import Parameter
from asctwin.sweep.cases.model import Signature
from asctwin.sweep.examples import generalising
from asctwin.sweep.examples.example import Example, contents_within

GOLDEN = "tests/assets/golden.py"
COLUMNS = "op_name,input_shapes,input_ori_shapes,input_dtypes,input_formats,output_shapes,output_dtypes,attributes\n"
BRIEF = ("--budget", "12")


def passed_in(report):
    return report["operators"][0]["runs"][0]["counts"]["passed"]


def test_types_that_come_only_in_nz_are_swept_as_matrices(sweep, edited):
    row = """relay,"((2,1,16,16),)","((5,20),)","('float16',)","('FRACTAL_NZ',)",,,\n"""
    golden = "def golden(x, input_formats):\n    assert x.ndim < 4 and input_formats == ('ND',)\n    return x\n"
    edits = [("tests/st/ttk_kernel_relay.csv", COLUMNS + row), (GOLDEN, golden)]
    arguments = ("--op", "Relay", "--types", "float16", *BRIEF)
    assert passed_in(sweep(edited("layouts", *edits), *arguments)[1]) > 10
    skips_a_fractal = ("op_kernel/relay.cpp", "y[at] = x[at]", "y[at] = x[at % 512]")
    assert "wrong: x=float16[" in sweep(edited("layouts", *edits, skips_a_fractal), *arguments, status=1)[0]


def test_an_output_list_is_as_long_as_its_attribute_says(sweep, edited):
    row = """unstack,"((2,5),)",,"('int32',)",,"(((5,),(5,)),)","('int32',)",{'num': 2}\n"""
    edits = [("tests/st/ttk_kernel_unstack.csv", COLUMNS + row), (GOLDEN, "def golden(x):\n    return list(x)\n")]
    assert passed_in(sweep(edited("layouts", *edits), "--op", "Unstack", *BRIEF)[1]) > 10
    third_row = ("op_kernel/unstack.cpp", "x[row *", "x[row % 2 *")
    assert "y[2]" in sweep(edited("layouts", *edits, third_row), "--op", "Unstack", *BRIEF, status=1)[0]
    case = '{"inputs": {"x": [2, 5]}, "attributes": {"num": 2}, "counts": {"y": "rows"}}'
    assert "counts must be numbers or" in sweep(edited("layouts"), "--op", "Unstack", "--case", case, status=2)[0]


def test_a_reference_may_use_ttk_and_may_refuse_negative_values(sweep, edited):
    golden = """from ttk.utilities.dtypes import numpy_int32, numpy_to_torch_tensor, torch_to_numpy_tensor
def golden(x):
    assert x.min() >= 0
    return list(torch_to_numpy_tensor(numpy_to_torch_tensor(x)).astype(numpy_int32()))
"""
    row = """unstack,"((4,50),)",,"('int32',)",,"(((50,),(50,),(50,),(50,)),)","('int32',)",{'num': 4}\n"""
    project = edited("layouts", ("tests/st/ttk_kernel_unstack.csv", COLUMNS + row), (GOLDEN, golden))
    assert passed_in(sweep(project, "--op", "Unstack", *BRIEF)[1]) > 10


@pytest.mark.parametrize("length", [1, 7, 500])
def test_indices_that_count_from_the_end_stay_within_their_axis(length):
    inputs = [Parameter(name, False, False, False, False, None, False) for name in ("x", "indices")]
    types = {"x": "float32", "indices": "int64"}
    signature = Signature("Gather", "Ascend910B1", inputs, [], [], [types], 48, 0, [], [], "arch22", True)
    given = {"x": {"shape": [100]}, "indices": {"shape": [3], "range": [-100, 100]}}
    case = generalising.cases_from(Example("a row", True, given, types=types), types, signature, False)[0]
    (name,) = case.family.inputs["x"]["shape"]
    low, end = case.resized(name, length).entry()["inputs"]["indices"]["range"]
    assert -length <= low < 0 < end <= length


def test_a_single_number_keeps_its_range_unless_that_is_strange():
    assert contents_within([1e-8, 1e-6], "float32", [1]) == {"range": [1e-8, 1e-6]}
    assert contents_within([1e-38, 1e-30], "float32", [1]) == {"range": [0.1, 0.9]}
