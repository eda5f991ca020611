# A missing C++ compiler, or an architecture that asctwin lacks, is reported now and not for each source.
execute_process(COMMAND "${CMAKE_ASC_COMPILER}" cc ${ASCTWIN_ARCHITECTURE_FLAG} --version
  RESULT_VARIABLE asctwin_status OUTPUT_QUIET ERROR_VARIABLE asctwin_complaint)
if(NOT asctwin_status EQUAL 0)
  message(FATAL_ERROR "${CMAKE_ASC_COMPILER} cannot compile ASC (${asctwin_status}):\n${asctwin_complaint}")
endif()
message(STATUS "The ASC compiler is ${CMAKE_ASC_COMPILER}")
set(CMAKE_ASC_COMPILER_WORKS 1 CACHE INTERNAL "")
