// What `register/register.h` brings. Tiling headers often include it for the sake of these names alone; the
// registration of plug-ins for other frameworks' models is not supported.
#pragma once

#include <cstdint>
#include <vector>

#include "asctwin/host/std_names.h"

#define FMK_FUNC_HOST_VISIBILITY __attribute__((visibility("default")))
#define FMK_FUNC_DEV_VISIBILITY __attribute__((visibility("default")))

using std::vector;

namespace domi {

using Status = uint32_t;
constexpr Status SUCCESS = 0;
constexpr Status FAILED = 0xFFFFFFFF;
constexpr Status PARAM_INVALID = 0x03000001;

enum FrameworkType { CAFFE, MINDSPORE, TENSORFLOW = 3, ANDROID_NN, ONNX, FRAMEWORK_RESERVED };

}  // namespace domi
