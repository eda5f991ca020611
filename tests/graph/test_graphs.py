"""GE graphs over the library's operators and a user's, and the ways to link a program that has them."""

import pytest
from support import PROGRAMS, PROJECTS, ROOT, cases_of, features_package, place_of

EXAMPLE = ROOT / "examples/graph.cpp"
EXAMPLE_OUTPUT = "".join(f"{count} of {count} elements match the float64 reference\n" for count in (300, 100000))
SOURCES = ["graph/graph_runs.cpp", "graph/graph_errors.cpp"]
VENDOR_LIBRARIES = ["-lgraph", "-lge_runner", "-lgraph_base", "-lge_compiler"]
CHIPS = {"on_950_": "ascend950", "on_910_93_": "ascend910_93", "global_options_": ""}
# Each of these has a test of its own.
SPECIAL = {"a_kernel_fault", "a_finding", "a_very_deep_graph", "a_graph_can_be_searched_and_dumped"}


@pytest.fixture(scope="module")
def run_case(asctwin, tmp_path_factory):
    folder = tmp_path_factory.mktemp("graphs")
    packages = [features_package(asctwin, tmp_path_factory)]
    for project in ("faulty", "host_values"):
        packages.append(folder / project)
        asctwin("build", PROJECTS / project, "-o", packages[-1])
    asctwin("cc", *(PROGRAMS / source for source in SOURCES), *VENDOR_LIBRARIES, "-o", folder / "graphs")

    def run(case, check="error", wrapper=(), cwd=None, status=0):
        env = {"ASCEND_CUSTOM_OPP_PATH": ":".join(map(str, packages)), "ASCTWIN_CHECK": check}
        env["ASCTWIN_SOC"] = next((chip for prefix, chip in CHIPS.items() if case.startswith(prefix)), "ascend910b")
        result = asctwin.program(*wrapper, folder / "graphs", case, env=env, cwd=cwd, status=status)
        assert result.stdout.endswith(f"{case} passed\n")
        return result

    return run


@pytest.mark.parametrize("case", [case for source in SOURCES for case in cases_of(source) if case not in SPECIAL])
def test_case(run_case, case):
    assert run_case(case).stderr == ""


@pytest.mark.parametrize(
    ("case", "check", "fault"), [("a_kernel_fault", "off", "lacks_workspace"), ("a_finding", "error", "writes_past")]
)
def test_a_faulty_kernel_fails_the_run_and_not_the_next(run_case, case, check, fault):
    printed = run_case(case, check, status=3 if check == "error" else 0).stderr
    assert place_of(PROJECTS / "faulty/op_kernel/faulty.cpp", fault) in printed


def test_a_very_deep_graph_needs_little_stack(run_case, tmp_path):
    run_case("a_very_deep_graph", "off", ["sh", "-c", 'ulimit -s 512 && exec "$0" "$@"'], cwd=tmp_path)
    assert (tmp_path / "deep.txt").read_text().count("(Increment)") == 30000


def test_a_dump_lists_the_nodes(run_case, tmp_path):
    run_case("a_graph_can_be_searched_and_dumped", cwd=tmp_path)
    lines = (tmp_path / "dump.txt").read_text().splitlines()
    assert lines[:4] == ["graph 'small'", "node 'x' (Data)", "  input x", "  output y float32[-1, 2]"]
    assert {"  input x <- x:0", "  attribute ints = [1, 2, 3]", '  attribute text = "A"', "result echo"} < set(lines)


def test_run_needs_no_flags(asctwin):
    result = asctwin("run", EXAMPLE)
    assert (result.stdout, result.stderr) == (EXAMPLE_OUTPUT, "")


def test_cmake_links_with_an_installed_toolkit(asctwin, tmp_path):
    asctwin.program("cmake", "--install", ROOT / "build", "--prefix", tmp_path / "prefix")
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.16)\nproject(user CXX)\nfind_package(asctwin REQUIRED)\n"
        f'add_executable(user "{EXAMPLE}")\ntarget_link_libraries(user asctwin::graph)\n'
    )
    options = [f"-DCMAKE_PREFIX_PATH={tmp_path / 'prefix'}", "-DCMAKE_CXX_STANDARD=17"]
    asctwin.program("cmake", "-S", tmp_path, "-B", tmp_path / "build", *options)
    asctwin.program("cmake", "--build", tmp_path / "build")
    assert asctwin.program(tmp_path / "build/user").stdout == EXAMPLE_OUTPUT


def test_the_old_string_abi_is_refused(asctwin):
    result = asctwin("cc", "-E", "-D_GLIBCXX_USE_CXX11_ABI=0", EXAMPLE, status=None)
    assert result.returncode != 0
    assert "compile without -D_GLIBCXX_USE_CXX11_ABI=0" in result.stderr


def test_plain_gcc_links_with_the_vendors_flags(asctwin, tmp_path):
    # The bare names and the project's own prototypes, as the vendor's examples include them.
    headers = ["graph.h", "types.h", "tensor.h", "ge_error_codes.h", "ge_api_types.h", "ge_api.h", "ge_ir_build.h"]
    headers += ["array_ops.h", "nn_other.h", "experiment_ops.h", *ROOT.glob("ops/*/op_graph/*_proto.h")]
    includes = "".join(f'#include "{header}"\n' for header in [*headers, EXAMPLE])
    (tmp_path / "main.cpp").write_text(includes + "int size = ge::GetSizeByDataType(ge::DT_FLOAT);\n")
    script = (
        'eval "$("$0" env)" && g++ main.cpp -I"$ASCEND_HOME_PATH/include" -L"$ASCEND_HOME_PATH/lib64" "$@" && ./a.out'
    )
    result = asctwin.program("sh", "-c", script, asctwin.path, "-Wall", "-Wextra", *VENDOR_LIBRARIES[:2], cwd=tmp_path)
    assert (result.stdout, result.stderr) == (EXAMPLE_OUTPUT, "")
