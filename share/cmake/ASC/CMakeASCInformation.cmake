# How ASC is compiled and linked. CMake reads this each time that the language is enabled.

# ---- The settings, which come first on the command line so that a target's own options override them

list(LENGTH CMAKE_ASC_ARCHITECTURES asctwin_count)
if(asctwin_count GREATER 1)
  message(FATAL_ERROR "CMAKE_ASC_ARCHITECTURES must be one architecture, but got '${CMAKE_ASC_ARCHITECTURES}'")
elseif(CMAKE_ASC_ARCHITECTURES)
  set(ASCTWIN_ARCHITECTURE_FLAG "--npu-arch=${CMAKE_ASC_ARCHITECTURES}")
endif()
if(NOT CMAKE_ASC_STANDARD)
  set(CMAKE_ASC_STANDARD 17)
elseif(NOT CMAKE_ASC_STANDARD MATCHES "^(17|2[0-9])$")
  message(WARNING "ASC needs C++17, so that is used in place of CMAKE_ASC_STANDARD ${CMAKE_ASC_STANDARD}")
  set(CMAKE_ASC_STANDARD 17)
endif()

set(asctwin_settings "${ASCTWIN_ARCHITECTURE_FLAG} -std=c++${CMAKE_ASC_STANDARD} -O2")
if(CMAKE_ASC_RUN_MODE)
  if(NOT CMAKE_ASC_RUN_MODE MATCHES "^(npu|cpu|sim)$")
    message(FATAL_ERROR "CMAKE_ASC_RUN_MODE must be npu, cpu or sim, but got '${CMAKE_ASC_RUN_MODE}'")
  endif()
  string(APPEND asctwin_settings " --run-mode=${CMAKE_ASC_RUN_MODE}")
endif()
if(CMAKE_ASC_ENABLE_SIMT)
  string(APPEND asctwin_settings " --enable-simt")
endif()

set(CMAKE_ASC_FLAGS_INIT "$ENV{ASCFLAGS} ${CMAKE_ASC_FLAGS_INIT}")
string(APPEND CMAKE_ASC_FLAGS_DEBUG_INIT " -O0 -g")
string(APPEND CMAKE_ASC_FLAGS_RELEASE_INIT " -O3 -DNDEBUG")
string(APPEND CMAKE_ASC_FLAGS_RELWITHDEBINFO_INIT " -O2 -g -DNDEBUG")
string(APPEND CMAKE_ASC_FLAGS_MINSIZEREL_INIT " -Os -DNDEBUG")
cmake_initialize_per_config_variable(CMAKE_ASC_FLAGS "Flags used by the ASC compiler")

# ---- How options are spelled

set(CMAKE_INCLUDE_FLAG_ASC -I)
set(CMAKE_INCLUDE_SYSTEM_FLAG_ASC "-isystem ")
set(CMAKE_ASC_COMPILE_OPTIONS_PIC -fPIC)
set(CMAKE_ASC_COMPILE_OPTIONS_VISIBILITY -fvisibility=)
set(CMAKE_DEPFILE_FLAGS_ASC "-MD -MT <DEP_TARGET> -MF <DEP_FILE>")
set(CMAKE_ASC_DEPFILE_FORMAT gcc)
if(CMAKE_GENERATOR MATCHES Makefiles)
  set(CMAKE_ASC_DEPENDS_USE_COMPILER TRUE)
endif()

set(CMAKE_ASC_LINKER_WRAPPER_FLAG -Wl,)
set(CMAKE_ASC_LINKER_WRAPPER_FLAG_SEP ,)
set(CMAKE_EXE_EXPORTS_ASC_FLAG -Wl,--export-dynamic)
set(CMAKE_SHARED_LIBRARY_SONAME_ASC_FLAG -Wl,-soname,)
foreach(asctwin_kind EXECUTABLE SHARED_LIBRARY)
  set(CMAKE_${asctwin_kind}_RUNTIME_ASC_FLAG -Wl,-rpath,)
  set(CMAKE_${asctwin_kind}_RUNTIME_ASC_FLAG_SEP :)
  set(CMAKE_${asctwin_kind}_RPATH_LINK_ASC_FLAG -Wl,-rpath-link,)
endforeach()

# ---- The commands

# CMake knows launchers only for its own languages.
foreach(asctwin_step COMPILER LINKER)
  list(TRANSFORM CMAKE_ASC_${asctwin_step}_LAUNCHER REPLACE "^.+$" "\"\\0\" " OUTPUT_VARIABLE asctwin_words)
  list(JOIN asctwin_words "" asctwin_${asctwin_step})
  string(APPEND asctwin_${asctwin_step} "<CMAKE_ASC_COMPILER>")
endforeach()

set(CMAKE_ASC_COMPILE_OBJECT
  "${asctwin_COMPILER} ${asctwin_settings} <DEFINES> <INCLUDES> <FLAGS> -o <OBJECT> -c -x asc <SOURCE>")
set(CMAKE_ASC_LINK_EXECUTABLE "${asctwin_LINKER} <FLAGS> <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
set(CMAKE_ASC_CREATE_SHARED_LIBRARY "${asctwin_LINKER} -shared <LANGUAGE_COMPILE_FLAGS> <LINK_FLAGS> \
<SONAME_FLAG><TARGET_SONAME> -o <TARGET> <OBJECTS> <LINK_LIBRARIES>")
set(CMAKE_ASC_CREATE_SHARED_MODULE "${CMAKE_ASC_CREATE_SHARED_LIBRARY}")

if(CMAKE_ASC_COMPILER_AR)
  set(asctwin_archiver "\"${CMAKE_ASC_COMPILER_AR}\"")
else()
  set(asctwin_archiver <CMAKE_AR>)
endif()
set(CMAKE_ASC_ARCHIVE_CREATE "${asctwin_archiver} qc <TARGET> <LINK_FLAGS> <OBJECTS>")
set(CMAKE_ASC_ARCHIVE_APPEND "${asctwin_archiver} q <TARGET> <LINK_FLAGS> <OBJECTS>")
set(CMAKE_ASC_ARCHIVE_FINISH "<CMAKE_RANLIB> <TARGET>")

set(CMAKE_ASC_INFORMATION_LOADED 1)
