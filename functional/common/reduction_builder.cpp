#include "functional/common/reduction_builder.h"

#include <bit>

#include "functional/convert.yaml.h"
#include "functional/global/plan.h"
#include "functional/global/redistribute.h"
#include "functional/view.yaml.h"
#include "oneflow/core/comm/control/descriptor.h"
#include "oneflow/core/common/host_language.h"
#include "oneflow/user/kernels/reduce/exact/recompute.h"

namespace oneflow::functional {
namespace {

// Up to this many states in all, every rank merges them all, which takes one collective. Beyond it
// each merges a share, and a second collective gathers the results.
constexpr int64_t kMaxStatesMergedByAll = 4096;

}  // namespace

Maybe<std::array<Tensor, 2>> ReductionBuilder::Both(Kind kind, DType first, DType second) const {
  if (input_.is_global()) {
    const TensorTuple both = JUST(OnGlobal(kind, {first, second}));
    return std::array{both[0], both[1]};
  }
  const Tensor a = JUST(Tensor::Empty(ResultShape(), first, input_.device()));
  const Tensor b = JUST(Tensor::Empty(ResultShape(), second, input_.device()));
  JUST(kind.run({kind.reduction, input_, dims_, {&a, &b}, read_as_, scalar_}));
  return std::array{a, b};
}

Maybe<Tensor> ReductionBuilder::One(Kind kind, int which, DType dtype) const {
  if (input_.is_global()) {
    DTypes dtypes;
    dtypes[which] = dtype;
    return JUST(OnGlobal(kind, dtypes))[0];
  }
  Tensor output = JUST(Tensor::Empty(ResultShape(), dtype, input_.device()));
  std::array<const Tensor*, 2> outputs{};
  outputs[which] = &output;
  JUST(kind.run({kind.reduction, input_, dims_, outputs, read_as_, scalar_}));
  return output;
}

Shape ReductionBuilder::ResultShape() const {
  Shape shape;
  for (int d = 0; d < input_.ndim(); ++d) {
    if (!dims_[d] || keepdim_) shape.push_back(dims_[d] ? 1 : input_.shape()[d]);
  }
  return shape;
}

Maybe<TensorTuple> ReductionBuilder::Into(const Shape& shape, Kind kind, const DTypes& dtypes,
                                          const kernels::ReducedPiece* piece) const {
  TensorTuple results;
  results.reserve(dtypes.size());
  std::array<const Tensor*, 2> outputs{};
  for (size_t k = 0; k < dtypes.size(); ++k) {
    if (dtypes[k].has_value())
      outputs[k] = &results.emplace_back(JUST(Tensor::Empty(shape, *dtypes[k], input_.device())));
  }
  JUST(kind.run({kind.reduction, input_, dims_, outputs, read_as_, scalar_, piece}));
  return results;
}

Maybe<TensorTuple> ReductionBuilder::OnGlobal(Kind kind, const DTypes& dtypes) const {
  Tensor piece = input_;
  global::Plan plan("a reduction");
  plan.Add(piece);
  // An extension's reducer is known only by the op that the user called.
  const char* const name = kind.run != kernels::Reduce ? Host().running_op() : nullptr;
  uint64_t options = global::FingerprintOf(name != nullptr ? name : "", kind.reduction,
                                           dims_.to_ullong(), keepdim_, dtypes, read_as_, scalar_)
                         .value();
  plan.Add(options);
  const ReductionBuilder local =
      ReductionBuilder(piece, dims_, keepdim_).ReadAs(read_as_).With(scalar_);

  const Sbp sbp = input_.global().layout.sbp;
  const bool is_across = sbp.is_split() && dims_[sbp.dim()];
  if (sbp.is_split()) plan.Of(piece).wanted = sbp;
  if (sbp.is_split() && !is_across) {
    const size_t dropped = keepdim_ ? 0 : (dims_ << (kMaxDims - sbp.dim())).count();
    plan.results() = {Sbp::Split(sbp.dim() - static_cast<int>(dropped)), input_.shape()[sbp.dim()]};
  }
  return plan.Run([&] {
    return is_across ? local.Across(input_, kind, dtypes, plan.purpose())
                     : local.Into(local.ResultShape(), kind, dtypes, nullptr);
  });
}

Maybe<TensorTuple> ReductionBuilder::Across(const Tensor& whole, Kind kind, const DTypes& dtypes,
                                            const global::Purpose& purpose) const {
  const Layout& layout = whole.global().layout;
  const int members = layout.placement.size();
  const int member = layout.placement.group().index();
  const Shape shape = ResultShape();
  const int64_t results = JUST(CountElements(shape));
  if (results == 0 || members == 1) return Into(shape, kind, dtypes, nullptr);

  const bool is_shared_out = results > kMaxStatesMergedByAll / members;
  const auto exchange = [&](const Tensor& states) -> Maybe<Tensor> {
    const Tensor own = JUST(Unsqueeze(states, 0));
    const Tensor all = global::MakeTensor({members, results, states.shape()[1]},
                                          {{layout.placement, Sbp::Split(0)}, own});
    return Contiguous(JUST(Transpose(
        JUST(global::PieceAs(all, is_shared_out ? Sbp::Split(1) : Sbp::Broadcast(), purpose)), 0,
        1)));
  };
  const int64_t length = whole.shape()[layout.sbp.dim()];
  const kernels::ReducedPiece piece{layout.sbp.dim(), PieceStart(length, members, member), length,
                                    exchange};
  const Shape share = is_shared_out ? Shape{PieceLength(results, members, member)} : shape;
  TensorTuple outputs = JUST(Into(share, kind, dtypes, &piece));
  if (is_shared_out) {
    for (Tensor& output : outputs) {
      const Tensor all = global::MakeTensor({results}, {{layout.placement, Sbp::Split(0)}, output});
      output = JUST(Reshape(JUST(global::PieceAs(all, Sbp::Broadcast(), purpose)), shape));
    }
  }
  if (!kernels::IsExact(kind.reduction)) return outputs;

  const auto add_across_ranks = [&](const Tensor& words) {
    return global::PieceAs(
        global::MakeTensor(words.shape(), {{layout.placement, Sbp::PartialSum()}, words}),
        Sbp::Broadcast(), purpose);
  };
  const kernels::OtherShards others{whole.numel() / results, add_across_ranks};
  kernels::ReduceCall call{kind.reduction, input_, dims_, {}};
  call.outputs[dtypes[0].has_value() ? 0 : 1] = outputs.data();
  JUST(kernels::RecomputeUndecided(call, &others));
  return outputs;
}

Maybe<void> CheckNotEmptyAlong(const Shape& shape, DimSet dims, ErrorKind kind) {
  for (size_t d = 0; d < shape.size(); ++d) {
    CHECK_OR_RETURN(!dims[d] || shape[d] != 0)
        << Error(kind) << "Expected reduction dim " << d
        << " to have non-zero size, but the input has shape " << GivenShape(shape);
  }
  return Ok();
}

}  // namespace oneflow::functional
