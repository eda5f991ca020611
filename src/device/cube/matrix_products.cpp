// Mmad. Every product is one of floats, which hold the operands of each type exactly.
#include <bit>
#include <cstring>

#include "asctwin/abi/pointers.h"
#include "device/copy/routes.h"
#include "device/cube/cube_unit.h"
#include "device/cube/matrix_views.h"
#include "simd/matrix_product.h"

namespace asctwin {
namespace {

using Start = MatrixProduct::Start;

// A float holds the sum of this many products of 8-bit integers exactly, and the operands fit the second cache.
constexpr uint32_t kDepthAtOnce = 512;

void RoundToHFloat32(const Core& core, std::span<float> values) {
  const int dropped = core.Arch().hf32DroppedBits;
  const uint32_t half = 1U << (dropped - 1);
  for (float& value : values) {
    const auto bits = std::bit_cast<uint32_t>(value);
    const uint32_t bias = core.cube.registers.tiesGoAway ? half : half - 1 + (bits >> dropped & 1);
    if (value == value) value = std::bit_cast<float>((bits + bias) >> dropped << dropped);
  }
}

template <class Tag>
simd::Matrix AsFloats(const Core& core, const MatrixView& view) {
  if (IsColumnMajor(view)) return AsFloats<Tag>(core, view.Transposed()).Transposed();
  float* floats = MatrixStaging<Tag, float>(ElementsOf(view));
  GatherFloats(floats, view);
  if (view.type == ElementType::Float32 && core.cube.registers.roundsToHFloat32)
    RoundToHFloat32(core, {floats, ElementsOf(view)});
  return simd::Matrix::Dense(floats, view.rows.count, view.columns.count);
}

// Some columns of A, or of the transpose of B, times their scales if they have any.
template <class Tag>
simd::Matrix Scaled(const Core& core, const MatrixView& view, const MatrixView& scales, uint32_t first,
                    uint32_t count) {
  const simd::Matrix values = AsFloats<Tag>(core, view.Columns(first, count));
  if (ElementsOf(scales) == 0) return values;
  const MatrixView own = scales.Columns(first / kElementsPerScale, FractalsFor(count, kElementsPerScale));
  const simd::Matrix factors = AsFloats<struct Scales>(core, own);
  for (int64_t row = 0; row < values.rows; ++row) {
    for (int64_t column = 0; column < values.columns; ++column) {
      values.Row(row)[column * values.columnStep] *= factors.Row(row)[column / kElementsPerScale * factors.columnStep];
    }
  }
  return values;
}

// Some rows of a sparse B, with zeros where elements were dropped. Of each pair that was kept, the first was one of the
// first three in its group of four, and the second one of the last three.
simd::Matrix Expanded(const Core& core, const MatrixProduct& in, uint32_t first, uint32_t count) {
  const simd::Matrix kept = AsFloats<struct Right>(core, in.b.Rows(first / 2, FractalsFor(count, 2)));
  const MatrixView index = in.index.Rows(first / 8, FractalsFor(count, 8));
  std::byte* choices = MatrixStaging<struct Choices>(ElementsOf(index));
  Gather(choices, index.columns.count, index);
  const size_t elements = size_t{count} * kept.columns;
  const auto whole = simd::Matrix::Dense(MatrixStaging<struct Whole, float>(elements), count, kept.columns);
  std::fill_n(whole.data, elements, 0);
  for (int64_t row = 0; row < kept.rows; ++row) {
    for (int64_t column = 0; column < kept.columns; ++column) {
      const int choice = static_cast<int>(choices[row / 4 * kept.columns + column] >> row % 4 * 2) & 3;
      const int64_t to = row / 2 * 4 + row % 2 + choice;
      if (to < count) whole.Row(to)[column] += kept.Row(row)[column * kept.columnStep];
    }
  }
  return whole;
}

simd::Matrix RightOperand(const Core& core, const MatrixProduct& in, uint32_t first, uint32_t count) {
  if (ElementsOf(in.index) != 0) return Expanded(core, in, first, count);
  return Scaled<struct Right>(core, in.b.Transposed(), in.scalesOfB.Transposed(), first, count).Transposed();
}

void AddSaturating(int32_t* sums, const float* terms, size_t count) {
  for (size_t i = 0; i < count; ++i)
    sums[i] = static_cast<int32_t>(
        std::clamp<int64_t>(int64_t{sums[i]} + static_cast<int32_t>(terms[i]), INT32_MIN, INT32_MAX));
}

// `sums` is dense, and has what the product is added to unless `replaces`.
void Accumulate(Core& core, const MatrixProduct& in, std::byte* sums, bool replaces) {
  const bool isWhole = in.c.type == ElementType::Int32;
  float* terms = isWhole ? MatrixStaging<struct Terms, float>(ElementsOf(in.c)) : reinterpret_cast<float*>(sums);
  if (isWhole && replaces) std::memset(sums, 0, ElementsOf(in.c) * sizeof(int32_t));
  for (uint32_t done = 0; done < in.a.columns.count; done += kDepthAtOnce) {
    const uint32_t depth = std::min(kDepthAtOnce, in.a.columns.count - done);
    std::string failure;
    try {
      simd::Multiply(simd::Matrix::Dense(terms, in.c.rows.count, in.c.columns.count),
                     Scaled<struct Left>(core, in.a, in.scalesOfA, done, depth), RightOperand(core, in, done, depth),
                     isWhole || (replaces && done == 0) ? simd::Product::Replaces : simd::Product::Adds);
    } catch (const std::runtime_error& error) {
      failure = error.what();
    }
    if (!failure.empty()) core.Fail(FaultKind::BadArgument, "{}: {}", in.api, failure);
    if (isWhole) AddSaturating(reinterpret_cast<int32_t*>(sums), terms, ElementsOf(in.c));
  }
}

// Each row of `results` comes from all of the same row of `operand`.
void TraceRows(std::vector<Flow>& moves, const Place& resultsPlace, const MatrixView& results,
               const Place& operandsPlace, const MatrixView& operand) {
  for (uint32_t row = 0; ElementsOf(operand) != 0 && row < results.rows.count; ++row) {
    moves.push_back({Flow::Kind::Merge});
    AddViewFlows(moves, Flow::Kind::More, operandsPlace, operand.Rows(row, 1), Use::Read);
    AddViewFlows(moves, Flow::Kind::Also, resultsPlace, results.Rows(row, 1), Use::Write);
  }
}

class ProductStep : public Step {
 public:
  ProductStep(Core& core, const MatrixProduct& instruction, Origin origin)
      : core_(core), in_(instruction), origin_(origin) {}

  // Mmad and Matmul have different rules for their operands, so each has checked its own.
  bool Plan() const { return true; }

  Work Describe() const {
    return {.api = in_.api,
            .operation = Operation::Mmad,
            .dstType = in_.c.type,
            .srcType = in_.a.type,
            .elements = ElementsOf(in_.c),
            .pipe = Pipe::M,
            .route = {MemoryOf(in_.a.place), Memory::L0C},
            .product = {in_.c.rows.count, in_.c.columns.count, in_.a.columns.count},
            .origin = origin_};
  }

  void AddFlows(Footprint& footprint) const {
    for (const MatrixView* operand : {&in_.a, &in_.b, &in_.scalesOfA, &in_.scalesOfB, &in_.index})
      AddViewFlows(footprint.flows, *operand, Use::Read);
    if (in_.start != Start::Zero) AddViewFlows(footprint.flows, in_.start == Start::Bias ? in_.bias : in_.c, Use::Read);
    AddViewFlows(footprint.flows, in_.c, Use::Write);
    footprint.trace = [&in = in_](std::vector<Flow>& moves) {
      if (in.start == Start::Kept) TraceElements(moves, in.c, in.c);
      if (in.start == Start::Bias) TraceRows(moves, in.c.place, in.c.Transposed(), in.bias.place, in.bias.Transposed());
      for (const MatrixView* left : {&in.a, &in.scalesOfA}) TraceRows(moves, in.c.place, in.c, left->place, *left);
      for (const MatrixView* right : {&in.b, &in.scalesOfB, &in.index})
        TraceRows(moves, in.c.place, in.c.Transposed(), right->place, right->Transposed());
    };
  }

  void Run() const {
    const MatrixView& c = in_.c;
    const size_t rowBytes = sizeof(float) * c.columns.count;
    const bool isDense = c.rows.step == c.columns.count && c.columns.group >= c.columns.count;
    std::byte* sums = isDense ? c.place.address : MatrixStaging<MatrixProduct>(rowBytes * c.rows.count);
    if (in_.start == Start::Kept && !isDense) Gather(sums, c.columns.count, c);
    if (in_.start == Start::Bias) {
      c.type == ElementType::Int32 ? Gather(sums, 0, in_.bias) : GatherFloats(reinterpret_cast<float*>(sums), in_.bias);
      for (size_t row = 1; row < c.rows.count; ++row) std::memcpy(sums + row * rowBytes, sums, rowBytes);
    }
    Accumulate(core_, in_, sums, in_.start == Start::Zero);
    if (!isDense) Scatter(c, sums, c.columns.count);
  }

 private:
  Core& core_;
  const MatrixProduct& in_;
  const Origin origin_;
};

void RequireIn(Core& core, const char* api, const char* name, const MatrixView& view, OnChip memory, Use use) {
  if (view.place.memory != memory) {
    core.Fail(FaultKind::BadArgument, "{}: {} must be in the {}, but is in the {}", api, name, NameOf(memory),
              NameOf(view.place.memory));
  }
  RequireView(core, api, name, view, use);
}

void CheckScaledProduct(Core& core, const MatrixProduct& in) {
  core.Check(in.api, {Limit{"k, in an MX product,", in.a.columns.count}.MultipleOf(2 * kElementsPerScale)});
  for (const auto& [name, operand, scales] :
       {std::tuple("the left matrix", &in.a, &in.scalesOfA), std::tuple("the right matrix", &in.b, &in.scalesOfB)}) {
    core.RequireAligned(operand->place, kFractalBytes * BitsOf(operand->type) / 4, in.api, name);
    RequireView(core, in.api, "the scales", *scales, Use::Read);
  }
}

}  // namespace

Place BesideOperand(const char* api, const Place& operand) {
  Core& core = EnterWithStripsWaiting();
  if (operand.origin == nullptr || (operand.memory != OnChip::L0A && operand.memory != OnChip::L0B)) {
    core.Fail(FaultKind::BadArgument, "{}: the matrix must be in the L0A or the L0B, but is in the {}", api,
              NameOf(operand.memory));
  }
  if (core.Arch().hasSparseProducts) return PlaceAtOffset(OnChip::Index, OffsetOf(operand) / kBytesPerIndex);
  return PlaceAtOffset(operand.memory == OnChip::L0A ? OnChip::ScalesA : OnChip::ScalesB,
                       OffsetOf(operand) / kBytesPerScale);
}

void RunProduct(Core& core, const MatrixProduct& product, Origin origin) {
  Execute<ProductStep>(core, product, origin);
}

void Issue(const MatrixProduct& given) {
  Core& core = Enter();
  MatrixProduct instruction = given;
  auto& [api, c, a, b, start, bias, unitFlag, scalesOfA, scalesOfB, index] = instruction;
  if (!RunsCubeWork(core, api) || ElementsOf(c) == 0 || a.columns.count == 0) return;
  core.Check(api, {Limit{"a unitFlag that is not 0", static_cast<int>(unitFlag), 2, 3}.If(unitFlag != UnitFlag::Off)});
  core.PlaceIfUnset(c.place, OnChip::L0C, api, "the result");
  RequireIn(core, api, "the result", c, OnChip::L0C, Use::Write);
  core.RequireAligned(c.place, 2 * kFractalBytes, api, "the result");
  RequireIn(core, api, "the left matrix", a, OnChip::L0A, Use::Read);
  RequireIn(core, api, "the right matrix", b, OnChip::L0B, Use::Read);
  if (start == Start::Bias) RequireIn(core, api, "the bias", bias, OnChip::Bias, Use::Read);
  if (ElementsOf(index) != 0) RequireView(core, api, "the index", index, Use::Read);
  if (ElementsOf(scalesOfA) != 0) CheckScaledProduct(core, instruction);
  FollowUnitFlags(core, api, Pipe::M, c, unitFlag);

  // A product of this many fractals takes so long that the next one cannot catch up with it.
  constexpr uint32_t kLongProduct = 10;
  const bool isLong = (c.rows.count / kFractalRows) * (c.columns.count / kFractalRows) >= kLongProduct;
  if (isLong) core.Drain(Pipe::M);
  RunProduct(core, instruction, Origin::Kernel);
  if (isLong) core.Drain(Pipe::M);
}

}  // namespace asctwin
