#include "oneflow/user/kernels/scan/scan.h"

#include "functional/common/reduction_builder.h"
#include "functional/convert.yaml.h"
#include "functional/scan.yaml.h"

namespace oneflow::functional::impl {
namespace {

Maybe<Tensor> RunningTotals(kernels::ScanOp op, const Tensor& input, int32_t dim,
                            std::optional<DType> dtype) {
  const int d = JUST(WrapDim(dim, input.ndim()));
  const DType total = TotalDType(input.dtype(), dtype);
  const Tensor terms = JUST(functional::ToDType(input, TermDType(input.dtype(), total)));
  Tensor output = JUST(Tensor::Empty(input.shape(), total, input.device()));
  JUST(kernels::Scan(op, terms, d, output));
  return output;
}

}  // namespace

Maybe<Tensor> CumSum(const Tensor& input, int32_t dim, std::optional<DType> dtype) {
  return JUST(RunningTotals(kernels::ScanOp::kSum, input, dim, dtype));
}

Maybe<Tensor> CumProd(const Tensor& input, int32_t dim, std::optional<DType> dtype) {
  return JUST(RunningTotals(kernels::ScanOp::kProduct, input, dim, dtype));
}

}  // namespace oneflow::functional::impl
