// The prototypes of a graph's sources, and of the operator library.
#pragma once

#include "asctwin/graph/prototype.h"

// clang-format off
namespace ge {
namespace built_in_prototypes {

REG_OP(Data)
    .INPUT(x, TensorType::ALL())
    .OUTPUT(y, TensorType::ALL())
    .ATTR(index, Int, 0)
    .OP_END_FACTORY_REG(Data)

REG_OP(Const)
    .OUTPUT(y, TensorType::ALL())
    .REQUIRED_ATTR(value, Tensor)
    .OP_END_FACTORY_REG(Const)

REG_OP(Constant)
    .OUTPUT(y, TensorType::ALL())
    .REQUIRED_ATTR(value, Tensor)
    .OP_END_FACTORY_REG(Constant)

REG_OP(BNLL)
    .INPUT(x, TensorType({DT_FLOAT, DT_FLOAT16, DT_BF16}))
    .OUTPUT(y, TensorType({DT_FLOAT, DT_FLOAT16, DT_BF16}))
    .OP_END_FACTORY_REG(BNLL)

REG_OP(Celu)
    .INPUT(x, TensorType({DT_FLOAT, DT_FLOAT16, DT_BF16}))
    .OUTPUT(y, TensorType({DT_FLOAT, DT_FLOAT16, DT_BF16}))
    .ATTR(alpha1, Float, 1)
    .ATTR(alpha2, Float, 1)
    .ATTR(alpha3, Float, 1)
    .OP_END_FACTORY_REG(Celu)

REG_OP(FastGeluV2)
    .INPUT(x, TensorType({DT_FLOAT, DT_FLOAT16, DT_BF16}))
    .OUTPUT(y, TensorType({DT_FLOAT, DT_FLOAT16, DT_BF16}))
    .OP_END_FACTORY_REG(FastGeluV2)

REG_OP(Relu6)
    .INPUT(x, TensorType({DT_FLOAT, DT_FLOAT16, DT_BF16, DT_INT32}))
    .OUTPUT(y, TensorType({DT_FLOAT, DT_FLOAT16, DT_BF16, DT_INT32}))
    .OP_END_FACTORY_REG(Relu6)

REG_OP(Selu)
    .INPUT(x, TensorType({DT_FLOAT, DT_FLOAT16, DT_BF16, DT_INT32, DT_INT8}))
    .OUTPUT(y, TensorType({DT_FLOAT, DT_FLOAT16, DT_BF16, DT_INT32, DT_INT8}))
    .OP_END_FACTORY_REG(Selu)

REG_OP(SoftsignGrad)
    .INPUT(gradients, "T")
    .INPUT(features, "T")
    .OUTPUT(output, "T")
    .DATATYPE(T, TensorType({DT_FLOAT, DT_FLOAT16, DT_BF16}))
    .OP_END_FACTORY_REG(SoftsignGrad)

REG_OP(IndexFillD)
    .INPUT(x, "T")
    .INPUT(assist1, "T")
    .INPUT(assist2, "T")
    .OUTPUT(y, "T")
    .REQUIRED_ATTR(dim, Int)
    .DATATYPE(T, TensorType({DT_FLOAT, DT_FLOAT16, DT_BF16, DT_INT32, DT_INT64, DT_BOOL}))
    .OP_END_FACTORY_REG(IndexFillD)

REG_OP(IndexPutV2)
    .INPUT(x, "T")
    .INPUT(value, "T")
    .INPUT(indexed_sizes, TensorType({DT_INT64}))
    .INPUT(indexed_strides, TensorType({DT_INT64}))
    .DYNAMIC_INPUT(indices, TensorType({DT_INT64, DT_INT32}))
    .OUTPUT(x, "T")
    .ATTR(accumulate, Bool, false)
    .DATATYPE(T, TensorType({DT_FLOAT, DT_FLOAT16, DT_BF16, DT_INT32, DT_INT64, DT_BOOL}))
    .OP_END_FACTORY_REG(IndexPutV2)

REG_OP(GroupedDynamicMxQuant)
    .INPUT(x, TensorType({DT_FLOAT16, DT_BF16}))
    .INPUT(group_index, TensorType({DT_INT32}))
    .OUTPUT(y, TensorType({DT_FLOAT8_E5M2, DT_FLOAT8_E4M3FN}))
    .OUTPUT(mxscale, TensorType({DT_FLOAT8_E8M0}))
    .ATTR(round_mode, String, "rint")
    .ATTR(dst_type, Int, DT_FLOAT8_E5M2)
    .ATTR(blocksize, Int, 32)
    .ATTR(scale_alg, Int, 0)
    .ATTR(dst_type_max, Float, 0)
    .OP_END_FACTORY_REG(GroupedDynamicMxQuant)

REG_OP(ConcatJaggedTensor)
    .DYNAMIC_INPUT(values, "T")
    .OUTPUT(result, "T")
    .REQUIRED_ATTR(offsets, ListInt)
    .REQUIRED_ATTR(offsetLen, Int)
    .ATTR(jtNum, Int, 2)
    .ATTR(nPrefixFromRight, Int, 0)
    .DATATYPE(T, TensorType({DT_FLOAT, DT_FLOAT16, DT_BF16, DT_INT32}))
    .OP_END_FACTORY_REG(ConcatJaggedTensor)

REG_OP(SplitJaggedTensor)
    .INPUT(values, "T")
    .DYNAMIC_OUTPUT(result, "T")
    .REQUIRED_ATTR(offsets, ListInt)
    .REQUIRED_ATTR(offsetLen, Int)
    .ATTR(jtNum, Int, 2)
    .ATTR(nPrefixToRight, Int, 0)
    .DATATYPE(T, TensorType({DT_FLOAT, DT_FLOAT16, DT_BF16, DT_INT32}))
    .OP_END_FACTORY_REG(SplitJaggedTensor)

}  // namespace built_in_prototypes

// `op::Name` looks here only if the program has no prototype of that name itself, so the two never clash.
namespace op {
using namespace built_in_prototypes::op;
}

}  // namespace ge
// clang-format on
