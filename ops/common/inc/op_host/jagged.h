// The prototype, checks and tiling that concat and split share.
#pragma once

#include "op_host/tiling.h"
#include "op_kernel/jagged_tiling.h"

namespace library {

// The attributes of either operator.
struct JaggedLayout {
  explicit JaggedLayout(const gert::RuntimeAttrs* attributes)
      : offsets(attributes->GetListInt(0)),
        offsetLen(*attributes->GetInt(1)),
        jtNum(*attributes->GetInt(2)),
        prefixRows(*attributes->GetInt(3)) {}

  // These two are for a layout that has passed Check.
  const int64_t* OffsetsOf(int part) const { return offsets->GetData() + part * offsetLen; }
  int64_t UsedRows(int part) const { return OffsetsOf(part)[offsetLen - 1]; }

  template <class Context>
  ge::graphStatus Check(const Context* context, size_t listLength) const {
    REQUIRE(jtNum == kParts, "jtNum must be 2, but is %ld", jtNum);
    REQUIRE(listLength == kParts, "the tensor list must hold 2 tensors, but holds %zu", listLength);
    REQUIRE(offsetLen >= 2 && offsetLen <= kMostOffsets, "offsetLen must be from 2 to %ld, but is %ld", kMostOffsets,
            offsetLen);
    REQUIRE(static_cast<int64_t>(offsets->GetSize()) == kParts * offsetLen,
            "offsets must hold 2 * offsetLen = %ld values, but holds %zu", kParts * offsetLen, offsets->GetSize());
    REQUIRE(prefixRows >= 0, "the number of prefix rows must not be negative, but is %ld", prefixRows);
    for (int part = 0; part < kParts; ++part) {
      const int64_t* own = OffsetsOf(part);
      REQUIRE(own[0] == 0, "the offsets of tensor %d must start at 0, but start at %ld", part, own[0]);
      for (int64_t i = 1; i < offsetLen; ++i) {
        REQUIRE(own[i] >= own[i - 1], "the offsets of tensor %d must not decrease, but offset %ld is %ld after %ld",
                part, i, own[i], own[i - 1]);
      }
    }
    return ge::GRAPH_SUCCESS;
  }

  const gert::TypedContinuousVector<int64_t>* offsets;
  int64_t offsetLen;
  int64_t jtNum;
  int64_t prefixRows;
};

template <class Context>
ge::graphStatus CheckJaggedShapes(const Context* context, const JaggedLayout& layout,
                                  const std::array<gert::Shape, kParts>& parts, const gert::Shape& merged) {
  for (const gert::Shape& shape : {parts[0], parts[1], merged}) {
    REQUIRE(shape.GetDimNum() == 2, "every tensor must have rank 2, but one is %s", ToString(shape).c_str());
    REQUIRE(shape[1] == parts[0][1], "all tensors must have one width, but one is %s and another %s",
            ToString(parts[0]).c_str(), ToString(shape).c_str());
  }
  for (int part = 0; part < kParts; ++part) {
    REQUIRE(layout.UsedRows(part) <= parts[part][0],
            "the offsets of tensor %d must stay within its %ld rows, but end at %ld", part, parts[part][0],
            layout.UsedRows(part));
  }
  REQUIRE(layout.UsedRows(0) <= merged[0] - layout.UsedRows(1),
          "the offsets must stay within the %ld rows of the merged tensor, but end at %ld + %ld", merged[0],
          layout.UsedRows(0), layout.UsedRows(1));
  return ge::GRAPH_SUCCESS;
}

// `zeroRows` are the rows of each output that lie past the last offsets.
inline void TileJagged(gert::TilingContext* context, const JaggedLayout& layout,
                       const std::array<int64_t, kParts>& zeroRows) {
  // With nothing to compute, tiles can be longer than those of other operators.
  constexpr uint64_t kMostPerTile = (32 << 10) / sizeof(Word);

  auto* tiling = context->GetTilingData<JaggedTiling>();
  const int64_t elementBytes = ge::GetSizeByDataType(context->GetInputDesc(0)->GetDataType());
  tiling->rowWords = InputShape(context, 0)[1] * elementBytes / sizeof(Word);
  tiling->prefixRows = layout.prefixRows;
  tiling->slices = layout.offsetLen - 1;
  uint64_t rows = 0;
  for (int part = 0; part < kParts; ++part) {
    std::copy_n(layout.OffsetsOf(part), layout.offsetLen, tiling->offsets[part]);
    tiling->zeroRows[part] = zeroRows[part];
    rows += layout.UsedRows(part) + zeroRows[part];
  }
  tiling->split = SplitOverCores(context, rows * tiling->rowWords, 2 * sizeof(Word));
  tiling->split.perTile = std::min(tiling->split.perCore, kMostPerTile);
}

inline ge::graphStatus InferJaggedTypes(gert::InferDataTypeContext* context) {
  for (size_t i = 0; i < context->GetComputeNodeOutputNum(); ++i)
    context->SetOutputDataType(i, context->GetInputDataType(0));
  return ge::GRAPH_SUCCESS;
}

class JaggedOp : public ops::OpDef {
 protected:
  JaggedOp(const char* name, const char* prefixName) : OpDef(name) {
    Attr("offsets").AttrType(ops::REQUIRED).ListInt();
    Attr("offsetLen").AttrType(ops::REQUIRED).Int();
    Attr("jtNum").AttrType(ops::OPTIONAL).Int(kParts);
    Attr(prefixName).AttrType(ops::OPTIONAL).Int(0);
    SetInferDataType(InferJaggedTypes);
  }

  static void Declare(ops::OpParamDef& parameter, ops::Option presence) {
    parameter.ParamType(presence)
        .DataType({ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16, ge::DT_INT32})
        .FormatList({ge::FORMAT_ND});
  }
};

}  // namespace library
