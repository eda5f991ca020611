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

#include "asctwin/abi/type_numbers.h"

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

enum DataType : int32_t { ASCTWIN_DATA_TYPES(ASCTWIN_DATA_TYPE) };
enum Format : int32_t { ASCTWIN_FORMATS(ASCTWIN_FORMAT) };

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
