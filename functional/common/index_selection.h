// Shared code for the functors that take index tensors, such as gather and scatter.
#ifndef FUNCTIONAL_COMMON_INDEX_SELECTION_H_
#define FUNCTIONAL_COMMON_INDEX_SELECTION_H_

#include "functional/types/signature_types.h"
#include "oneflow/user/kernels/index/index.h"

namespace oneflow::functional {

// Views a 0-d tensor as shape [1], and returns any other tensor unchanged.
Maybe<Tensor> AtLeast1D(const Tensor& input);

// Fails unless `index` holds integers. uint8 is refused, since it could be meant as a mask.
Maybe<void> CheckIndexDType(const Tensor& index, const char* name);

// Converts positions or counts to int64. A uint64 that is too large stays out of bounds, instead of
// wrapping to a negative index.
Maybe<Tensor> SaturatedToInt64(const Tensor& integers);
// The same for a tensor of one element.
Maybe<int64_t> SaturatedItem(const Tensor& integer);

// Converts `index` to int64. Fails unless it holds integers, and is on the input's device.
Maybe<Tensor> AsIndex(const Tensor& input, const Tensor& index);
// The same, but as in PyTorch's gather and scatter, an empty index may also be uint8.
Maybe<Tensor> AsIndexOrEmpty(const Tensor& input, const Tensor& index);

// Fails unless `source`, whose parameter is `name`, has the input's dtype and device.
Maybe<void> CheckSource(const Tensor& input, const Tensor& source, std::string_view name);

// Fails unless `index` has the dimensions of `other`, and is no longer in any but `except`.
Maybe<void> CheckWithin(const Tensor& index, const Tensor& other, std::string_view name,
                        int except);

// Returns the selection of gather and scatter: it has the shape of `index`, and takes each
// element's coordinate along `dim` from `index`.
kernels::Selection AlongDim(const Tensor& index, int dim);

// Like kernels::Put, but the values and the indices may overlap the target.
Maybe<void> PutSafely(const Tensor& target, kernels::Selection selection, const Tensor& values,
                      kernels::PutMode mode);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_COMMON_INDEX_SELECTION_H_
