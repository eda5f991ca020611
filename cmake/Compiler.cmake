# Says how to install a compiler that is missing. CMake would only blame a variable, which pip has set.
string(CONCAT how_to_install_gcc "Building asctwin needs g++ 11 or newer. On Debian or Ubuntu, run `apt-get install g++`. "
  "Elsewhere, take it from conda-forge, with `conda env create -f environment.yml`.")

if(NOT CMAKE_CXX_COMPILER AND NOT CMAKE_TOOLCHAIN_FILE)
  set(wanted_compiler c++)
  if(NOT "$ENV{CXX}" STREQUAL "")
    set(wanted_compiler "$ENV{CXX}")
  endif()
  get_filename_component(found_compiler "${wanted_compiler}" PROGRAM PROGRAM_ARGS compiler_arguments)
  if(NOT EXISTS "${found_compiler}")
    message(FATAL_ERROR "The C++ compiler '${wanted_compiler}' is not installed. ${how_to_install_gcc}")
  endif()
endif()
