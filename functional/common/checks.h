// Argument checks that several families of ops share.
#ifndef FUNCTIONAL_COMMON_CHECKS_H_
#define FUNCTIONAL_COMMON_CHECKS_H_

#include <string>
#include <string_view>

#include "functional/types/signature_types.h"
#include "oneflow/core/common/scalar.h"

namespace oneflow::functional {

// Fails for complex dtypes.
Maybe<void> CheckOrdered(DType dtype);
Maybe<void> CheckFloat(DType dtype);
// `kind` is the exception that PyTorch raises for the op.
Maybe<void> CheckFloatOrComplex(DType dtype, ErrorKind kind = ErrorKind::kRuntime);

// In these three checks, `name` is the parameter name of `other` or `mask`, for the error message.
Maybe<void> CheckSameDevice(const Tensor& input, const Tensor& other, std::string_view name);
Maybe<void> CheckSameDType(const Tensor& input, const Tensor& other, std::string_view name);
Maybe<void> CheckMask(const Tensor& mask, std::string_view name);

// Fails unless a number such as `alpha` can scale values of `dtype` without changing that dtype.
Maybe<void> CheckFactor(const Scalar& factor, DType dtype, const char* name);

// Fails unless the tensor has from `least` to `most` dimensions.
Maybe<void> CheckRank(const Tensor& tensor, const char* name, int least, int most = kMaxDims);

// Returns the number of dimensions that a channels-last format is for, or 0 for row-major order.
Maybe<int> RankOfMemoryFormat(std::string_view format);

Maybe<void> CheckNotNan(double value, const char* name);

// Returns the coordinates, such as "[1, 0]", of the element at a row-major position.
std::string IndexText(int64_t position, const Shape& shape);

// Fails unless `shape` broadcasts to `target`.
Maybe<void> CheckBroadcastsTo(const Shape& shape, const Shape& target);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_COMMON_CHECKS_H_
