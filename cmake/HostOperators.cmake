# From src/hostops/operators.txt: the public headers, the entry points, and the declarations of what they call.
set(host_list ${PROJECT_SOURCE_DIR}/src/hostops/operators.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${host_list})

# What an operator's own function gets for a parameter of the C function.
function(asctwin_host_type c_type marks result)
  set(tensor Tensor)
  if(marks MATCHES "!")
    set(tensor Output)
  endif()
  set(as_aclTensor ${tensor})
  set(as_aclTensorList "std::vector<${tensor}>")
  set(as_aclScalar Number)
  set(as_aclIntArray Dimensions)
  set(as_aclBoolArray "std::vector<bool>")
  set(as_char std::string)
  string(REGEX REPLACE "const |\\*" "" bare "${c_type}")
  if(bare STREQUAL aclDataType)
    set(${result} ElementType PARENT_SCOPE)
  elseif(NOT DEFINED as_${bare})
    set(${result} ${bare} PARENT_SCOPE)
  elseif(marks MATCHES "\\?")
    set(${result} "const std::optional<${as_${bare}}>&" PARENT_SCOPE)
  else()
    set(${result} "const ${as_${bare}}&" PARENT_SCOPE)
  endif()
endfunction()

set(host_headers "")
set(host_declarations "")
set(host_entries "")
file(STRINGS ${host_list} host_lines REGEX "^[^#]")
foreach(line IN LISTS host_lines)
  if(line MATCHES "^== (.*)")
    string(COMPARE EQUAL "${CMAKE_MATCH_1}" Elementwise is_elementwise)
    continue()
  endif()
  string(REPLACE " | " ";" columns "${line}")
  list(POP_FRONT columns name header types marked)
  string(REGEX REPLACE "[!?]" "" parameters "${marked}")
  set(first_phase "aclnnStatus aclnn${name}GetWorkspaceSize(${parameters}, uint64_t* workspaceSize, aclOpExecutor** executor)")
  set(second_phase "aclnnStatus aclnn${name}(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream)")
  list(APPEND host_headers ${header})
  list(JOIN columns ";" meaning)
  string(APPEND text_of_${header} "/* ${meaning}\n * Types: ${types}. */\n${first_phase};\n${second_phase};\n\n")

  set(declared "const Phase& phase")
  set(given "")
  set(passed phase)
  set(position 0)
  string(REPLACE ", " ";" marked "${marked}")
  foreach(parameter IN LISTS marked)
    string(REGEX MATCH "^(.*) ([A-Za-z0-9]+)([!?]*)$" matched "${parameter}")
    set(label ${CMAKE_MATCH_2})
    set(marks "${CMAKE_MATCH_3}")
    asctwin_host_type("${CMAKE_MATCH_1}" "${marks}" type)
    string(APPEND declared ", ${type} ${label}")
    string(APPEND given "{\"${label}\", \"${marks}\", ${label}}, ")
    string(APPEND passed ", Take<${type}>(all[${position}])")
    math(EXPR position "${position} + 1")
  endforeach()
  string(APPEND host_declarations "void ${name}(${declared});\n")
  string(APPEND host_entries "
${first_phase} {
  static constexpr HostOperator kOperator = {\"${types}\", ${is_elementwise} == 1, [](const Phase& phase, const Argument* all) { ${name}(${passed}); }};
  return Prepare({__func__, __builtin_return_address(0)}, kOperator, {${given}}, workspaceSize, executor);
}
${second_phase} {
  return asctwinRunV1(__func__, __builtin_return_address(0), workspace, workspaceSize, executor, stream);
}
")
endforeach()

# Jittor includes these two, and uses nothing from them.
foreach(header aclnn_prod.h aclnn_random.h)
  list(APPEND host_headers ${header})
  set(text_of_${header} "/* asctwin does not have this header's operators. */\n\n")
endforeach()

list(REMOVE_DUPLICATES host_headers)
set(host_includes "")
foreach(header IN LISTS host_headers)
  asctwin_write_header(aclnnop/${header} "#pragma once\n\n#include \"aclnn/aclnn_base.h\"\n
#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n${text_of_${header}}#ifdef __cplusplus\n}\n#endif\n")
  string(APPEND host_includes "#include \"../include/aclnnop/${header}\"\n")
endforeach()
file(CONFIGURE OUTPUT generated/hostops/operators.h @ONLY CONTENT
  "#pragma once\n#include \"hostops/arguments.h\"\nnamespace asctwin::hostops {\n${host_declarations}}\n")
file(CONFIGURE OUTPUT generated/host_entries.cpp @ONLY CONTENT "${host_includes}#include \"asctwin/acl/package_entry.h\"
#include \"hostops/host_call.h\"\n#include \"hostops/operators.h\"\nusing namespace asctwin;\nusing namespace hostops;\n${host_entries}")

target_include_directories(asctwin_hostops PUBLIC ${PROJECT_BINARY_DIR}/generated)
target_sources(opapi PRIVATE ${PROJECT_BINARY_DIR}/generated/host_entries.cpp)
# They only pass their arguments on.
set_source_files_properties(${PROJECT_BINARY_DIR}/generated/host_entries.cpp PROPERTIES COMPILE_OPTIONS -O0)
