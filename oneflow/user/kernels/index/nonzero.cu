// A warp counts the true elements of one chunk of the mask. A scan of the counts then tells each
// warp where its positions go.
#include "oneflow/core/device/cuda/runtime.h"
#include "oneflow/user/kernels/index/nonzero.h"
#include "oneflow/user/kernels/iteration/positions.cuh"
#include "oneflow/user/kernels/scan/scan.h"

namespace oneflow::kernels {
namespace {

constexpr int kFlagsPerThread = 32;
constexpr int kFlagsPerWarp = kFlagsPerThread * cuda::kWarpSize;

// If `output` is null, writes each chunk's count to `counts`. Otherwise those have been scanned.
__global__ void __launch_bounds__(cuda::kBlockSize)
    NonzeroKernel(const uint8_t* mask, int64_t size, int64_t* counts, int64_t* output) {
  const unsigned lane = threadIdx.x % cuda::kWarpSize;
  for (int64_t chunk = cuda::GridThreadIndex() / cuda::kWarpSize; chunk * kFlagsPerWarp < size;
       chunk += cuda::GridThreadCount() / cuda::kWarpSize) {
    const int64_t first = chunk * kFlagsPerWarp + lane;
    uint8_t flags[kFlagsPerThread];
    OF_UNROLL
    for (int i = 0; i < kFlagsPerThread; ++i)
      flags[i] = first + i * cuda::kWarpSize < size ? __ldg(mask + first + i * cuda::kWarpSize) : 0;
    int64_t next = output != nullptr && chunk > 0 ? counts[chunk - 1] : 0;
    // The counts bound the writes, even if another stream has changed the mask.
    const int64_t end = output != nullptr ? counts[chunk] : 0;
    OF_UNROLL
    for (int i = 0; i < kFlagsPerThread; ++i) {
      const unsigned set = __ballot_sync(0xFFFFFFFFU, flags[i] != 0);
      const int64_t own = next + __popc(set & ((1U << lane) - 1));
      if (flags[i] != 0 && own < end) output[own] = first + i * cuda::kWarpSize;
      next += __popc(set);
    }
    for (next += lane; next < end; next += cuda::kWarpSize) output[next] = 0;
    if (output == nullptr && lane == 0) counts[chunk] = next;
  }
}

}  // namespace

Maybe<Tensor> detail::FlatNonzeroOnCuda(const Tensor& mask) {
  const int64_t chunks = CeilDiv(mask.numel(), kFlagsPerWarp);
  const Tensor counts = JUST(Tensor::Empty({chunks}, DType::kInt64, mask.device()));
  const auto launch = [&](int64_t* output) {
    return cuda::Launch(mask.device().index(), NonzeroKernel,
                        CeilDiv(chunks, cuda::kBlockSize / cuda::kWarpSize),
                        mask.data<const uint8_t>(), mask.numel(), counts.data<int64_t>(), output);
  };
  JUST(launch(nullptr));
  if (chunks > 1) JUST(Scan(ScanOp::kSum, counts, 0, counts));
  int64_t total = 0;
  JUST(cuda::CopyBytes(&total, Device::Cpu(), counts.data<int64_t>() + chunks - 1, mask.device(),
                       sizeof(total)));
  Tensor output = JUST(Tensor::Empty({total}, DType::kInt64, mask.device()));
  if (total > 0) JUST(launch(output.data<int64_t>()));
  return output;
}

OF_INSTANTIATE_ON_CUDA(detail::UnravelOne);

}  // namespace oneflow::kernels
