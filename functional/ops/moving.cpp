#include "oneflow/user/kernels/statistics/moving.h"

#include "functional/common/checks.h"
#include "functional/common/statistic_names.h"
#include "functional/moving.yaml.h"
#include "oneflow/core/common/dims.h"

namespace oneflow::functional::impl {

Maybe<Tensor> MovingReduce(const Tensor& input, int64_t window, std::string_view op, int32_t dim,
                           std::optional<int64_t> min_count, bool center, double correction) {
  using kernels::Statistic;
  JUST(CheckRank(input, "input", 1));
  const int d = JUST(WrapDim(dim, input.ndim()));
  JUST(CheckOrdered(input.dtype()));
  JUST(CheckNotNan(correction, "correction"));
  std::optional<Statistic> statistic = StatisticNamed(op, correction);
  CHECK_OR_RETURN(statistic.has_value() && statistic->kind <= Statistic::kMin &&
                  !op.starts_with("nan"))
      << Error::ValueError() << Named("op")
      << " must be 'sum', 'mean', 'var', 'std', 'amax', 'amin' or 'count', but got '" << op << "'";
  CHECK_OR_RETURN(1 <= window && window <= input.shape()[d])
      << Error::ValueError() << Named("window") << " must be from 1 to " << input.shape()[d]
      << ", the size of dimension " << d << ", but got " << window;
  const int64_t least = min_count.value_or(window);
  CHECK_OR_RETURN(1 <= least && least <= window)
      << Error::ValueError() << Named("min_count") << " must be from 1 to " << window
      << ", the length of a window, but got " << least;
  const bool counts = statistic->kind == Statistic::kCount;
  statistic->skips_nans = true;
  statistic->min_count = counts ? 0 : static_cast<double>(least);
  const DType dtype = counts                   ? DType::kInt64
                      : IsFloat(input.dtype()) ? input.dtype()
                                               : DType::kFloat64;
  Tensor output = JUST(Tensor::Empty(input.shape(), dtype, input.device()));
  JUST(kernels::ReduceWindows(*statistic, input, d, {window, center ? window / 2 : window - 1},
                              output));
  return output;
}

}  // namespace oneflow::functional::impl
