#include "oneflow/user/kernels/sort/sort.h"

#include "oneflow/core/common/config.h"
#include "oneflow/user/kernels/elementwise/registry.h"
#include "oneflow/user/kernels/generate/generate.h"
#include "oneflow/user/kernels/iteration/broadcast.h"
#include "oneflow/user/kernels/iteration/positions.h"

namespace oneflow::kernels {
namespace {

// The CPU sorts the lines in batches of about this many elements, to bound the keys' memory.
constexpr int64_t kKeysAtOnce = 1 << 19;

Maybe<Tensor> KeysOf(const Tensor& input, bool descending) {
  const DType compute = SizeOf(input.dtype()) >= 4 || IsFloat(input.dtype())
                            ? ComputeDTypeOf(input.dtype())
                            : DType::kInt32;
  const DType key_dtype = SizeOf(compute) == 8 ? DType::kInt64 : DType::kInt32;
  Tensor keys = JUST(Tensor::Empty(input.shape(), key_dtype, input.device()));
  const Tensor flip = JUST(Tensor::Empty({}, key_dtype, Device::Cpu()));
  JUST(Fill(descending ? -1 : 0, flip));
  JUST(Map(map::kSortKey, compute, {&keys, &input, &flip}));
  return keys;
}

Maybe<void> SortInto(const Tensor& input, bool descending, const Tensor& order) {
  const Tensor keys = JUST(KeysOf(input, descending));
  if constexpr (kWithCuda) {
    if (input.device().is_cuda()) return detail::SortKeysOnCuda(keys, order);
  }
  return detail::SortKeysOnCpu(keys, order);
}

}  // namespace

Maybe<Tensor> ArgSort(const Tensor& input, int64_t count, bool descending) {
  Shape shape = input.shape();
  shape.back() = count;
  Tensor order = JUST(Tensor::Empty(std::move(shape), DType::kInt64, input.device()));
  if (order.numel() == 0) return order;

  const int64_t rows = input.shape()[0];
  const int64_t batch = input.ndim() == 1 || input.device().is_cuda()
                            ? rows
                            : std::max<int64_t>(kKeysAtOnce / (input.numel() / rows),
                                                cpu::ThreadsFor(cpu::TotalWork(input.numel(), 8)));
  if (batch >= rows) {
    JUST(SortInto(input, descending, order));
    return order;
  }
  cpu::Interruption interruption;
  for (int64_t start = 0; start < rows; start += batch) {
    const int64_t size = std::min(batch, rows - start);
    JUST(SortInto(JUST(RowsOf(input, start, size)), descending, JUST(RowsOf(order, start, size))));
    if (interruption.ShouldStop()) break;
  }
  JUST(std::move(interruption).Outcome());
  return order;
}

Maybe<Tensor> ArgSortWithin(const Tensor& keys, [[maybe_unused]] KeyRange range) {
  if constexpr (kWithCuda) {
    if (keys.device().is_cuda()) {
      Tensor order = JUST(Tensor::Empty(keys.shape(), DType::kInt64, keys.device()));
      JUST(detail::SortKeysOnCuda(keys, order, range));
      return order;
    }
  }
  return ArgSort(keys, keys.numel(), /*descending=*/false);
}

Maybe<Tensor> SelectRanksOnCuda(const Tensor& input, const Tensor& ranks) {
  Tensor positions = JUST(Tensor::Empty(ranks.shape(), DType::kInt64, input.device()));
  if constexpr (kWithCuda) {
    const Tensor keys = JUST(KeysOf(input, /*descending=*/false));
    for (int64_t k = 0; k < ranks.shape()[0]; ++k)
      JUST(
          detail::SelectRankOnCuda(keys, JUST(RowsOf(ranks, k, 1)), JUST(RowsOf(positions, k, 1))));
  }
  return positions;
}

}  // namespace oneflow::kernels
