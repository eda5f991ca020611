# The builds of `make sanitize`.
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1")
add_compile_options(-fsanitize=${ASCTWIN_SANITIZE} -fno-sanitize-recover=all -Wno-tsan)
add_link_options(-fsanitize=${ASCTWIN_SANITIZE})

# The programs that asctwin builds must load the sanitizer's library before any other.
string(SUBSTRING ${ASCTWIN_SANITIZE} 0 1 initial)
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=lib${initial}san.so
  OUTPUT_VARIABLE sanitizer_library OUTPUT_STRIP_TRAILING_WHITESPACE)
add_compile_definitions(ASCTWIN_SANITIZER_LIBRARY="${sanitizer_library}")
