// Any bytes are read as a tensor or refused with an Error.
#include <cstdlib>

#include "base/error.h"
#include "cli/npy.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace asctwin;
  for (const auto as : {std::optional<ElementType>(), {ElementType::Int4}, {ElementType::BFloat16}}) {
    try {
      if (ParseNpy({data, data + size}, as).Bytes() > size) std::abort();
    } catch (const Error&) {
    }
  }
  return 0;
}
