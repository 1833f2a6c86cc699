// Inputs and GoogleMock matchers for tests of functors.
// This header is public: see docs/reference/cpp-api.md.

#ifndef FUNCTIONAL_TESTING_TENSOR_MATCHERS_H_
#define FUNCTIONAL_TESTING_TENSOR_MATCHERS_H_

#include <vector>

#include "functional/functional.h"
#include "oneflow/core/common/maybe_matchers.h"
#include "oneflow/core/device/cuda/runtime.h"

namespace oneflow {

// The CPU, and a GPU if there is one.
inline std::vector<Device> TestDevices() {
  if (!cuda::DeviceCount().IsOk()) return {Device::Cpu()};
  return {Device::Cpu(), Device::Cuda(0).value()};
}

// 0, 1, 2, ... as float32.
inline Tensor Iota(const Shape& shape, Device device = Device::Cpu()) {
  const Tensor flat =
      functional::ArangeFromZero(CountElements(shape).value(), DType::kFloat32, device).value();
  return functional::Reshape(flat, shape).value();
}

inline std::vector<double> ValuesOf(const Tensor& tensor) {
  const Tensor doubles =
      functional::Contiguous(functional::To(tensor, Device::Cpu(), DType::kFloat64).value())
          .value();
  return {doubles.data<double>(), doubles.data<double>() + doubles.numel()};
}

inline auto HasValues(const std::vector<int64_t>& shape, const std::vector<double>& values) {
  return ::testing::AllOf(::testing::Property(&Tensor::shape, ::testing::ElementsAreArray(shape)),
                          ::testing::ResultOf(ValuesOf, values));
}

inline auto IsTensor(const std::vector<int64_t>& shape, const std::vector<double>& values) {
  return Holds(HasValues(shape, values));
}

}  // namespace oneflow

#endif  // FUNCTIONAL_TESTING_TENSOR_MATCHERS_H_
