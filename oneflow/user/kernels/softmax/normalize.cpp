#include "oneflow/user/kernels/elementwise/map.h"
#include "oneflow/user/kernels/softmax/softmax.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "oneflow/user/kernels/softmax/normalize.cpp"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "oneflow/user/kernels/elementwise/loops-inl.h"
#include "oneflow/user/kernels/softmax/output-inl.h"

HWY_BEFORE_NAMESPACE();
namespace oneflow::kernels::HWY_NAMESPACE {

template <typename T, bool kTakesLog>
struct Shares {
  HWY_INLINE static Vector<T> Apply(Vector<T> x, Vector<T> largest, Vector<T> total) {
    return SoftmaxOutput<kTakesLog>(x, largest, total);
  }

  static void Run(void* const* operands, int64_t count) {
    const auto at = [operands](int k) { return static_cast<const T*>(operands[k]); };
    RunVectors<Shares>(count, static_cast<T*>(operands[0]), at(1), at(2), at(3));
  }
};

Maybe<void> MapShares(const detail::NormalizeCall& call) {
  const DType dtype = call.total.dtype();
  const auto run = dtype == DType::kFloat64
                       ? (call.takes_log ? Shares<double, true>::Run : Shares<double, false>::Run)
                       : (call.takes_log ? Shares<float, true>::Run : Shares<float, false>::Run);
  return MapOnCpu({run, {dtype, dtype, dtype, dtype}},
                  {&call.output, &call.input, &call.largest, &call.total});
}

}  // namespace oneflow::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oneflow::kernels {

HWY_EXPORT(MapShares);

Maybe<void> detail::NormalizeOnCpu(const NormalizeCall& call) {
  return HWY_DYNAMIC_DISPATCH(MapShares)(call);
}

}  // namespace oneflow::kernels
#endif
