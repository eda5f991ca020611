cmake_minimum_required(VERSION 3.21)
project(asctwin VERSION 0.1.0 LANGUAGES C CXX)

option(ASCTWIN_TESTS "Build the tests" OFF)
option(ASCTWIN_PYTHON "Build the Python module, for Python_EXECUTABLE" OFF)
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
if(ASCTWIN_SANITIZE)
  include(cmake/Sanitizers.cmake)
endif()

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -fno-strict-aliasing)
include_directories(include src)

# A layer is one folder of src. It links only the layers below it, so a use of anything else fails to link.
function(asctwin_layer name type)
  cmake_parse_arguments(PARSE_ARGV 2 layer "" "FILE_NAME" "ON;USES")
  file(GLOB sources CONFIGURE_DEPENDS src/${name}/*.cpp src/${name}/operators/*.cpp)
  add_library(asctwin_${name} ${type} ${sources})
  target_link_libraries(asctwin_${name} PUBLIC ${layer_ON} fmt::fmt PRIVATE ${layer_USES})
  target_compile_options(asctwin_${name} PRIVATE -fno-semantic-interposition)
  if(type STREQUAL SHARED)
    # Most of a file's time goes on its headers, so files compile in groups. Private names must differ within a layer.
    set_target_properties(asctwin_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 8)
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
asctwin_layer(device SHARED USES asctwin_numerics asctwin_simd PkgConfig::hwy PkgConfig::dw Boost::context)
asctwin_layer(check SHARED ON asctwin_device USES nlohmann_json::nlohmann_json)
asctwin_layer(runtime SHARED ON asctwin_check FILE_NAME ascendcl)
asctwin_layer(framework SHARED ON asctwin_runtime FILE_NAME nnopbase)
asctwin_layer(hostops SHARED ON asctwin_framework)
asctwin_layer(toolchain SHARED ON asctwin_framework USES nlohmann_json::nlohmann_json PkgConfig::dw PkgConfig::xxhash)

add_executable(asctwin_cli src/cli/commands.cpp src/cli/main.cpp)
set_target_properties(asctwin_cli PROPERTIES OUTPUT_NAME asctwin)
target_compile_definitions(asctwin_cli PRIVATE ASCTWIN_VERSION="${PROJECT_VERSION}")
# Parsing arguments takes no time, but optimising the parser does.
target_compile_options(asctwin_cli PRIVATE -O0)
target_link_libraries(asctwin_cli PRIVATE asctwin_toolchain CLI11::CLI11)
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

if(ASCTWIN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
