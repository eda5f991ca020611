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
