#include "functional/common/index_selection.h"

#include <cstdint>
#include <numeric>

#include "functional/common/checks.h"
#include "functional/common/memory_overlap.h"
#include "functional/convert.yaml.h"
#include "functional/inspect.yaml.h"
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

Maybe<int64_t> SaturatedItem(const Tensor& integer) {
  return JUST(functional::Item(JUST(SaturatedToInt64(integer)))).As<int64_t>();
}

Maybe<Tensor> AsIndex(const Tensor& input, const Tensor& index) {
  JUST(CheckIndexDType(index, "index"));
  JUST(CheckSameDevice(input, index, "index"));
  return SaturatedToInt64(index);
}

Maybe<Tensor> AsIndexOrEmpty(const Tensor& input, const Tensor& index) {
  const bool is_empty_bytes = index.numel() == 0 && index.dtype() == DType::kUInt8;
  return AsIndex(input, is_empty_bytes ? JUST(ToInt64(index)) : index);
}

// CheckSameDType blames every argument of the wrong dtype, which here could include the index.
Maybe<void> CheckSource(const Tensor& input, const Tensor& source, std::string_view name) {
  CHECK_OR_RETURN(input.dtype() == source.dtype())
      << Named(name) << " must have the input's dtype, " << input.dtype() << ", but got "
      << source.dtype();
  return CheckSameDevice(input, source, name);
}

Maybe<void> CheckWithin(const Tensor& index, const Tensor& other, std::string_view name,
                        int except) {
  CHECK_EQ_OR_RETURN(index.ndim(), other.ndim())
      << Named("index") << " must have as many dimensions as " << Named(name) << ", but got shapes "
      << ToString(index.shape()) << " and " << ToString(other.shape());
  for (int d = 0; d < index.ndim(); ++d) {
    CHECK_OR_RETURN(d == except || index.shape()[d] <= other.shape()[d])
        << Named("index") << " of shape " << ToString(index.shape()) << " is longer than "
        << Named(name) << " of shape " << ToString(other.shape()) << " in dimension " << d;
  }
  return Ok();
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
