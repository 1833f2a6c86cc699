// TensorSpec, which describes a tensor without keeping its memory alive.

#ifndef ONEFLOW_CORE_GLOBAL_TENSOR_SPEC_H_
#define ONEFLOW_CORE_GLOBAL_TENSOR_SPEC_H_

#include <optional>

#include "oneflow/core/global/state.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow {

// A tensor's metadata, apart from its strides.
struct TensorSpec {
  static TensorSpec Of(const Tensor& tensor) {
    return {tensor.shape(), tensor.dtype(), tensor.device(),
            tensor.is_global() ? std::optional(tensor.global().layout) : std::nullopt};
  }

  int ndim() const { return static_cast<int>(shape.size()); }
  std::optional<Placement> placement() const {
    return layout.has_value() ? std::optional(layout->placement) : std::nullopt;
  }

  bool operator==(const TensorSpec&) const = default;

  Shape shape;
  DType dtype;
  Device device;
  std::optional<Layout> layout;  // Set only for a global tensor.
};

// Prints, for example, "float32[2, 3] on cpu".
std::ostream& operator<<(std::ostream& out, const TensorSpec& spec);

}  // namespace oneflow

#endif  // ONEFLOW_CORE_GLOBAL_TENSOR_SPEC_H_
