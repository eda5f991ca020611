# The include and lib folders that extensions look for beside torch_npu's Python files. They also lie in a folder that
# `asctwin env` puts on Python's path, with a record that lets `pip show torch-npu` find them there.
set(site_packages ${PROJECT_BINARY_DIR}/python/site-packages)
set(package ${site_packages}/torch_npu)

function(asctwin_torch_npu_headers target folder)
  foreach(name IN LISTS ARGN)
    file(CONFIGURE OUTPUT ${package}/include/${folder}/${name}.h CONTENT "#include \"asctwin/${target}\"\n")
  endforeach()
endfunction()

asctwin_torch_npu_headers(torch_npu/streams.h torch_npu/csrc/core/npu NPUFunctions NPUGuard NPUStream)
asctwin_torch_npu_headers(torch_npu/api.h torch_npu/csrc/core/npu
  DeviceUtils NPUCachingAllocator NPUException NPUFormat NPUMacros NpuVariables npu_log register/OptionsManager)
asctwin_torch_npu_headers(torch_npu/api.h torch_npu/csrc/framework FormatHelper OpCommand
  interface/AclOpCompileInterface interface/EnvVariables
  utils/CalcuOpUtil utils/NpuUtils utils/OpAdapter utils/OpPreparation utils/RandomOpAdapter)
asctwin_torch_npu_headers(torch_npu/api.h torch_npu/csrc aten/CustomFunctions aten/common/from_blob aten/NPUNativeFunctions
  core/NPUBridge core/NPUStorageImpl custom_dtype/Init flopcount/FlopCount flopcount/FlopCounter libs/torch_npu npu/Module)
asctwin_torch_npu_headers(acl/runtime.h third_party/acl/inc/acl acl acl_base acl_mdl acl_rt)
foreach(header acl/base acl/runtime torch_npu/api torch_npu/storage torch_npu/streams)
  configure_file(include/asctwin/${header}.h ${package}/include/asctwin/${header}.h COPYONLY)
endforeach()
file(CONFIGURE OUTPUT ${site_packages}/torch_npu-2.10.0.dist-info/METADATA
  CONTENT "Metadata-Version: 2.1\nName: torch_npu\nVersion: 2.10.0\nSummary: asctwin's stand-in\n")

add_library(torch_npu SHARED src/torch_npu/current_stream.cpp)
set_target_properties(torch_npu PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package}/lib)
target_link_options(torch_npu PRIVATE LINKER:--no-as-needed)
target_link_libraries(torch_npu PRIVATE asctwin_runtime)
# An extension that links only torch_npu gets PyTorch's libraries through it. These empty ones supply just the names.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/names/empty.c CONTENT "")
foreach(name c10 torch torch_cpu torch_python)
  add_library(name_of_${name} SHARED ${PROJECT_BINARY_DIR}/names/empty.c)
  set_target_properties(name_of_${name} PROPERTIES OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/names)
  target_link_libraries(torch_npu PRIVATE name_of_${name})
endforeach()

install(DIRECTORY ${site_packages} DESTINATION ${ASCTWIN_HOME}/python USE_SOURCE_PERMISSIONS)
if(SKBUILD)
  install(DIRECTORY ${package} DESTINATION asctwin/compat USE_SOURCE_PERMISSIONS)
endif()
