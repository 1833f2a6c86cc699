#include "my_ops/ops.h"

#include "my_ops/reducers.h"
#include "functional/reduction.h"
#include "oneflow/core/device/kernel_checks.h"
#include "src/finite.h"

namespace oneflow::functional::extension::impl {

// With `sbp: reduce`, x may be global. Reducing sees to that, and so does every op.
Maybe<Tensor> SumSquares(const Tensor& x, OptionalInt32List dim, bool keepdim, bool assert_finite) {
  const DimSet dims = JUST(WrapDims(dim, x.ndim()));
  CHECK_OR_RETURN(IsFloat(x.dtype()))
      << Error::TypeError() << "x must have a floating-point dtype, but got " << x.dtype();
  Tensor sums = JUST(Reducing(x, dims, keepdim).First(kernels::ReduceSumSquares, x.dtype()));
  if (assert_finite) JUST(extension::AssertFinite(sums));
  return sums;
}

// With no SBP rule, a global tensor is gathered before it gets here.
Maybe<void> AssertFinite(const Tensor& values) {
  const Tensor doubles = JUST(Contiguous(JUST(ToFloat64(values))));
  const kernels::AssertFinite body{doubles.data<double>()};
  return RunChecked(doubles.device(), [&](FaultSink sink) {
    return kernels::ForEachPosition(doubles.device(), doubles.numel(), body, sink);
  });
}

}  // namespace oneflow::functional::extension::impl
