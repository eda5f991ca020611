# Runs an operator folder's CMake files, and writes down the calls that asctwin reads:
#
#   cmake -DFOLDER=... -DFILES=a/CMakeLists.txt;... -DCHIPS=ascend910b;... -DNOTES=file -P ReadOperatorFolder.cmake
#
# CMake itself evaluates variables, lists, conditions and the project's own functions. Commands that build something, run
# something or write a file do nothing, and neither do those that only the enclosing repository defines.
cmake_minimum_required(VERSION 3.16)

set(_asctwin_noted add_ops_compile_options add_kernel_sources add_modules_sources add_all_modules_sources
  add_modules_ut_sources addoptestcase npu_op_kernel_options npu_op_kernel_sources)
set(_asctwin_kept break cmake_parse_arguments cmake_path cmake_policy continue else elseif endforeach endfunction endif
  endmacro endwhile file foreach function get_filename_component if include list macro math option return
  separate_arguments set string unset while add_subdirectory block endblock cmake_language)

function(_asctwin_note)
  string(REPLACE "\n" " " line "${ARGV}")
  _file(APPEND "${NOTES}" "${line}\n")
endfunction()

# CMake has no handler for unknown commands, so each name that stands before a parenthesis becomes one that takes a note.
# A definition in the project's files then replaces that.
function(_asctwin_define_commands_of path)
  _file(READ "${path}" text)
  string(REGEX MATCHALL "[A-Za-z_][A-Za-z0-9_]*[ \t]*\\(" names "${text}")
  string(REGEX REPLACE "[ \t(]" "" names "${names}")
  string(TOLOWER "${names}" names)
  _get_property(known GLOBAL PROPERTY ASCTWIN_COMMANDS)
  foreach(name IN LISTS names)
    if(NOT name IN_LIST _asctwin_kept AND NOT name IN_LIST known)
      list(APPEND known ${name})
      _asctwin_define(${name})
    endif()
  endforeach()
  _set_property(GLOBAL PROPERTY ASCTWIN_COMMANDS "${known}")
endfunction()

function(_asctwin_define name)
  cmake_language(EVAL CODE "function(${name})\n_asctwin_note(${name} \"\${ARGV}\")\nendfunction()")
endfunction()

# Defining a command keeps the built-in one under its name with an underscore, but only the first time.
_asctwin_define(get_property)
_asctwin_define(set_property)
_set_property(GLOBAL PROPERTY ASCTWIN_COMMANDS get_property set_property)

macro(file _asctwin_mode)
  if("${_asctwin_mode}" MATCHES "^(GLOB|GLOB_RECURSE|RELATIVE_PATH|TO_CMAKE_PATH|TO_NATIVE_PATH)$")
    set(_asctwin_arguments ${ARGN})
    list(REMOVE_ITEM _asctwin_arguments CONFIGURE_DEPENDS)
    _file(${_asctwin_mode} ${_asctwin_arguments})
  endif()
endmacro()

# A template project brings its own copies of the functions that asctwin reads, and those must not replace the notes.
macro(include _asctwin_file)
  get_filename_component(_asctwin_path "${_asctwin_file}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
  if(EXISTS "${_asctwin_path}" AND NOT IS_DIRECTORY "${_asctwin_path}")
    _asctwin_define_commands_of("${_asctwin_path}")
    _include("${_asctwin_path}")
    foreach(_asctwin_name IN LISTS _asctwin_noted)
      _asctwin_define(${_asctwin_name})
    endforeach()
  endif()
endmacro()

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
endfunction()

get_filename_component(CMAKE_BINARY_DIR "${NOTES}" DIRECTORY)
set(CMAKE_CURRENT_BINARY_DIR "${CMAKE_BINARY_DIR}")
set(CMAKE_SOURCE_DIR "${FOLDER}")
set(PROJECT_SOURCE_DIR "${FOLDER}")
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
