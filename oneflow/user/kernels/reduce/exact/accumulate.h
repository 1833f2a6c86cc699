// Adds the inputs of chosen results of a reduction into long accumulators, on any device.

#ifndef ONEFLOW_USER_KERNELS_REDUCE_EXACT_ACCUMULATE_H_
#define ONEFLOW_USER_KERNELS_REDUCE_EXACT_ACCUMULATE_H_

#include "oneflow/core/common/dims.h"
#include "oneflow/core/common/maybe.h"
#include "oneflow/core/device/kernel_assert.h"
#include "oneflow/core/tensor/tensor.h"
#include "oneflow/user/kernels/iteration/axes.h"
#include "oneflow/user/kernels/reduce/exact/long_accumulator.h"

namespace oneflow::kernels {

// Returns a contiguous int64 tensor on the input's device, with the words of one LongAccumulator in
// each row: the sum over `dims` for each of `results`, which are row-major indices of the other
// dimensions. Requires a floating-point input, and at least one result.
Maybe<Tensor> Accumulate(const Tensor& input, DimSet dims, Int64List results);

namespace detail {

// The body of the CUDA kernel. Each position takes one segment of one result: every `segments`th
// element. Adjacent positions read adjacent elements, and their accumulators are interleaved.
template <typename T>
struct AccumulateSegment {
  OF_HOST_DEVICE void operator()(int64_t position, const KernelContext& /*context*/) const {
    const LongAccumulator<T> sum(words + position, results * segments);
    for (int word = 0; word < LongAccumulator<T>::kWords; ++word)
      words[word * results * segments + position] = 0;
    const int64_t result = by_rows ? position / segments : position % results;
    const int64_t segment = by_rows ? position % segments : position / results;
    for (int64_t i = segment; i < count; i += segments)
      sum.Add(*reinterpret_cast<const T*>(input + offsets[result] + reduced.At(i)[0]));
    sum.Carry();
  }

  const std::byte* input;
  const int64_t* offsets;  // Of each result's first element, in bytes.
  int64_t results;
  int64_t segments;
  int64_t count;  // The number of elements for each result.
  bool by_rows;
  int64_t* words;
  FixedAxes<1> reduced;
};

}  // namespace detail
}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_REDUCE_EXACT_ACCUMULATE_H_
