#include "oneflow/user/kernels/sort/sort.h"

#include "functional/common/checks.h"
#include "functional/common/index_selection.h"
#include "functional/convert.yaml.h"
#include "functional/sort.yaml.h"
#include "functional/view.yaml.h"

namespace oneflow::functional::impl {
namespace {

// The positions of the first `count` elements along `dim`, or of all. A 0-d input gives shape [1].
Maybe<Tensor> Order(const Tensor& input, int32_t dim, std::optional<int64_t> count,
                    bool descending) {
  JUST(CheckOrdered(input.dtype()));
  const Tensor lines = JUST(functional::Transpose(JUST(AtLeast1D(input)), dim, -1));
  const int64_t length = lines.shape().back();
  CHECK_OR_RETURN(0 <= count.value_or(0) && count.value_or(0) <= length)
      << Named("k") << " must be in [0, " << length << "], but got " << *count;
  const Tensor order = JUST(kernels::ArgSort(lines, count.value_or(length), descending));
  return functional::Contiguous(JUST(functional::Transpose(order, dim, -1)));
}

Maybe<Tensor> ShapedFor(const Tensor& input, const Tensor& result) {
  if (input.ndim() > 0 || result.numel() == 0) return result;
  return result.View({}, {});
}

Maybe<std::array<Tensor, 2>> ValuesAndOrder(const Tensor& input, int32_t dim,
                                            std::optional<int64_t> count, bool descending) {
  const Tensor order = JUST(Order(input, dim, count, descending));
  kernels::Selection selection = AlongDim(order, JUST(WrapDim(dim, input.ndim())));
  selection.is_trusted = true;
  const Tensor values =
      JUST(ShapedFor(input, JUST(kernels::Take(JUST(AtLeast1D(input)), selection))));
  const Tensor indices = JUST(ShapedFor(input, order));
  return std::array{values, indices};
}

}  // namespace

Maybe<std::array<Tensor, 2>> Sort(const Tensor& input, int32_t dim, bool descending,
                                  std::optional<bool> /*stable*/) {
  return JUST(ValuesAndOrder(input, dim, std::nullopt, descending));
}

Maybe<Tensor> ArgSort(const Tensor& input, int32_t dim, bool descending,
                      std::optional<bool> /*stable*/) {
  return JUST(ShapedFor(input, JUST(Order(input, dim, std::nullopt, descending))));
}

Maybe<std::array<Tensor, 2>> TopK(const Tensor& input, int64_t k, int32_t dim, bool largest,
                                  bool /*sorted*/) {
  return JUST(ValuesAndOrder(input, dim, k, largest));
}

}  // namespace oneflow::functional::impl
