// The weights of average pooling and of interpolation, along one axis.
#ifndef ONEFLOW_USER_KERNELS_WINDOWS_FILTERS_H_
#define ONEFLOW_USER_KERNELS_WINDOWS_FILTERS_H_

#include <optional>
#include <string_view>
#include <vector>

#include "oneflow/user/kernels/windows/window.h"

namespace oneflow::kernels {

struct Filter {
  enum Kind {
    // These three use `window`. The last counts the padding as elements.
    kSum,
    kMean,
    kPaddedMean,
    // The mean of an even share of the input.
    kArea,
    // The others read the input around the position `output * step + offset`.
    kNearest,
    kLinear,
    kCubic,
    kLinearAntialiased,
    kCubicAntialiased,
  };

  static std::optional<Kind> KindNamed(std::string_view name);

  Kind kind;
  WindowAxis window;  // Every kind uses its length, which is not 0.
  double step;        // Finite, and not negative.
  double offset;
};

// A matrix whose row for each output has weights only for a range of inputs. Neither end of that
// range ever moves backward.
struct Band {
  std::vector<IndexRange> inputs;
  int64_t width =
      1;  // The weights that each row has room for. If it is 1, all its inputs share one.
  std::vector<double> weights;
};

Band BandOf(const Filter& filter, int64_t outputs);

// Returns, for each input, the outputs whose range has it.
std::vector<IndexRange> ReadersOf(const Band& band, int64_t inputs);

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_WINDOWS_FILTERS_H_
