#include "oneflow/user/kernels/windows/resample.h"

#include "oneflow/user/kernels/copy/copy.h"
#include "oneflow/user/kernels/iteration/positions.h"
#include "oneflow/user/kernels/simd/vectorized.h"

namespace oneflow::kernels {
namespace {

// The CPU filters this many lines at once, with their totals in registers.
constexpr int64_t kResampledLines = 16;

// Returns the items as a tensor of 64-bit words on `device`. On the CPU, it borrows their memory.
template <typename Item>
Maybe<Tensor> TableOn(Device device, std::vector<Item>& items) {
  const Shape shape = {std::ssize(items) * static_cast<int64_t>(sizeof(Item) / 8)};
  Tensor host = JUST(Tensor::Borrow(
      {items.data(), DType::kInt64, Device(), shape, {1}, Access::kWritable, nullptr}));
  if (device.is_cpu()) return host;
  Tensor copy = JUST(Tensor::Empty(shape, DType::kInt64, device));
  JUST(Copy(host, copy));
  return copy;
}

// Computes element `to` of kResampledLines lines, which are `source_step` and `target_step` apart.
template <typename T>
void ResampleLines(const detail::ResampleElement<T>& call, int64_t to, const T* source,
                   int64_t source_step, T* target, int64_t target_step) {
  double totals[kResampledLines] = {};
  for (int64_t from = call.terms[to].begin; from < call.terms[to].end; ++from) {
    const double weight = call.WeightOf(to, from);
    const T* const elements = source + from * call.inner;
#pragma GCC unroll 1
    for (int64_t j = 0; j < kResampledLines; ++j) totals[j] += weight * elements[j * source_step];
  }
  for (int64_t j = 0; j < kResampledLines; ++j)
    target[to * call.inner + j * target_step] = static_cast<T>(totals[j]);
}

// For lines that are side by side in memory. The last group overlaps the one before it.
template <typename T>
void ResampleSlices(const detail::ResampleElement<T> call, int64_t begin, int64_t end) {
  for (int64_t slice = begin, block = begin / call.target_length, to = begin % call.target_length;
       slice < end; ++slice) {
    for (int64_t next = 0; next < call.inner; next += kResampledLines) {
      const int64_t first = std::min(next, call.inner - kResampledLines);
      ResampleLines(call, to, call.source + block * call.source_length * call.inner + first, 1,
                    call.target + block * call.target_length * call.inner + first, 1);
    }
    if (++to < call.target_length) continue;
    to = 0;
    ++block;
  }
}

// For lines of different blocks. The items are slices of groups of kResampledLines blocks.
template <typename T>
void ResampleAcrossBlocks(const detail::ResampleElement<T> call, int64_t blocks, int64_t begin,
                          int64_t end) {
  const int64_t source_step = call.source_length * call.inner;
  const int64_t target_step = call.target_length * call.inner;
  for (int64_t item = begin, block = begin / call.target_length * kResampledLines,
               to = begin % call.target_length;
       item < end; ++item) {
    for (int64_t line = 0; line < call.inner; ++line) {
      const T* const source = call.source + block * source_step + line;
      T* const target = call.target + block * target_step + line;
      if (block + kResampledLines <= blocks) {
        ResampleLines(call, to, source, source_step, target, target_step);
        continue;
      }
      for (int64_t j = 0; j < blocks - block; ++j)
        target[j * target_step + to * call.inner] = call.Filtered(source + j * source_step, to);
    }
    if (++to < call.target_length) continue;
    to = 0;
    block += kResampledLines;
  }
}

template <typename T>
Maybe<void> ResampleAs(const Tensor& source, int dim, const Filter& filter, bool is_transposed,
                       const Tensor& target) {
  const int64_t source_length = source.shape()[dim];
  const int64_t target_length = target.shape()[dim];
  Band band = BandOf(filter, is_transposed ? source_length : target_length);
  std::vector<IndexRange> readers = ReadersOf(band, is_transposed ? target_length : 0);
  const std::vector<IndexRange>& terms = is_transposed ? readers : band.inputs;
  const Device device = source.device();
  const Tensor inputs = JUST(TableOn(device, band.inputs));
  const Tensor weights = JUST(TableOn(device, band.weights));
  const Tensor ranges = is_transposed ? JUST(TableOn(device, readers)) : inputs;
  const detail::ResampleElement<T> call{source.data<T>(),
                                        target.data<T>(),
                                        source_length,
                                        target_length,
                                        ContiguousStrides(source.shape())[dim],
                                        inputs.data<IndexRange>(),
                                        weights.data<double>(),
                                        band.width,
                                        ranges.data<IndexRange>(),
                                        is_transposed};
  if constexpr (kWithCuda) {
    if (device.is_cuda()) return ForEachPositionOnCuda(device.index(), target.numel(), call, {});
  }
  const int64_t blocks = target.numel() / call.inner / target_length;
  const int64_t work = cpu::TotalWork(terms[terms.size() / 2].count() + 1, 8 * call.inner);
  if (call.inner >= kResampledLines) {
    return cpu::InterruptibleFor(blocks * target_length, work, [&](int64_t begin, int64_t end) {
      RunVectorized([&] { ResampleSlices(call, begin, end); });
    });
  }
  return cpu::InterruptibleFor(
      CeilDiv(blocks, kResampledLines) * target_length, cpu::TotalWork(work, kResampledLines),
      [&](int64_t begin, int64_t end) {
        RunVectorized([&] { ResampleAcrossBlocks(call, blocks, begin, end); });
      });
}

}  // namespace

Maybe<void> Resample(const Tensor& source, int dim, const Filter& filter, bool is_transposed,
                     const Tensor& target) {
  return (source.dtype() == DType::kFloat32
              ? ResampleAs<float>
              : ResampleAs<double>)(source, dim, filter, is_transposed, target);
}

}  // namespace oneflow::kernels
