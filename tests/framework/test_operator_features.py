"""Each kind of parameter, attribute and tiling, from a package of all variants and with no compiler at hand."""

import numpy as np
import pytest
from support import NO_COMPILER, PROJECTS, assert_same, features_package, load, save

X = np.arange(40, dtype=np.float32).reshape(4, 10)
ATTRIBUTES = "whole=-9 flag=true real=1.5 text=z ints=-4,5,6 floats=[0.25,8] bools=false,true,1 rows=[[1,2],[]]"
EVERY_ATTRIBUTE = [word for attribute in ATTRIBUTES.split() for word in ("-a", attribute)]


@pytest.fixture
def call(asctwin, tmp_path_factory, tmp_path):
    package = features_package(asctwin, tmp_path_factory)

    def run(name, *arguments, x=X, status=0):
        env = NO_COMPILER | {"ASCTWIN_CACHE": tmp_path / "empty"}
        arguments = ["--op", name, *save(tmp_path, "x", x), *arguments]
        result = asctwin("call", package, *arguments, status=status, env=env, cwd=tmp_path)
        assert status != 0 or result.stderr == ""
        return result

    return run


def test_attributes_reach_the_kernel(call, tmp_path):
    call("Echo", *EVERY_ATTRIBUTE, "-o", "y=y.npy")
    assert load(tmp_path / "y.npy").tolist() == [-1, 1, -9, 1.5, ord("z"), -4, 5, 6, 0.25, 8, 0, 1, 1, 3, 0]


def test_attributes_have_defaults(call, tmp_path):
    call("Echo", "-a", "whole=3", "-o", "y=y.npy")
    assert load(tmp_path / "y.npy").tolist() == [7, 0, 3, 0.5, ord("A"), 1, 2, 3, 4, 5, 1, 0, 1, 6, 7]
    assert "needs its attribute whole" in call("Echo", status=2).stderr


@pytest.mark.parametrize("bad", ["whole=1.5", f"whole={2**63}", "flag=yes", "ints=1,,2", "floats=a", "rows=[[1],2]]"])
def test_a_value_must_have_its_attributes_type(call, bad):
    name, value = bad.split("=")
    message = call("Echo", "-a", "whole=3", "-a", bad, status=2).stderr
    assert f"attribute {name} must be" in message
    assert value in message


def test_a_key_that_the_kernel_lacks(asctwin, tmp_path):
    arguments = ["--op", "Echo", *save(tmp_path, "x", X), "-a", "whole=0", "-a", "text=?"]
    message = asctwin("call", PROJECTS / "features", *arguments, status=2).stderr
    assert "key 99, but the kernel of Echo only has the keys 7, 10000000000000000001" in message


def test_one_of_several_operators_must_be_chosen(asctwin):
    message = asctwin("call", PROJECTS / "features", status=2).stderr
    assert "[DoubleEach, Echo, Increment, Shift, Total]" in message
    assert "--op" in message


@pytest.mark.parametrize("has_bias", [False, True])
@pytest.mark.parametrize(("dtype", "step"), [(np.float32, 10), (np.int32, 300)])
def test_template_keys_and_an_optional_input(call, tmp_path, dtype, step, has_bias):
    x = X.astype(dtype)
    call("Shift", *(save(tmp_path, "bias", x * x) if has_bias else []), "-o", "y=y.npy", x=x)
    assert_same(load(tmp_path / "y.npy"), x + step + (x * x if has_bias else 0))


def test_an_in_place_output_may_stay_partly_unwritten(call, tmp_path):
    call("Increment", "-o", "x=y.npy")
    assert_same(load(tmp_path / "y.npy"), X + (X < 20))


def test_lists(call, tmp_path):
    others = [np.array(3, np.float32), np.zeros((0, 2), np.float32), X.reshape(2, 2, 10)[:, :, :3]]
    inputs = [word for array in others for word in save(tmp_path, "x", array)]
    call("DoubleEach", *inputs, *[f"--output=y=y{i}.npy" for i in range(4)])
    for i, x in enumerate([X, *others]):
        assert_same(load(tmp_path / f"y{i}.npy"), 2 * x)


@pytest.mark.parametrize("cores", [1, 5, 48])
def test_cores_meet_in_the_workspace(call, tmp_path, cores):
    x = np.random.default_rng(cores).integers(-99, 99, (cores, 33)).astype(np.float32)
    call("Total", "-o", "sum=sum.npy", "-o", "rows=rows.npy", x=x)
    assert_same(load(tmp_path / "sum.npy"), x.sum())
    assert_same(load(tmp_path / "rows.npy"), x.sum(axis=1))


def test_an_optional_output_may_be_left_out(call, tmp_path):
    call("Total", "-o", "sum=sum.npy")
    assert_same(load(tmp_path / "sum.npy"), X.sum())


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (
            ["Echo", *EVERY_ATTRIBUTE],
            ["tiling key: 10000000000000000001", "numbers.whole = -9", "numbers.real = 1.5", "ints = [-4, 5, 6]"],
        ),
        (
            ["Total"],
            ["cores: 4 of 48", f"workspace: {(16 << 20) + 16} bytes", "count = 10", "UB used: 4096 of 196608 bytes"],
        ),
    ],
)
def test_verbose_says_what_tiling_decided(asctwin, tmp_path, arguments, expected):
    output = asctwin("call", PROJECTS / "features", "--verbose", *save(tmp_path, "x", X), "--op", *arguments).stdout
    assert set(expected) <= {line.strip() for line in output.splitlines()}, output
