include(CheckCXXSourceRuns)
file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)

add_library(register_test_support OBJECT machine.cpp ../support.cpp)
target_compile_definitions(register_test_support PUBLIC __NPU_ARCH__=3510 __CCE_AICORE__=310)
target_compile_options(register_test_support PRIVATE -O0)
target_link_libraries(register_test_support PUBLIC asctwin_runtime GTest::gtest_main)

# The register API is inline and has a code path for each width and for checking, so the same sources are built for each.
function(asctwin_register_tests path)
  set(name register_tests_${path})
  add_executable(${name} ${sources})
  # As one unit without forced inlining, each step of the API is compiled once and not for each test.
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(${name} PRIVATE -O0 -ffp-contract=off -DASCTWIN_INLINE=inline ${ARGN})
  target_link_libraries(${name} PRIVATE register_test_support footprint_oracle)
  add_test(NAME ${name} COMMAND ${name})
endfunction()

asctwin_register_tests(baseline)
asctwin_register_tests(checked -DASCTWIN_CHECKED)

check_cxx_source_runs([[
  int main() {
    return !(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2"));
  }]] ASCTWIN_HOST_HAS_AVX2)
if(ASCTWIN_HOST_HAS_AVX2)
  asctwin_register_tests(avx2 -march=x86-64-v3)
endif()

check_cxx_source_runs([[
  int main() { return !(__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")); }]]
  ASCTWIN_HOST_HAS_AVX512)
if(ASCTWIN_HOST_HAS_AVX512)
  asctwin_register_tests(avx512 -march=x86-64-v4)
endif()
