find_package(GTest REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)

# The kernel API differs between architectures, so the same sources are built for each.
function(asctwin_kernel_tests architecture core_version)
  set(name kernel_tests_${architecture})
  add_executable(${name} ${sources})
  target_compile_definitions(${name} PRIVATE __NPU_ARCH__=${architecture} __CCE_AICORE__=${core_version})
  # Faults are traced to their lines, which needs line tables.
  target_compile_options(${name} PRIVATE -O0 -g1)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 6)
  target_link_libraries(${name} PRIVATE asctwin_device GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name})
endfunction()

asctwin_kernel_tests(2201 220)
asctwin_kernel_tests(3510 310)
