"""A right kernel passes against a plain reference, and a slightly wrong one does not."""

import json
from dataclasses import replace

import ml_dtypes
import numpy as np
import pytest
from asctwin.sweep.worker import comparison
from support import place_of

KERNEL, GOLDEN = "op_kernel/row_quant.cpp", "tests/assets/golden.py"
BRIEF = ("--budget", "12")
LARGE = {"inputs": {"x": [300, 4096]}}


def test_a_quantising_norm_passes_with_a_plain_reference(sweep, edited):
    project = edited("row_quant")
    assert "the largest errors are" in sweep(project, *BRIEF)[0]
    _, report = sweep(project, "--case", json.dumps(LARGE))
    errors = report["operators"][0]["runs"][0]["largest_errors"]
    assert errors["y"] == 1 and 0 < errors["scale"] < 1e-7
    exact = json.dumps(LARGE | {"tolerances": {"y": {"steps": 0}}})
    assert "(tolerance: none)" in sweep(project, "--case", exact, status=1)[0]


def test_a_float32_output_has_its_own_tolerance(sweep, edited):
    mistake = (KERNEL, "largest / 127", "largest / 128")
    assert "scale[0] is" in sweep(edited("row_quant", mistake), *BRIEF, status=1)[0]
    allowed = (GOLDEN, "def golden", '__tolerances__ = {"scale": {"rtol": 0.01}}\ndef golden')
    sweep(edited("row_quant", mistake, allowed), "--case", json.dumps(LARGE))


def test_truncating_is_not_rounding(sweep, edited):
    printed, _ = sweep(edited("row_quant", (KERNEL, "CAST_RINT", "CAST_TRUNC")), *BRIEF, status=1)
    assert "elements differ by up to 1" in printed


def test_tiny_results_are_held_to_their_own_size(sweep, scale):
    tiny = ("--types", "float16", "--case", '{"inputs": {"x": [100]}, "attributes": {"alpha": 0.0004}}')
    sweep(scale(("op_kernel/scale.cpp", "wide, tiling_.alpha", "wide, 0.0F")), *tiny, status=1)


MEMORY = "Muls(y, x, 1e38F, count);  // overflows\n Muls(y, y, 1e-38F, count);"
REGISTERS = """auto *from = (__ubuf__ float*)x.GetPhyAddr(), *to = (__ubuf__ float*)y.GetPhyAddr();
    __VEC_SCOPE__ {
      MicroAPI::RegTensor<float> value;
      MicroAPI::MaskReg all = MicroAPI::CreateMask<float>();
      MicroAPI::DataCopy(value, from);
      MicroAPI::Muls(value, value, 1e38F, all);  // overflows
      MicroAPI::Muls(value, value, 1e-38F, all);
      MicroAPI::DataCopy(to, value, all);
    }"""


@pytest.mark.parametrize("soc, code", [("910B", MEMORY), ("950", REGISTERS)], ids=["memory", "registers"])
def test_a_wrong_infinity_is_traced_to_its_instruction(sweep, scale, soc, code):
    project = scale(("op_kernel/scale.cpp", "Muls(y, x, tiling_.alpha, count);", code))
    printed, _ = sweep(project, "--soc", soc, "--types", "float32", "--case", '{"inputs": {"x": [64]}}', status=1)
    (told,) = {line for line in printed.splitlines() if "was not finite came from" in line}
    assert told.endswith(place_of(project / "op_kernel/scale.cpp", "overflows"))


@pytest.mark.parametrize("type_name, dtype", [("int8", np.int8), ("float8_e4m3fn", ml_dtypes.float8_e4m3fn)])
@pytest.mark.parametrize("seed", range(20))
def test_rounding_differs_rarely_and_without_bias(type_name, dtype, seed):
    generator = np.random.default_rng(seed)
    exact = generator.uniform(-100, 100, int(2 ** generator.uniform(13, 18)))
    tolerance = comparison.usual_tolerance(type_name, comes_from_floats=True)

    def rounded(values):
        return (np.rint(values) if type_name == "int8" else values).astype(dtype)

    def passes(values, **settings):
        allowed = replace(tolerance, **settings)
        return comparison.compare_steps(rounded(values), rounded(exact), type_name, allowed).first_wrong is None

    noise = generator.uniform(-1, 1, exact.size)
    assert passes(exact * (1 + 1e-4 * noise))
    assert not passes(exact * (1 + 8e-3 * noise)) and passes(exact * (1 + 8e-3 * noise), share=1)
    assert not passes(exact * 0.995, share=1) and passes(exact * 0.995, share=1, biased=True)


@pytest.mark.parametrize(
    "got, expected, is_same",
    [
        ((1,), (), True),
        ((2, 1, 3), (2, 3), True),
        ((2, 3, 4), (6, 4), True),
        ((2, 3), (3, 2), False),
        ((4,), (5,), False),
    ],
)
def test_shapes_may_differ_where_no_element_moves(got, expected, is_same):
    assert comparison.is_same_shape(got, expected) == is_same


def test_a_sum_that_the_reference_keeps_in_a_wider_type_wraps():
    exact, sums = comparison.Tolerance(), np.array([-1739, 5], np.int32)
    assert comparison.compare_steps(np.array([53, 5], np.int8), sums, "int8", exact).first_wrong is None
    assert comparison.compare_steps(np.array([53, 6], np.int8), sums, "int8", exact).first_wrong == 1
    rounded = comparison.usual_tolerance("int8", comes_from_floats=True)
    assert comparison.compare_steps(np.array([53, 5], np.int8), sums, "int8", rounded).first_wrong == 0
