#include "oneflow/user/kernels/scan/scan.h"

#include "functional/common/checks.h"
#include "functional/common/ordering.h"
#include "functional/common/reduction_builder.h"
#include "functional/convert.yaml.h"
#include "functional/scan.yaml.h"
#include "oneflow/user/kernels/copy/copy.h"
#include "oneflow/user/kernels/scan/running.h"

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

// Returns what a scan reads, and the new tensor that it writes. Both are contiguous and have
// `dtype`. If the input is not, it is copied to the output, and the scan runs in place.
Maybe<std::array<Tensor, 2>> SourceAndOutput(const Tensor& input, DType dtype) {
  const Tensor output = JUST(Tensor::Empty(input.shape(), dtype, input.device()));
  if (input.is_contiguous() && input.dtype() == dtype) return std::array{input, output};
  JUST(kernels::Copy(input, output));
  return std::array{output, output};
}

Maybe<std::array<Tensor, 2>> RunningExtrema(bool largest, const Tensor& input, int32_t dim) {
  const int d = JUST(WrapDim(dim, input.ndim()));
  JUST(CheckOrdered(input.dtype()));
  const DType dtype =
      IsFloat(input.dtype()) ? PromoteTypes(input.dtype(), DType::kFloat32) : DType::kInt64;
  const auto [source, output] = JUST(SourceAndOutput(JUST(InSignedOrder(input)), dtype));
  const Tensor indices = JUST(Tensor::Empty(input.shape(), DType::kInt64, input.device()));
  JUST(kernels::RunningExtrema(largest, source, d, output, indices));
  const Tensor values = JUST(FromSignedOrder(output, input.dtype()));
  return std::array{values, indices};
}

}  // namespace

Maybe<Tensor> CumSum(const Tensor& input, int32_t dim, std::optional<DType> dtype) {
  return JUST(RunningTotals(kernels::ScanOp::kSum, input, dim, dtype));
}

Maybe<Tensor> CumProd(const Tensor& input, int32_t dim, std::optional<DType> dtype) {
  return JUST(RunningTotals(kernels::ScanOp::kProduct, input, dim, dtype));
}

Maybe<std::array<Tensor, 2>> CumMax(const Tensor& input, int32_t dim) {
  return JUST(RunningExtrema(/*largest=*/true, input, dim));
}

Maybe<std::array<Tensor, 2>> CumMin(const Tensor& input, int32_t dim) {
  return JUST(RunningExtrema(/*largest=*/false, input, dim));
}

Maybe<Tensor> LogCumSumExp(const Tensor& input, int32_t dim) {
  const int d = JUST(WrapDim(dim, input.ndim()));
  JUST(CheckFloat(input.dtype()));
  const DType dtype = input.dtype() == DType::kFloat32 ? DType::kFloat32 : DType::kFloat64;
  const auto [source, output] = JUST(SourceAndOutput(input, dtype));
  JUST(kernels::RunningLogSumExp(source, d, output));
  return JUST(functional::ToDType(output, input.dtype()));
}

}  // namespace oneflow::functional::impl
