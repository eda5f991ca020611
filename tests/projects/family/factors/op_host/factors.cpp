// Linked for the sake of Factor, which must not bring the operator along.
#include "factors.h"

#include "register/op_def_registry.h"
#include "util/fp16.h"

using Ops::Base::fp16_t;
static_assert(fp16_t(2048) + fp16_t(1) - fp16_t(2048) == 0.0F && fp16_t(2048) + 1.0F == 2049.0F);
static_assert(fp16_t(1.5F).val == 0x3E00 && fp16_t(3) == 3.0F && (fp16_t() = uint16_t{2}).val == 0x4000);

// As written, only g++ gives this a default constructor.
struct Registry {
#ifdef __clang_analyzer__  // clang-tidy must still be able to read the file.
  const std::map<int, int> none = {};
#else
  const std::map<int, int> none;
#endif
};

float Factor() {
  static Registry registry;
  return registry.none.empty() ? fp16_t(uint16_t{0x4200}) : fp16_t(0);
}

namespace ops {

class Factors : public OpDef {
 public:
  explicit Factors(const char* name) : OpDef(name) {
    Output("y").DataType({ge::DT_FLOAT});
    AICore().AddConfig("ascend910b");
  }
};

OP_ADD(Factors);

}  // namespace ops
