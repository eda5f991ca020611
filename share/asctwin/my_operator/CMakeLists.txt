# For the vendor's toolkit, and for asctwin in its place:
#   cmake --preset default && cmake --build build_out --target binary package
cmake_minimum_required(VERSION 3.19)
project(my_operator LANGUAGES CXX)
find_package(ASC REQUIRED)

npu_op_package(${vendor_name} TYPE RUN CONFIG INSTALL_PATH ${CMAKE_BINARY_DIR})
add_subdirectory(op_host)
add_subdirectory(op_kernel)
