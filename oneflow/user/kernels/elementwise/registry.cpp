// Pairs each op's CPU loops with its CUDA launcher. It is separate from the loops, which are slow
// to compile, so that builds with and without CUDA share the loops in the compiler cache.
#include "oneflow/user/kernels/elementwise/registry.h"

#include "oneflow/core/common/config.h"

namespace oneflow::kernels {
namespace {

template <typename Op>
constexpr decltype(MapOp::launch) LauncherOf() {
  if constexpr (kWithCuda) {
    return LaunchMapOp<Op>;
  } else {
    return nullptr;
  }
}

}  // namespace

#define OF_DEFINE(Name)                           \
  namespace ops {                                 \
  struct Name;                                    \
  }                                               \
  const MapLoop* Find##Name##Loop(DType compute); \
  const MapOp map::k##Name = {Find##Name##Loop, LauncherOf<ops::Name>()};
OF_FOR_EACH_ELEMENTWISE_OP(OF_DEFINE)
#undef OF_DEFINE

}  // namespace oneflow::kernels
