#include "oneflow/user/kernels/reduce/cpu/results.h"

#include <algorithm>
#include <bit>

#include "oneflow/core/device/cpu/allocator.h"
#include "oneflow/user/kernels/copy/copy.h"

namespace oneflow::kernels {
namespace {

// Results are converted, and pieces merged, this many at a time.
constexpr int64_t kBatch = 512;

// Views states as a Block with one row for each part, in an integer dtype so that copies are exact.
Block AsBlock(const LeafKernels& kernels, std::byte* data, int64_t part_stride,
              int64_t state_stride) {
  constexpr DType kBySize[] = {DType::kUInt8, DType::kInt16, DType::kInt32, DType::kInt64};
  return {data, kBySize[std::countr_zero(static_cast<uint64_t>(kernels.part_size))], part_stride,
          state_stride};
}

Block AsBlock(const LeafKernels& kernels, States states) {
  return AsBlock(kernels, states.data, states.part_stride, kernels.part_size);
}

// Copies from the first row of `source` to that of `target`. The axes' strides count their columns.
void CopyAlong(Axes<2> axes, const Block& source, const Block& target) {
  JoinNeighbors(axes);
  // The two longest axes make up each block, and the target's inner one runs along its rows.
  axes.resize(std::max<size_t>(axes.size(), 2));
  std::partial_sort(axes.begin(), axes.begin() + 2, axes.end(),
                    [](const Axis<2>& a, const Axis<2>& b) { return a.size > b.size; });
  Axis<2> across = axes[0];
  Axis<2> down = axes[1];
  if (down.size > 1 && std::abs(down.strides[1]) < std::abs(across.strides[1]))
    std::swap(across, down);
  axes.erase(axes.begin());
  axes[0] = {};
  for (int64_t index = 0; index < CountSteps(axes); ++index) {
    const auto offsets = OffsetsAt(axes, index);
    const auto plane = [&](const Block& row, int k) {
      return Block{row.At(0, offsets[k]).data, row.dtype, down.strides[k] * row.column_stride,
                   across.strides[k] * row.column_stride};
    };
    CopyBlock(plane(source, 0), plane(target, 1), down.size, across.size);
  }
}

}  // namespace

void StoreResults(const LeafKernels& kernels, const ReduceParameters& parameters, States states,
                  int64_t count, const std::array<ReduceOutput, 2>& outputs, int64_t first,
                  int64_t step) {
  if (kernels.settle != nullptr) kernels.settle(parameters, states, count);
  for (size_t k = 0; k < outputs.size(); ++k) {
    const ReduceOutput& output = outputs[k];
    if (output.data == nullptr) continue;
    std::byte* const target = output.data + first * output.element_size;
    if (output.dtype == kernels.result_dtypes[k] && (count == 1 || step == 1)) {
      kernels.finish[k](parameters, states, count, target);
      continue;
    }
    const int64_t stride = step * output.element_size;
    Complex<double> results[kBatch];
    for (int64_t i = 0; i < count; i += kBatch) {
      const int64_t length = std::min(kBatch, count - i);
      kernels.finish[k](parameters, {states.data + i * kernels.part_size, states.part_stride},
                        length, results);
      CopyBlock(Block::Dense(results, kernels.result_dtypes[k], length),
                {target + i * stride, output.dtype, 0, stride}, 1, length);
    }
  }
}

void ScatterResults(const LeafKernels& kernels, const ReduceParameters& parameters, States states,
                    int64_t count, const std::array<ReduceOutput, 2>& outputs, int64_t first,
                    const Axes<2>& places, std::byte* buffer) {
  if (kernels.settle != nullptr) kernels.settle(parameters, states, count);
  for (size_t k = 0; k < outputs.size(); ++k) {
    const ReduceOutput& output = outputs[k];
    if (output.data == nullptr) continue;
    kernels.finish[k](parameters, states, count, buffer);
    CopyAlong(places, Block::Dense(buffer, kernels.result_dtypes[k], 0),
              Block::Dense(output.data, output.dtype, 0).At(0, first));
  }
}

void PackStates(const LeafKernels& kernels, States states, std::byte* target, int64_t first,
                const Axes<2>& places) {
  const Block packed =
      AsBlock(kernels, target, kernels.part_size, kernels.parts * kernels.part_size);
  for (int64_t k = 0; k < kernels.parts; ++k)
    CopyAlong(places, AsBlock(kernels, states).At(k, 0), packed.At(k, first));
}

Maybe<void> MergePieces(const LeafKernels& kernels, const ReduceParameters& parameters,
                        const Tensor& packed, const std::array<ReduceOutput, 2>& outputs) {
  const int64_t results = packed.shape()[0];
  const int64_t pieces = packed.shape()[1];
  const int64_t size = packed.shape()[2];
  const int64_t part_stride = kBatch * kernels.part_size + kSlackBytes;
  const Buffer scratch = JUST(cpu::Allocate(2 * kernels.parts * part_stride));
  const States total{scratch.data(), part_stride};
  const States next{scratch.data() + kernels.parts * part_stride, part_stride};
  for (int64_t first = 0; first < results; first += kBatch) {
    const int64_t count = std::min(kBatch, results - first);
    for (int64_t piece = 0; piece < pieces; ++piece) {
      CopyBlock(AsBlock(kernels, packed.data() + (first * pieces + piece) * size, kernels.part_size,
                        pieces * size),
                AsBlock(kernels, piece == 0 ? total : next), kernels.parts, count);
      if (piece > 0) kernels.merge(parameters, total, next, count);
    }
    StoreResults(kernels, parameters, total, count, outputs, first, 1);
  }
  return Ok();
}

}  // namespace oneflow::kernels
