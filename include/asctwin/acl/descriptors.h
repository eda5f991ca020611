/* The arguments of aclnn calls, and their executors. Compiles as C and as C++14. */
#pragma once

#include "asctwin/acl/base.h"

typedef int32_t aclnnStatus;
typedef struct aclTensor aclTensor;
typedef struct aclScalar aclScalar;
typedef struct aclIntArray aclIntArray;
typedef struct aclFloatArray aclFloatArray;
typedef struct aclBoolArray aclBoolArray;
typedef struct aclTensorList aclTensorList;
typedef struct aclScalarList aclScalarList;
typedef struct aclOpExecutor aclOpExecutor;

#define ACLNN_SUCCESS 0
#define ACLNN_ERR_PARAM_NULLPTR 161001
#define ACLNN_ERR_PARAM_INVALID 161002
#define ACLNN_ERR_RUNTIME_ERROR 361001
#define ACLNN_ERR_INNER 561000
#define ACLNN_ERR_INNER_INFERSHAPE_ERROR 561001
#define ACLNN_ERR_INNER_TILING_ERROR 561002
#define ACLNN_ERR_INNER_FIND_KERNEL_ERROR 561003
#define ACLNN_ERR_INNER_CREATE_EXECUTOR 561101
#define ACLNN_ERR_INNER_NOT_TRANS_EXECUTOR 561102
#define ACLNN_ERR_INNER_NULLPTR 561103
#define ACLNN_ERR_INNER_WRONG_ATTR_INFO_SIZE 561104
#define ACLNN_ERR_INNER_KEY_CONFILICT 561105
#define ACLNN_ERR_INNER_KEY_CONFLICT 561105
#define ACLNN_ERR_INNER_INVALID_IMPL_MODE 561106
#define ACLNN_ERR_INNER_OPP_PATH_NOT_FOUND 561107
#define ACLNN_ERR_INNER_LOAD_JSON_FAILED 561108
#define ACLNN_ERR_INNER_JSON_VALUE_NOT_FOUND 561109
#define ACLNN_ERR_INNER_JSON_FORMAT_INVALID 561110
#define ACLNN_ERR_INNER_JSON_DTYPE_INVALID 561111
#define ACLNN_ERR_INNER_OPP_KERNEL_PKG_NOT_FOUND 561112
#define ACLNN_ERR_INNER_OP_FILE_INVALID 561113
#define ACLNN_ERR_INNER_ATTR_NUM_OUT_OF_BOUND 561114
#define ACLNN_ERR_INNER_ATTR_LEN_NOT_ENOUGH 561115
#define ACLNN_ERR_INNER_INPUT_NUM_IN_JSON_TOO_LARGE 561116
#define ACLNN_ERR_INNER_INPUT_JSON_IS_NULL 561117
#define ACLNN_ERR_INNER_STATIC_WORKSPACE_INVALID 561118
#define ACLNN_ERR_INNER_STATIC_BLOCK_DIM_INVALID 561119

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnInit(const char* configPath);
aclnnStatus aclnnFinalize(void);

/* Each returns null for bad arguments; aclGetRecentErrMsg says why. Strides and the offset count elements. */
aclTensor* aclCreateTensor(const int64_t* shape, uint64_t rank, aclDataType type, const int64_t* strides,
                           int64_t offset, aclFormat format, const int64_t* storageShape, uint64_t storageRank,
                           void* data);
aclScalar* aclCreateScalar(void* value, aclDataType type);
aclIntArray* aclCreateIntArray(const int64_t* values, uint64_t count);
aclFloatArray* aclCreateFloatArray(const float* values, uint64_t count);
aclBoolArray* aclCreateBoolArray(const bool* values, uint64_t count);
aclTensorList* aclCreateTensorList(const aclTensor* const* tensors, uint64_t count);
aclScalarList* aclCreateScalarList(const aclScalar* const* scalars, uint64_t count);
aclnnStatus aclInitTensor(aclTensor* tensor, const int64_t* shape, uint64_t rank, aclDataType type,
                          const int64_t* strides, int64_t offset, aclFormat format, const int64_t* storageShape,
                          uint64_t storageRank, void* data);

/* Destroying a list destroys its members. */
aclnnStatus aclDestroyTensor(const aclTensor* handle);
aclnnStatus aclDestroyScalar(const aclScalar* handle);
aclnnStatus aclDestroyIntArray(const aclIntArray* handle);
aclnnStatus aclDestroyFloatArray(const aclFloatArray* handle);
aclnnStatus aclDestroyBoolArray(const aclBoolArray* handle);
aclnnStatus aclDestroyTensorList(const aclTensorList* handle);
aclnnStatus aclDestroyScalarList(const aclScalarList* handle);

/* The caller frees these three arrays with delete[]. */
aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** values, uint64_t* count);
aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** values, uint64_t* count);
aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** values, uint64_t* count);
aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset);
aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format);
aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* type);
aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** address);
aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* address);
aclnnStatus aclGetIntArraySize(const aclIntArray* handle, uint64_t* count);
aclnnStatus aclGetFloatArraySize(const aclFloatArray* handle, uint64_t* count);
aclnnStatus aclGetBoolArraySize(const aclBoolArray* handle, uint64_t* count);
aclnnStatus aclGetTensorListSize(const aclTensorList* handle, uint64_t* count);
aclnnStatus aclGetScalarListSize(const aclScalarList* handle, uint64_t* count);

/* An executor ends with its run, unless it has been made repeatable. */
aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor);
aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor);

/* `index` counts tensors, each member of a list as one. `parameter` counts the operator's parameters. */
aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* address);
aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* address);
aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* address);
aclnnStatus aclSetDynamicInputTensorAddr(aclOpExecutor* executor, size_t parameter, size_t member, aclTensorList* list,
                                         void* address);
aclnnStatus aclSetDynamicOutputTensorAddr(aclOpExecutor* executor, size_t parameter, size_t member, aclTensorList* list,
                                          void* address);
aclnnStatus aclSetDynamicTensorAddr(aclOpExecutor* executor, size_t parameter, size_t member, aclTensorList* list,
                                    void* address);

#ifdef __cplusplus
}
#endif
