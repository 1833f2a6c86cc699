// Loop nests over several strided operands, for any device, in the role of PyTorch's
// TensorIterator. An Axis is one loop, and Axes is a nest of them.

#ifndef ONEFLOW_USER_KERNELS_ITERATION_AXES_H_
#define ONEFLOW_USER_KERNELS_ITERATION_AXES_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>

#include "oneflow/core/common/host_device.h"
#include "oneflow/core/common/shape.h"

namespace oneflow::kernels {

// One loop: its trip count, and each operand's stride.
template <int kOperands>
struct Axis {
  int64_t size = 1;
  std::array<int64_t, kOperands> strides{};
};

// The innermost loop comes first.
template <int kOperands>
using Axes = PerDim<Axis<kOperands>>;

// A sort key that orders axes by the magnitude of the first operand's stride. A stride of 0 sorts
// last, so that a broadcast axis is never the inner loop.
template <int kOperands>
uint64_t Spacing(const Axis<kOperands>& axis) {
  return static_cast<uint64_t>(std::abs(axis.strides[0])) - 1;
}

// Coalesces adjacent axes wherever all operands can walk them with a single stride. At least one
// axis remains. Requires that no axis has size 1.
template <int kOperands>
void JoinNeighbors(Axes<kOperands>& axes) {
  if (axes.empty()) axes.emplace_back();
  size_t last = 0;
  for (size_t i = 1; i < axes.size(); ++i) {
    bool continues = true;
    for (int k = 0; k < kOperands; ++k) {
      continues = continues && axes[i].strides[k] == axes[last].strides[k] * axes[last].size;
    }
    if (continues) {
      axes[last].size *= axes[i].size;
    } else {
      axes[++last] = axes[i];
    }
  }
  axes.resize(last + 1);
}

// Sorts the axes by Spacing, and then coalesces them.
template <int kOperands>
void Simplify(Axes<kOperands>& axes) {
  // An insertion sort: stable, and without allocation.
  for (size_t i = 1; i < axes.size(); ++i) {
    for (size_t j = i; j > 0 && Spacing(axes[j]) < Spacing(axes[j - 1]); --j) {
      std::swap(axes[j], axes[j - 1]);
    }
  }
  JoinNeighbors(axes);
}

template <int kOperands>
int64_t CountSteps(const Axes<kOperands>& axes) {
  int64_t count = 1;
  for (const auto& axis : axes) count *= axis.size;
  return count;
}

// Returns each operand's offset at the flat iteration `index` of the nest. Requires count >= 1.
template <int kOperands>
OF_HOST_DEVICE std::array<int64_t, kOperands> OffsetsAt(const Axis<kOperands>* axes, int count,
                                                        int64_t index) {
  std::array<int64_t, kOperands> offsets{};
  int d = 0;
  for (; d + 1 < count; ++d) {
    const int64_t outer = index / axes[d].size;
    const int64_t step = index - outer * axes[d].size;
    for (int k = 0; k < kOperands; ++k) offsets[k] += step * axes[d].strides[k];
    index = outer;
  }
  for (int k = 0; k < kOperands; ++k) offsets[k] += index * axes[d].strides[k];
  return offsets;
}

template <int kOperands>
std::array<int64_t, kOperands> OffsetsAt(const Axes<kOperands>& axes, int64_t index) {
  return OffsetsAt(axes.data(), static_cast<int>(axes.size()), index);
}

// Returns the axis that steps over `axis` in chunks of `length`. The last chunk may be shorter.
template <int kOperands>
Axis<kOperands> Pieces(Axis<kOperands> axis, int64_t length) {
  if (axis.size <= length) return {};
  axis.size = (axis.size - 1) / length + 1;
  for (int64_t& stride : axis.strides) stride *= length;
  return axis;
}

// A fixed-size copy of Axes, which can be passed to a CUDA kernel as a parameter.
template <int kOperands>
struct FixedAxes {
  explicit FixedAxes(const Axes<kOperands>& from) : count(static_cast<int>(from.size())) {
    std::copy(from.begin(), from.end(), axes);
  }

  OF_HOST_DEVICE std::array<int64_t, kOperands> At(int64_t index) const {
    return OffsetsAt(axes, count, index);
  }

  int count;
  Axis<kOperands> axes[kMaxDims];
};

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_ITERATION_AXES_H_
