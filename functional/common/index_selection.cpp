#include "functional/common/index_selection.h"

#include <numeric>

#include "functional/common/checks.h"
#include "functional/common/memory_overlap.h"
#include "functional/convert.yaml.h"

namespace oneflow::functional {

Maybe<Tensor> AtLeast1D(const Tensor& input) {
  if (input.ndim() > 0) return input;
  return input.View({1}, {1});
}

Maybe<Tensor> AsIndex(const Tensor& input, const Tensor& index) {
  CHECK_OR_RETURN(DType::kInt8 <= index.dtype() && index.dtype() <= DType::kInt64)
      << Named("index") << " must hold signed integers, such as int64, but got " << index.dtype()
      << About(index);
  JUST(CheckSameDevice(input, index, "index"));
  return functional::ToInt64(index);
}

kernels::Selection AlongDim(const Tensor& index, int dim) {
  PerDim<int> dims(index.ndim());
  std::iota(dims.begin(), dims.end(), 0);
  dims[dim] = kernels::Selection::kNone;
  return {index.shape(), dims, {{index, dim, dim}}};
}

Maybe<void> PutSafely(const Tensor& target, kernels::Selection selection, const Tensor& values,
                      kernels::PutMode mode) {
  for (kernels::Lookup& lookup : selection.lookups)
    lookup.index = JUST(ApartFrom(target, lookup.index));
  return kernels::Put(target, selection, JUST(ApartFrom(target, values)), mode);
}

}  // namespace oneflow::functional
