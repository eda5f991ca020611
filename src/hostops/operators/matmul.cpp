#include <algorithm>

#include "hostops/loops/parallel.h"
#include "hostops/loops/partition.h"
#include "hostops/loops/strided_iterator.h"
#include "hostops/operators.h"
#include "hostops/operators/cube_math.h"
#include "simd/matrix_product.h"

namespace asctwin::hostops {
namespace {

using simd::Matrix;

constexpr int64_t kMostProductAxes = 6;

// The last two axes.
Matrix FirstMatrixOf(const TensorArgument& tensor) {
  const auto shape = tensor.shape.end(), strides = tensor.strides.end();
  return {reinterpret_cast<float*>(tensor.Data()), shape[-2], shape[-1], strides[-2], strides[-1]};
}

TensorArgument Transposed(TensorArgument tensor) {
  std::swap(tensor.shape.end()[-2], tensor.shape.end()[-1]);
  std::swap(tensor.strides.end()[-2], tensor.strides.end()[-1]);
  return tensor;
}

// An operand as a stack of float matrices. It is copied only if BLAS cannot read it where it is.
class Stack {
 public:
  Stack(const TensorArgument& operand, Dimensions batch, int8_t math) : view_(operand) {
    const bool byRows = FirstMatrixOf(operand).IsRowMajor(),
               byColumns = FirstMatrixOf(operand).Transposed().IsRowMajor();
    if (operand.type != ElementType::Float32 || IsRoundedFirst(operand, math) || !(byRows || byColumns)) {
      copy_ = ReadOperand(byColumns ? Transposed(operand) : operand, math);
      view_ = byColumns ? Transposed(copy_->View()) : copy_->View();
    }
    batch.insert(batch.end(), view_.shape.end() - 2, view_.shape.end());
    view_ = Broadcast(view_, batch);
  }

  Matrix operator[](int64_t index) const {
    Matrix matrix = FirstMatrixOf(view_);
    for (size_t axis = view_.shape.size() - 2; axis-- > 0;)
      matrix.data += TakeCoordinate(index, view_.shape[axis]) * view_.strides[axis];
    return matrix;
  }

 private:
  TensorArgument view_;
  std::optional<DenseArray> copy_;
};

// The parts of a result that are a task each. Every task packs its operands anew, so they are few and square.
struct Tiles {
  Tiles(int64_t matrices, int64_t m, int64_t n, int64_t depth) : rows(m, m), columns(n, n), depth(depth) {
    constexpr int64_t kLargestArea = 512 * 512, kEnoughTasks = 8, kUnit = 16, kSmallCost = 1 << 17;
    while (std::max(rows.Longest(), columns.Longest()) > 2 * kUnit &&
           (rows.Longest() * columns.Longest() > kLargestArea ||
            (matrices * Count() < kEnoughTasks && Cost() > kSmallCost))) {
      if (rows.Longest() > columns.Longest()) {
        rows = Partition(m, QuotientUp(rows.Longest(), 2), kUnit);
      } else {
        columns = Partition(n, QuotientUp(columns.Longest(), 2), kUnit);
      }
    }
  }

  int64_t Count() const { return rows.Count() * columns.Count(); }
  // Moving an element takes about as long as 16 multiplications.
  int64_t Cost() const {
    return (rows.Longest() * columns.Longest() / 16 + rows.Longest() + columns.Longest()) * (depth + 1);
  }

  Partition rows;
  Partition columns;
  int64_t depth;
};

void MultiplyStacks(float* results, int64_t matrices, const Stack& left, const Stack& right) {
  const int64_t m = left[0].rows, n = right[0].columns;
  const Tiles tiles(matrices, m, n, left[0].columns);
  ParallelFor(matrices * tiles.Count(), tiles.Cost(), [&](int64_t first, int64_t end) {
    for (int64_t task = first; task < end; ++task) {
      int64_t index = task;
      const Interval columns = tiles.columns[TakeCoordinate(index, tiles.columns.Count())];
      const Interval rows = tiles.rows[TakeCoordinate(index, tiles.rows.Count())];
      const Matrix result = Matrix::Dense(results + index * m * n, m, n);
      simd::Multiply(result.Rows(rows.first, rows.count).Columns(columns.first, columns.count),
                     left[index].Rows(rows.first, rows.count), right[index].Columns(columns.first, columns.count));
    }
  });
}

// A vector is a matrix of one row on the left, and of one column on the right.
Tensor AsMatrices(Tensor tensor, int64_t newAxis) {
  if (tensor.Rank() != 1) return tensor;
  for (Dimensions* each : {&tensor.shape, &tensor.strides})
    *each = newAxis == 0 ? Dimensions{1, each->front()} : Dimensions{each->front(), 1};
  return tensor;
}

Tensor BatchOf(Tensor tensor) {
  tensor.name = "the batch axes of " + tensor.name;
  tensor.shape.resize(tensor.shape.size() - 2);
  return tensor;
}

Dimensions Squeezed(Dimensions shape) {
  std::erase(shape, 1);
  return shape;
}

void Product(const Phase& phase, const Tensor& self, const Tensor& mat2, const Output& out, int8_t math,
             const CubeMathRules& rules) {
  RequireType(mat2, phase.types);
  RequireType(out, phase.types);
  if (self.Rank() == 1 && mat2.Rank() == 1) math = kKeepType;
  rules.Require(math, PromotedType(self, mat2));
  Tensor left = AsMatrices(self, 0);
  const Tensor right = AsMatrices(mat2, 1);
  const int64_t m = left.shape.end()[-2], depth = left.shape.back(), n = right.shape.back();
  if (depth != right.shape.end()[-2]) {
    throw Error("self must have as many columns as mat2 has rows, but their shapes are {} and {}", Shown(self.shape),
                Shown(mat2.shape));
  }
  Dimensions batch = BroadcastShape(BatchOf(left), BatchOf(right)), shape = batch;
  if (self.Rank() > 1) shape.push_back(m);
  if (mat2.Rank() > 1) shape.push_back(n);
  // Jittor has no tensors of rank 0, and leaves an axis of length 1 on some gradients.
  if (Squeezed(out.shape) != Squeezed(shape)) RequireShape(out, shape);
  Concede(phase, [&] { RequireShape(out, shape); });
  if (phase.onlyChecks || out.Count() == 0) return;

  auto matrices = static_cast<int64_t>(out.Count()) / (m * n);
  if (Squeezed(BatchOf(right).shape).empty() && left.IsContiguous()) {
    // One tall product packs mat2 less often than many short ones.
    left.shape = {std::exchange(matrices, 1) * m, depth};
    left.strides = {depth, 1};
    batch.assign(batch.size(), 1);
  }
  const auto result = DenseArray::ForWriting(out, ElementType::Float32);
  MultiplyStacks(result.As<float>(), matrices, Stack(left, batch, math), Stack(right, batch, math));
  result.WriteBack();
}

}  // namespace

void Matmul(const Phase& phase, const Tensor& self, const Tensor& mat2, const Output& out, int8_t cubeMathType) {
  RequireRank(self, 1, kMostProductAxes);
  RequireRank(mat2, 1, kMostProductAxes);
  Product(phase, self, mat2, out, cubeMathType, {.highest = kUseFloat32Add, .forHFloat32 = types::kF32});
}

void BatchMatMul(const Phase& phase, const Tensor& self, const Tensor& mat2, const Output& out, int8_t cubeMathType) {
  for (const Tensor* operand : {&self, &mat2}) {
    // Jittor passes on as many batch axes as it is given.
    RequireRank(*operand, 3, kMostProductAxes);
    Concede(phase, [&] { RequireRank(*operand, 3, 3); });
  }
  Product(phase, self, mat2, out, cubeMathType, {.forFloat16 = CubeMathRules::kAny});
}

}  // namespace asctwin::hostops
