#include "functional/convert.yaml.h"
#include "functional/example.yaml.h"
#include "oneflow/core/device/kernel_checks.h"
#include "oneflow/user/kernels/example/gather.h"
#include "oneflow/user/kernels/iteration/positions.h"

namespace oneflow::functional::impl {

Maybe<Tensor> ExampleGather(const Tensor& input, const Tensor& index) {
  const Device device = input.device();
  const Tensor values = JUST(functional::Contiguous(JUST(functional::ToFloat32(input))));
  const Tensor indices =
      JUST(functional::Contiguous(JUST(functional::To(index, device, DType::kInt64))));
  Tensor output = JUST(Tensor::Empty(index.shape(), DType::kFloat32, device));
  const kernels::ExampleGather body{values.data<float>(), values.numel(), indices.data<int64_t>(),
                                    output.data<float>()};
  const auto launch = [&](FaultSink sink) {
    return kernels::ForEachPosition(device, output.numel(), body, sink);
  };
  JUST_MSG(RunChecked(device, launch), Named("index", ""));
  return output;
}

}  // namespace oneflow::functional::impl
