# The toolkit's include folder: asctwin's own headers, and the vendor's paths, which are written from one list.
set(toolkit_include ${PROJECT_BINARY_DIR}/include)

# Any header that an earlier configuration left and this one does not name is removed at the end.
function(asctwin_write_header path text)
  file(CONFIGURE OUTPUT ${toolkit_include}/${path} CONTENT "${text}" @ONLY)
  asctwin_keep_header(${path})
endfunction()

function(asctwin_keep_header path)
  set_property(GLOBAL APPEND PROPERTY ASCTWIN_HEADERS ${path})
endfunction()

function(asctwin_remove_stale_headers)
  get_property(kept GLOBAL PROPERTY ASCTWIN_HEADERS)
  file(GLOB_RECURSE stale RELATIVE ${toolkit_include} ${toolkit_include}/*)
  list(REMOVE_ITEM stale asctwin ${kept})
  foreach(path IN LISTS stale)
    file(REMOVE ${toolkit_include}/${path})
  endforeach()
endfunction()
cmake_language(DEFER CALL asctwin_remove_stale_headers)

# A link in place of a folder would lead the new headers into the source tree.
file(GLOB entries ${toolkit_include}/*)
foreach(entry IN LISTS entries)
  if(IS_SYMLINK ${entry})
    file(REMOVE ${entry})
  endif()
endforeach()
file(MAKE_DIRECTORY ${toolkit_include}/aclnnop)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/asctwin ${toolkit_include}/asctwin SYMBOLIC)

set(vendor_paths ${PROJECT_SOURCE_DIR}/include/vendor_paths.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${vendor_paths})
file(STRINGS ${vendor_paths} lines REGEX "^[^#]")
foreach(line IN LISTS lines)
  string(REPLACE " " ";" words "${line}")
  if(line MATCHES "^==")
    list(POP_FRONT words)
    list(TRANSFORM words REPLACE ".+" "#include \"\\0\"\n")
    list(JOIN words "" includes)
    continue()
  endif()
  foreach(path IN LISTS words)
    asctwin_write_header(${path} "#pragma once\n${includes}")
  endforeach()
endforeach()

install(DIRECTORY include/asctwin DESTINATION ${ASCTWIN_HOME}/include)
install(DIRECTORY ${toolkit_include}/ DESTINATION ${ASCTWIN_HOME}/include
  REGEX "/include/(asctwin|aclnnop)$" EXCLUDE)
