find_package(GTest REQUIRED)

add_executable(hostops_tests strided_iterator_test.cpp)
target_link_libraries(hostops_tests PRIVATE asctwin_hostops GTest::gtest_main)
add_test(NAME hostops_tests COMMAND hostops_tests)
