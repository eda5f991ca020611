# The toolkit is a folder with bin, include and lib64, as the vendor's is, and works wherever it is moved.
# The build folder is one. An installation keeps it apart, since the vendor's header names would clutter <prefix>/include.
if(SKBUILD)
  set(ASCTWIN_HOME asctwin/toolkit)
else()
  set(ASCTWIN_HOME lib/asctwin)
endif()

set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib64)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib64")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

file(CREATE_LINK ${PROJECT_SOURCE_DIR}/share ${PROJECT_BINARY_DIR}/share SYMBOLIC)
install(DIRECTORY share DESTINATION ${ASCTWIN_HOME} PATTERN __pycache__ EXCLUDE)

# Builds link libraries of the vendor's whose contents are in others here. Each such name is a linker script.
function(asctwin_library_names libraries)
  foreach(name IN LISTS ARGN)
    set(script ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/lib${name}.so)
    file(CONFIGURE OUTPUT ${script} CONTENT "INPUT(${libraries})\n")
    install(FILES ${script} DESTINATION ${ASCTWIN_HOME}/lib64)
  endforeach()
endfunction()

# The files that projects' builds look for in the vendor's toolkit. @home@ leads from such a file to the toolkit.
function(asctwin_entry text)
  foreach(path IN LISTS ARGN)
    cmake_path(GET path PARENT_PATH folder)
    file(RELATIVE_PATH home ${PROJECT_BINARY_DIR}/${folder} ${PROJECT_BINARY_DIR}/bin)
    string(REGEX REPLACE "/?bin$" "" home "./${home}")
    if(folder STREQUAL bin)
      set(home ..)
    endif()
    string(REPLACE @home@ ${home} own "${text}")
    file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/${path} CONTENT "${own}\n"
      FILE_PERMISSIONS OWNER_WRITE OWNER_READ OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
    install(PROGRAMS ${PROJECT_BINARY_DIR}/${path} DESTINATION ${ASCTWIN_HOME}/${folder})
  endforeach()
endfunction()

set(system ${CMAKE_SYSTEM_PROCESSOR}-linux)
asctwin_entry([=[#!/bin/sh
exec "$(dirname "$(readlink -f "$0")")/@home@/bin/asctwin" bisheng "$@"]=]
  bin/bisheng ${system}/bin/bisheng ${system}/ccec_compiler/bin/bisheng compiler/ccec_compiler/bin/bisheng
  tools/bisheng_compiler/bin/bisheng tools/ccec_compiler/bin/bisheng)
asctwin_entry([=[eval "$("$(dirname "${BASH_SOURCE[0]:-$0}")/@home@/bin/asctwin" env)"]=] set_env.sh bin/setenv.bash)
asctwin_entry([=[include("${CMAKE_CURRENT_LIST_DIR}/@home@/share/cmake/ASC/KernelLibraries.cmake")]=]
  tools/tikcpp/ascendc_kernel_cmake/ascendc.cmake compiler/tikcpp/ascendc_kernel_cmake/ascendc.cmake)
asctwin_entry([=[include("${CMAKE_CURRENT_LIST_DIR}/@home@/share/cmake/ASC/ASCConfig.cmake")]=]
  lib64/cmake/ASCConfig.cmake compiler/tikcpp/ascendc_kernel_cmake/ASCConfig.cmake)
file(READ share/asctwin/preset_options.py preset_options)
asctwin_entry("${preset_options}" tools/tikcpp/ascendc_kernel_cmake/fwk_modules/util/preset_parse.py)
# A wheel cannot hold links, so there `asctwin env` makes them.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${system})
foreach(folder include lib64)
  file(CREATE_LINK ../${folder} ${PROJECT_BINARY_DIR}/${system}/${folder} SYMBOLIC)
  if(NOT SKBUILD)
    install(FILES ${PROJECT_BINARY_DIR}/${system}/${folder} DESTINATION ${ASCTWIN_HOME}/${system})
  endif()
endforeach()

if(SKBUILD)
  # The stand-in for torch_npu is found through this, so that it overwrites no file of the real one.
  file(WRITE ${PROJECT_BINARY_DIR}/asctwin-compat.pth "asctwin/compat\n")
  install(FILES ${PROJECT_BINARY_DIR}/asctwin-compat.pth DESTINATION .)
else()
  file(CREATE_LINK ../${ASCTWIN_HOME}/bin/asctwin ${PROJECT_BINARY_DIR}/asctwin-link SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/asctwin-link DESTINATION bin RENAME asctwin)
  foreach(config asctwin/asctwinConfig.cmake cmake/ASC/ASCConfig.cmake)
    string(REGEX MATCH "[^/]+$" file ${config})
    string(REPLACE Config.cmake "" package ${file})
    file(WRITE ${PROJECT_BINARY_DIR}/forwarding-${package}
      "include(\"\${CMAKE_CURRENT_LIST_DIR}/../../../${ASCTWIN_HOME}/share/${config}\")\n")
    install(FILES ${PROJECT_BINARY_DIR}/forwarding-${package} DESTINATION share/cmake/${package} RENAME ${file})
  endforeach()
endif()
