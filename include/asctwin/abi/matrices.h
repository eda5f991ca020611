// The instructions of the cube unit. Each works on views, which say where the elements of a matrix lie.
#pragma once

#include "asctwin/abi/instructions.h"

namespace asctwin {

// Indices come in groups, as the rows and columns of fractals do. Steps count elements.
struct MatrixAxis {
  constexpr MatrixAxis Part(uint32_t from, uint32_t length) const {
    return {length, step, group, groupStep, first + from};
  }
  constexpr int64_t OffsetOf(uint32_t index) const {
    return (first + index) / group * groupStep + (first + index) % group * step;
  }

  uint32_t count = 0;
  int64_t step = 1;
  uint32_t group = UINT32_MAX;
  int64_t groupStep = 0;
  uint32_t first = 0;
};

struct MatrixView {
  constexpr MatrixView Transposed() const { return {place, type, columns, rows}; }
  constexpr MatrixView Rows(uint32_t first, uint32_t count) const {
    return {place, type, rows.Part(first, count), columns};
  }
  constexpr MatrixView Columns(uint32_t first, uint32_t count) const {
    return {place, type, rows, columns.Part(first, count)};
  }

  Place place;
  ElementType type = ElementType::Undefined;
  MatrixAxis rows;
  MatrixAxis columns;
};

constexpr uint32_t ElementsInBlock(ElementType type) { return 8 * kBlockBytes / BitsOf(type); }
constexpr uint32_t FractalsFor(uint32_t count, uint32_t side = kFractalRows) { return (count + side - 1) / side; }

constexpr MatrixView RowMajor(const Place& place, ElementType type, uint32_t rows, uint32_t columns, int64_t rowStep) {
  return {place, type, {rows, rowStep}, {columns}};
}
// The vendor's NZ: strips of `width` columns, each row-major. A width of 0 stands for one block.
constexpr MatrixView Nz(const Place& place, ElementType type, uint32_t rows, uint32_t columns, int64_t rowsPerStrip,
                        uint32_t width = 0) {
  if (width == 0) width = ElementsInBlock(type);
  return {place, type, {rows, width}, {columns, 1, width, rowsPerStrip * width}};
}
// The vendor's ZZ: a row-major matrix of row-major fractals.
constexpr MatrixView Zz(const Place& place, ElementType type, uint32_t rows, uint32_t columns, int64_t fractalsPerRow) {
  const uint32_t width = ElementsInBlock(type);
  const int64_t fractal = int64_t{kFractalRows} * width;
  return {place, type, {rows, width, kFractalRows, fractalsPerRow * fractal}, {columns, 1, width, fractal}};
}

// Columns that the source lacks get zeros. Only floats change their type.
struct MatrixCopy {
  const char* api;
  MatrixView dst;
  MatrixView src;
};

struct FeatureMap {
  uint32_t height = 0;
  uint32_t width = 0;
  uint8_t padding[4] = {};  // Left, right, top and bottom.
};

// Unfolds an image in NC1HWC0 into a matrix with a row for each position of a filter, and copies a part of that.
struct ImageToColumns {
  struct Window {
    uint32_t size;
    uint32_t stride;
    uint32_t dilation;
  };
  const char* api;
  MatrixView dst;
  Place image;
  FeatureMap map;
  uint32_t channels;
  Window down;
  Window across;
  MatrixAxis rows;  // Their offsets are the numbers of the rows and columns that dst gets.
  MatrixAxis columns;
  uint32_t firstRow;
  uint32_t firstColumn;
};

// With this, an instruction waits until each fractal of L0C is its pipe's to use.
enum class UnitFlag : uint8_t { Off, Keep = 2, HandOver };

// In an MX product, this many elements along K share a scale.
constexpr uint32_t kElementsPerScale = 32;

// The scales of `rows` x `depth` elements, in fractals of 16 x 2.
constexpr MatrixView ScaleFractals(const Place& place, uint32_t rows, uint32_t depth, int64_t wholeDepth) {
  const int64_t fractalsPerRow = FractalsFor(wholeDepth, 2 * kElementsPerScale);
  return {place,
          ElementType::Float8E8M0,
          {rows, 2, kFractalRows, fractalsPerRow * kBlockBytes},
          {FractalsFor(depth, kElementsPerScale), 1, 2, kBlockBytes}};
}
// The index of a sparse B of `depth` x `columns` elements before half of them were dropped. A byte stands for 8 rows.
constexpr MatrixView IndexFractals(const Place& place, uint32_t depth, uint32_t columns, int64_t wholeColumns) {
  return Nz(place, ElementType::UInt8, columns, FractalsFor(depth, 8), wholeColumns, 8).Transposed();
}

// c = a b, plus what `start` says. The views that a product does not have are empty.
struct MatrixProduct {
  enum class Start : uint8_t { Zero, Kept, Bias };
  const char* api;
  MatrixView c;
  MatrixView a;
  MatrixView b;
  Start start;
  MatrixView bias = {};  // One row.
  UnitFlag unitFlag = UnitFlag::Off;
  MatrixView scalesOfA = {};  // A row for each of a's.
  MatrixView scalesOfB = {};  // A column for each of b's.
  MatrixView index = {};      // With this, b has half as many rows as a has columns.
};

// Where the scales or the index are that belong to this place in L0A or L0B.
Place BesideOperand(const char* api, const Place& operand);

// What happens to sums on their way out of L0C. A word holds a scale, an offset and a sign, as the vendor packs them.
struct Requantization {
  enum class Kind : uint8_t { None, Word, WordPerColumn };
  Kind kind = Kind::None;
  uint64_t word = 0;
  Place words = {};
  bool relu = false;
  Rounding rounding = Rounding::NearestEven;
};

struct MatrixStore {
  const char* api;
  MatrixView dst;
  MatrixView src;
  Requantization conversion;
  UnitFlag unitFlag = UnitFlag::Off;
  uint8_t subBlock = 0;     // Whose UB it writes.
  MatrixView flagged = {};  // What the unit flag is for, if that is more than src.
};

void Issue(const MatrixCopy& instruction);
void Issue(const ImageToColumns& instruction);
void Issue(const MatrixProduct& instruction);
void Issue(const MatrixStore& instruction);

// The state that outlasts one instruction.
struct CubeRegisters {
  struct Repeat {
    uint16_t stride = 0;
    uint8_t times = 1;
    bool alongColumns = false;
    uint16_t dstStride = 0;
  };
  struct Batch {
    uint16_t count = 1;
    uint16_t srcStride = 0;
    uint32_t dstStride = 0;
    bool isSet = false;
  };

  FeatureMap maps[2];
  uint64_t padValue = 0;
  Repeat repeat;
  uint32_t boundary = 0;  // Where reads of an image wrap around to the start of L1.
  bool roundsToHFloat32 = false;
  bool tiesGoAway = false;
  uint64_t nzLoads = 0;  // As asc_set_gm2l1_nz_para takes it.
  Batch stores;
  uint64_t quantizer = 0;
  Place quantizerTable;
};
CubeRegisters& CoreCubeRegisters();
void ClearUnitFlags();

}  // namespace asctwin
