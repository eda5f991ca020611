#include "graph/api_call.h"

#include "asctwin/acl/runtime.h"

namespace asctwin {

GraphMessages& GraphMessages::OfThisThread() {
  static thread_local GraphMessages messages;
  return messages;
}

void Warn(const std::string& text) {
  // Few programs ever read them.
  constexpr size_t kMostKept = 16 << 10;
  std::string& warnings = GraphMessages::OfThisThread().warnings;
  if (warnings.size() < kMostKept && warnings.find(text + '\n') == std::string::npos) warnings += text + '\n';
}

ge::graphStatus KeepFailure() try {
  GraphMessages::OfThisThread().error = aclGetRecentErrMsg();
  return ge::GRAPH_FAILED;
} catch (const std::bad_alloc&) {
  return ge::GRAPH_FAILED;
}

}  // namespace asctwin
