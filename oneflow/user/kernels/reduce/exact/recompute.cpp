#include "oneflow/user/kernels/reduce/exact/recompute.h"

#include <vector>

#include "oneflow/core/device/cpu/thread_pool.h"
#include "oneflow/core/device/cuda/runtime.h"
#include "oneflow/user/kernels/copy/copy.h"
#include "oneflow/user/kernels/reduce/exact/accumulate.h"
#include "oneflow/user/kernels/reduce/exact/undecided.h"

namespace oneflow::kernels {
namespace {

// Results are recomputed in batches of this many, which bounds the memory for their accumulators.
constexpr size_t kResultsPerBatch = 4096;
// Rounding one word of an accumulator takes about as long as reading this many bytes.
constexpr int64_t kWorkPerWord = 64;

// Requires a contiguous tensor. It does not raise the faults of deferred checks, which only some of
// the ranks in a collective may have.
Maybe<Tensor> OnHost(const Tensor& tensor) {
  if (tensor.device().is_cpu()) return tensor;
  Tensor copy = JUST(Tensor::Empty(tensor.shape(), tensor.dtype(), Device::Cpu()));
  JUST(cuda::Download(copy.data(), tensor.data(), tensor.device(),
                      tensor.numel() * SizeOf(tensor.dtype())));
  return copy;
}

template <typename T>
Maybe<bool> HasUndecided(const Tensor& output) {
  using Bits = SignedOfSize<sizeof(T)>;
  Tensor most = JUST(output.View({output.numel()}, {1}, kDTypeOf<Bits>));
  if (output.numel() > 1) {
    const Tensor all = most;
    most = JUST(Tensor::Empty({}, all.dtype(), all.device()));
    JUST(Reduce({Reduction::kMax, all, DimSet(1), {&most, nullptr}}));
  }
  const Tensor read = JUST(OnHost(most));
  return *read.data<Bits>() == kUndecidedBits<T>;
}

// Recomputes the elements `results` of `output`, which is in host memory.
template <typename T>
Maybe<void> RecomputeBatch(const ReduceCall& call, const OtherShards* others, Int64List results,
                           const Tensor& output) {
  constexpr int kWords = LongAccumulator<T>::kWords;
  Tensor words = JUST(Accumulate(call.input, call.dims, results));
  if (others != nullptr) words = JUST(others->add_across_ranks(words));
  words = JUST(OnHost(words));
  const int64_t count =
      others != nullptr ? others->whole_count : call.input.numel() / output.numel();
  const bool is_mean = call.outputs[0] == nullptr;
  const bool skips_nans = call.reduction == Reduction::kExactNanSum;
  return cpu::InterruptibleFor(
      std::ssize(results), kWords * kWorkPerWord, [&](int64_t begin, int64_t end) {
        for (int64_t j = begin; j < end; ++j) {
          const LongAccumulator<T> sum(words.data<int64_t>() + j * kWords);
          output.data<T>()[results[j]] =
              ElementCast<T>(sum.nans() > 0 && !skips_nans
                                 ? std::numeric_limits<double>::quiet_NaN()
                                 : sum.RoundedQuotient(is_mean ? count - sum.nans() : 1));
        }
      });
}

template <typename T>
Maybe<void> RecomputeAs(const ReduceCall& call, const OtherShards* others, const Tensor& output) {
  if (output.numel() == 0 || !JUST(HasUndecided<T>(output))) return Ok();
  const Tensor host = JUST(OnHost(output));
  std::vector<int64_t> batch;
  for (int64_t i = 0; i < host.numel(); ++i) {
    if (std::bit_cast<SignedOfSize<sizeof(T)>>(host.data<T>()[i]) == kUndecidedBits<T>)
      batch.push_back(i);
    if (batch.size() == kResultsPerBatch || (i + 1 == host.numel() && !batch.empty())) {
      JUST(RecomputeBatch<T>(call, others, batch, host));
      batch.clear();
    }
  }
  return host.IsSameAs(output) ? Ok() : Copy(host, output);
}

}  // namespace

Maybe<void> RecomputeUndecided(const ReduceCall& call, const OtherShards* others) {
  const Tensor& output = *call.outputs[call.outputs[0] != nullptr ? 0 : 1];
  return VisitDType(output.dtype(), [&]<typename T>() -> Maybe<void> {
    if constexpr (FloatElement<T>) return RecomputeAs<T>(call, others, output);
    return Ok();
  });
}

}  // namespace oneflow::kernels
