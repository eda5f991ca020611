# The operator library. Each project under ops becomes a package, as a user's would, and libopapi passes calls on to them.
file(GLOB_RECURSE toolkit_headers CONFIGURE_DEPENDS include/*.h)
file(GLOB_RECURSE shared_code CONFIGURE_DEPENDS ops/common/*.h)
file(GLOB host_folders CONFIGURE_DEPENDS ops/${ASCTWIN_OPERATORS}/op_host)

add_custom_target(library ALL)
set(entries "#include \"asctwin/acl/forwarding.h\"\n")
foreach(host_folder IN LISTS host_folders)
  get_filename_component(project ${host_folder} DIRECTORY)
  get_filename_component(name ${project} NAME)
  set(package ${PROJECT_BINARY_DIR}/opp/built-in/${name})
  file(GLOB_RECURSE own_code CONFIGURE_DEPENDS ${project}/*.h ${project}/*.cpp)
  add_custom_command(OUTPUT ${package}/op_impl/asctwin/package.json
    COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/opp/built-in
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${package}
    COMMAND ${CMAKE_COMMAND} -E env --unset=ASCTWIN_SOC --unset=ASCTWIN_REPORT ASCTWIN_CACHE=${PROJECT_BINARY_DIR}/cache/${name}
            $<TARGET_FILE:asctwin_cli> build --portable --quiet ${project} -o ${package}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${PROJECT_BINARY_DIR}/cache/${name}
    DEPENDS asctwin_toolchain ${own_code} ${shared_code} ${toolkit_headers}
    COMMENT "Building the operator ${name}"
    VERBATIM)
  add_custom_target(library_${name} DEPENDS ${package}/op_impl/asctwin/package.json)
  add_dependencies(library_${name} asctwin_cli)
  add_dependencies(library library_${name})

  file(GLOB headers CONFIGURE_DEPENDS ${project}/op_api/aclnn_*.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
  install(FILES ${headers} DESTINATION ${ASCTWIN_HOME}/include/aclnnop)
  foreach(header IN LISTS headers)
    get_filename_component(header_name ${header} NAME)
    file(CREATE_LINK ${header} ${PROJECT_BINARY_DIR}/include/aclnnop/${header_name} SYMBOLIC)
    asctwin_keep_header(aclnnop/${header_name})
    asctwin_write_header(${header_name} "\
/* A package's header of this name outranks the library's, wherever it is on the include path. */
#pragma GCC system_header
#if __has_include_next(<${header_name}>)
#include_next <${header_name}>
#else
#include \"aclnnop/${header_name}\"
#endif
")
    file(READ ${header} text)
    string(REGEX MATCHALL "aclnnStatus[ \n]aclnn[A-Za-z0-9]+" declarations "${text}")
    foreach(declaration IN LISTS declarations)
      string(SUBSTRING "${declaration}" 12 -1 function)
      string(APPEND entries "ASCTWIN_FORWARD(${function}, asctwinForwardToBuiltIn, \"${name}\")\n")
    endforeach()
  endforeach()
endforeach()
install(DIRECTORY ${PROJECT_BINARY_DIR}/opp/built-in DESTINATION ${ASCTWIN_HOME}/opp USE_SOURCE_PERMISSIONS)

file(CONFIGURE OUTPUT opapi.cpp CONTENT "${entries}")
add_library(opapi SHARED ${PROJECT_BINARY_DIR}/opapi.cpp)
# The packages need all of these to be this toolkit's, wherever it has been moved.
target_link_options(opapi PRIVATE LINKER:-z,defs LINKER:--no-as-needed)
target_link_libraries(opapi PRIVATE asctwin_toolchain asctwin_hostops)
install(TARGETS opapi DESTINATION ${ASCTWIN_HOME}/lib64)
target_link_options(asctwin_cli PRIVATE LINKER:--no-as-needed)
target_link_libraries(asctwin_cli PRIVATE opapi)

asctwin_library_names("libascendcl.so" acl_op_compiler acl_rt runtime
  ascendc_runtime ascend_dump ascend_hal error_manager mmpa profapi msprofiler)
asctwin_library_names("libnnopbase.so libascendcl.so libasctwin_device.so"
  tiling_api register platform rt2_registry exe_graph c_sec unified_dlog ascendalog alog)
