#include <cmath>

#include "functional/common/checks.h"
#include "functional/common/ordering.h"
#include "functional/common/window_axes.h"
#include "functional/functional.h"
#include "oneflow/user/kernels/windows/max_pool.h"
#include "oneflow/user/kernels/windows/resample.h"

namespace oneflow::functional::impl {

Maybe<std::array<Tensor, 2>> MaxPool(const Tensor& input, Int64List size, Int64List taps,
                                     Int64List geometry) {
  JUST(CheckOrdered(input.dtype()));
  JUST(CheckRank(input, "input", 2));
  CHECK_OR_RETURN(size.size() == 2 && taps.size() == 2 && geometry.size() == 6)
      << "expected two sizes, two lengths and six steps";
  const Int64List plane = Int64List(input.shape()).last(2);
  CHECK_OR_RETURN(plane[0] > 0 && plane[1] > 0)
      << Named("input") << " has no positions: its shape is " << ToString(input.shape());
  Shape shape = input.shape();
  std::ranges::copy(size, shape.end() - 2);
  const DType dtype =
      IsFloat(input.dtype()) ? PromoteTypes(input.dtype(), DType::kFloat32) : DType::kInt64;
  const Tensor values = JUST(functional::NewEmpty(input, shape, dtype));
  const Tensor indices = JUST(functional::NewEmpty(input, shape, DType::kInt64));
  const kernels::WindowAxis y = JUST(CheckedAxis(plane[0], taps[0], geometry.first(3), size[0]));
  const kernels::WindowAxis x = JUST(CheckedAxis(plane[1], taps[1], geometry.last(3), size[1]));
  if (values.numel() > 0) {
    const Tensor dense =
        JUST(functional::Contiguous(JUST(functional::ToDType(JUST(InSignedOrder(input)), dtype))));
    JUST(kernels::MaxPool(dense, y, x, values, indices));
  }
  const Tensor narrowed = JUST(FromSignedOrder(values, input.dtype()));
  return std::array{narrowed, indices};
}

Maybe<Tensor> Resample(const Tensor& input, int32_t dim, int64_t size, std::string_view filter,
                       Int64List window, double step, double offset, bool transposed) {
  CHECK_OR_RETURN(input.dtype() == DType::kFloat32 || input.dtype() == DType::kFloat64)
      << Error::NotImplementedError() << "expected float32 or float64, but got "
      << Given(input.dtype());
  JUST(CheckRank(input, "input", 1));
  const int axis = JUST(WrapDim(dim, input.ndim()));
  const std::optional<kernels::Filter::Kind> kind = kernels::Filter::KindNamed(filter);
  CHECK_OR_RETURN(kind.has_value()) << "there is no " << Named("filter") << " '" << filter << "'";
  CHECK_OR_RETURN(window.size() == 3 && 0 <= step && step < 0x1p53 && std::fabs(offset) < 0x1p53)
      << "expected a window of three numbers, a step that is not negative and a finite offset";
  Shape shape = input.shape();
  shape[axis] = size;
  if (JUST(CountElements(shape)) == 0 || input.numel() == 0)
    return JUST(functional::NewZeros(input, shape));
  Tensor output = JUST(functional::NewEmpty(input, shape));
  const int64_t length = input.shape()[axis];
  const kernels::WindowAxis geometry =
      JUST(CheckedAxis(transposed ? size : length, *kind == kernels::Filter::kArea ? 0 : window[0],
                       {window[1], window[2], 1}, transposed ? length : size));
  JUST(kernels::Resample(JUST(functional::Contiguous(input)), axis, {*kind, geometry, step, offset},
                         transposed, output));
  return output;
}

}  // namespace oneflow::functional::impl
