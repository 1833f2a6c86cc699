#include "oneflow/user/kernels/sort/search.h"

#include <bit>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/user/kernels/iteration/positions.h"

namespace oneflow::kernels {
namespace {

template <typename T>
Maybe<void> SearchAs(const Tensor& lines, const Tensor& values, bool right, const Tensor& output) {
  using Body = detail::SearchLines<T>;
  const int64_t length = lines.shape().back();
  const int64_t count = lines.ndim() == 1 ? values.numel() : values.shape().back();
  const int64_t groups = CeilDiv(count, Body::kAtOnce);
  const auto steps = static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(length)));
  return ForEachPosition(
      values.device(), values.numel() / count * groups,
      Body{lines.data<T>(), values.data<T>(), output.data<int64_t>(), length, count, groups, right},
      {}, (steps + 1) * Body::kAtOnce * 16);
}

}  // namespace

Maybe<Tensor> SearchSorted(const Tensor& lines, const Tensor& values, bool right) {
  Tensor output = JUST(Tensor::Empty(values.shape(), DType::kInt64, values.device()));
  if (output.numel() == 0) return output;
  const DType dtype = values.dtype();
  JUST((dtype == DType::kFloat32   ? SearchAs<float>
        : dtype == DType::kFloat64 ? SearchAs<double>
        : dtype == DType::kInt32   ? SearchAs<int32_t>
        : dtype == DType::kInt64   ? SearchAs<int64_t>
                                   : SearchAs<uint64_t>)(lines, values, right, output));
  return output;
}

}  // namespace oneflow::kernels
