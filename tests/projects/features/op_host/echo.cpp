// An attribute of each type, passed on in a tiling struct whose fields need padding.
#include <numeric>

#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(Numbers)
TILING_DATA_FIELD_DEF(int64_t, whole);
TILING_DATA_FIELD_DEF(float, real);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(NumbersOp, Numbers)

BEGIN_TILING_DATA_DEF(EchoTiling)
TILING_DATA_FIELD_DEF(bool, flag);
TILING_DATA_FIELD_DEF_STRUCT(Numbers, numbers);
TILING_DATA_FIELD_DEF(uint8_t, letter);
TILING_DATA_FIELD_DEF_ARR(int16_t, 3, ints);
TILING_DATA_FIELD_DEF_ARR(float, 2, floats);
TILING_DATA_FIELD_DEF_ARR(uint8_t, 3, bools);
TILING_DATA_FIELD_DEF_ARR(int64_t, 2, rowSums);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Echo, EchoTiling)

template <class From, class To>
void CopyList(const gert::ContinuousVector* list, To* to, size_t room) {
  std::copy_n(static_cast<const From*>(list->GetData()), std::min(list->GetSize(), room), to);
}

ge::graphStatus TileEcho(gert::TilingContext* context) {
  const gert::RuntimeAttrs& attributes = *context->GetAttrs();
  if (attributes.GetAttrNum() != 10 || *attributes.GetInt(8) != -5 || attributes.GetStr(9) != string("SAME"))
    return ge::GRAPH_FAILED;
  EchoTiling tiling;
  // What is set in a copy reaches the original.
  Numbers copy;
  copy = tiling.numbers;
  copy.set_whole(*attributes.GetInt(0));
  tiling.set_flag(*attributes.GetBool(1));
  // With the flag, the fields move to the buffer halfway, and are never saved.
  if (tiling.get_flag()) tiling.SetDataPtr(context->GetRawTilingData()->GetData());
  tiling.numbers.set_real(*attributes.GetFloat(2));
  tiling.set_letter(context->GetInputDesc(0)->GetStorageFormat() == ge::FORMAT_NCHW ? 'F' : attributes.GetStr(3)[0]);
  CopyList<int64_t>(attributes.GetListInt(4), tiling.get_ints(), 3);
  CopyList<float>(attributes.GetListFloat(5), tiling.get_floats(), 2);
  CopyList<bool>(attributes.GetAttrPointer<gert::ContinuousVector>(6), tiling.get_bools(), 3);
  int64_t sums[2] = {};
  for (size_t i = 0; i < std::min<size_t>(attributes.GetListListInt(7)->GetSize(), 2); ++i) {
    const gert::ContinuousVector& row = *attributes.GetListListInt(7)->Get(i);
    const auto* first = static_cast<const int64_t*>(row.GetData());
    sums[i] = std::accumulate(first, first + row.GetSize(), int64_t{0});
  }
  tiling.set_rowSums(sums);
  if (!tiling.get_flag())
    tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
  context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
  context->SetTilingKey(tiling.get_letter() == '?' ? 99 : tiling.get_flag() ? 10000000000000000001UL : 7);
  return context->SetBlockDim(1);
}

IMPL_OP_OPTILING(Echo).PrivateAttr("shift", -5).PrivateAttr("padding", "SAME");

}  // namespace optiling

namespace ops {

class Echo : public OpDef {
 public:
  explicit Echo(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("y").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Attr("whole").AttrType(REQUIRED).Int();
    Attr("flag").AttrType(OPTIONAL).Bool(false);
    Attr("real").AttrType(OPTIONAL).Float(0.5F);
    Attr("text").AttrType(OPTIONAL).String("A");
    Attr("ints").AttrType(OPTIONAL).ListInt({1, 2, 3});
    Attr("floats").AttrType(OPTIONAL).ListFloat({4, 5});
    Attr("bools").AttrType(OPTIONAL).ListBool({true, false, true});
    Attr("rows").AttrType(OPTIONAL).ListListInt({{1, 5}, {7}});
    FormatMatchMode(FormatCheckOption::STRICT);
    SetInferShape([](gert::InferShapeContext* context) {
      *context->GetOutputShape(0) = gert::Shape({15});
      return ge::GRAPH_SUCCESS;
    });
    AICore().SetTiling(optiling::TileEcho).AddConfig("ascend910b");
  }
};
OP_ADD(Echo);

}  // namespace ops
