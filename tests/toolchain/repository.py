"""Writes a small repository of operators with the conventions of the public ones, and none of their folder names."""

from support import replace_in

FILES = {
    "CMakeLists.txt": """
cmake_minimum_required(VERSION 3.16)
project(toys)
init_the_toolkit()
option(OPEN_BUILD "" ON)
execute_process(COMMAND touch ${PROJECT_SOURCE_DIR}/ran RESULT_VARIABLE status)
file(WRITE ${PROJECT_SOURCE_DIR}/wrote "")
if(${status})
  return()
endif()
set(OPBASE_SOURCE_PATH ${PROJECT_SOURCE_DIR}/downloads/base)
include(make/functions.cmake)
add_subdirectory(support)
foreach(family scaling tables)
  file(GLOB operators ${family}/*)
  foreach(operator IN LISTS operators)
    add_subdirectory(${operator})
  endforeach()
endforeach()
add_library(whole SHARED $<TARGET_OBJECTS:support_objects> $<TARGET_OBJECTS:tiling_objects>)
add_custom_target(staging COMMAND cp -r ${PROJECT_SOURCE_DIR}/support/device/* ${CMAKE_BINARY_DIR}/ascendc/kit)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/support/everywhere/ DESTINATION impl/ascendc/common)
""",
    "make/functions.cmake": """
macro(add_modules_sources)
  npu_op_library(tiling_objects TILING)
  file(GLOB sources op_host/*.cpp)
  target_sources(tiling_objects PRIVATE ${sources})
  target_include_directories(tiling_objects PRIVATE ${PROJECT_SOURCE_DIR} ${TOOLKIT}/include)
  target_link_libraries(tiling_objects PRIVATE $<BUILD_INTERFACE:support_headers> stubs)
  target_compile_definitions(tiling_objects PRIVATE _GLIBCXX_USE_CXX11_ABI=0
    $<$<NOT:$<BOOL:OFF>>:FROM_CMAKE=$<IF:$<BOOL:${PROJECT_NAME}>,5,0>> $<$<BOOL:${UNSET}>:Two=Zero>)
  file(GLOB sources op_api/*.cpp)
  target_sources(layer_objects PRIVATE ${sources})
  target_include_directories(layer_objects PRIVATE ${PROJECT_SOURCE_DIR}/support/public)
endmacro()
""",
    "make/kernels/ascendc_config.json": """
[{"name": "Scale", "compute_units": ["ascend910b",], "compile_options": ["-DFROM_SETTINGS=13"],},
]
""",
    "support/CMakeLists.txt": """
add_library(stubs SHARED stubs.cpp)
add_library(support_headers INTERFACE)
target_include_directories(support_headers INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/headers>)
add_library(support_objects OBJECT code/two.cpp code/unneeded.cpp)
""",
    "support/stubs.cpp": "int Two() { return 0; }\n",
    "support/code/two.cpp": "int Two() { return 2; }\n",
    "support/code/unneeded.cpp": "#error This is never compiled.\n",
    "support/headers/support.h": """
#include "toolchain/slog.h"
#define COMPLAIN(...) do { if (CheckLogLevel(OP, DLOG_ERROR) == 1) DlogRecord(OP, DLOG_ERROR, __VA_ARGS__); } while (0)
int Two();
""",
    "support/public/exported.h": '#define EXPORTED extern "C" __attribute__((visibility("default")))\n',
    "support/device/seven.h": "constexpr int kSeven = 7;\n",
    "support/everywhere/eleven.h": "constexpr int kEleven = 11;\n",
    "scaling/helpers/by_option.h": "",
    "tables/listed/op_host/three.cpp": "int Three() { return 3; }\n",
    "tables/unlisted/op_host/nineteen.h": "int Nineteen();\n",
    "tables/unlisted/op_host/nineteen.cpp": "int Nineteen() { return 19; }\n",
    "scaling/scale/CMakeLists.txt": """
if(OPEN_BUILD)
  set(scale_depends tables/listed CACHE INTERNAL "")
endif()
add_ops_compile_options(OP_NAME Scale OPTIONS -I${CMAKE_SOURCE_DIR}/scaling/helpers -I${TOOLKIT}/include)
add_modules_sources(OPTYPE scale ACLNNTYPE aclnn_inner)
""",
    "scaling/scale/op_api/aclnn_doubled.h": """
#include "aclnn/aclnn_base.h"
#include "exported.h"
EXPORTED aclnnStatus aclnnDoubledGetWorkspaceSize(const aclTensor* x, aclTensor* y, uint64_t*, aclOpExecutor**);
EXPORTED aclnnStatus aclnnDoubled(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream);
""",
    "scaling/scale/op_api/aclnn_doubled.cpp": """
#include "aclnn_doubled.h"
#include "aclnnInner_scale.h"
aclnnStatus aclnnDoubledGetWorkspaceSize(const aclTensor* x, aclTensor* y, uint64_t* size, aclOpExecutor** executor) {
  return aclnnInnerScaleGetWorkspaceSize(x, 2.0, y, size, executor);
}
aclnnStatus aclnnDoubled(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream) {
  return aclnnInnerScale(workspace, size, executor, stream);
}
""",
}
# It has the folders of the vendor's opbase, and nothing else of it.
OPBASE = {
    "pkg_inc/op_common/atvoss/elewise/elewise_tiling.h": "struct ElewiseBaseTiling { static int Seventeen(); };\n",
    "pkg_inc/op_common/atvoss/util/dag.h": "constexpr int kTwentyThree = 23;\n",
    "src/op_common/atvoss/tiling.cpp": """
#include "atvoss/elewise/elewise_tiling.h"
int ElewiseBaseTiling::Seventeen() { return 17; }
""",
}
# Each convention multiplies the result by a prime of its own.
FACTOR = 2 * 3 * 5 * 7 * 11 * 13 * 17 * 19 * 23

HOST_INCLUDES = """
#include "atvoss/elewise/elewise_tiling.h"
#include "support.h"
#include "tables/unlisted/op_host/nineteen.h"
int Three();
namespace {
"""
HOST_FACTOR = """ * Two() * Three() * FROM_CMAKE * ElewiseBaseTiling::Seventeen() * Nineteen();
  if (tiling->alpha < 0) {
    COMPLAIN("alpha is %s", "negative");
    return ge::GRAPH_FAILED;
  }"""
KERNEL_INCLUDES = """
#include "../kit/seven.h"
#include "atvoss/util/dag.h"
#include "by_option.h"
#include "eleven.h"
using namespace AscendC;
"""


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def write_repository(asctwin, root):
    """Gives the folder of its operator."""
    project = root / "scaling/scale"
    project.parent.mkdir(parents=True)
    asctwin("new", project)
    write_files(root, FILES)
    write_files(root / "downloads/base", OPBASE)
    replace_in(project / "op_host/scale.cpp", "\nnamespace {\n", HOST_INCLUDES)
    replace_in(project / "op_host/scale.cpp", "GetFloat(0);", "GetFloat(0)" + HOST_FACTOR)
    replace_in(project / "op_kernel/scale.cpp", "\nusing namespace AscendC;\n", KERNEL_INCLUDES)
    replace_in(
        project / "op_kernel/scale.cpp",
        "x, tiling_.alpha",
        "x, tiling_.alpha * (kSeven * kEleven * FROM_SETTINGS * kTwentyThree)",
    )
    return project
