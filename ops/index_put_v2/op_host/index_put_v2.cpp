#include <numeric>

#include "../op_kernel/index_put_v2_tiling.h"
#include "op_host/tiling.h"

namespace {

using namespace index_put;
using namespace library;

enum Input : size_t { kX, kValue, kIndexedSizes, kIndexedStrides, kIndices };

// The axes of x that have an index tensor, and the number of entries in each of those.
struct Selection {
  size_t First() const { return axes.empty() ? 0 : axes.front(); }
  size_t End() const { return axes.empty() ? 0 : axes.back() + 1; }
  bool Has(size_t axis) const { return std::find(axes.begin(), axes.end(), axis) != axes.end(); }
  // If so, the entries take the place of their axes in `value`. Otherwise they come first.
  bool AreNeighbours() const { return End() - First() == axes.size(); }

  std::vector<size_t> axes;
  uint64_t entries = 1;
};

uint64_t Product(const gert::Shape& shape, size_t begin, size_t end, const Selection& leftOut = {}) {
  uint64_t product = 1;
  for (size_t axis = begin; axis < end; ++axis) product *= leftOut.Has(axis) ? 1 : shape[axis];
  return product;
}

ge::graphStatus ReadSelection(gert::TilingContext* context, Selection& selection) {
  const size_t rank = InputShape(context, kX).GetDimNum();
  const gert::Tensor* mask = context->GetInputTensor(kIndexedSizes);
  const auto length = static_cast<size_t>(mask->GetShapeSize());
  const auto* flags = mask->GetData<int64_t>();
  REQUIRE(length <= rank, "indexed_sizes must have at most one entry for each of the %zu axes of x, but has %zu", rank,
          length);
  REQUIRE(length == 0 || flags != nullptr, "indexed_sizes must be a constant, but its values are not known");
  for (size_t axis = 0; axis < length; ++axis) {
    REQUIRE(flags[axis] == 0 || flags[axis] == 1, "indexed_sizes must hold only 0 and 1, but entry %zu is %ld", axis,
            flags[axis]);
    if (flags[axis] == 1) selection.axes.push_back(axis);
  }

  const size_t tensors = context->GetComputeNodeInputNum() - kIndices;
  REQUIRE(tensors == selection.axes.size(),
          "indices must have one tensor for each 1 in indexed_sizes, so %zu, but has %zu", selection.axes.size(),
          tensors);
  for (size_t i = 0; i < tensors; ++i) {
    const auto entries = static_cast<uint64_t>(InputShape(context, kIndices + i).GetShapeSize());
    REQUIRE(i == 0 || entries == selection.entries,
            "all index tensors must have as many elements as the first, which has %lu, but tensor %zu has %lu",
            selection.entries, i, entries);
    selection.entries = entries;
  }
  return ge::GRAPH_SUCCESS;
}

Write WriteFor(ge::DataType type, bool accumulates) {
  if (accumulates && type == ge::DT_FLOAT16) return Write::AddHalf;
  if (accumulates && type == ge::DT_BF16) return Write::AddBfloat16;
  if (accumulates && type == ge::DT_FLOAT) return Write::AddFloat;
  if (accumulates && type == ge::DT_DOUBLE) return Write::AddDouble;
  if (accumulates && type == ge::DT_BOOL) return Write::Or;
  switch (ge::GetSizeByDataType(type)) {
    case 1: return accumulates ? Write::Add8 : Write::Store8;
    case 2: return accumulates ? Write::Add16 : Write::Store16;
    case 4: return accumulates ? Write::Add32 : Write::Store32;
    default: return accumulates ? Write::Add64 : Write::Store64;
  }
}

void CutRows(Tiling& tiling) {
  constexpr uint64_t kLeastBytesToCopy = 4096;
  const uint64_t rowBytes = tiling.rowLength * tiling.elementBytes;
  const bool copiesCanWrite = tiling.write != Write::Add64 && tiling.write != Write::AddDouble;
  tiling.copiesRows = rowBytes >= kLeastBytesToCopy && copiesCanWrite ? 1 : 0;
  tiling.piecesPerRow = tiling.copiesRows != 0 ? CeilDiv<uint64_t>(rowBytes, kMostPieceBytes) : 1;
}

uint64_t CoresWorthStarting(const gert::TilingContext* context, const Tiling& tiling, uint64_t rows) {
  // However short a row is, finding it costs about as much as writing this many bytes.
  constexpr uint64_t kLeastRowBytes = 16;
  constexpr uint64_t kLeastBytesPerCore = 16 << 10;
  const uint64_t bytes = rows * std::max(tiling.rowLength * tiling.elementBytes, kLeastRowBytes);
  return std::min<uint64_t>({CeilDiv(bytes, kLeastBytesPerCore), Ops::Base::GetAivCoreNum(context), kMostCores});
}

// Cores with slices of their own need not talk, so that is worth leaving half of them idle. Returns how many work.
uint64_t ShareSlices(Tiling& tiling, const gert::Shape& x, size_t leadingAxes, uint64_t cores) {
  tiling.slices = Product(x, 0, leadingAxes);
  tiling.sliceLength = Product(x, leadingAxes, x.GetDimNum());
  const uint64_t fillingLines = kCacheLineBytes / std::gcd(tiling.sliceLength * tiling.elementBytes, kCacheLineBytes);
  tiling.slicesPerCore = CeilAlign<uint64_t>(CeilDiv(tiling.slices, cores), tiling.copiesRows != 0 ? 1 : fillingLines);
  return CeilDiv(tiling.slices, tiling.slicesPerCore);
}

// Describes the axes within a slice, from the innermost outward.
void DescribeAxes(Tiling& tiling, const gert::Shape& x, const Selection& selection, size_t leadingAxes) {
  const uint64_t perRow = tiling.piecesPerRow;
  const uint64_t rowsPerEntry = Product(x, leadingAxes, selection.End(), selection);
  const uint64_t entryStep = selection.AreNeighbours() ? perRow : perRow * rowsPerEntry;
  uint64_t wholeStep = selection.AreNeighbours() ? perRow * selection.entries : perRow;
  uint64_t stride = perRow;
  auto tensor = static_cast<int32_t>(selection.axes.size());

  tiling.piecesPerSlice = selection.entries * rowsPerEntry * perRow;
  if (perRow > 1 || selection.axes.empty()) tiling.axes[tiling.axisCount++] = {1, perRow, 1, 0, 0, -1};
  for (size_t axis = selection.End(); axis-- > leadingAxes; stride *= x[axis]) {
    const auto number = static_cast<int32_t>(axis);
    if (selection.Has(axis)) {
      tiling.axes[tiling.axisCount++] = {entryStep, selection.entries, stride, x[axis], number, --tensor};
    } else if (x[axis] > 1) {
      tiling.axes[tiling.axisCount++] = {wholeStep, static_cast<uint64_t>(x[axis]), stride, x[axis], number, -1};
      wholeStep *= x[axis];
    }
  }
}

// 64 rows of any length are whole cache lines. Up to a page, larger groups keep a core's writes closer together.
uint32_t GroupBits(const Tiling& tiling, uint64_t cores) {
  constexpr uint64_t kPageBytes = 4096;
  constexpr uint64_t kLeastGroupsPerCore = 8;
  if (tiling.copiesRows != 0) return 0;
  const uint64_t mostBytes =
      std::min(kPageBytes, tiling.sliceLength * tiling.elementBytes / cores / kLeastGroupsPerCore);
  uint32_t bits = 6;
  while (tiling.rowLength * tiling.elementBytes << (bits + 1) <= mostBytes) ++bits;
  return bits;
}

void ShareWork(gert::TilingContext* context, Tiling& tiling, const Selection& selection, uint64_t rows) {
  const gert::Shape& x = InputShape(context, kX);
  const uint64_t cores = CoresWorthStarting(context, tiling, rows);
  const size_t leadingAxes = selection.AreNeighbours() ? selection.First() : 0;
  if (const uint64_t busy = ShareSlices(tiling, x, leadingAxes, cores); 2 * busy >= cores) {
    DescribeAxes(tiling, x, selection, leadingAxes);
    tiling.perTile = std::min<uint64_t>(tiling.piecesPerSlice, kMostPerTile);
    context->SetBlockDim(busy);
    return;
  }

  ShareSlices(tiling, x, 0, 1);
  DescribeAxes(tiling, x, selection, 0);
  tiling.perTile = std::min<uint64_t>(CeilDiv(tiling.piecesPerSlice, cores), kMostPerTile);
  tiling.groupBits = GroupBits(tiling, cores);
  tiling.mailboxBytes = CeilAlign<uint32_t>(kHeaderBytes + tiling.perTile * sizeof(Move), kCacheLineBytes);
  context->SetBlockDim(cores);
  // The cores wait for each other, so they must all start together.
  context->SetScheduleMode(1);
  context->GetWorkspaceSizes(1)[0] =
      Ops::Base::GetWorkspaceSize(context) + kMailboxesPerCore * cores * tiling.mailboxBytes;
}

ge::graphStatus Tile(gert::TilingContext* context) {
  const gert::Shape& x = InputShape(context, kX);
  const size_t rank = x.GetDimNum();
  REQUIRE(rank <= kMaxRank, "the rank of x must be at most %zu, but is %zu", kMaxRank, rank);
  REQUIRE(OutputShape(context, 0) == x, "the output is x itself, so it must be %s, but is %s", ToString(x).c_str(),
          ToString(OutputShape(context, 0)).c_str());
  Selection selection;
  if (ReadSelection(context, selection) != ge::GRAPH_SUCCESS) return ge::GRAPH_FAILED;

  Tiling& tiling = *context->GetTilingData<Tiling>() = {};
  tiling.rowLength = Product(x, selection.End(), rank);
  const uint64_t rows = selection.entries * Product(x, 0, selection.End(), selection);
  const auto values = static_cast<uint64_t>(InputShape(context, kValue).GetShapeSize());
  REQUIRE(values == rows * tiling.rowLength || values == 1,
          "value must have one element, or the %lu that the indices select, but is %s", rows * tiling.rowLength,
          ToString(InputShape(context, kValue)).c_str());

  const ge::DataType type = context->GetInputDesc(kX)->GetDataType();
  tiling.elementBytes = ge::GetSizeByDataType(type);
  tiling.write = WriteFor(type, *context->GetAttrs()->GetBool(0));
  tiling.valueStride = values == 1 ? 0 : 1;
  if (!selection.axes.empty())
    tiling.indexBytes = ge::GetSizeByDataType(context->GetInputDesc(kIndices)->GetDataType());
  CutRows(tiling);

  // The rest of the 950's UB is the cache of its threads.
  constexpr uint32_t kUbBytes = 176 << 10;
  context->SetLocalMemorySize(kUbBytes);
  context->SetBlockDim(1);
  context->GetWorkspaceSizes(1)[0] = 0;
  if (rows * tiling.rowLength != 0) ShareWork(context, tiling, selection, rows);
  return ge::GRAPH_SUCCESS;
}

}  // namespace

namespace ops {

class IndexPutV2 : public OpDef {
 public:
  explicit IndexPutV2(const char* name) : OpDef(name) {
    std::vector<ge::DataType> types;
    std::vector<ge::DataType> indexTypes;
    for (const ge::DataType indexType : {ge::DT_INT64, ge::DT_INT32}) {
      types.insert(types.end(), {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16, ge::DT_DOUBLE, ge::DT_INT64, ge::DT_INT32,
                                 ge::DT_INT16, ge::DT_INT8, ge::DT_UINT8, ge::DT_BOOL});
      indexTypes.resize(types.size(), indexType);
    }
    Input("x").ParamType(REQUIRED).DataType(types).FormatList({ge::FORMAT_ND});
    Input("value").ParamType(REQUIRED).DataType(types).FormatList({ge::FORMAT_ND});
    Input("indexed_sizes")
        .ParamType(REQUIRED)
        .DataTypeList({ge::DT_INT64})
        .FormatList({ge::FORMAT_ND})
        .ValueDepend(OPTIONAL);
    Input("indexed_strides").ParamType(REQUIRED).DataTypeList({ge::DT_INT64}).FormatList({ge::FORMAT_ND});
    Input("indices").ParamType(DYNAMIC).DataType(indexTypes).FormatList({ge::FORMAT_ND});
    Output("x").ParamType(REQUIRED).DataType(types).FormatList({ge::FORMAT_ND});
    Attr("accumulate").AttrType(OPTIONAL).Bool(false);
    SetInferShape(Ops::Base::InferShape4Elewise);
    Serve(AICore(), Tile);
  }
};

OP_ADD(IndexPutV2);

}  // namespace ops
