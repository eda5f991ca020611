/* A package's header of this name outranks the library's, wherever it is on the include path. */
#pragma GCC system_header
#if __has_include_next(<aclnn_concat_jagged_tensor_grad.h>)
#include_next <aclnn_concat_jagged_tensor_grad.h>
#else
#include "aclnnop/aclnn_concat_jagged_tensor_grad.h"
#endif
