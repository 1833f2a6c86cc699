#include "oneflow/core/common/dims.h"

#include <algorithm>

namespace oneflow {

Maybe<int> WrapDim(int64_t dim, int ndim) {
  const int extent = std::max(ndim, 1);
  CHECK_OR_RETURN(-extent <= dim && dim < extent)
      << Error::IndexError() << Named("dim", "Dimension")
      << " out of range (expected to be in range of [" << -extent << ", " << extent - 1
      << "], but got " << Given(dim) << ")";
  return static_cast<int>(dim < 0 ? dim + extent : dim);
}

Maybe<DimSet> WrapDims(OptionalInt32List dims, int ndim) {
  if (!dims.has_value() || dims->empty()) return ~DimSet() >> (kMaxDims - ndim);
  DimSet set;
  for (const int32_t dim : *dims) {
    const int wrapped = JUST(WrapDim(dim, ndim));
    CHECK_OR_RETURN(!set[wrapped])
        << Named("dim") << " " << wrapped << " appears multiple times in the list of dims";
    set[wrapped] = true;
  }
  return set;
}

}  // namespace oneflow
