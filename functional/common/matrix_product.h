// The matrix product behind matmul and linear.
#ifndef FUNCTIONAL_COMMON_MATRIX_PRODUCT_H_
#define FUNCTIONAL_COMMON_MATRIX_PRODUCT_H_

#include "functional/types/signature_types.h"

namespace oneflow::functional {

// Returns the dtype that products of this dtype are summed in.
inline DType AccumulatorDType(DType dtype) {
  return IsFloat(dtype) ? PromoteTypes(dtype, DType::kFloat32) : dtype;
}

// Checks and multiplies local or global tensors, by matmul's rules. Autograd does not record it.
// `dtype` is that of the result: the inputs' own, or their AccumulatorDType.
Maybe<Tensor> MatrixProduct(const Tensor& input, const Tensor& other, DType dtype);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_COMMON_MATRIX_PRODUCT_H_
