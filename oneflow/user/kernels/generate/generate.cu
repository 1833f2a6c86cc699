#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/cuda/kernel.cuh"
#include "oneflow/user/kernels/generate/categories.h"
#include "oneflow/user/kernels/generate/generate.h"
#include "oneflow/user/kernels/iteration/positions.cuh"

namespace oneflow::kernels {
namespace {

constexpr int64_t kPairsPerThread = 4;

template <typename S, typename T>
__global__ void GenerateKernel(S sequence, T* data, int64_t count) {
  for (int64_t pair = cuda::GridThreadIndex(); 2 * pair < count; pair += cuda::GridThreadCount()) {
    StorePair(PairAt<T>(sequence, pair), pair, data, count);
  }
}

template <typename S, typename T>
__global__ void GenerateRunsKernel(S sequence, TermRuns runs, T* data, int64_t positions) {
  for (int64_t at = cuda::GridThreadIndex(); at < positions; at += cuda::GridThreadCount())
    detail::StorePairOfRun(sequence, runs, at, data);
}

}  // namespace

Maybe<void> detail::GenerateOnCuda(const Sequence& sequence, const Tensor& output) {
  return VisitSequence(sequence, output, [&]<typename S, typename T>(const S& typed, T* data) {
    return cuda::Launch(output.device().index(), GenerateKernel<S, T>,
                        CeilDiv(output.numel(), 2 * kPairsPerThread * cuda::kBlockSize), typed,
                        data, output.numel());
  });
}

Maybe<void> detail::GenerateRunsOnCuda(const Sequence& sequence, TermRuns runs,
                                       const Tensor& output) {
  const int64_t positions = output.numel() / runs.length * PairsPerRun(runs);
  return VisitSequence(
      sequence, output, [&]<typename S, typename T>(const S& typed, T* data) -> Maybe<void> {
        if constexpr (HasRuns<S>) {
          return cuda::Launch(output.device().index(), GenerateRunsKernel<S, T>,
                              CeilDiv(positions, kPairsPerThread * cuda::kBlockSize), typed, runs,
                              data, positions);
        } else {
          RETURN_ERROR() << "this distribution cannot make a part of a tensor";
        }
      });
}

OF_INSTANTIATE_ON_CUDA(DrawCategories);

}  // namespace oneflow::kernels
