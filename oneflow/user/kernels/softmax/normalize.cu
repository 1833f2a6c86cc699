#include "oneflow/user/kernels/elementwise/map.cuh"
#include "oneflow/user/kernels/simd/load-inl.h"
#include "oneflow/user/kernels/softmax/output-inl.h"
#include "oneflow/user/kernels/softmax/softmax.h"

namespace oneflow::kernels {
namespace {

template <typename T>
struct ShareOf {
  using Lane = one_lane::FloatLane<T>;

  OF_HOST_DEVICE T operator()(T x, Lane largest, Lane total) const {
    const auto wide = ElementCast<Lane>(x);
    return ElementCast<T>(takes_log ? one_lane::SoftmaxOutput<true>(wide, largest, total)
                                    : one_lane::SoftmaxOutput<false>(wide, largest, total));
  }

  bool takes_log;
};

}  // namespace

Maybe<void> detail::NormalizeOnCuda(const NormalizeCall& call) {
  return VisitDType(call.output.dtype(), [&]<typename T>() -> Maybe<void> {
    if constexpr (FloatElement<T>) {
      using Lane = one_lane::FloatLane<T>;
      return MapOnCuda<T, Lane, Lane>(ShareOf<T>{call.takes_log},
                                      {&call.output, &call.input, &call.largest, &call.total});
    } else {
      RETURN_ERROR() << "a softmax needs a floating-point dtype";
    }
  });
}

}  // namespace oneflow::kernels
