# asctwin._native. It lies in the toolkit's lib64, beside the libraries that it needs.
find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# With the stable ABI, what differs between Pythons is in nanobind's own package.
if(SKBUILD_SABI_VERSION)
  set(stable_abi BACKEND_MODULE nanobind_backend)
endif()
nanobind_add_module(_native NB_SUPPRESS_WARNINGS ${stable_abi}
  src/python/direct_call.cpp src/python/direct_launch.cpp src/python/kernels.cpp src/python/loaded_operator.cpp
  src/python/matmul_tiling.cpp src/python/module.cpp src/python/sweep.cpp)
target_link_options(_native PRIVATE LINKER:--no-as-needed)
target_link_libraries(_native PRIVATE asctwin_toolchain opapi)
add_dependencies(_native torch_npu)
install(TARGETS _native DESTINATION ${ASCTWIN_HOME}/lib64)
