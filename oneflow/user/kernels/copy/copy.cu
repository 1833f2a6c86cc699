#include "oneflow/user/kernels/copy/copy.h"
#include "oneflow/user/kernels/elementwise/map.cuh"

namespace oneflow::kernels {
namespace {

struct Unchanged {
  template <typename T>
  OF_HOST_DEVICE T operator()(T value) const {
    return value;
  }
};

}  // namespace

Maybe<void> detail::CopyOnCuda(const Tensor& source, const Tensor& target) {
  // The elementwise engine vectorizes float16 and bfloat16 accesses when it computes in float32.
  const bool is_wider =
      source.dtype() == DType::kFloat32 && IsFloat(target.dtype()) && SizeOf(target.dtype()) == 2;
  return VisitDType((is_wider ? source : target).dtype(),
                    [&]<typename T>() { return MapOnCuda<T>(Unchanged(), {&target, &source}); });
}

}  // namespace oneflow::kernels
