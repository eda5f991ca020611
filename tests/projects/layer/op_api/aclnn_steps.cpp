// A function for each thing that hand-written layers do.
#include "aclnn_steps.h"

#include "../../lender/op_api/twice.h"
#include "aclnn_kernels/contiguous.h"
#include "level0/add.h"
#include "level0/padv3.h"
#include "opdev/make_op_executor.h"

// Defines a pair whose steps make a tensor, which is then copied to `out`.
#define PAIR(name, steps, ...)                                                           \
  SECOND_PHASE(name) { return CommonOpExecutorRun(workspace, size, executor, stream); }  \
  FIRST_PHASE(name, __VA_ARGS__, const aclTensor* out) {                                 \
    L2_DFX_PHASE_1(name, DFX_IN(), DFX_OUT(out));                                        \
    auto owner = CREATE_EXECUTOR();                                                      \
    aclOpExecutor* executor = owner.get();                                               \
    CHECK_RET(l0op::ViewCopy(steps, out, executor) != nullptr, ACLNN_ERR_INNER_NULLPTR); \
    *workspaceSize = executor->GetWorkspaceSize();                                       \
    owner.ReleaseTo(result);                                                             \
    return ACLNN_SUCCESS;                                                                \
  }

namespace {

template <class... Attributes>
const aclTensor* Selu(const aclTensor* x, aclOpExecutor* executor, Attributes... attributes) {
  x = l0op::Contiguous(x, executor);
  const aclTensor* y = executor->AllocTensor(ge::DT_FLOAT, ge::FORMAT_ND, ge::FORMAT_ND);
  const op::FVector<bool> flags = {false, true};
  CHECK_RET((*executor->AllocBoolArray(flags.data(), flags.size()))[1], nullptr);
  auto status = ACL_SUCCESS;
  status = INFER_SHAPE(Selu, OP_INPUT(x), OP_OUTPUT(y));
  CHECK_RET(status == ACLNN_SUCCESS, nullptr);
  return ADD_TO_LAUNCHER_LIST_AICORE(Selu, OP_INPUT(x), OP_OUTPUT(y), OP_ATTR(attributes...)) == 0 ? y : nullptr;
}

const aclTensor* Relu6(const aclTensor* x, aclOpExecutor* executor) {
  const aclTensor* y = executor->AllocTensor(x->GetViewShape(), x->GetDataType());
  return ADD_TO_LAUNCHER_LIST_AICORE(Relu6, OP_INPUT(x), OP_OUTPUT(y)) == ACLNN_SUCCESS ? y : nullptr;
}

const aclTensor* Numbers(std::initializer_list<double> numbers, aclOpExecutor* executor) {
  return executor->ConvertToTensor(numbers.begin(), numbers.size(), ge::DT_DOUBLE);
}

double CommonType(const aclScalar* a, const aclScalar* b) {
  return op::PromoteType(a->GetDataType(), b->GetDataType());
}

const aclTensor* Crash(const aclTensor* x) {
  return x->GetViewShape().GetDimNum() > 0 ? x : nullptr;  // crashes here
}

using Tensor = const aclTensor*;
using Ints = const aclIntArray*;

Tensor Squares(int64_t count, aclOpExecutor* executor) {
  const aclTensor* squares = executor->AllocHostTensor({count}, ge::DT_FLOAT16);
  for (int64_t i = 0; i < count; ++i) squares->SetData(i, i * i, ge::DT_FLOAT16);
  return op::CopyToNpu(squares, executor);
}

Tensor SplitAndJoinReversed(Tensor x, Ints sizes, int64_t axis, aclOpExecutor* executor) {
  const aclTensorList* parts = l0op::SplitV(x, sizes, axis, executor);
  CHECK_RET(parts != nullptr, nullptr);
  std::vector<Tensor> reversed(parts->GetData(), parts->GetData() + parts->Size());
  std::reverse(reversed.begin(), reversed.end());
  return l0op::ConcatD(executor->AllocTensorList(reversed.data(), reversed.size()), axis, executor);
}

// The l0op function of this name, on as many of the arguments as it takes.
Tensor Step(const std::string& name, Tensor x, Tensor y, Ints a, Ints b, int64_t n, aclOpExecutor* executor) {
  using namespace l0op;
  OP_LOGD("n is %ld", n);
  OP_LOGD(name, "n is %ld", n);
#define ROW(Name, result) \
  if (name == #Name) return result;
#define UNARY(Name) ROW(Name, Name(x, executor))
#define BINARY(Name) ROW(Name, Name(x, y, executor))
#define REDUCING(Name) ROW(Name, Name(x, a, n != 0, executor))
  ASCTWIN_UNARY_STEPS(UNARY)
  ASCTWIN_BINARY_STEPS(BINARY)
  ASCTWIN_REDUCING_STEPS(REDUCING)
  UNARY(Twice)
  UNARY(Thrice)
  ROW(Muls, Muls(x, 0.25F, executor))
  ROW(Axpy, Axpy(x, y, -1.5F, executor))
  ROW(Log, Log(x, 2, 3, 1, executor))
  ROW(SelectV2, SelectV2(Less(x, y, executor), x, y, executor))
  ROW(MaskedFill, MaskedFill(x, Less(x, y, executor), Numbers({-7}, executor), executor))
  ROW(Cumsum, Cumsum(x, executor->ConvertToTensor(&n, 1, ge::DT_INT32), executor))
  ROW(Fill, Fill(executor->ConvertToTensor(a, ge::DT_INT64), x, a, executor))
  ROW(Arange, Arange(executor->AllocScalar(1), executor->AllocScalar(n), executor->AllocScalar(2), x, false, executor))
  ROW(SortValues, std::get<0>(Sort(x, n, false, true, ge::DT_INT32, executor)))
  ROW(TopkIndices, std::get<1>(Topk(x, (*a)[0], n, true, true, ge::DT_INT64, executor)))
  ROW(SqueezeNd, SqueezeNd(x, a, executor))
  ROW(UnsqueezeNd, UnsqueezeNd(x, a, executor))
  ROW(Slice, Slice(x, a, b, executor))
  ROW(Pad, Pad(x, executor->ConvertToTensor(a, ge::DT_INT32), executor))
  ROW(PadWithNine,
      PadV3(x, executor->ConvertToTensor(a, ge::DT_INT32), Numbers({9}, executor), "constant", true, executor))
  ROW(Reflect, PadV3(x, executor->ConvertToTensor(a, ge::DT_INT64), nullptr, "reflect", true, executor))
  ROW(PadWithEdge, PadV3(x, executor->ConvertToTensor(a, ge::DT_INT64), nullptr, "edge", false, executor))
  ROW(GatherV2, GatherV2(x, n, y, executor))
  ROW(GatherElements, GatherElements(x, n, y, executor))
  BINARY(Dot)
  ROW(TransposeInto, Transpose(x, executor->AllocTensor(y->GetViewShape(), x->GetDataType()),
                               executor->ConvertToTensor(a, ge::DT_INT64), executor))
  ROW(SliceInto,
      Slice(x, executor->AllocTensor(y->GetViewShape(), x->GetDataType()), executor->ConvertToTensor(a, ge::DT_INT64),
            executor->ConvertToTensor(b, ge::DT_INT64), executor))
  ROW(SplitV, SplitAndJoinReversed(x, a, n, executor))
  ROW(TransData, TransData(ReFormat(x, ge::FORMAT_NCHW, executor), static_cast<op::Format>(n), 1, executor))
  ROW(Squares, Squares(n, executor))
  return nullptr;
}

// ViewCopy would take any shape of the right size.
Tensor Shaped(Tensor result, Tensor out) {
  CHECK_RET(result != nullptr, nullptr);
  OP_CHECK_SHAPE_NOT_EQUAL(result, out, return nullptr);
  return result;
}

}  // namespace

PAIR(Step, Shaped(Step(name, x, y, a, b, n, executor), out), const char* name, Tensor x, Tensor y, Ints a, Ints b,
     int64_t n)
PAIR(Selu, Selu(x, executor), Tensor x)
PAIR(Chain, Relu6(Selu(Selu(x, executor, step), executor, 0.5, "surplus"), executor), Tensor x, int64_t step)
PAIR(Copy, x, Tensor x)
PAIR(Cast, l0op::Cast(x, out->GetDataType(), executor), Tensor x)
PAIR(Reshape, l0op::Reshape(x, shape, executor), Tensor x, Ints shape)
PAIR(Broadcast, l0op::BroadcastTo(x, shape, executor), Tensor x, Ints shape)
PAIR(BroadcastInto,
     l0op::BroadcastTo(x, executor->AllocTensor(out->GetViewShape(), x->GetDataType()),
                       executor->ConvertToTensor(shape, ge::DT_INT64), executor),
     Tensor x, Ints shape)
PAIR(Transpose, l0op::Transpose(x, axes, executor), Tensor x, Ints axes)
PAIR(Fill, l0op::BroadcastTo(executor->ConvertToTensor(value, out->GetDataType()), shape, executor),
     const aclScalar* value, Ints shape)
PAIR(Promote, Numbers({CommonType(a, b), op::CanCast(a->GetDataType(), b->GetDataType()) ? 1.0 : 0.0}, executor),
     const aclScalar* a, const aclScalar* b)
PAIR(Crash, Crash(x), Tensor x)
// More of each kind than there are registers for.
PAIR(Many,
     Numbers({1.0 * i0, d0, 1.0 * i1, d1, 1.0 * i2, d2, 1.0 * i3, d3, 1.0 * i4, d4,
              1.0 * i5, d5, 1.0 * i6, d6, 1.0 * i7, d7, 1.0 * i8, d8, 1.0 * i9, d9},
             executor),
     int32_t i0, double d0, int32_t i1, double d1, int32_t i2, double d2, int32_t i3, double d3, int32_t i4, double d4,
     int32_t i5, double d5, int32_t i6, double d6, int32_t i7, double d7, int32_t i8, double d8, int32_t i9, double d9)

// The second phase returns the length that the kernel gave the output, so that a test can see it.
static Tensor positives;
FIRST_PHASE(Positives, Tensor x, Tensor out) {
  auto owner = CREATE_EXECUTOR();
  aclOpExecutor* executor = owner.get();
  const aclTensor* report = executor->AllocTensor({9}, ge::DT_INT64);
  CHECK_RET_CODE(ADD_TO_LAUNCHER_LIST_AICORE(Positives, OP_INPUT(x), OP_OUTPUT(out), OP_OUTSHAPE({report, 0})), "");
  positives = out;
  *workspaceSize = executor->GetWorkspaceSize();
  owner.ReleaseTo(result);
  return ACLNN_SUCCESS;
}
SECOND_PHASE(Positives) { return CommonOpExecutorRun(workspace, size, executor, stream) + positives->Numel(); }
