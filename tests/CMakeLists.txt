# g++ 12 can crash on these tests' nested generic lambdas, depending on when it collects garbage. So it never does.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=4194304>)

add_subdirectory(kernel)
add_subdirectory(check)
add_subdirectory(registers)
add_subdirectory(hostops)
