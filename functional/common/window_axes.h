// Checks the geometry of a sliding window, so that no index in a kernel can overflow.
#ifndef FUNCTIONAL_COMMON_WINDOW_AXES_H_
#define FUNCTIONAL_COMMON_WINDOW_AXES_H_

#include "functional/types/signature_types.h"
#include "oneflow/user/kernels/windows/window.h"

namespace oneflow::functional {

inline constexpr int64_t kMaxWindowStep = (int64_t{1} << 31) - 1;

// Fails unless `value` is from `least` to kMaxWindowStep.
inline Maybe<void> CheckWindowStep(int64_t value, const char* name, int64_t least) {
  CHECK_OR_RETURN(least <= value && value <= kMaxWindowStep)
      << Named(name) << " must be from " << least << " to " << kMaxWindowStep << ", but got "
      << value;
  return Ok();
}

// `steps` has the stride, the padding and the dilation. There are `outputs` windows.
inline Maybe<kernels::WindowAxis> CheckedAxis(int64_t length, int64_t taps, Int64List steps,
                                              int64_t outputs) {
  JUST(CheckWindowStep(steps[0], "stride", 1));
  JUST(CheckWindowStep(steps[1], "padding", 0));
  JUST(CheckWindowStep(steps[2], "dilation", 1));
  const auto times = [](int64_t a, int64_t b) {
    return static_cast<double>(a) * static_cast<double>(b);
  };
  CHECK_OR_RETURN(taps >= 0 && times(outputs, taps > 0 ? steps[0] : length) +
                                       times(taps, steps[2]) + times(length, 1) <
                                   0x1p61)
      << "the windows over " << Named("input") << " reach too far: " << outputs << " of " << taps
      << " elements, over " << length;
  return kernels::WindowAxis{length, taps, steps[0], steps[1], steps[2]};
}

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_COMMON_WINDOW_AXES_H_
