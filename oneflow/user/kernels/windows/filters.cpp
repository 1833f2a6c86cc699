#include "oneflow/user/kernels/windows/filters.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace oneflow::kernels {
namespace {

// The slope of Keys' cubic at a distance of 1. PyTorch takes the first from OpenCV, and for
// antialiasing the second from Pillow.
constexpr double kCubicSlope = -0.75;
constexpr double kAntialiasedCubicSlope = -0.5;

double CubicWeight(double distance, double slope) {
  if (distance < 1) return ((slope + 2) * distance - (slope + 3)) * distance * distance + 1;
  return distance < 2 ? (((distance - 5) * distance + 8) * distance - 4) * slope : 0;
}

int64_t FloorWithin(double position, int64_t low, int64_t high) {
  return static_cast<int64_t>(
      std::clamp(std::floor(position), static_cast<double>(low), static_cast<double>(high)));
}

// Each function below sets the weights of one output, and returns its inputs.
IndexRange Box(const Filter& filter, int64_t output, int64_t outputs, double& weight) {
  const WindowAxis& axis = filter.window;
  IndexRange padded{axis.InputOf(output, 0),
                    std::min(axis.InputOf(output, axis.taps), axis.length + axis.padding)};
  if (filter.kind == Filter::kArea)
    padded = {output * axis.length / outputs, CeilDiv((output + 1) * axis.length, outputs)};
  const IndexRange inside{std::clamp<int64_t>(padded.begin, 0, axis.length),
                          std::clamp<int64_t>(padded.end, 0, axis.length)};
  const int64_t count = filter.kind == Filter::kPaddedMean ? padded.count() : inside.count();
  weight = filter.kind == Filter::kSum ? 1 : 1 / static_cast<double>(std::max<int64_t>(count, 1));
  return inside;
}

// The position is rounded to float32 as in PyTorch, since that decides which input is nearest.
IndexRange Nearest(const Filter& filter, int64_t output, double& weight) {
  const double shift = filter.step > 0 ? filter.offset / filter.step : 0;
  const double position = (static_cast<double>(output) + shift) * static_cast<float>(filter.step);
  const int64_t input = FloorWithin(position < 0x1p24 ? static_cast<float>(position) : position, 0,
                                    filter.window.length - 1);
  weight = 1;
  return {input, input + 1};
}

// Outside the input, its first and last elements repeat.
IndexRange Interpolating(const Filter& filter, int64_t output, double* weights) {
  const int64_t last = filter.window.length - 1;
  const int radius = filter.kind == Filter::kLinear ? 1 : 2;
  const double position = std::clamp(static_cast<double>(output) * filter.step + filter.offset,
                                     2.0 - 2 * radius, static_cast<double>(last + 2 * radius - 2));
  const auto below = static_cast<int64_t>(std::floor(position));
  const auto inside = [last](int64_t input) { return std::clamp<int64_t>(input, 0, last); };
  const IndexRange inputs{inside(below + 1 - radius), inside(below + radius) + 1};
  for (int64_t input = below + 1 - radius; input <= below + radius; ++input) {
    const double distance = std::fabs(static_cast<double>(input) - position);
    weights[inside(input) - inputs.begin] +=
        radius == 1 ? 1 - distance : CubicWeight(distance, kCubicSlope);
  }
  return inputs;
}

double RadiusOf(const Filter& filter) {
  return std::max(filter.step, 1.0) * (filter.kind == Filter::kLinearAntialiased ? 1 : 2);
}

// When shrinking, the filter widens so that every input counts.
IndexRange Antialiasing(const Filter& filter, int64_t output, double* weights) {
  const double center = static_cast<double>(output) * filter.step + filter.offset;
  const IndexRange inputs{FloorWithin(center - RadiusOf(filter) + 1, 0, filter.window.length),
                          FloorWithin(center + RadiusOf(filter) + 1, 0, filter.window.length)};
  double total = 0;
  for (int64_t k = 0; k < inputs.count(); ++k) {
    const double distance =
        std::fabs(static_cast<double>(inputs.begin + k) - center) / std::max(filter.step, 1.0);
    weights[k] = filter.kind == Filter::kLinearAntialiased
                     ? std::max(1 - distance, 0.0)
                     : CubicWeight(distance, kAntialiasedCubicSlope);
    total += weights[k];
  }
  for (int64_t k = 0; total != 0 && k < inputs.count(); ++k) weights[k] /= total;
  return inputs;
}

}  // namespace

std::optional<Filter::Kind> Filter::KindNamed(std::string_view name) {
  constexpr std::array kNames = {"sum",
                                 "mean",
                                 "padded_mean",
                                 "area",
                                 "nearest",
                                 "linear",
                                 "cubic",
                                 "linear_antialiased",
                                 "cubic_antialiased"};
  const auto* const found = std::ranges::find(kNames, name);
  if (found == kNames.end()) return std::nullopt;
  return static_cast<Kind>(found - kNames.begin());
}

Band BandOf(const Filter& filter, int64_t outputs) {
  Band band;
  if (filter.kind >= Filter::kLinearAntialiased) {
    band.width = FloorWithin(2 * RadiusOf(filter) + 2, 1, filter.window.length);
  } else if (filter.kind >= Filter::kLinear) {
    band.width = filter.kind == Filter::kLinear ? 2 : 4;
  }
  band.weights.resize(outputs * band.width);
  band.inputs.resize(outputs);
  for (int64_t output = 0; output < outputs; ++output) {
    double* const weights = &band.weights[output * band.width];
    band.inputs[output] = filter.kind <= Filter::kArea      ? Box(filter, output, outputs, *weights)
                          : filter.kind == Filter::kNearest ? Nearest(filter, output, *weights)
                          : filter.kind <= Filter::kCubic   ? Interpolating(filter, output, weights)
                                                            : Antialiasing(filter, output, weights);
  }
  return band;
}

std::vector<IndexRange> ReadersOf(const Band& band, int64_t inputs) {
  std::vector<IndexRange> readers(inputs);
  IndexRange outputs;
  for (int64_t input = 0; input < inputs; ++input) {
    while (outputs.end < std::ssize(band.inputs) && band.inputs[outputs.end].begin <= input)
      ++outputs.end;
    while (outputs.begin < outputs.end && band.inputs[outputs.begin].end <= input) ++outputs.begin;
    readers[input] = outputs;
  }
  return readers;
}

}  // namespace oneflow::kernels
