#include "oneflow/user/kernels/index/histogram.h"

#include "oneflow/core/common/config.h"
#include "oneflow/core/device/blocking_region.h"
#include "oneflow/core/device/cpu/thread_pool.h"
#include "oneflow/user/kernels/copy/copy.h"
#include "oneflow/user/kernels/generate/generate.h"
#include "oneflow/user/kernels/index/index.h"

namespace oneflow::kernels {
namespace {

// The inputs are widened this many elements at a time, which stay in the L1 cache.
constexpr int64_t kCountedAtOnce = 1024;

template <typename Bin>
Maybe<void> AddToBinsOnCpu(const Tensor& input, const std::optional<Tensor>& weights,
                           const Tensor& bins) {
  int64_t indices[kCountedAtOnce];
  Bin terms[kCountedAtOnce];
  std::ranges::fill(terms, 1);
  Bin* const totals = bins.data<Bin>();
  const auto size = static_cast<uint64_t>(bins.numel());
  const BlockingRegion region(input.numel() >= cpu::kBlockingWork / 16);
  cpu::Interruption interruption;
  for (int64_t first = 0; first < input.numel(); first += kCountedAtOnce) {
    if (first / kCountedAtOnce % 1024 == 1023 && interruption.ShouldStop()) break;
    const int64_t count = std::min(kCountedAtOnce, input.numel() - first);
    const auto load = [&]<typename T>(const Tensor& vector, T* dense) {
      const Block whole{vector.data(), vector.dtype(), 0,
                        vector.strides()[0] * SizeOf(vector.dtype())};
      CopyBlock(whole.At(0, first), Block::Dense(dense, kDTypeOf<T>, count), 1, count);
    };
    load(input, indices);
    if (weights.has_value()) load(*weights, terms);
    for (int64_t i = 0; i < count; ++i) {
      // Another thread may have changed the input since it was checked.
      if (static_cast<uint64_t>(indices[i]) < size) totals[indices[i]] += terms[i];
    }
  }
  return std::move(interruption).Outcome();
}

}  // namespace

Maybe<void> AddToBins(const Tensor& input, const std::optional<Tensor>& weights,
                      const Tensor& bins) {
  if (input.device().is_cpu())
    return (weights.has_value() ? AddToBinsOnCpu<double> : AddToBinsOnCpu<int64_t>)(input, weights,
                                                                                    bins);
  Tensor index = input;
  if (input.dtype() != DType::kInt64 || !input.is_contiguous()) {
    index = JUST(Tensor::Empty(input.shape(), DType::kInt64, input.device()));
    JUST(Copy(input, index));
  }
  if constexpr (kWithCuda) {
    if (!weights.has_value() && bins.numel() <= detail::kMaxBinsOnChip)
      return detail::CountOnChip(index, bins);
  }
  const Tensor terms = JUST(
      Tensor::Empty(weights.has_value() ? input.shape() : Shape(), bins.dtype(), input.device()));
  JUST(weights.has_value() ? Copy(*weights, terms) : Fill(1, terms));
  return Put(bins,
             {.shape = input.shape(),
              .dims = {Selection::kNone},
              .lookups = {{index, 0, 0}},
              .is_trusted = true},
             terms, PutMode::kAdd);
}

}  // namespace oneflow::kernels
