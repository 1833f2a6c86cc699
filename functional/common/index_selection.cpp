#include "functional/common/index_selection.h"

#include <cstdint>
#include <numeric>

#include "functional/common/checks.h"
#include "functional/common/memory_overlap.h"
#include "functional/convert.yaml.h"
#include "functional/selection.yaml.h"

namespace oneflow::functional {

Maybe<Tensor> AtLeast1D(const Tensor& input) {
  if (input.ndim() > 0) return input;
  return input.View({1}, {1});
}

Maybe<void> CheckIndexDType(const Tensor& index, const char* name) {
  CHECK_OR_RETURN(CategoryOf(index.dtype()) == DTypeCategory::kInteger &&
                  index.dtype() != DType::kUInt8)
      << Named(name) << " must hold integers, such as int64 but not uint8, but got "
      << index.dtype() << About(index);
  return Ok();
}

Maybe<Tensor> SaturatedToInt64(const Tensor& integers) {
  if (integers.dtype() != DType::kUInt64) return functional::ToInt64(integers);
  return functional::ToInt64(JUST(functional::Minimum(integers, INT64_MAX)));
}

Maybe<Tensor> AsIndex(const Tensor& input, const Tensor& index) {
  if (index.numel() > 0) JUST(CheckIndexDType(index, "index"));
  JUST(CheckSameDevice(input, index, "index"));
  return SaturatedToInt64(index);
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
