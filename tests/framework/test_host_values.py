"""Scalars, value-dependent inputs, versions, initial values and shapes that the kernel decides, on a 910_93."""

from support import PROGRAMS, PROJECTS


def test_both_versions_of_the_pair_take_host_values_and_report_their_shape(asctwin, tmp_path):
    asctwin("build", PROJECTS / "host_values", "-o", tmp_path / "package")
    result = asctwin("run", PROGRAMS / "aclnn/host_values.cpp", env={"ASCEND_CUSTOM_OPP_PATH": tmp_path / "package"})
    assert (result.stdout, result.stderr) == ("102: 80 20\n102: 80.5 20.5\n", "")
