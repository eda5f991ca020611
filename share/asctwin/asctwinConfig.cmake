# find_package(asctwin) gives asctwin::acl, the headers and libraries for host code, and asctwin::asctwin, the command.
get_filename_component(asctwin_HOME "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)

if(NOT TARGET asctwin::acl)
  add_library(asctwin::acl INTERFACE IMPORTED)
  target_include_directories(asctwin::acl INTERFACE "${asctwin_HOME}/include")
  foreach(library opapi nnopbase ascendcl asctwin_device)
    target_link_libraries(asctwin::acl INTERFACE "${asctwin_HOME}/lib64/lib${library}.so")
  endforeach()

  # For programs that run graphs.
  add_library(asctwin::graph INTERFACE IMPORTED)
  target_link_libraries(asctwin::graph INTERFACE
    "${asctwin_HOME}/lib64/libge_runner.so" "${asctwin_HOME}/lib64/libasctwin_graph.so" asctwin::acl)

  add_executable(asctwin::asctwin IMPORTED)
  set_target_properties(asctwin::asctwin PROPERTIES IMPORTED_LOCATION "${asctwin_HOME}/bin/asctwin")
endif()
