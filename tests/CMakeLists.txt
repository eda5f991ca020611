find_package(GTest REQUIRED)
# g++ 12 can crash on these tests' nested generic lambdas, depending on when it collects garbage. So it never does.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=4194304>)

function(asctwin_tests name library)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE ${library} GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name})
endfunction()

add_subdirectory(device)
asctwin_tests(check_tests asctwin_runtime check/interval_map_test.cpp check/pipe_order_test.cpp)
asctwin_tests(runtime_tests asctwin_runtime runtime/observer_test.cpp)
# A launch under the checker asks for the checked build of its kernel.
target_compile_definitions(runtime_tests PRIVATE ASCTWIN_CHECKED)
asctwin_tests(hostops_tests asctwin_hostops hostops/strided_iterator_test.cpp)
asctwin_tests(toolchain_tests asctwin_ast toolchain/rewriter_test.cpp)
target_link_options(toolchain_tests PRIVATE LINKER:--no-as-needed)
target_link_libraries(toolchain_tests PRIVATE ${libclang_library})
asctwin_tests(instruction_fuzz asctwin_runtime fuzz/instruction_test.cpp)

# `make fuzz` links these in a build of its own. Here they are only kept compiling.
add_library(fuzzers OBJECT fuzz/npy_fuzzer.cpp fuzz/rewriter_fuzzer.cpp)
target_link_libraries(fuzzers PRIVATE asctwin_toolchain)
