# Runs an operator folder's CMake files, and writes down the calls that asctwin reads:
#
#   cmake -DROOT=... -DFOLDER=... -DFILES=a/CMakeLists.txt;... -DCHIPS=ascend910b;... -DNOTES=file -P OperatorFolder.cmake
cmake_minimum_required(VERSION 3.16)

set(_asctwin_noted add_ops_compile_options add_kernel_sources add_modules_sources add_all_modules_sources
  add_modules_ut_sources addoptestcase npu_op_kernel_options npu_op_kernel_sources)
include("${CMAKE_CURRENT_LIST_DIR}/Harmless.cmake")

function(add_subdirectory folder)
  get_filename_component(path "${folder}/CMakeLists.txt" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
  _get_property(unread GLOBAL PROPERTY ASCTWIN_UNREAD)
  if(NOT path IN_LIST unread)
    return()
  endif()
  list(REMOVE_ITEM unread "${path}")
  _set_property(GLOBAL PROPERTY ASCTWIN_UNREAD "${unread}")
  get_filename_component(CMAKE_CURRENT_SOURCE_DIR "${path}" DIRECTORY)
  include("${path}")
  # This is the other way to list dependencies.
  get_filename_component(name "${FOLDER}" NAME)
  _asctwin_note(depends DEPENDENCIES ${${name}_depends})
endfunction()

get_filename_component(CMAKE_BINARY_DIR "${NOTES}" DIRECTORY)
set(CMAKE_CURRENT_BINARY_DIR "${CMAKE_BINARY_DIR}")
set(CMAKE_SOURCE_DIR "${ROOT}")
set(PROJECT_SOURCE_DIR "${ROOT}")
set(CMAKE_BUILD_TYPE Release)
foreach(_asctwin_chip IN LISTS CHIPS)
  _asctwin_note(chip ${_asctwin_chip})
  set(ASCEND_COMPUTE_UNIT ${_asctwin_chip})
  _set_property(GLOBAL PROPERTY ASCTWIN_UNREAD "${FILES}")
  foreach(_asctwin_list IN LISTS FILES)
    get_filename_component(_asctwin_folder "${_asctwin_list}" DIRECTORY)
    add_subdirectory("${_asctwin_folder}")
  endforeach()
endforeach()
