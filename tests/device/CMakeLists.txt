file(GLOB sources CONFIGURE_DEPENDS */*_test.cpp)
list(FILTER sources EXCLUDE REGEX "/reg/[^/]*$")
asctwin_group_by_folder(${sources})

add_library(footprint_oracle OBJECT footprint_oracle.cpp)
target_link_libraries(footprint_oracle PUBLIC asctwin_runtime)

# The kernel API differs between architectures, so the same sources are built for each.
function(asctwin_kernel_tests architecture core_version)
  set(name kernel_tests_${architecture})
  asctwin_tests(${name} footprint_oracle support.cpp ${sources})
  target_include_directories(${name} PRIVATE .)
  target_compile_definitions(${name} PRIVATE __NPU_ARCH__=${architecture} __CCE_AICORE__=${core_version})
  # Faults are traced to their lines, which needs line tables.
  target_compile_options(${name} PRIVATE -O0 -g1)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()

asctwin_kernel_tests(2201 220)
asctwin_kernel_tests(3510 310)
add_subdirectory(reg)
