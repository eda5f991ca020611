cmake_minimum_required(VERSION 3.16)
project(demo LANGUAGES CXX)
include($ENV{ASCEND_HOME_PATH}/tools/tikcpp/ascendc_kernel_cmake/ascendc.cmake)

ascendc_library(kernels STATIC kernels.asc)
ascendc_compile_options(kernels PRIVATE --cce-auto-sync=off)

add_library(demo SHARED binding.cpp)
target_compile_options(demo PRIVATE ${TORCH_FLAGS})
target_include_directories(demo PRIVATE ${TORCH_NPU_PATH}/include)
target_link_directories(demo PRIVATE ${TORCH_NPU_PATH}/lib)
target_link_libraries(demo PRIVATE kernels torch_npu)
