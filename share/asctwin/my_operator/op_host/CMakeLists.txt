# The toolkit keeps op_common's headers apart from the others.
set(common_headers $ENV{ASCEND_HOME_PATH}/${CMAKE_SYSTEM_PROCESSOR}-linux/pkg_inc)
list(APPEND common_headers ${common_headers}/op_common ${common_headers}/base)
list(TRANSFORM common_headers PREPEND -I OUTPUT_VARIABLE common_flags)

npu_op_code_gen(SRC ${CMAKE_CURRENT_SOURCE_DIR}/my_operator.cpp PACKAGE ${vendor_name} OUT_DIR ${ASCEND_AUTOGEN_PATH}
  COMPILE_OPTIONS ${common_flags})
file(GLOB aclnn_sources ${ASCEND_AUTOGEN_PATH}/aclnn_*.cpp)
file(GLOB graph_sources ${ASCEND_AUTOGEN_PATH}/op_proto.cc)

npu_op_library(cust_opapi ACLNN ${aclnn_sources})
npu_op_library(cust_op_proto GRAPH my_operator.cpp ${graph_sources})
npu_op_library(cust_optiling TILING my_operator.cpp)
target_include_directories(cust_op_proto PRIVATE ${common_headers})
target_include_directories(cust_optiling PRIVATE ${common_headers})
npu_op_package_add(${vendor_name} LIBRARY cust_opapi cust_op_proto cust_optiling)
