# CMake reads this once for a build folder, when ASC is first enabled.
get_filename_component(ASCTWIN_TOOLKIT "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(CMAKE_ASC_COMPILER "${ASCTWIN_TOOLKIT}/bin/asctwin" CACHE FILEPATH "The asctwin command, whose cc compiles ASC")
mark_as_advanced(CMAKE_ASC_COMPILER)
set(CMAKE_ASC_COMPILER_ENV_VAR ASC_COMPILER)
if(NOT CMAKE_ASC_SOURCE_FILE_EXTENSIONS)
  set(CMAKE_ASC_SOURCE_FILE_EXTENSIONS asc)
endif()

# A project may have no other language to find these for it.
include(CMakeFindBinUtils)

configure_file("${CMAKE_CURRENT_LIST_DIR}/CMakeASCCompiler.cmake.in" "${CMAKE_PLATFORM_INFO_DIR}/CMakeASCCompiler.cmake" @ONLY)
