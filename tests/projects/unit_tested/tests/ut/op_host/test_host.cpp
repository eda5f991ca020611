// The disabled tests go wrong on purpose.
#include <gtest/gtest.h>

#include "base/registry/op_impl_space_registry_v2.h"
#include "graph/graph.h"
#include "op_tiling_context_builder.h"
#include "platforms.h"

namespace {

using platform_ascendc::PlatformAscendC;

const auto* Find(const char* type = "UnitTested") {
  return gert::DefaultOpImplSpaceRegistryV2::GetInstance().GetSpaceRegistry()->GetOpImpl(type);
}

gert::Tensor Floats(int64_t count) { return {{{count}, {count}}, {ge::FORMAT_ND, ge::FORMAT_ND, {}}, ge::DT_FLOAT}; }

uint32_t ParsedCores(const char* coreTypes) {
  const fe::PlatFormInfos platform = SmallPlatform(coreTypes);
  uint32_t cores = 0;
  const auto holder = gert::OpTilingParseContextBuilder().PlatformInfo(&platform).CompiledInfo(&cores).Build();
  EXPECT_EQ(Find()->tiling_parse(holder.GetContext()), ge::GRAPH_SUCCESS);
  return cores;
}

TEST(Host, FindsOnlyItsOperator) { EXPECT_EQ(Find("Another"), nullptr); }

TEST(Host, ParsesTheDescribedCores) {
  EXPECT_EQ(ParsedCores("AICore"), 4);
  EXPECT_EQ(ParsedCores("CubeCore,VectorCore"), 8);
}

TEST(Host, KnowsOnlyWhatIsDescribed) {
  fe::PlatFormInfos platform = SmallPlatform("AICore");
  const PlatformAscendC view(&platform);
  uint64_t bytes = 0;
  view.GetCoreMemSize(platform_ascendc::CoreMemType::UB, bytes);
  EXPECT_EQ(bytes, 1000);
  EXPECT_EQ(view.GetCurNpuArch(), NpuArch::DAV_RESV);
  platform.SetPlatformRes("version", {{"Short_SoC_version", "Ascend950"}, {"NpuArch", "3510"}});
  EXPECT_EQ(view.GetSocVersion(), platform_ascendc::SocVersion::ASCEND950);
  EXPECT_EQ(view.GetCurNpuArch(), NpuArch::DAV_3510);
}

TEST(Host, Tiles) {
  gert::Tensor x = Floats(100), y = Floats(96);
  const uint32_t cores = 3;
  const auto workspaces = gert::ContinuousVector::Create<size_t>(2);
  const auto* sizes = reinterpret_cast<gert::TypedContinuousVector<size_t>*>(workspaces.get());
  gert::OpTilingContextBuilder builder;
  builder.IOInstanceNum({1, 0}, {1}).InputTensors({&x}).OutputTensors({&y}).CompileInfo(&cores).TilingDataSize(64);
  builder.AppendAttr(0.5F).AppendAttr(ge::AscendString("multiply"));
  EXPECT_EQ(Find()->tiling(builder.Build().GetContext()), ge::GRAPH_FAILED);

  const auto holder = builder.Workspace(sizes).OutputTensors({}).Build();
  gert::TilingContext& context = *holder.GetContext();
  ASSERT_EQ(Find()->tiling(&context), ge::GRAPH_SUCCESS);
  EXPECT_EQ(context.GetOptionalInputShape(1), nullptr);
  EXPECT_EQ(context.GetTilingKey(), 2);
  EXPECT_EQ(static_cast<uint32_t*>(context.GetRawTilingData()->GetData())[0], 32);
  EXPECT_EQ(static_cast<float*>(context.GetRawTilingData()->GetData())[1], 0.5F);
  ASSERT_EQ(sizes->GetSize(), 1);
  EXPECT_EQ(sizes->GetData()[0], 96);
}

TEST(Host, InfersFromAValue) {
  size_t bytes = 0;
  const auto block = gert::Tensor::CreateFollowing(1, ge::DT_INT64, bytes);
  *reinterpret_cast<int64_t*>(block.get() + bytes - sizeof(int64_t)) = 7;
  gert::Tensor x = Floats(100);
  auto* count = reinterpret_cast<gert::Tensor*>(block.get());
  const auto holder = gert::OpInferShapeContextBuilder().IONum(2, 1).InputTensors({&x, count}).Build();
  ASSERT_EQ(Find()->infer_shape(holder.GetContext()), ge::GRAPH_SUCCESS);
  EXPECT_TRUE(*holder.GetContext()->GetOutputShape(0) == gert::Shape{7});
  EXPECT_EQ(reinterpret_cast<gert::StorageShape*>(&x)->GetStorageShape()[0], 100);

  auto* raw = reinterpret_cast<KernelRunContext*>(holder.GetContext());
  ASSERT_EQ(size_t{raw->input_size}, 2);
  raw->values[1]->data.pointer = nullptr;
  EXPECT_EQ(holder.GetContext()->GetInputShape(1), nullptr);
}

TEST(Host, InfersTheType) {
  gert::OpInferDataTypeContextBuilder builder;
  const auto holder = builder.IONum(2, 1).InputTensorDesc(0, ge::DT_BF16, ge::FORMAT_ND, ge::FORMAT_ND).Build();
  ASSERT_EQ(Find()->infer_datatype(holder.GetContext()), ge::GRAPH_SUCCESS);
  EXPECT_EQ(holder.GetContext()->GetOutputDataType(0), ge::DT_BF16);
}

TEST(Host, KeepsBothEndsOfARange) {
  gert::Tensor least = Floats(2), most = Floats(9);
  gert::Range<gert::Tensor> range(&least, &most);
  const auto holder = gert::OpInferShapeRangeContextBuilder().IONum(1, 1).InputTensorsRange({&range}).Build();
  EXPECT_EQ(holder.GetContext()->GetInputShapeRange(0)->GetMin()->GetDim(0), 2);
  EXPECT_EQ(holder.GetContext()->GetInputShapeRange(0)->GetMax()->GetDim(0), 9);
}

TEST(Host, ReadsAnOperator) {
  ge::Operator constant("Const"), data("Data");
  constant.SetAttr("value", ge::Tensor(ge::TensorDesc(), {1, 2, 3}));
  ge::Tensor value;
  const ge::GNode node = ge::Graph().AddNodeByOp(data.SetAttr("axes", {0, 1}));
  EXPECT_EQ(node.GetInputConstData(0, value), ge::GRAPH_FAILED);
  data.SetInput("x", constant);
  ASSERT_EQ(node.GetInputConstData(0, value), ge::GRAPH_SUCCESS);
  EXPECT_EQ(value.GetSize(), 3);
  EXPECT_EQ(data.GetAllAttrNamesAndTypes().at("axes"), "VT_LIST_INT");
}

TEST(Host, DISABLED_Fails) { EXPECT_EQ(ParsedCores("AICore"), 5); }
TEST(Host, DISABLED_Crashes) { std::abort(); }
TEST(Host, DISABLED_Skips) { GTEST_SKIP(); }

}  // namespace
