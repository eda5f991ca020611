// The toolkit's cache of tuned tilings, which the host code of matrix products asks first. Repositories declare these
// functions themselves.
//
// The vendor's tilings are not public, so the cache is empty here, and each operator falls back on its own tiling.
#include <memory>
#include <string>

#include "asctwin/host/contexts.h"
#include "asctwin/host/log_functions.h"

namespace asctwin {
namespace {

// The log is only shown if tiling then fails.
bool NoCachedTiling() {
  DlogRecord(OP, DLOG_ERROR,
             "the toolkit's own tiling of matrix products is not public, so asctwin has none for this shape");
  return false;
}

}  // namespace
}  // namespace asctwin

namespace optiling {

struct BatchmatmulCompileParas;
struct BatchmatmulRunParas;
struct CacheTilingData;
struct QuantBatchMatmulRunParas;
struct WeightQuantBatchMatmulCacheTilingParas;
struct WeightQuantBatchMatmulCacheTilingData;
enum class QbmmType : uint32_t;

}  // namespace optiling

namespace tuningtiling {

class TuningTilingDef;

// What is registered would only serve to read an entry of the cache.
class TuningTilingClassFactory {
 public:
  static void RegisterTilingData(const ge::AscendString&, std::shared_ptr<TuningTilingDef> (*)());
};
void TuningTilingClassFactory::RegisterTilingData(const ge::AscendString&, std::shared_ptr<TuningTilingDef> (*)()) {}

}  // namespace tuningtiling

// clang-format off
#define ASCTWIN_EMPTY_CACHE                                                                                           \
  bool TilingPrepareForOpCache(gert::TilingContext*) { return true; }                                                 \
  bool TilingPrepareForOpCache(gert::TilingParseContext*) { return true; }                                            \
  bool GenTiling(const std::string&, const BatchmatmulCompileParas&, BatchmatmulRunParas&, CacheTilingData&,          \
                 gert::TilingContext*) { return asctwin::NoCachedTiling(); }                                          \
  bool GenWqbmmTiling(const std::string&, const WeightQuantBatchMatmulCacheTilingParas&,                              \
                      WeightQuantBatchMatmulCacheTilingData&) { return asctwin::NoCachedTiling(); }                   \
  bool CheckSupportConditionQbmm(QbmmType, QuantBatchMatmulRunParas&, uint64_t, bool) { return false; }
// It answers 1 for a key that it does not have.
#define ASCTWIN_EMPTY_BANK                                                                                            \
  uint32_t QueryBank(const void*, size_t, const std::string&, const std::string&, uint32_t,                           \
                     std::shared_ptr<tuningtiling::TuningTilingDef>&) { return 1; }

namespace optiling { ASCTWIN_EMPTY_CACHE }
namespace RuntimeKb { ASCTWIN_EMPTY_BANK }

// Host code that is built as a package of its own calls these instead. Its own definitions of them would load the cache
// from a library of the toolkit's, by a path that only an installed toolkit has.
namespace Ops::NN {
using namespace optiling;
ASCTWIN_EMPTY_CACHE
ASCTWIN_EMPTY_BANK
}  // namespace Ops::NN
// clang-format on
