#include "oneflow/core/global/tensor_spec.h"

#include <ostream>

namespace oneflow {

std::ostream& operator<<(std::ostream& out, const TensorSpec& spec) {
  out << spec.dtype << ToString(spec.shape) << " on ";
  if (!spec.layout.has_value()) return out << spec.device;
  return out << spec.layout->placement << " as " << spec.layout->sbp;
}

std::ostream& operator<<(std::ostream& out, const Tensor& tensor) {
  return out << TensorSpec::Of(tensor);
}

}  // namespace oneflow
