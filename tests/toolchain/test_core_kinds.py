"""One compilation for each kind of core, on both chips, with and without the checker."""

import pytest
from support import PROGRAMS, cases_of


@pytest.fixture(scope="module", params=[("dav-2201", "-O0"), ("dav-3510", "-O2")], ids=lambda param: param[0])
def program(asctwin, tmp_path_factory, request):
    architecture, level = request.param
    path = tmp_path_factory.mktemp("core_kinds") / "program"
    sources = [PROGRAMS / "kernel/core_kinds.asc", PROGRAMS / "kernel/core_kinds_library.asc"]
    asctwin("cc", f"--npu-arch={architecture}", level, *sources, "-o", path)
    return path


@pytest.mark.parametrize("check", ["off", "error"])
@pytest.mark.parametrize("case", cases_of("kernel/core_kinds.asc"))
def test_cores(asctwin, program, case, check):
    result = asctwin.program(program, case, env={"ASCTWIN_CHECK": check})
    assert (result.stdout, result.stderr) == (f"{case} passed\n", "")
