# The targets that build, pack and install what the npu_op functions describe.

function(_asctwin_work_folder variable package)
  set(${variable} "${CMAKE_BINARY_DIR}/CMakeFiles/asctwin/${package}" PARENT_SCOPE)
endfunction()

function(_asctwin_add_package name type destination packs)
  _asctwin_work_folder(work ${name})
  set(options "")
  if(ASCTWIN_WITHOUT_OP_API)
    set(options --without-op-api)
  endif()
  # It always runs, since asctwin's cache knows best what has changed. The folder is made anew, because finish.cmake
  # adds files to it that `asctwin build` would take for the user's.
  add_custom_target(asctwin_${name} ALL
    COMMAND "${CMAKE_COMMAND}" -E rm -rf "${work}/${name}"
    COMMAND "${CMAKE_COMMAND}" -E env --unset=ASCTWIN_SOC
            "${ASCTWIN_TOOLKIT}/bin/asctwin" build --from-cmake "${work}/calls.txt" -o "${work}/${name}"
            ${options}
    COMMAND "${CMAKE_COMMAND}" -P "${work}/finish.cmake"
    COMMENT "Building the operator package ${name}"
    VERBATIM)
  _asctwin_step_of(binary asctwin_${name})

  if(NOT type STREQUAL "RUN")
    _asctwin_install_library(${name} ${type} "${destination}")
  else()
    install(DIRECTORY "${work}/${name}" DESTINATION "${destination}/packages/vendors" USE_SOURCE_PERMISSIONS)
    if(packs)
      _asctwin_add_installer(${name} "${destination}")
    endif()
  endif()

  # The arguments of a deferred call are read late, so the name is written into it.
  cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [=[${CMAKE_SOURCE_DIR}]=] CALL _asctwin_describe_package ${name})")
endfunction()

function(_asctwin_step_of goal step)
  if(NOT TARGET ${goal})
    add_custom_target(${goal})
  endif()
  add_dependencies(${goal} ${step})
endfunction()

function(_asctwin_add_files package place)
  _asctwin_work_folder(work ${package})
  foreach(file IN LISTS ARGN)
    set_property(TARGET asctwin_${package} APPEND_STRING PROPERTY ASCTWIN_FINISH
      "file(COPY [=[${file}]=] DESTINATION [=[${work}/${package}/${place}]=])\n")
  endforeach()
endfunction()

# A shell script, with the package as an archive behind it.
function(_asctwin_add_installer name destination)
  _asctwin_work_folder(work ${name})
  set(system linux)
  if(EXISTS /etc/os-release)
    file(STRINGS /etc/os-release identity REGEX "^ID=")
    if(identity MATCHES "^ID=\"?([A-Za-z0-9._-]+)")
      set(system ${CMAKE_MATCH_1})
    endif()
  endif()
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/installer.sh.in" "${work}/installer.sh" @ONLY)
  set(installer "${destination}/custom_opp_${system}_${CMAKE_SYSTEM_PROCESSOR}.run")
  add_custom_target(asctwin_${name}_installer
    COMMAND "${CMAKE_COMMAND}" -E tar czf package.tar.gz ${name}
    COMMAND "${CMAKE_COMMAND}" -E cat installer.sh package.tar.gz > installer.run
    COMMAND chmod +x installer.run
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${destination}"
    COMMAND "${CMAKE_COMMAND}" -E copy installer.run "${installer}"
    WORKING_DIRECTORY "${work}"
    COMMENT "Writing ${installer}"
    VERBATIM)
  add_dependencies(asctwin_${name}_installer asctwin_${name})
  _asctwin_step_of(package asctwin_${name}_installer)
endfunction()

# The library needs its package around it. So that is installed whole, and the usual names only point into it.
function(_asctwin_install_library name type destination)
  _asctwin_work_folder(work ${name})
  set(library asctwin/${name}/op_api/lib/libcust_opapi.so)
  install(DIRECTORY "${work}/${name}" DESTINATION "${destination}/lib/asctwin" USE_SOURCE_PERMISSIONS)
  install(DIRECTORY "${work}/${name}/op_api/include" DESTINATION "${destination}")
  if(type STREQUAL "SHARED")
    set(pointer "${work}/libcust_opapi.so")
    file(MAKE_DIRECTORY "${work}")
    file(CREATE_LINK ${library} "${pointer}" SYMBOLIC)
  else()
    set(pointer "${work}/lib${name}.a")
    file(CONFIGURE OUTPUT "${pointer}" CONTENT "INPUT(${library})\n")
  endif()
  install(FILES "${pointer}" DESTINATION "${destination}/lib")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/package-config.cmake.in" "${work}/${name}-config.cmake" @ONLY)
  install(FILES "${work}/${name}-config.cmake" DESTINATION "${destination}/lib/cmake/${name}")
endfunction()

# The lines for one library of a package.
function(_asctwin_describe_library variable package library)
  if(TARGET ${library})
    get_target_property(kind ${library} ASCTWIN_KIND)
  endif()
  if(NOT kind)
    message(FATAL_ERROR "The package ${package} has '${library}', but no npu_op function has made that library")
  elseif(kind MATCHES "_PLUGIN$")
    message(WARNING "${kind} libraries are not supported yet, so ${library} is left out of the package ${package}")
    return()
  endif()

  if(kind STREQUAL "KERNEL")
    get_target_property(base ${library} ASCTWIN_BASE)
    get_property(notes GLOBAL PROPERTY ASCTWIN_NOTES_${library})
    set(lines "kernel_base;${base}\n${notes}")
  else()
    get_target_property(sources ${library} ASCTWIN_SOURCES)
    get_target_property(added ${library} SOURCES)
    get_target_property(folder ${library} SOURCE_DIR)
    list(POP_FRONT added)
    _asctwin_absolute(added "${folder}")
    set(part host)
    if(kind STREQUAL "ACLNN")
      set(part layer)
      # So that a program of the same project can link it.
      _asctwin_work_folder(work ${package})
      set_property(TARGET ${library} APPEND PROPERTY INTERFACE_INCLUDE_DIRECTORIES "${work}/${package}/op_api/include")
      set_property(TARGET ${library} APPEND PROPERTY INTERFACE_LINK_DIRECTORIES "${work}/${package}/op_api/lib")
      set_property(TARGET ${library} APPEND PROPERTY INTERFACE_LINK_LIBRARIES -lcust_opapi)
      add_dependencies(${library} asctwin_${package})
    endif()
    set(lines "${part}_sources;${sources};${added}
host_includes;$<TARGET_PROPERTY:${library},INCLUDE_DIRECTORIES>
host_definitions;$<TARGET_PROPERTY:${library},COMPILE_DEFINITIONS>
host_options;$<TARGET_PROPERTY:${library},COMPILE_OPTIONS>
")
  endif()
  set(${variable} "${${variable}}${lines}" PARENT_SCOPE)
endfunction()

function(_asctwin_describe_package name)
  get_property(libraries TARGET asctwin_${name} PROPERTY ASCTWIN_LIBRARIES)
  foreach(library IN LISTS libraries)
    if(TARGET ${library})
      get_property(tiling TARGET ${library} PROPERTY ASCTWIN_TILING_LIBRARY)
      list(APPEND libraries ${tiling})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES libraries)

  get_property(calls GLOBAL PROPERTY ASCTWIN_NOTES_asctwin_${name})
  get_target_property(folder asctwin_${name} SOURCE_DIR)
  get_directory_property(chips DIRECTORY "${folder}" DEFINITION ASCEND_COMPUTE_UNIT)
  get_directory_property(assumed DIRECTORY "${folder}" DEFINITION ASCTWIN_ASSUMED_UNIT)
  if(chips STREQUAL assumed)
    set(chips "")
  endif()
  string(PREPEND calls "folder;${folder}\nchips;${chips}\n")
  foreach(library IN LISTS libraries)
    _asctwin_describe_library(calls ${name} ${library})
  endforeach()
  _asctwin_work_folder(work ${name})
  file(GENERATE OUTPUT "${work}/calls.txt" CONTENT "${calls}" CONDITION $<COMPILE_LANGUAGE:CXX>)

  get_property(finish TARGET asctwin_${name} PROPERTY ASCTWIN_FINISH)
  get_property(folders TARGET asctwin_${name} PROPERTY ASCTWIN_HEADER_FOLDERS)
  foreach(folder IN LISTS folders)
    string(APPEND finish "file(COPY [=[${work}/${name}/op_api/include/]=] DESTINATION [=[${folder}]=])\n")
  endforeach()
  file(WRITE "${work}/finish.cmake" "${finish}")
endfunction()
