#include "functional/common/checks.h"
#include "functional/functional.h"

namespace oneflow::functional::impl {
namespace {

// One end's padding, and the elements of the middle that it repeats.
struct Margin {
  int64_t start;
  int64_t length;
  int64_t source_start;
};

}  // namespace

Maybe<Tensor> PadAlong(const Tensor& input, int32_t dim, int64_t before, int64_t after,
                       std::string_view mode, bool transposed) {
  const bool reflects = mode == "reflect";
  const bool replicates = mode == "replicate";
  CHECK_OR_RETURN(reflects || replicates || mode == "circular")
      << Error::NotImplementedError() << Named("mode")
      << " must be 'constant', 'reflect', 'replicate' or 'circular', but got '" << mode << "'";
  JUST(CheckRank(input, "input", 1));
  const int axis = JUST(WrapDim(dim, input.ndim()));
  Shape shape = input.shape();
  CHECK_OR_RETURN(std::min(before, after) >= 0 &&
                  std::max({before, after, shape[axis]}) < int64_t{1} << 61)
      << "a pad of (" << before << ", " << after << ") is out of range";
  const int64_t size = shape[axis] - (transposed ? before + after : 0);
  CHECK_OR_RETURN(size > 0 && (replicates || std::max(before, after) <= size - (reflects ? 1 : 0)))
      << "dimension " << dim << " has " << size << " elements, which is too few for a pad of ("
      << before << ", " << after << ") in the mode '" << mode << "'";
  shape[axis] = transposed ? size : size + before + after;
  Tensor output = JUST(functional::NewEmpty(input, shape));
  const Tensor& plain = transposed ? output : input;
  const Tensor& padded = transposed ? input : output;
  const Tensor middle = JUST(functional::Narrow(padded, axis, before, size));
  JUST(transposed ? functional::CopyInPlace(plain, middle)
                  : functional::CopyInPlace(middle, plain));
  for (const Margin margin : {Margin{0, before,
                                     reflects     ? 1
                                     : replicates ? 0
                                                  : size - before},
                              Margin{before + size, after,
                                     reflects     ? size - 1 - after
                                     : replicates ? size - 1
                                                  : 0}}) {
    if (margin.length == 0 || output.numel() == 0) continue;
    const Tensor edge = JUST(functional::Narrow(padded, axis, margin.start, margin.length));
    const Tensor source =
        JUST(functional::Narrow(plain, axis, margin.source_start, replicates ? 1 : margin.length));
    Tensor values = transposed ? edge : source;
    if (reflects) values = JUST(functional::Flip(values, {axis}));
    if (transposed && replicates)
      values = JUST(functional::ReduceSum(values, {axis}, /*keepdim=*/true, values.dtype()));
    JUST(transposed ? functional::AddInPlace(source, values)
                    : functional::CopyInPlace(edge, values));
  }
  return output;
}

}  // namespace oneflow::functional::impl
