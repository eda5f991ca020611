# Makes it harmless to run somebody's CMake files. CMake still evaluates variables, lists, conditions and their own
# functions. A command that runs something, downloads or writes a file only leaves a note, and so does one that nothing
# defines. Whoever includes this sets NOTES, and may list further commands to keep in _asctwin_kept.
list(APPEND _asctwin_kept break cmake_parse_arguments cmake_path cmake_policy continue else elseif endforeach endfunction
  endif endmacro endwhile file foreach function get_filename_component if include list macro math option return
  separate_arguments set string unset while add_subdirectory block endblock cmake_language get_cmake_property)
get_cmake_property(_asctwin_built_in COMMANDS)

function(_asctwin_note)
  string(REPLACE "\n" " " line "${ARGV}")
  _file(APPEND "${NOTES}" "${line}\n")
endfunction()

function(_asctwin_define name)
  cmake_language(EVAL CODE "function(${name})\n_asctwin_note(${name} \"\${ARGV}\")\nendfunction()")
endfunction()

# CMake has no handler for unknown commands, so each unknown name that stands before a parenthesis is defined.
# A definition in the project's files then replaces that.
function(_asctwin_define_commands_of path)
  _file(READ "${path}" text)
  string(REGEX MATCHALL "[A-Za-z_][A-Za-z0-9_]*[ \t]*\\(" names "${text}")
  string(REGEX REPLACE "[ \t(]" "" names "${names}")
  string(TOLOWER "${names}" names)
  list(REMOVE_DUPLICATES names)
  list(REMOVE_ITEM names ${_asctwin_kept})
  foreach(name IN LISTS names)
    if(NOT COMMAND ${name})
      _asctwin_define(${name})
    endif()
  endforeach()
endfunction()

# Defining a command keeps the built-in one under its name with an underscore.
list(REMOVE_ITEM _asctwin_built_in ${_asctwin_kept})
foreach(_asctwin_name IN LISTS _asctwin_built_in)
  _asctwin_define(${_asctwin_name})
endforeach()

# A condition on a variable that was never set may be no condition at all, so these two seem to succeed.
function(execute_process)
  cmake_parse_arguments(given "" "RESULT_VARIABLE" "" ${ARGV})
  if(given_RESULT_VARIABLE)
    set(${given_RESULT_VARIABLE} 0 PARENT_SCOPE)
  endif()
endfunction()
function(find_package name)
  set(${name}_FOUND TRUE PARENT_SCOPE)
  set(${name}_EXECUTABLE ${name} PARENT_SCOPE)
endfunction()

macro(file _asctwin_mode)
  if("${_asctwin_mode}" MATCHES "^(GLOB|GLOB_RECURSE|RELATIVE_PATH|TO_CMAKE_PATH|TO_NATIVE_PATH)$")
    set(_asctwin_arguments ${ARGN})
    list(REMOVE_ITEM _asctwin_arguments CONFIGURE_DEPENDS)
    # After a variable that was never set, a pattern would search the whole machine.
    list(FILTER _asctwin_arguments EXCLUDE REGEX "^/[^/]*[*]")
    _file(${_asctwin_mode} ${_asctwin_arguments})
  endif()
endmacro()

# A template project brings its own copies of the functions in _asctwin_noted, and those must not replace the notes.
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
