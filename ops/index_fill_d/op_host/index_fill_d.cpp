#include "op_host/elementwise.h"

namespace {

ge::graphStatus Tile(gert::TilingContext* context) {
  // The assist tensors already say where to fill, so `dim` is only checked.
  const int64_t dim = *context->GetAttrs()->GetInt(0);
  const auto rank = std::max<int64_t>(static_cast<int64_t>(library::InputShape(context, 0).GetDimNum()), 1);
  REQUIRE(-rank <= dim && dim < rank, "dim must be from %ld to %ld, but is %ld", -rank, rank - 1, dim);
  return library::TileElementwise(context);
}

}  // namespace

namespace ops {

class IndexFillD : public library::ElementwiseOp {
 public:
  explicit IndexFillD(const char* name)
      : ElementwiseOp(name, {"x", "assist1", "assist2"}, "y",
                      {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16, ge::DT_INT32, ge::DT_INT64, ge::DT_BOOL}, Tile) {
    Attr("dim").AttrType(REQUIRED).Int();
  }
};

OP_ADD(IndexFillD);

}  // namespace ops
