#include "op_host/elementwise.h"

namespace {

ge::graphStatus Tile(gert::TilingContext* context) {
  float* alphas = context->GetTilingData<library::ElementwiseTiling>()->attributes;
  for (size_t i = 0; i < 3; ++i) alphas[i] = *context->GetAttrs()->GetFloat(i);
  REQUIRE(std::isnormal(alphas[1]), "alpha2 divides x, so it must be finite and not 0, but is %g", alphas[1]);
  REQUIRE(alphas[1] > 0 || *context->GetAttrs()->GetBool(3), "alpha2 must be positive, but is %g", alphas[1]);
  return library::TileElementwise(context);
}

}  // namespace

namespace ops {

class Celu : public library::ElementwiseOp {
 public:
  explicit Celu(const char* name) : ElementwiseOp(name, {"x"}, "y", {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16}, Tile) {
    for (const char* alpha : {"alpha1", "alpha2", "alpha3"}) Attr(alpha).AttrType(OPTIONAL).Float(1.0F);
    // For aclnnCelu, which takes any alpha but 0.
    Attr("signed_alpha2").AttrType(OPTIONAL).Bool(false);
  }
};

OP_ADD(Celu);

}  // namespace ops
