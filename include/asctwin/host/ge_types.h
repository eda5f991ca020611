// Element types, formats and status codes as operators' host code names them.
#pragma once

// Host code written for the vendor's headers counts on getting these with them.
#include <algorithm>
#include <cinttypes>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <set>
#include <sstream>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

// clang-format off
#define ASCTWIN_DATA_TYPES(X) \
  X(FLOAT, 0) X(FLOAT16, 1) X(INT8, 2) X(INT32, 3) X(UINT8, 4) X(INT16, 6) X(UINT16, 7) X(UINT32, 8) X(INT64, 9) \
  X(UINT64, 10) X(DOUBLE, 11) X(BOOL, 12) X(STRING, 13) X(DUAL_SUB_INT8, 14) X(DUAL_SUB_UINT8, 15) X(COMPLEX64, 16) \
  X(COMPLEX128, 17) X(QINT8, 18) X(QINT16, 19) X(QINT32, 20) X(QUINT8, 21) X(QUINT16, 22) X(RESOURCE, 23) \
  X(STRING_REF, 24) X(DUAL, 25) X(VARIANT, 26) X(BF16, 27) X(UNDEFINED, 28) X(INT4, 29) X(UINT1, 30) X(INT2, 31) \
  X(UINT2, 32) X(COMPLEX32, 33) X(HIFLOAT8, 34) X(FLOAT8_E5M2, 35) X(FLOAT8_E4M3FN, 36) X(FLOAT8_E8M0, 37) \
  X(FLOAT6_E3M2, 38) X(FLOAT6_E2M3, 39) X(FLOAT4_E2M1, 40) X(FLOAT4_E1M2, 41) X(HIFLOAT4, 42) X(MAX, 43)

#define ASCTWIN_FORMATS(X) \
  X(NCHW, 0) X(NHWC, 1) X(ND, 2) X(NC1HWC0, 3) X(FRACTAL_Z, 4) X(NC1C0HWPAD, 5) X(NHWC1C0, 6) X(FSR_NCHW, 7) \
  X(FRACTAL_DECONV, 8) X(C1HWNC0, 9) X(FRACTAL_DECONV_TRANSPOSE, 10) X(FRACTAL_DECONV_SP_STRIDE_TRANS, 11) \
  X(NC1HWC0_C04, 12) X(FRACTAL_Z_C04, 13) X(CHWN, 14) X(FRACTAL_DECONV_SP_STRIDE8_TRANS, 15) X(HWCN, 16) \
  X(NC1KHKWHWC0, 17) X(BN_WEIGHT, 18) X(FILTER_HWCK, 19) X(HASHTABLE_LOOKUP_LOOKUPS, 20) \
  X(HASHTABLE_LOOKUP_KEYS, 21) X(HASHTABLE_LOOKUP_VALUE, 22) X(HASHTABLE_LOOKUP_OUTPUT, 23) \
  X(HASHTABLE_LOOKUP_HITS, 24) X(C1HWNCoC0, 25) X(MD, 26) X(NDHWC, 27) X(FRACTAL_ZZ, 28) X(FRACTAL_NZ, 29) \
  X(NCDHW, 30) X(DHWCN, 31) X(NDC1HWC0, 32) X(FRACTAL_Z_3D, 33) X(CN, 34) X(NC, 35) X(DHWNC, 36) \
  X(FRACTAL_Z_3D_TRANSPOSE, 37) X(FRACTAL_ZN_LSTM, 38) X(FRACTAL_Z_G, 39) X(RESERVED, 40) X(ALL, 41) X(NULL, 42) \
  X(ND_RNN_BIAS, 43) X(FRACTAL_ZN_RNN, 44) X(NYUV, 45) X(NYUV_A, 46) X(NCL, 47) X(FRACTAL_Z_WINO, 48) X(C1HWC0, 49) \
  X(FRACTAL_NZ_C0_16, 50) X(FRACTAL_NZ_C0_32, 51) X(FRACTAL_NZ_C0_2, 52) X(FRACTAL_NZ_C0_4, 53) \
  X(FRACTAL_NZ_C0_8, 54) X(END, 55) X(MAX, 255)
// clang-format on

namespace ge {

using char_t = char;
using float32_t = float;
using float64_t = double;

using graphStatus = uint32_t;
constexpr graphStatus GRAPH_SUCCESS = 0;
constexpr graphStatus GRAPH_FAILED = 0xFFFFFFFF;
constexpr graphStatus GRAPH_PARAM_INVALID = 50331649;
constexpr graphStatus GRAPH_PARAM_OUT_OF_RANGE = 50331644;
constexpr graphStatus GRAPH_NULL_PTR = 50331538;
constexpr graphStatus GRAPH_MEMCPY_FAILED = 50331537;
constexpr graphStatus GRAPH_MEMSET_FAILED = 50331536;
constexpr graphStatus GRAPH_MATH_CAL_FAILED = 50331429;
constexpr graphStatus GRAPH_ADD_OVERFLOW = 50331428;
constexpr graphStatus GRAPH_MUL_OVERFLOW = 50331427;

using Status = uint32_t;
constexpr Status SUCCESS = 0;
constexpr Status FAILED = 0xFFFFFFFF;

constexpr int64_t UNKNOWN_DIM = -1;
constexpr int64_t UNKNOWN_DIM_NUM = -2;

#define ASCTWIN_DATA_TYPE(name, value) DT_##name = (value),
#define ASCTWIN_FORMAT(name, value) FORMAT_##name = (value),
enum DataType : int32_t { ASCTWIN_DATA_TYPES(ASCTWIN_DATA_TYPE) };
enum Format : int32_t { ASCTWIN_FORMATS(ASCTWIN_FORMAT) };
#undef ASCTWIN_DATA_TYPE
#undef ASCTWIN_FORMAT

// Bytes; for a type below a byte, its bits plus this offset; and -1 for a type without a size.
constexpr int kDataTypeSizeBitOffset = 1000;
int GetSizeByDataType(DataType type);
// -1 for a negative count, or a type without a size.
int64_t GetSizeInBytes(int64_t count, DataType type);

constexpr int32_t GetPrimaryFormat(int32_t format) { return format & 0xFF; }
constexpr int32_t GetSubFormat(int32_t format) { return (format >> 8) & 0xFFFF; }
constexpr bool HasSubFormat(int32_t format) { return GetSubFormat(format) != 0; }
constexpr int32_t GetFormatFromSub(int32_t primary, int32_t sub) { return (primary & 0xFF) | ((sub & 0xFFFF) << 8); }
const char* GetFormatName(Format format);

class AscendString {
 public:
  AscendString(const char* text = "") : text_(text != nullptr ? text : "") {}
  const char* GetString() const { return text_.c_str(); }
  size_t GetLength() const { return text_.size(); }
  bool operator==(const AscendString& other) const { return text_ == other.text_; }
  bool operator!=(const AscendString& other) const { return text_ != other.text_; }
  bool operator<(const AscendString& other) const { return text_ < other.text_; }

 private:
  std::string text_;
};

struct TypeUtils {
  static std::string DataTypeToSerialString(DataType type);
  static std::string FormatToSerialString(Format format) { return GetFormatName(format); }
  static AscendString DataTypeToAscendString(DataType type) { return DataTypeToSerialString(type).c_str(); }
  static AscendString FormatToAscendString(Format format) { return GetFormatName(format); }
  static bool GetDataTypeLength(DataType type, uint32_t& length) {
    if (GetSizeByDataType(type) > 0) length = GetSizeByDataType(type);
    return GetSizeByDataType(type) > 0;
  }
};

// The graph API's shape. Tiling and infershape use gert::Shape.
class Shape {
 public:
  Shape() = default;
  explicit Shape(std::vector<int64_t> dimensions) : dimensions_(std::move(dimensions)) {}
  size_t GetDimNum() const { return dimensions_.size(); }
  int64_t GetDim(size_t axis) const { return axis < dimensions_.size() ? dimensions_[axis] : 0; }
  std::vector<int64_t> GetDims() const { return dimensions_; }
  graphStatus SetDim(size_t axis, int64_t dimension) {
    if (axis < dimensions_.size()) dimensions_[axis] = dimension;
    return axis < dimensions_.size() ? GRAPH_SUCCESS : GRAPH_FAILED;
  }
  // 0 for a scalar, and -1 where it is unknown or too large.
  int64_t GetShapeSize() const {
    int64_t size = dimensions_.empty() ? 0 : 1;
    for (const int64_t dimension : dimensions_) {
      if (dimension < 0 || __builtin_mul_overflow(size, dimension, &size)) return UNKNOWN_DIM;
    }
    return size;
  }

 private:
  std::vector<int64_t> dimensions_;
};

}  // namespace ge
