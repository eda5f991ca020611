/* A package's header of this name outranks the library's, wherever it is on the include path. */
#pragma GCC system_header
#if __has_include_next(<aclnn_bnll.h>)
#include_next <aclnn_bnll.h>
#else
#include "aclnnop/aclnn_bnll.h"
#endif
