// Kernels that fill a tensor without reading an input: constants, ranges and random numbers.

#ifndef ONEFLOW_USER_KERNELS_GENERATE_GENERATE_H_
#define ONEFLOW_USER_KERNELS_GENERATE_GENERATE_H_

#include <cstdint>
#include <variant>

#include "oneflow/core/common/maybe.h"
#include "oneflow/core/common/scalar.h"
#include "oneflow/core/tensor/tensor.h"
#include "oneflow/user/kernels/generate/sequences.h"

namespace oneflow::kernels {

// Writes the first terms of `sequence` to `output` in memory order. Requires a dense output.
Maybe<void> Generate(const Sequence& sequence, const Tensor& output);

// The terms of a sequence that one shard of a row-major tensor holds: runs of `length` terms, of
// which the first starts at term `first`, and each later one `stride` terms after the last.
struct TermRuns {
  int64_t first;
  int64_t length;
  int64_t stride;
};

// Like Generate, for those terms of a Uniform, UniformInteger or Normal sequence.
Maybe<void> GenerateRuns(const Sequence& sequence, TermRuns runs, const Tensor& output);

// Writes `value` to every element of `output`, whatever its strides.
Maybe<void> Fill(const Scalar& value, const Tensor& output);

namespace detail {

Maybe<void> GenerateOnCuda(const Sequence& sequence, const Tensor& output);
Maybe<void> GenerateRunsOnCuda(const Sequence& sequence, TermRuns runs, const Tensor& output);

template <typename S>
concept HasRuns =
    std::same_as<S, Uniform> || std::same_as<S, UniformInteger> || std::same_as<S, Normal>;

// Returns the most pairs of terms that one run touches.
OF_HOST_DEVICE int64_t PairsPerRun(TermRuns runs) { return runs.length / 2 + 1; }

// Stores those terms of one pair that are in their run. Each run has PairsPerRun positions.
template <typename S, typename T>
OF_HOST_DEVICE void StorePairOfRun(const S& sequence, TermRuns runs, int64_t position, T* data) {
  const int64_t run = position / PairsPerRun(runs);
  const int64_t start = runs.first + run * runs.stride;
  const int64_t pair = start / 2 + position - run * PairsPerRun(runs);
  const int64_t at = 2 * pair - start;
  if (at >= runs.length) return;
  const Pair<T> values = PairAt<T>(sequence, pair);
  if (at >= 0) data[run * runs.length + at] = values[0];
  if (at + 1 < runs.length) data[run * runs.length + at + 1] = values[1];
}

// Calls `visitor(sequence, data)` with the sequence's concrete type and a typed output pointer.
template <typename Visitor>
Maybe<void> VisitSequence(const Sequence& sequence, const Tensor& output, const Visitor& visitor) {
  const auto visit = [&]<typename S>(const S& typed) {
    return VisitDType(output.dtype(), [&]<typename T>() -> Maybe<void> {
      if constexpr (Makes<S, T>) {
        return visitor(typed, output.data<T>());
      } else {
        RETURN_ERROR() << Error::NotImplementedError()
                       << "this distribution needs a floating-point dtype, but got "
                       << output.dtype();
      }
    });
  };
  return std::visit(visit, sequence);
}

}  // namespace detail
}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_GENERATE_GENERATE_H_
