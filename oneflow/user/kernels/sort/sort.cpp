#include "oneflow/user/kernels/sort/sort.h"

#include "oneflow/core/common/config.h"
#include "oneflow/user/kernels/elementwise/registry.h"
#include "oneflow/user/kernels/generate/generate.h"

namespace oneflow::kernels {

Maybe<Tensor> ArgSort(const Tensor& input, int64_t count, bool descending) {
  Shape shape = input.shape();
  shape.back() = count;
  Tensor order = JUST(Tensor::Empty(std::move(shape), DType::kInt64, input.device()));
  if (order.numel() == 0) return order;

  const bool is_wide = SizeOf(input.dtype()) == 8;
  const DType key_dtype = is_wide ? DType::kInt64 : DType::kInt32;
  const DType compute = is_wide                  ? input.dtype()
                        : IsFloat(input.dtype()) ? DType::kFloat32
                                                 : key_dtype;
  const Tensor keys = JUST(Tensor::Empty(input.shape(), key_dtype, input.device()));
  const Tensor flip = JUST(Tensor::Empty({}, key_dtype, Device::Cpu()));
  JUST(Fill(descending ? -1 : 0, flip));
  JUST(Map(map::kSortKey, compute, {&keys, &input, &flip}));
  if constexpr (kWithCuda) {
    if (input.device().is_cuda()) {
      JUST(detail::SortKeysOnCuda(keys, order));
      return order;
    }
  }
  JUST(detail::SortKeysOnCpu(keys, order));
  return order;
}

}  // namespace oneflow::kernels
