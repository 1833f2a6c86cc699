// Each block counts in its shared memory, since atomics on a few words of global memory would run
// one after another.
#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/cuda/kernel.cuh"
#include "oneflow/user/kernels/index/histogram.h"

namespace oneflow::kernels {
namespace {

// A block takes this many elements, against which its own set of bins costs little.
constexpr int kCountedPerBlock = 1 << 13;

__global__ void __launch_bounds__(cuda::kBlockSize)
    CountKernel(const int64_t* index, int64_t size, unsigned long long* totals, unsigned bins) {
  auto* const counts = static_cast<unsigned*>(cuda::DynamicSharedMemory());
  for (int64_t first = int64_t{blockIdx.x} * kCountedPerBlock; first < size;
       first += int64_t{gridDim.x} * kCountedPerBlock) {
    for (unsigned bin = threadIdx.x; bin < bins; bin += cuda::kBlockSize) counts[bin] = 0;
    __syncthreads();
    OF_UNROLL
    for (int i = 0; i < kCountedPerBlock; i += cuda::kBlockSize) {
      const int64_t position = first + i + threadIdx.x;
      const uint64_t bin = position < size ? cuda::LoadElement<uint64_t>(index + position) : bins;
      if (bin < bins) atomicAdd(counts + bin, 1U);
    }
    __syncthreads();
    for (unsigned bin = threadIdx.x; bin < bins; bin += cuda::kBlockSize) {
      if (counts[bin] > 0) atomicAdd(totals + bin, static_cast<unsigned long long>(counts[bin]));
    }
  }
}

}  // namespace

Maybe<void> detail::CountOnChip(const Tensor& index, const Tensor& bins) {
  const auto count = static_cast<unsigned>(bins.numel());
  return cuda::Launch(index.device().index(), CountKernel,
                      cuda::LaunchShape{CeilDiv(index.numel(), kCountedPerBlock), cuda::kBlockSize,
                                        static_cast<int>(count * sizeof(unsigned))},
                      index.data<const int64_t>(), index.numel(), bins.data<unsigned long long>(),
                      count);
}

}  // namespace oneflow::kernels
