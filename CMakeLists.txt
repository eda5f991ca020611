cmake_minimum_required(VERSION 3.21)
include(cmake/Compiler.cmake)
project(asctwin VERSION 0.2.0 LANGUAGES C CXX)

option(ASCTWIN_TESTS "Build the tests" OFF)
option(ASCTWIN_PYTHON "Build the Python module, for Python_EXECUTABLE" OFF)
set(ASCTWIN_OPERATORS "*" CACHE STRING "A glob for the folders under ops that go into the library")
set(ASCTWIN_SANITIZE "" CACHE STRING "address,undefined or thread, with g++")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Dependencies.cmake)
include(cmake/Toolkit.cmake)
include(cmake/Headers.cmake)
if(ASCTWIN_SANITIZE)
  include(cmake/Sanitizers.cmake)
endif()

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -fno-strict-aliasing)
include_directories(include src ${toolkit_include})

# Most of a file's time goes on its headers, so the files of a folder compile as one. Their private names must differ.
function(asctwin_group_by_folder)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# A layer is a folder of src, and perhaps some more WITH it. It links only the layers that it is ON, so a use of anything
# else fails to link.
function(asctwin_layer name type)
  cmake_parse_arguments(PARSE_ARGV 2 layer "" "FILE_NAME;WITHOUT" "ON;USES;WITH")
  list(TRANSFORM layer_WITH REPLACE ".+" "src/\\0/*.cpp")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${name}/*.cpp ${layer_WITH})
  if(layer_WITHOUT)
    list(FILTER sources EXCLUDE REGEX "/src/${layer_WITHOUT}/")
  endif()
  add_library(asctwin_${name} ${type} ${sources})
  target_link_libraries(asctwin_${name} PUBLIC ${layer_ON} fmt::fmt PRIVATE ${layer_USES})
  target_compile_options(asctwin_${name} PRIVATE -fno-semantic-interposition)
  if(type STREQUAL SHARED)
    asctwin_group_by_folder(${sources})
    set_target_properties(asctwin_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    # The libraries own threads and signal handlers, so they must never be unloaded.
    target_link_options(asctwin_${name} PRIVATE LINKER:-z,defs LINKER:-z,nodelete LINKER:-Bsymbolic-functions)
    install(TARGETS asctwin_${name} DESTINATION ${ASCTWIN_HOME}/lib64)
  endif()
  if(layer_FILE_NAME)
    set_target_properties(asctwin_${name} PROPERTIES OUTPUT_NAME ${layer_FILE_NAME})
  endif()
endfunction()

asctwin_layer(numerics OBJECT)
asctwin_layer(simd OBJECT)
asctwin_layer(device SHARED WITH base chip USES asctwin_numerics asctwin_simd PkgConfig::hwy PkgConfig::dw Boost::context)
asctwin_layer(check SHARED ON asctwin_device USES nlohmann_json::nlohmann_json)
asctwin_layer(profile SHARED ON asctwin_check USES nlohmann_json::nlohmann_json)
asctwin_layer(runtime SHARED ON asctwin_profile FILE_NAME ascendcl)
asctwin_layer(framework SHARED ON asctwin_runtime FILE_NAME nnopbase USES nlohmann_json::nlohmann_json)
asctwin_layer(hostops SHARED ON asctwin_framework)
asctwin_layer(toolchain SHARED WITH packages WITHOUT toolchain/ast ON asctwin_framework
  USES nlohmann_json::nlohmann_json PkgConfig::xxhash)

file(GLOB ast_sources CONFIGURE_DEPENDS src/toolchain/ast/*.cpp)
list(FILTER ast_sources EXCLUDE REGEX "/main.cpp$")
add_library(asctwin_ast SHARED ${ast_sources})
set_target_properties(asctwin_ast PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(asctwin_ast PUBLIC asctwin_toolchain)
target_include_directories(asctwin_ast SYSTEM PUBLIC ${libclang_include})
install(TARGETS asctwin_ast DESTINATION ${ASCTWIN_HOME}/lib64)
add_executable(asctwin-ast src/toolchain/ast/main.cpp)
set_target_properties(asctwin-ast PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
target_link_libraries(asctwin-ast PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(asctwin-ast asctwin_ast)
install(TARGETS asctwin-ast DESTINATION ${ASCTWIN_HOME}/libexec)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.cpp)
add_executable(asctwin_cli ${cli_sources})
set_target_properties(asctwin_cli PROPERTIES OUTPUT_NAME asctwin UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(asctwin_cli PRIVATE ASCTWIN_VERSION="${PROJECT_VERSION}")
# Parsing arguments takes no time, but optimising the parser does.
set_source_files_properties(src/cli/main.cpp src/cli/completion.cpp PROPERTIES COMPILE_OPTIONS -O0)
target_link_libraries(asctwin_cli PRIVATE asctwin_toolchain CLI11::CLI11 nlohmann_json::nlohmann_json PkgConfig::dw)
add_dependencies(asctwin_cli asctwin-ast)
install(TARGETS asctwin_cli DESTINATION ${ASCTWIN_HOME}/bin)

# The cache tells builds of asctwin apart by this.
target_link_options(asctwin_toolchain PRIVATE LINKER:--build-id=sha1)
# Its plain loops are worth vectorising, also those that choose between floats. Its integers wrap.
target_compile_options(asctwin_hostops PRIVATE -ftree-vectorize -fno-trapping-math -fwrapv)

include(cmake/Graphs.cmake)
include(cmake/Library.cmake)
include(cmake/HostOperators.cmake)
if(ASCTWIN_PYTHON)
  include(cmake/Python.cmake)
  include(cmake/TorchNpu.cmake)
endif()

# This makes thread-local variables quick. A library that Python loads gets about a kilobyte for them, so keep them small.
target_compile_options(asctwin_device PRIVATE -ftls-model=initial-exec)

# A fault jumps from a thread's stack to its core's, which the fortified longjmp takes for corruption.
target_compile_options(asctwin_device PRIVATE -U_FORTIFY_SOURCE)
target_compile_definitions(asctwin_device PRIVATE ASCTWIN_SET_BY_DEVICE=)

# Fusing a * b + c behind our back would change results between instruction sets.
target_compile_options(asctwin_simd PRIVATE -ffp-contract=off -fwrapv)
# g++ only interleaves independent steps if it is asked to.
set_source_files_properties(src/simd/elementwise.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fschedule-insns;-fsched-pressure>")
target_compile_definitions(asctwin_simd PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
target_link_libraries(asctwin_simd PRIVATE PkgConfig::hwy)
# Its loops share nothing but a kernel's own data, and take many minutes to instrument.
if(ASCTWIN_SANITIZE STREQUAL thread)
  target_compile_options(asctwin_simd PRIVATE -fno-sanitize=thread)
endif()

if(ASCTWIN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
