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
