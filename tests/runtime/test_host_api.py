"""The acl and aclnn functions, as C and C++ programs call them."""

import pytest
from support import PROGRAMS, cases_of, features_package


@pytest.mark.parametrize("check", ["off", "error"])
@pytest.mark.parametrize("case", cases_of("aclnn/aclnn_calls.cpp"))
def test_aclnn(asctwin, tmp_path_factory, case, check):
    env = {"ASCEND_CUSTOM_OPP_PATH": features_package(asctwin, tmp_path_factory)}
    result = asctwin("run", PROGRAMS / "aclnn/aclnn_calls.cpp", "--check", check, "--", case, env=env)
    assert result.stdout == f"{case} passed\n"


@pytest.mark.parametrize("check", ["off", "error"])
@pytest.mark.parametrize("case", cases_of("runtime/runtime_calls.cpp"))
def test_runtime(asctwin, case, check):
    assert (
        asctwin("run", PROGRAMS / "runtime/runtime_calls.cpp", "--check", check, "--", case).stdout
        == f"{case} passed\n"
    )


@pytest.mark.parametrize(("excess", "code"), [(0, 0), (4096, 0), (4097, 107000)])
def test_a_copy_past_pinned_memory_spares_its_neighbours(asctwin, excess, code):
    ran = asctwin("run", PROGRAMS / "runtime/pinned_overrun.cpp", "--check", "off", "--", excess)
    assert ran.stdout == f"{code} kept\n"


@pytest.mark.parametrize(
    ("ending", "is_told"), [("return 1", True), ("return 0", False), ("return !!aclGetRecentErrMsg()", False)]
)
def test_a_program_that_gives_up_is_told_what_failed(asctwin, tmp_path, ending, is_told):
    source = tmp_path / "main.cpp"
    source.write_text(f'#include "acl/acl.h"\nint main() {{ aclInit(nullptr); aclrtSetDevice(3); {ending}; }}\n')
    result = asctwin("run", source, status=int(ending != "return 0"))
    assert ("the last call that failed was aclrtSetDevice: " in result.stderr) == is_told


@pytest.mark.parametrize("language", ["-xc -std=c99", "-xc++ -std=c++14"])
@pytest.mark.parametrize("compiler", ["clang", "gcc"])
def test_a_plain_compiler_needs_only_the_exports(asctwin, tmp_path_factory, tmp_path, compiler, language):
    generated = features_package(asctwin, tmp_path_factory) / "op_api/include/aclnn_echo.h"
    script = f"""
        eval "$("$0" env)"
        {compiler} {language} -Wall -Wextra -pedantic -Werror -I "$ASCEND_HOME_PATH/include" -include "$2" "$1" \\
            -lascendcl -lnnopbase -o program
        ./program
    """
    result = asctwin.program("sh", "-ec", script, asctwin.path, PROGRAMS / "runtime/from_c.c", generated, cwd=tmp_path)
    assert result.stdout == "Ascend910B1 3\n"
