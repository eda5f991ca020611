"""Projects that are built by their own CMake files, through find_package(ASC)."""

import os
import shutil

import pytest

# CMake's own trial compiles of C++ would take most of these tests' time.
QUICK = "-DCMAKE_CXX_COMPILER_FORCED=ON"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.fixture(scope="module")
def shell(asctwin):
    """Runs a command after `eval "$(asctwin env)"`."""

    def run(*command, **options):
        script = 'eval "$("$0" env)" && exec "$@"'
        return asctwin.program("sh", "-c", script, asctwin.path, *command, **options)

    return run


# ---- The ASC language

PROGRAM = {
    "CMakeLists.txt": """
cmake_minimum_required(VERSION 3.16)
set(CMAKE_ASC_ARCHITECTURES dav-2201 CACHE STRING "")
find_package(ASC REQUIRED)
project(program LANGUAGES ASC CXX)
add_library(fill ${KIND} fill.asc)
target_compile_options(fill PRIVATE $<$<COMPILE_LANGUAGE:ASC>:-dc --npu-arch=${CMAKE_ASC_ARCHITECTURES}>)
add_library(step OBJECT step.cpp)
set_source_files_properties(step.cpp PROPERTIES LANGUAGE ASC)
target_compile_definitions(step PRIVATE STEP=100)
add_executable(program main.cpp)
target_include_directories(program PRIVATE $ENV{ASCEND_HOME_PATH}/include)
target_link_libraries(program PRIVATE fill step tiling_api register platform m)
""",
    "value.h": "constexpr int kValue = 1;\n",
    "fill.asc": """#include "value.h"
#ifdef ASCENDC_CPU_DEBUG
#include "cpu_debug_launch.h"
constexpr int kMode = 20;
#else
constexpr int kMode = 10;
#endif
__global__ __vector__ void fill(__gm__ int* y, int count) { y[count - 1] = kValue + kMode; }
void Fill(int* y, int count) { fill<<<1, nullptr, nullptr>>>(y, count); }
""",
    "step.cpp": """__global__ __vector__ void step(__gm__ int* y) { *y += STEP; }
void Step(int* y) { step<<<1, nullptr, nullptr>>>(y); }
""",
    "main.cpp": """#include <stdio.h>
#include "acl/acl.h"
void Fill(int* y, int count);
void Step(int* y);
int main(int count, char**) {
  void* y;
  int result;
  aclInit(nullptr), aclrtSetDevice(0), aclrtMalloc(&y, 4, ACL_MEM_MALLOC_HUGE_FIRST);
  Fill((int*)y, count), Step((int*)y), aclrtSynchronizeDevice();
  aclrtMemcpy(&result, 4, y, 4, ACL_MEMCPY_DEVICE_TO_HOST);
  printf("%s %d", aclrtGetSocName(), result);
}
""",
}


@pytest.mark.parametrize(
    "generator, compiler, settings, chip, result",
    [
        ("Unix Makefiles", "clang++", ["-DKIND=STATIC"], "Ascend910B1", 111),
        (
            "Ninja",
            "g++",
            ["-DKIND=SHARED", "-DCMAKE_ASC_ARCHITECTURES=dav-3510", "-DCMAKE_ASC_RUN_MODE=cpu"],
            "Ascend950PR_9599",
            121,
        ),
    ],
)
def test_kernels_build_into_libraries_and_follow_their_headers(
    asctwin, shell, tmp_path, generator, compiler, settings, chip, result
):
    source, build = write(tmp_path / "源 code", PROGRAM), tmp_path / "a build"
    env = {"CXX": compiler}
    shell("cmake", "-S", source, "-B", build, "-G", generator, QUICK, *settings, env=env)
    shell("cmake", "--build", build, env=env)
    assert asctwin.program(build / "program").stdout == f"{chip} {result}"

    checked = {"ASCTWIN_CHECK": "warn"}
    assert asctwin.program(build / "program", env=checked).stderr == ""
    assert "fill.asc:8" in asctwin.program(build / "program", *"x" * 500, env=checked).stderr

    assert "Building" not in shell("cmake", "--build", build, env=env).stdout
    write(source, {"value.h": "constexpr int kValue = 2;\n"})
    assert shell("cmake", "--build", build, env=env).stdout.count("Building") == 1
    assert asctwin.program(build / "program").stdout == f"{chip} {result + 1}"


@pytest.mark.parametrize(
    "lines, complaint",
    [
        ("set(CMAKE_ASC_ARCHITECTURES dav-2002)\nenable_language(ASC)", "unknown architecture 'dav-2002'"),
        ("set(CMAKE_ASC_ARCHITECTURES dav-2201 dav-3510)\nenable_language(ASC)", "must be one architecture"),
        ("set(CMAKE_ASC_RUN_MODE gpu)\nenable_language(ASC)", "must be npu, cpu or sim, but got 'gpu'"),
        ("npu_op_package(p TYPE ZIP)", "TYPE must be RUN, SHARED or STATIC, but got 'ZIP'"),
        ("npu_op_package(p TYPE RUN COLOUR red)", "npu_op_package does not take 'COLOUR;red'"),
        ("npu_op_package_add(p LIBRARY k)", "there is no package 'p'"),
        ("npu_op_package(p TYPE RUN)\nnpu_op_package_add(p LIBRARY k)", "no npu_op function has made that library"),
        ("npu_op_kernel_sources(k KERNEL_FILE k.cpp)", "with KERNEL_FILE needs OP_TYPE"),
    ],
)
def test_a_mistake_stops_the_configuring(shell, tmp_path, lines, complaint):
    start = "cmake_minimum_required(VERSION 3.16)\nproject(p NONE)\nfind_package(ASC REQUIRED)\n"
    write(tmp_path, {"CMakeLists.txt": start + lines})
    said = shell("cmake", "-S", tmp_path, "-B", tmp_path / "build", status=1).stderr
    assert complaint in " ".join(said.split())


# ---- Operator projects

OPERATOR = {
    "CMakeLists.txt": """
cmake_minimum_required(VERSION 3.16)
project(opp CXX)
find_package(ASC REQUIRED)
set(ASCEND_COMPUTE_UNIT ascend310p ascend910b)
npu_op_package(mine TYPE ${TYPE} CONFIG INSTALL_PATH ${CMAKE_BINARY_DIR}/out)
npu_op_code_gen(SRC host.cpp PACKAGE mine OUT_DIR ${ASCEND_AUTOGEN_PATH})
file(GLOB generated ${ASCEND_AUTOGEN_PATH}/aclnn_*.cpp)
npu_op_library(cust_opapi ACLNN ${generated})
npu_op_library(cust_optiling TILING host.cpp)
target_compile_definitions(cust_optiling PRIVATE FROM_HOST=30)
target_include_directories(cust_optiling PRIVATE shared)
npu_op_library(parser TF_PLUGIN never_compiled.cpp)
npu_op_package_add(mine LIBRARY cust_opapi cust_optiling parser)
npu_op_package_add(mine FILES notes.txt PACKAGE_PATH doc)
add_subdirectory(device)
add_executable(inside EXCLUDE_FROM_ALL main.cpp)
target_include_directories(inside PRIVATE ${ASCEND_CANN_PACKAGE_PATH}/include)
target_link_libraries(inside PRIVATE cust_opapi nnopbase ascendcl)
""",
    "device/CMakeLists.txt": """
npu_op_kernel_options(kernels ALL OPTIONS -g -I${CMAKE_SOURCE_DIR}/shared)
npu_op_kernel_options(kernels Stamp COMPUTE_UNIT ascend910b OPTIONS -DFROM_KERNEL=4)
npu_op_kernel_options(kernels Stamp COMPUTE_UNIT ascend950 OPTIONS -DFROM_KERNEL=5)
npu_op_kernel_sources(kernels OP_TYPE Stamp KERNEL_DIR deep KERNEL_FILE entry.cpp)
npu_op_kernel_library(kernels SRC_BASE ${CMAKE_CURRENT_SOURCE_DIR} TILING_LIBRARY cust_optiling)
npu_op_package_add(mine LIBRARY kernels)
""",
    "notes.txt": "notes",
    "never_compiled.cpp": "#error\n",
    "shared/stamp_tiling.h": "struct StampTiling { int value; };\n",
    "host.cpp": """#include "register/op_def_registry.h"
#include "stamp_tiling.h"
namespace ops {
struct Stamp : OpDef {
  explicit Stamp(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
    Output("y").DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
    AICore().SetTiling([](gert::TilingContext* context) {
      context->GetTilingData<StampTiling>()->value = FROM_HOST;
      return context->SetBlockDim(1);
    });
    for (const char* chip : {"ascend910b", "ascend950"}) AICore().AddConfig(chip);
  }
};
OP_ADD(Stamp);
}
""",
    "device/deep/entry.cpp": """#include "kernel_operator.h"
#include "stamp_tiling.h"
extern "C" __global__ __aicore__ void stamp(GM_ADDR x, GM_ADDR y, GM_ADDR, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(StampTiling);
  GET_TILING_DATA(data, tiling);
  *(__gm__ int*)y = *(__gm__ int*)x + data.value + FROM_KERNEL;
}
""",
}

CALLER = """#include <stdio.h>
#include "acl/acl.h"
#include "aclnn_stamp.h"
int main() {
  void *x, *y, *workspace = 0;
  int value = 200;
  int64_t one = 1;
  uint64_t bytes;
  aclOpExecutor* executor;
  aclInit(0), aclrtSetDevice(0);
  aclrtMalloc(&x, 4, ACL_MEM_MALLOC_HUGE_FIRST), aclrtMalloc(&y, 4, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(x, 4, &value, 4, ACL_MEMCPY_HOST_TO_DEVICE);
  auto tensor = [&](void* at) { return aclCreateTensor(&one, 1, ACL_INT32, 0, 0, ACL_FORMAT_ND, &one, 1, at); };
  if (aclnnStampGetWorkspaceSize(tensor(x), tensor(y), &bytes, &executor) != 0) return puts(aclGetRecentErrMsg());
  if (bytes != 0) aclrtMalloc(&workspace, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclnnStamp(workspace, bytes, executor, 0), aclrtSynchronizeDevice();
  aclrtMemcpy(&value, 4, y, 4, ACL_MEMCPY_DEVICE_TO_HOST);
  printf("%d", value);
}
"""


@pytest.fixture(scope="module")
def operator(tmp_path_factory):
    return write(tmp_path_factory.mktemp("operator") / "my 算子", OPERATOR | {"main.cpp": CALLER})


def test_an_installer_gives_a_package_that_needs_no_project(asctwin, shell, operator, tmp_path):
    build = tmp_path / "a build"
    configured = shell("cmake", "-S", operator, "-B", build, QUICK, "-DTYPE=RUN")
    assert "TF_PLUGIN libraries are not supported yet" in configured.stderr
    assert "ascend310p is not supported yet" in shell("make", "-C", build, "binary", "package").stderr
    assert (build / "autogen/aclnn_stamp.h").exists()
    (installer,) = build.glob("out/custom_opp_*.run")

    opp = {"ASCEND_OPP_PATH": write(tmp_path / "the opp", {"vendors/config.ini": "load_priority=other,mine\r\nx=1\n"})}
    vendors = tmp_path / "the opp/vendors"
    mine = {"mine/.git/HEAD": "mine", "mine/op_api/include/own.h": "mine"}
    assert asctwin.program(installer, env=opp).stdout.endswith("SUCCESS\n")
    write(vendors, mine)
    assert asctwin.program(installer, env=opp).stdout.endswith("SUCCESS\n")
    assert {name: (vendors / name).read_text() for name in mine} == mine
    assert sorted(os.listdir(vendors)) == ["config.ini", "mine"]
    assert (vendors / "config.ini").read_text() == "load_priority=mine,other\nx=1\n"
    assert (vendors / "mine/doc/notes.txt").read_text() == "notes"

    asctwin.program(installer, f"--install-path={tmp_path / 'elsewhere'}")
    assert os.listdir(tmp_path / "elsewhere/vendors") == ["mine"]
    assert "--install-path=DIR" in asctwin.program(installer, status=2).stderr
    write(tmp_path, {"taken/vendors/mine/file": ""})
    assert "is not replaced" in asctwin.program(installer, f"--install-path={tmp_path / 'taken'}", status=2).stderr

    # The kernel for the 950 has not been built, so it comes from the package's own sources.
    shutil.rmtree(build)
    hidden = operator.rename(tmp_path / "hidden")
    try:
        main = write(tmp_path, {"main.cpp": CALLER}) / "main.cpp"
        assert asctwin("run", main, env=opp).stdout == "234"
        assert asctwin("run", "--soc", "950", "--check", "off", main, env=opp).stdout == "235"
    finally:
        hidden.rename(operator)


@pytest.mark.parametrize("kind, library", [("STATIC", "mine"), ("SHARED", "cust_opapi")])
def test_an_installed_library_is_found_and_linked(asctwin, shell, operator, tmp_path, kind, library):
    shell("cmake", "-S", operator, "-B", tmp_path / "build", "-G", "Ninja", QUICK, f"-DTYPE={kind}")
    shell("ninja", "-C", tmp_path / "build", "inside", "install")
    assert shell(tmp_path / "build/inside").stdout == "234"
    prefix = (tmp_path / "build/out").rename(tmp_path / "moved")
    user = f"""
cmake_minimum_required(VERSION 3.16)
project(user CXX)
find_package(mine REQUIRED)
add_library(main OBJECT main.cpp)
target_link_libraries(main PRIVATE mine::mine)
add_executable(by_target $<TARGET_OBJECTS:main>)
target_link_libraries(by_target PRIVATE mine::{kind.lower()})
add_executable(by_name $<TARGET_OBJECTS:main>)
target_link_directories(by_name PRIVATE {prefix}/lib)
target_link_libraries(by_name PRIVATE {library} nnopbase acl_rt)
"""
    write(tmp_path, {"CMakeLists.txt": user, "main.cpp": CALLER})
    shell("cmake", "-S", tmp_path, "-B", tmp_path / "user", "-G", "Ninja", QUICK, f"-DCMAKE_PREFIX_PATH={prefix}")
    shell("ninja", "-C", tmp_path / "user")
    assert asctwin.program(tmp_path / "user/by_target").stdout == "234"
    assert shell(tmp_path / "user/by_name").stdout == "234"


# ---- The toolkit's other entries

KERNEL_LIBRARY = {
    "CMakeLists.txt": """
cmake_minimum_required(VERSION 3.16)
project(library LANGUAGES C CXX)
add_compile_options(-DONLY_FOR_THE_HOST)
include($ENV{ASCEND_HOME_PATH}/compiler/tikcpp/ascendc_kernel_cmake/ascendc.cmake)
ascendc_library(kernels ${KIND} kernels.cpp)
ascendc_compile_definitions(kernels PRIVATE -DHAVE_WORKSPACE HAVE_TILING)
ascendc_include_directories(kernels PRIVATE "with space")
add_executable(program main.cpp plain.c)
target_link_libraries(program PRIVATE kernels)
""",
    "with space/tiling.h": "struct Tiling { long added; };\n",
    "plain.c": "#if defined __cplusplus || defined __CCE__\n#error\n#endif\nint class = 0;\n",
    "kernels.cpp": """#include "kernel_operator.h"
#include "tiling.h"
#ifdef ONLY_FOR_THE_HOST
#error
#endif
__global__ __aicore__ void offset(GM_ADDR y, const int32_t factor, GM_ADDR workspace, Tiling tiling) {
  static_assert(sizeof(__bf16) == 2);
  *(__gm__ int64_t*)y = (workspace - GetSysWorkSpacePtr()) * factor + tiling.added;
}
void LaunchWithBrackets(void* y, void* workspace) { offset<<<1, nullptr, nullptr>>>(y, 1, workspace, Tiling{5}); }
""",
    "main.cpp": """#include <cstdio>
#include "acl/acl.h"
#include "aclrtlaunch_offset.h"
#include "with space/tiling.h"
void LaunchWithBrackets(void* y, void* workspace);
int main() {
  int64_t *y, results[2];
  void* workspace;
  Tiling tiling{7};
  aclrtSetDevice(0);
  aclrtMalloc((void**)&y, sizeof results, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMalloc(&workspace, 17 << 20, ACL_MEM_MALLOC_HUGE_FIRST);
  ACLRT_LAUNCH_KERNEL(offset)(1, nullptr, y, 2, workspace, &tiling);
  LaunchWithBrackets(y + 1, workspace);
  aclrtSynchronizeDevice();
  aclrtMemcpy(results, sizeof results, y, sizeof results, ACL_MEMCPY_DEVICE_TO_HOST);
  std::printf("%ld %ld %s\\n", results[0], results[1], aclrtGetSocName());
}
""",
}


@pytest.mark.parametrize(
    ("kind", "compilers"), [("STATIC", {}), ("SHARED", {"CC": "bisheng", "CXX": "bisheng"})], ids=["g++", "bisheng"]
)
def test_ascendc_library_writes_launch_functions(shell, tmp_path, kind, compilers):
    folder = write(tmp_path, KERNEL_LIBRARY)
    options = f"-DKIND={kind}", "-DSOC_VERSION=ascend910b1", "-DCMAKE_INSTALL_PREFIX=out"
    shell("cmake", "-B", "build", *options, cwd=folder, env=compilers)
    shell("cmake", "--build", "build", "--target", "install", cwd=folder, env=compilers)
    printed = shell("build/program", cwd=folder, env={"ASCTWIN_CHECK": "error"}).stdout
    assert printed == f"{(32 << 20) + 7} {(16 << 20) + 5} Ascend910B1\n"
    assert (folder / "out/include/kernels/aclrtlaunch_offset.h").exists()


def test_a_new_project_builds_by_its_preset(asctwin, tmp_path):
    asctwin("new", tmp_path / "times")
    script = """
source "$0/set_env.sh"
python3 "$ASCEND_HOME_PATH/tools/tikcpp/ascendc_kernel_cmake/fwk_modules/util/preset_parse.py" CMakePresets.json
cmake --preset default && cmake --build build_out --target binary package
build_out/custom_opp_*.run --install-path="$PWD/installed"
"""
    printed = asctwin.program("bash", "-ec", script, asctwin.path.parents[1], cwd=tmp_path / "times").stdout
    assert "-DASCEND_COMPUTE_UNIT=ascend910b\n" in printed
    assert (tmp_path / "times/installed/vendors/customize/op_api/include/aclnn_times.h").exists()
