#include "functional/common/matrix_product.h"

#include "functional/common/checks.h"
#include "functional/global/rules.h"
#include "functional/view.yaml.h"
#include "oneflow/user/kernels/matmul/matmul.h"

namespace oneflow::functional {
namespace {

Int64List BatchOf(const Tensor& matrices) {
  return Int64List(matrices.shape()).first(matrices.ndim() - 2);
}

Maybe<Tensor> MultiplyLocal(const Tensor& input, const Tensor& other, DType dtype) {
  CHECK_OR_RETURN(input.ndim() > 0 && other.ndim() > 0)
      << "both tensors must be at least 1-D, but they are " << input.ndim() << "-D and "
      << other.ndim() << "-D" << About(input.ndim() == 0 ? input : other);
  JUST(CheckSameDevice(input, other, "the second tensor"));
  JUST(CheckSameDType(input, other, "the second tensor"));
  CHECK_OR_RETURN(input.dtype() != DType::kBool)
      << Error::NotImplementedError() << "matrix products are not defined for "
      << Given(input.dtype());
  Tensor a = input.ndim() == 1 ? JUST(functional::Unsqueeze(input, 0)) : input;
  Tensor b = other.ndim() == 1 ? JUST(functional::Unsqueeze(other, 1)) : other;
  const int64_t inner = a.shape().back();
  CHECK_EQ_OR_RETURN(inner, b.shape()[b.ndim() - 2])
      << "shapes " << GivenShape(input.shape()) << " and " << GivenShape(other.shape())
      << " cannot be multiplied: the first has " << inner << " columns, and the second "
      << b.shape()[b.ndim() - 2] << " rows";

  Shape shape = JUST_MSG(BroadcastShapes(BatchOf(a), BatchOf(b)),
                         "the batches do not broadcast" << About(input) << About(other));
  Shape as_matrices = shape;
  as_matrices.insert(as_matrices.end(), {a.shape()[a.ndim() - 2], b.shape().back()});
  if (input.ndim() > 1) shape.push_back(a.shape()[a.ndim() - 2]);
  if (other.ndim() > 1) shape.push_back(b.shape().back());
  Tensor output = JUST(Tensor::Empty(std::move(shape), dtype, input.device()));
  // A batch times one matrix is one tall product.
  if (a.ndim() > 2 && b.ndim() == 2 && a.numel() > 0) {
    const Shape tall = {a.numel() / inner, inner};
    if (const auto strides = ReshapedStrides(a.shape(), a.strides(), tall)) {
      a = JUST(a.View(tall, *strides));
      as_matrices = {tall[0], b.shape().back()};
    }
  }
  // One matrix times a batch of columns is one product too, whose rows are the results.
  if (a.ndim() == 2 && b.ndim() > 2 && b.shape().back() == 1 && b.numel() > 0) {
    const Shape rows = {b.numel() / inner, inner};
    if (const auto strides = ReshapedStrides(b.shape(), b.strides(), rows)) {
      as_matrices = {rows[0], a.shape()[0]};
      const Tensor transposed =
          JUST(a.View({inner, a.shape()[0]}, {a.strides()[1], a.strides()[0]}));
      a = JUST(b.View(rows, *strides));
      b = transposed;
    }
  }
  JUST(kernels::MatMul(a, b, JUST(output.View(as_matrices, ContiguousStrides(as_matrices)))));
  return output;
}

}  // namespace

Maybe<Tensor> MatrixProduct(const Tensor& input, const Tensor& other, DType dtype) {
  if (!AnyIsGlobal(input, other)) return MultiplyLocal(input, other, dtype);
  Tensor a = input;
  Tensor b = other;
  global::Plan plan("matmul");
  plan.Add(a);
  plan.Add(b);
  plan.Add(dtype);
  if (Maybe<void> alike = plan.Check(); !alike.IsOk()) return std::move(alike).error();
  global::rules::Matmul(plan, a, b);
  return plan.Run([&] { return MultiplyLocal(a, b, dtype); });
}

}  // namespace oneflow::functional
