/* A package's header of this name outranks the library's, wherever it is on the include path. */
#pragma GCC system_header
#if __has_include_next(<aclnn_grouped_dynamic_mx_quant_v2.h>)
#include_next <aclnn_grouped_dynamic_mx_quant_v2.h>
#else
#include "aclnnop/aclnn_grouped_dynamic_mx_quant_v2.h"
#endif
