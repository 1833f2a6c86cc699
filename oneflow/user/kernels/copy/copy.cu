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
  return VisitDType(target.dtype(),
                    [&]<typename T>() { return MapOnCuda<T>(Unchanged(), {&target, &source}); });
}

}  // namespace oneflow::kernels
