find_package(GTest REQUIRED)

add_executable(check_tests interval_map_test.cpp pipe_order_test.cpp)
target_link_libraries(check_tests PRIVATE asctwin_check GTest::gtest_main)
add_test(NAME check_tests COMMAND check_tests)
