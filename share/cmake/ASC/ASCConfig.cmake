# find_package(ASC) makes ASC a language that project() can enable, and defines the npu_op functions.
if(CMAKE_VERSION VERSION_LESS 3.20)
  set(ASC_FOUND FALSE)
  set(ASC_NOT_FOUND_MESSAGE "asctwin needs CMake 3.20 or later, but this is ${CMAKE_VERSION}")
  return()
endif()
cmake_policy(VERSION 3.20)

if(NOT CMAKE_CURRENT_LIST_DIR IN_LIST CMAKE_MODULE_PATH)
  list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
endif()

get_filename_component(ASCTWIN_TOOLKIT "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
if(NOT ASCEND_CANN_PACKAGE_PATH)
  set(ASCEND_CANN_PACKAGE_PATH "${ASCTWIN_TOOLKIT}")
endif()

include("${CMAKE_CURRENT_LIST_DIR}/KernelLibraries.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/OperatorProjects.cmake")

# clangd cannot follow the commands that CMake exports for Ascend C, so each build translates them.
get_property(asctwin_translates GLOBAL PROPERTY ASCTWIN_TRANSLATES_COMMANDS)
if(NOT asctwin_translates AND NOT CMAKE_SCRIPT_MODE_FILE)
  set_property(GLOBAL PROPERTY ASCTWIN_TRANSLATES_COMMANDS "${ASCTWIN_TOOLKIT}/bin/asctwin")
  function(asctwin_translate_commands)
    get_property(command GLOBAL PROPERTY ASCTWIN_TRANSLATES_COMMANDS)
    if(CMAKE_EXPORT_COMPILE_COMMANDS)
      add_custom_target(asctwin_compile_commands ALL "${command}" compile-commands "${CMAKE_BINARY_DIR}" VERBATIM)
    endif()
  endfunction()
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL asctwin_translate_commands)
endif()
