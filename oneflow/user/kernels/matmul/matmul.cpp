#include "oneflow/user/kernels/matmul/matmul.h"

#include <optional>

#include "oneflow/core/common/config.h"
#include "oneflow/user/kernels/copy/copy.h"
#include "oneflow/user/kernels/elementwise/registry.h"
#include "oneflow/user/kernels/generate/generate.h"
#include "oneflow/user/kernels/iteration/broadcast.h"
#include "oneflow/user/kernels/iteration/positions.h"
#include "oneflow/user/kernels/matmul/plan.h"
#include "oneflow/user/kernels/reduce/reduce.h"

namespace oneflow::kernels {
namespace {

using detail::Matrix;

// An integer product with fewer columns cannot fill a vector, and is computed element by element.
constexpr int64_t kMinIntegerColumns = 8;

// A thin product with a smaller size cannot fill a vector. With a longer sum, it could not be
// interrupted soon enough.
constexpr int64_t kMinThinSize = 16;
constexpr int64_t kMaxThinDepth = int64_t{1} << 20;
// BLAS packs the whole left matrix first, which for so few columns takes longer than the product.
constexpr int64_t kMaxFewColumns = 4;
constexpr int64_t kMinSizeForFewColumns = 256;
// OpenBLAS takes a slow path for a small right matrix that is transposed, so a batch of those is
// copied first.
constexpr int64_t kMaxSmallSize = 16;
constexpr int64_t kDotPart = 1 << 15;

// Returns std::nullopt if BLAS cannot take the tensor's strides.
std::optional<Matrix> AsMatrix(const Tensor& tensor) {
  const int d = tensor.ndim() - 2;
  if (std::any_of(tensor.strides().begin(), tensor.strides().begin() + d,
                  [](int64_t stride) { return stride < 0; }))
    return std::nullopt;
  for (const bool is_transposed : {false, true}) {
    const int inner = is_transposed ? d : d + 1;
    const int outer = is_transposed ? d + 1 : d;
    const int64_t run = tensor.shape()[inner];
    const int64_t leading = tensor.shape()[outer] == 1 ? run : tensor.strides()[outer];
    if ((run == 1 || tensor.strides()[inner] == 1) && leading >= run &&
        (leading == run || std::in_range<int>(leading))) {
      return Matrix{tensor.data(), leading, is_transposed};
    }
  }
  return std::nullopt;
}

// Returns the tensor itself if BLAS can use it, and otherwise a copy. Broadcast batch dimensions
// have size 1 in the copy.
Maybe<Tensor> Prepare(const Tensor& tensor, DType dtype, bool allows_transposed = true) {
  // cuBLAS loads a complex number in one access, but a tensor only aligns it to one component.
  const bool is_aligned = reinterpret_cast<uintptr_t>(tensor.data()) % SizeOf(dtype) == 0;
  const std::optional<Matrix> matrix = AsMatrix(tensor);
  if (tensor.dtype() == dtype && is_aligned && matrix.has_value() &&
      (allows_transposed || !matrix->is_transposed))
    return tensor;
  Shape shape = tensor.shape();
  for (int d = 0; d < tensor.ndim() - 2; ++d) {
    if (tensor.strides()[d] == 0) shape[d] = 1;
  }
  Tensor copy = JUST(Tensor::Empty(shape, dtype, tensor.device()));
  JUST(Copy(JUST(tensor.View(shape, tensor.strides())), copy));
  return copy;
}

// Returns a view of the first element of each matrix in the batch.
Maybe<Tensor> MatrixOrigins(const Tensor& tensor) {
  return tensor.View(Shape(tensor.shape().begin(), tensor.shape().end() - 2),
                     Strides(tensor.strides().begin(), tensor.strides().end() - 2));
}

Maybe<detail::MatMulPlan> Plan(const Tensor& a, const Tensor& b, const Tensor& output) {
  const Tensor of_output = JUST(MatrixOrigins(output));
  const Tensor of_a = JUST(MatrixOrigins(a));
  const Tensor of_b = JUST(MatrixOrigins(b));
  return detail::MatMulPlan{output.device(),   a.dtype(),
                            output.dtype(),    a.shape()[a.ndim() - 2],
                            b.shape().back(),  a.shape().back(),
                            *AsMatrix(a),      *AsMatrix(b),
                            *AsMatrix(output), BroadcastAxes<3>({&of_output, &of_a, &of_b})};
}

template <typename T>
Maybe<void> MultiplyByElements(const detail::MatMulPlan& plan, int64_t count) {
  const detail::MultiplyOne<T> body{plan.m,
                                    plan.n,
                                    plan.k,
                                    plan.a,
                                    plan.b,
                                    reinterpret_cast<T*>(plan.output.data),
                                    FixedAxes(plan.batch)};
  return ForEachPosition(plan.device, count, body, {}, cpu::TotalWork(plan.k + 4, 2 * sizeof(T)));
}

// Returns whether one of our own kernels for floats can take `b`, in its own dtype.
bool CanStream(const Tensor& b) {
  const int64_t depth = b.shape()[b.ndim() - 2];
  return b.device().is_cpu() && IsFloat(b.dtype()) && b.dtype() != DType::kFloat64 &&
         std::min(depth, b.shape().back()) >= kMinThinSize && depth <= kMaxThinDepth;
}

bool SuitsBFloat16Dots(const Tensor& b) {
  if (b.dtype() != DType::kBFloat16 || !detail::HasBFloat16Dots()) return false;
  const std::optional<Matrix> matrix = AsMatrix(b);
  return matrix.has_value() && matrix->is_transposed;
}

Maybe<Tensor> TransposedView(const Tensor& matrix) {
  return matrix.View({matrix.shape()[1], matrix.shape()[0]},
                     {matrix.strides()[1], matrix.strides()[0]});
}

// A few columns are multiplied as the few rows of the transposed product.
Maybe<void> MultiplyTransposed(const Tensor& a, const Tensor& b, const Tensor& output) {
  const Tensor turned = JUST(TransposedView(output));
  const Tensor product = JUST(Tensor::Empty(turned.shape(), output.dtype(), output.device()));
  JUST(MatMul(JUST(TransposedView(b)), JUST(TransposedView(a)), product));
  return Copy(product, turned);
}

// The parts of a long dot product are a batch, which threads can share.
Maybe<void> MultiplyVectorsInParts(const Tensor& a, const Tensor& b, const Tensor& output) {
  const int64_t parts = a.numel() / kDotPart;
  const int64_t rest = a.numel() % kDotPart;
  const Tensor sums = JUST(Tensor::Empty({parts + 1, 1, 1}, output.dtype(), output.device()));
  const auto multiply = [&](int64_t first, int64_t count, int64_t length) -> Maybe<void> {
    const int64_t start = length > 0 ? first * kDotPart : 0;
    const int64_t along = a.strides()[1];
    const int64_t down = b.strides()[0];
    return MatMul(JUST(a.View({count, 1, length}, {length * along, 0, along}, start * along)),
                  JUST(b.View({count, length, 1}, {length * down, down, 0}, start * down)),
                  JUST(RowsOf(sums, first, count)));
  };
  JUST(multiply(0, parts, kDotPart));
  JUST(multiply(parts, 1, rest));
  return Reduce({Reduction::kSum, sums, DimSet(1), {&output, nullptr}});
}

}  // namespace

Maybe<void> MatMul(const Tensor& a, const Tensor& b, const Tensor& output) {
  if (output.numel() == 0) return Ok();
  if (a.numel() == 0) return Fill(0, output);
  const bool is_cpu = output.device().is_cpu();
  if (is_cpu && a.ndim() == 2 && b.ndim() == 2 && output.ndim() == 2 && IsFloat(a.dtype()) &&
      SizeOf(a.dtype()) >= 4 && a.dtype() == b.dtype() && a.dtype() == output.dtype()) {
    const int64_t rows = a.shape()[0];
    const int64_t depth = a.shape()[1];
    const int64_t columns = b.shape()[1];
    if (depth == 1 && std::min(rows, columns) == 1)
      return Map(map::kMul, output.dtype(), {&output, &a, &b});
    if (output.numel() == 1 && depth >= 4 * kDotPart) return MultiplyVectorsInParts(a, b, output);
    if (a.dtype() == DType::kFloat32 && 1 < columns && columns <= kMaxFewColumns &&
        std::min(rows, depth) >= kMinSizeForFewColumns && depth <= kMaxThinDepth)
      return MultiplyTransposed(a, b, output);
  }
  const int64_t longest = std::max({a.shape().back(), b.shape().back(), a.shape()[a.ndim() - 2]});
  const bool uses_blas = !IsIntegerOrBool(output.dtype()) && std::in_range<int>(longest);
  const bool uses_integer_tiles =
      is_cpu && IsIntegerOrBool(output.dtype()) && b.shape().back() >= kMinIntegerColumns;
  DType compute = output.dtype();
  if (uses_integer_tiles) {
    compute = SizeOf(compute) <= 4 ? DType::kInt32 : DType::kInt64;
  } else if (!uses_blas) {
    compute = WidestLike(compute);
  } else if (is_cpu) {
    compute = PromoteTypes(compute, DType::kFloat32);
  }
  const DType read_as = uses_blas && !is_cpu ? a.dtype() : compute;
  const bool streams = uses_blas && CanStream(b);
  const bool uses_dots = streams && SuitsBFloat16Dots(b);
  const bool reads_b_directly =
      uses_dots || (streams && a.shape()[a.ndim() - 2] <= detail::kMaxThinRows);
  const Tensor left = JUST(Prepare(a, uses_dots ? a.dtype() : read_as, !reads_b_directly));
  const bool is_small_batch =
      is_cpu && uses_blas && !reads_b_directly && b.ndim() > 2 && longest <= kMaxSmallSize;
  const Tensor right = JUST(
      Prepare(b, reads_b_directly ? b.dtype() : read_as, !uses_integer_tiles && !is_small_batch));
  const Tensor product = compute == output.dtype()
                             ? output
                             : JUST(Tensor::Empty(output.shape(), compute, output.device()));
  const detail::MatMulPlan plan = JUST(Plan(left, right, product));

  if (uses_integer_tiles) {
    JUST(detail::MultiplyIntegersOnCpu(plan));
  } else if (uses_dots) {
    JUST(detail::MultiplyWithBFloat16Dots(plan));
  } else if (reads_b_directly) {
    JUST(detail::MultiplyThinOnCpu(plan, b.dtype()));
  } else if (!uses_blas) {
    JUST((IsComplex(compute) ? MultiplyByElements<Complex<double>>
          : IsFloat(compute) ? MultiplyByElements<double>
                             : MultiplyByElements<int64_t>)(plan, product.numel()));
  } else if (is_cpu) {
    JUST(detail::MultiplyWithOpenBlas(plan));
  } else if constexpr (kWithCuda) {
    JUST(detail::MultiplyWithCublas(plan));
  }
  return product.IsSameAs(output) ? Ok() : Copy(product, output);
}

}  // namespace oneflow::kernels
