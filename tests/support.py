"""What the tests of the command share."""

import re
from pathlib import Path

import ml_dtypes
import numpy as np

ROOT = Path(__file__).resolve().parents[1]
PROJECTS = ROOT / "tests/projects"
PROGRAMS = ROOT / "tests/programs"
# Either may compile an operator's host code. Device code always goes to clang.
HOST_COMPILERS = ["clang++", "g++"]
NO_COMPILER = {"CXX": "no-such-compiler"}


def place_of(path, comment):
    """`file:line` of the one line that ends with this comment."""
    lines = path.read_text().splitlines()
    (number,) = [number for number, line in enumerate(lines, 1) if line.endswith(f"// {comment}")]
    return f"{path.name}:{number}"


def cases_of(program):
    names = re.findall(r"^CASE\((\w+)\)", (PROGRAMS / program).read_text(), re.MULTILINE)
    assert names
    return names


def replace_in(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def save(folder, name, array):
    """Gives the arguments that pass the array as an input."""
    path = folder / f"{name}{len(list(folder.iterdir()))}.npy"
    np.save(path, array)
    return "-i", f"{name}={path}"


def load(path):
    array = np.load(path)
    return array.view(ml_dtypes.bfloat16) if array.dtype == "V2" else array


def assert_same(actual, expected):
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    np.testing.assert_array_equal(actual.astype(np.float64), expected.astype(np.float64))


# These two are made once for all test files.
def scale_project(asctwin, tmp_path_factory):
    project = tmp_path_factory.getbasetemp() / "scale"
    if not project.exists():
        asctwin("new", project)
    return project


def features_package(asctwin, tmp_path_factory):
    package = tmp_path_factory.getbasetemp() / "features"
    if not package.exists():
        asctwin("build", PROJECTS / "features", "-o", package, "--all-variants")
    return package
