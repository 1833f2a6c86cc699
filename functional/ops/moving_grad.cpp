#include "functional/ops/moving_grad.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "functional/autograd/formula_helpers.h"
#include "functional/functional.h"
#include "oneflow/core/common/integer_math.h"

namespace oneflow::functional {
namespace {

// Returns for each element the sum of `weights` over the windows that hold it. Those are the
// elements of a window again, if the line is read backwards.
Maybe<Tensor> SumOverWindows(const Tensor& weights, int64_t window, int32_t dim, bool center) {
  const Tensor backwards = JUST(Flip(weights, {dim}));
  const Tensor sums = JUST(MovingReduce(backwards, window, "sum", dim, 1, center));
  const Tensor has_nan =
      JUST(ToBool(JUST(MovingReduce(JUST(IsNan(backwards)), window, "amax", dim, 1, center))));
  return Flip(JUST(Where(has_nan, std::numeric_limits<double>::quiet_NaN(), sums)), {dim});
}

// Returns the position of a largest element of each window, in lines that have no NaN. As in the
// kernel, a window is a suffix of one block and a prefix of the next.
Maybe<Tensor> PositionsOfMaxima(const Tensor& lines, int64_t window, int64_t lead) {
  const int64_t length = lines.shape().back();
  const int64_t count = CeilDiv(length + window - 1, window);
  const Tensor blocks =
      JUST(Unflatten(JUST(ConstantPad(lines, {lead, count * window - length - lead}, -HUGE_VAL)),
                     -1, {count, window}));
  const Tensor starts = JUST(Sub(JUST(Mul(JUST(Positions({count, 1}, lines)), window)), lead));
  const auto from = [&](const Tensor& by_block, int64_t first) -> Maybe<Tensor> {
    return Narrow(JUST(Flatten(by_block, -2)), -1, first, length);
  };
  const auto [prefixes, in_prefixes] = JUST(CumMax(blocks, -1));
  const auto [suffixes, in_suffixes] = JUST(CumMax(JUST(Flip(blocks, {-1})), -1));
  const Tensor is_in_prefix =
      JUST(Less(JUST(from(JUST(Flip(suffixes, {-1})), 0)), JUST(from(prefixes, window - 1))));
  const Tensor early =
      JUST(from(JUST(Sub(JUST(Add(starts, window - 1)), JUST(Flip(in_suffixes, {-1})))), 0));
  const Tensor late = JUST(from(JUST(Add(starts, in_prefixes)), window - 1));
  return Clamp(JUST(Where(is_in_prefix, late, early)), 0, length - 1);
}

}  // namespace

Maybe<Tensor> MovingGrad(const Tensor& grad, const Tensor& input, int64_t window,
                         std::string_view op, int32_t dim, std::optional<int64_t> min_count,
                         bool center, double correction) {
  const Tensor is_present = JUST(Equal(input, input));
  const Tensor count = JUST(ToFloat64(JUST(MovingReduce(input, window, "count", dim, 1, center))));
  const Tensor weights =
      JUST(Where(JUST(GreaterEqual(count, min_count.value_or(window))), JUST(InDoubles(grad)), 0));
  const auto spread = [&](const Tensor& each) -> Maybe<Tensor> {
    return Where(is_present, JUST(SumOverWindows(each, window, dim, center)), 0);
  };
  if (op == "sum") return spread(weights);
  if (op == "mean") return spread(JUST(DivOrZero(weights, count)));
  if (op == "amax" || op == "amin") {
    const Tensor keys =
        JUST(Where(is_present, JUST(Mul(JUST(Detach(input)), op == "amax" ? 1 : -1)), -HUGE_VAL));
    const Tensor positions = JUST(PositionsOfMaxima(JUST(Transpose(keys, dim, -1)), window,
                                                    center ? window / 2 : window - 1));
    return Where(is_present,
                 JUST(ScatterAdd(JUST(ZerosLike(weights)), dim, JUST(Transpose(positions, dim, -1)),
                                 weights)),
                 0);
  }
  const Tensor wide = JUST(InDoubles(input));
  const Tensor is_used = JUST(Greater(count, std::max(correction, 0.0)));
  const auto moving = [&](std::string_view name) -> Maybe<Tensor> {
    return Where(is_used, JUST(MovingReduce(wide, window, name, dim, 1, center, correction)), 0);
  };
  const Tensor freedom = JUST(Where(is_used, JUST(Sub(count, correction)), 0));
  const Tensor slopes = JUST(DivOrZero(
      weights, op == "std" ? JUST(Mul(freedom, JUST(moving("std")))) : JUST(Div(freedom, 2))));
  return Sub(JUST(Mul(JUST(Where(is_present, wide, 0)), JUST(spread(slopes)))),
             JUST(spread(JUST(Mul(slopes, JUST(moving("mean")))))));
}

}  // namespace oneflow::functional
