#include "oneflow/user/kernels/reduce/cpu/transposed_outputs.h"

#include <algorithm>
#include <optional>
#include <ranges>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/user/kernels/copy/copy.h"

namespace oneflow::kernels {
namespace {

// With fewer results, or with more input for each, the extra steps cost more than they save.
constexpr int64_t kMinResults = 2048;
constexpr int64_t kMaxBytesPerResult = 128;
// Both results of any reducer fit in this many bytes.
constexpr int64_t kMaxResultBytes = 2 * SizeOf(DType::kComplex128);

// The input with its kept dimensions first, in the order of its memory. The reduced dimensions keep
// their order, so positions do not change. Dimensions of size 1 are left out.
struct Reordered {
  explicit Reordered(const ReduceCall& call) {
    const Tensor& input = call.input;
    Axes<2> kept;
    Axes<2> reduced;
    int64_t results = 1;
    for (int d = input.ndim() - 1; d >= 0; --d) {
      if (input.shape()[d] == 1) continue;
      (call.dims[d] ? reduced : kept).push_back({input.shape()[d], {input.strides()[d], results}});
      if (!call.dims[d]) results *= input.shape()[d];
    }
    Simplify(kept);
    for (const Axis<2>& axis : std::views::reverse(kept)) {
      shape.push_back(axis.size);
      strides.push_back(axis.strides[0]);
      output_strides.push_back(axis.strides[1]);
    }
    for (const Axis<2>& axis : std::views::reverse(reduced)) {
      dims[shape.size()] = true;
      shape.push_back(axis.size);
      strides.push_back(axis.strides[0]);
    }
  }

  Shape shape;
  Strides strides;
  Strides output_strides;  // One for each kept dimension.
  DimSet dims;
};

}  // namespace

bool HasCostlyTransposedOutputs(const ReducePlan& plan) {
  const int64_t results = CountSteps(plan.kept);
  const int64_t count = CountSteps(plan.reduced);
  const int64_t longest = std::ranges::max(plan.kept, {}, &Axis<2>::size).size;
  return std::abs(plan.kept[0].strides[1]) != 1 && results >= kMinResults && count > 0 &&
         count <= kMaxBytesPerResult / SizeOf(plan.input_dtype) &&
         // A part has at least one step of the longest axis.
         results / longest <= kTransposingBytes / kMaxResultBytes;
}

Maybe<void> ReduceAndTranspose(const ReduceCall& call,
                               absl::FunctionRef<Maybe<void>(const ReduceCall&)> reduce) {
  const Reordered whole(call);
  const auto kept_end = whole.shape.begin() + whole.output_strides.size();
  const auto cut = std::max_element(whole.shape.begin(), kept_end) - whole.shape.begin();
  const int64_t length = whole.shape[cut];
  int64_t bytes = 0;
  for (const Tensor* const output : call.outputs)
    bytes += output != nullptr ? output->numel() * SizeOf(output->dtype()) : 0;
  const int64_t step = CeilDiv(length, CeilDiv(length, kTransposingBytes / (bytes / length)));

  for (int64_t start = 0; start < length; start += step) {
    Shape shape = whole.shape;
    shape[cut] = std::min(step, length - start);
    const Tensor input = JUST(call.input.View(shape, whole.strides, start * whole.strides[cut]));
    shape.resize(whole.output_strides.size());
    ReduceCall part{call.reduction, input, whole.dims, {}, call.read_as, call.scalar};
    std::array<std::optional<Tensor>, 2> buffers;
    for (size_t k = 0; k < buffers.size(); ++k) {
      if (call.outputs[k] == nullptr) continue;
      part.outputs[k] =
          &buffers[k].emplace(JUST(Tensor::Empty(shape, call.outputs[k]->dtype(), Device::Cpu())));
    }
    JUST(reduce(part));
    for (size_t k = 0; k < buffers.size(); ++k) {
      if (call.outputs[k] == nullptr) continue;
      JUST(Copy(*buffers[k], JUST(call.outputs[k]->View(shape, whole.output_strides,
                                                        start * whole.output_strides[cut]))));
    }
  }
  return Ok();
}

}  // namespace oneflow::kernels
