add_subdirectory(kernel)
add_subdirectory(check)
add_subdirectory(registers)
add_subdirectory(hostops)
