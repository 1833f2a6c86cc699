// What the functors that take tensors of indices share.
#ifndef FUNCTIONAL_COMMON_INDEX_SELECTION_H_
#define FUNCTIONAL_COMMON_INDEX_SELECTION_H_

#include "functional/types/signature_types.h"
#include "oneflow/user/kernels/index/index.h"

namespace oneflow::functional {

// A 0-d tensor as one of shape [1], and any other as it is.
Maybe<Tensor> AtLeast1D(const Tensor& input);

// Fails unless `index` holds signed integers and is on the input's device.
Maybe<Tensor> AsIndex(const Tensor& input, const Tensor& index);

// The elements of `index`'s shape, at their own coordinates but along `dim`.
kernels::Selection AlongDim(const Tensor& index, int dim);

// kernels::Put, where the values and the indices may share memory with the target.
Maybe<void> PutSafely(const Tensor& target, kernels::Selection selection, const Tensor& values,
                      kernels::PutMode mode);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_COMMON_INDEX_SELECTION_H_
