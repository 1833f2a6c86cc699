#include <cmath>

#include "functional/autograd/formula_helpers.h"
#include "functional/autograd/history.h"
#include "functional/common/checks.h"
#include "functional/functional.h"
#include "functional/ops/attention_grad.h"

namespace oneflow::functional::impl {
namespace {

int64_t HeadsOf(const Tensor& tensor) {
  return tensor.ndim() > 2 ? tensor.shape()[tensor.ndim() - 3] : 1;
}

// Returns the dimensions before the last two, which the three tensors broadcast to.
Maybe<Shape> LeadingShape(const Tensor& query, const Tensor& key, const Tensor& value,
                          bool enable_gqa) {
  Shape leading(query.shape().begin(), query.shape().end() - 2);
  for (const Tensor* const other : {&key, &value}) {
    Shape own(other->shape().begin(), other->shape().end() - 2);
    if (enable_gqa && !own.empty()) {
      CHECK_OR_RETURN(own.back() > 0 && HeadsOf(query) % own.back() == 0)
          << "the heads of " << Named("key") << " and " << Named("value") << " must divide the "
          << HeadsOf(query) << " of " << Named("query") << ", but got " << own.back();
      own.back() = 1;
    }
    leading = JUST_MSG(BroadcastShapes(leading, own),
                       "the batches and heads of "
                           << Named("query") << ", " << Named("key") << " and " << Named("value")
                           << " do not broadcast; for fewer heads of keys, pass enable_gqa=True");
  }
  return leading;
}

// Returns the tensor as [batch, heads, rows, columns]. Requires that its own heads divide `heads`.
Maybe<Tensor> WithHeads(const Tensor& tensor, Int64List outer, int64_t heads) {
  Tensor matrices = tensor;
  if (HeadsOf(tensor) != heads && HeadsOf(tensor) > 1)
    matrices = JUST(functional::RepeatEvenly(tensor, heads / HeadsOf(tensor), -3));
  Shape shape(outer.begin(), outer.end());
  shape.insert(shape.end(), {heads, tensor.shape()[tensor.ndim() - 2], tensor.shape().back()});
  if (matrices.shape() != shape) matrices = JUST(functional::Expand(matrices, shape));
  if (outer.size() == 1) return matrices;
  shape.erase(shape.begin(), shape.end() - 3);
  shape.insert(shape.begin(), JUST(CountElements(outer)));
  return functional::Reshape(matrices, shape);
}

// Returns the mask as numbers to add, and which queries see no key. Those get numbers of 0, since
// their softmax would be NaN.
Maybe<std::array<Tensor, 2>> AdditiveMask(const Tensor& given, DType dtype) {
  Tensor mask = JUST(functional::AtLeast2d(given));
  // An expanded mask stays as small as its memory.
  for (int dim = 0; dim < mask.ndim() && !mask.is_global() && !autograd::RequiresGrad(mask);
       ++dim) {
    if (mask.strides()[dim] == 0 && mask.shape()[dim] > 1)
      mask = JUST(functional::Narrow(mask, dim, 0, 1));
  }
  const Tensor numbers = JUST(functional::ToDType(
      mask.dtype() == DType::kBool ? JUST(functional::Where(mask, 0.0, -HUGE_VAL)) : mask, dtype));
  const Tensor is_blind = JUST(
      functional::ReduceAll(JUST(functional::Equal(numbers, -HUGE_VAL)), {-1}, /*keepdim=*/true));
  const Tensor added = JUST(functional::Where(is_blind, 0, numbers));
  return std::array{added, is_blind};
}

Maybe<void> CheckAttention(const Tensor& query, const Tensor& key, const Tensor& value,
                           const std::optional<Tensor>& mask, bool is_causal) {
  JUST(CheckFloat(query.dtype()));
  JUST(CheckRank(query, "query", 2));
  for (const auto& [other, name] : {std::pair{&key, "key"}, std::pair{&value, "value"}}) {
    JUST(CheckRank(*other, name, 2));
    JUST(CheckSameDType(query, *other, name));
    JUST(CheckSameDevice(query, *other, name));
  }
  CHECK_OR_RETURN(query.shape().back() == key.shape().back() &&
                  key.shape()[key.ndim() - 2] == value.shape()[value.ndim() - 2])
      << Named("key") << " must have the features of " << Named("query") << " and the positions of "
      << Named("value") << ", but their shapes are " << ToString(key.shape()) << ", "
      << ToString(query.shape()) << " and " << ToString(value.shape());
  if (!mask.has_value()) return Ok();
  CHECK_OR_RETURN(!is_causal) << Named("attn_mask") << " cannot be given with "
                              << Named("is_causal") << "; put both in the mask";
  CHECK_OR_RETURN(mask->dtype() == DType::kBool || IsFloat(mask->dtype()))
      << Named("attn_mask") << " must hold bools or floats, but got " << mask->dtype();
  return CheckSameDevice(query, *mask, "attn_mask");
}

}  // namespace

Maybe<Tensor> ScaledDotProductAttention(const Tensor& query, const Tensor& key, const Tensor& value,
                                        const std::optional<Tensor>& attn_mask, double dropout_p,
                                        bool is_causal, std::optional<double> scale,
                                        bool enable_gqa,
                                        const std::optional<Generator>& generator) {
  JUST(CheckAttention(query, key, value, attn_mask, is_causal));
  CHECK_OR_RETURN(0 <= dropout_p && dropout_p <= 1)
      << Named("dropout_p") << " must be a probability from 0 to 1, but got " << dropout_p;
  Shape shape = JUST(LeadingShape(query, key, value, enable_gqa));
  const Shape outer(shape.begin(), shape.end() - (shape.empty() ? 0 : 1));
  const int64_t heads = shape.empty() ? 1 : shape.back();
  const int64_t key_heads = HeadsOf(key) == HeadsOf(value) && heads > 0 ? HeadsOf(key) : heads;
  shape.insert(shape.end(), {query.shape()[query.ndim() - 2], key.shape()[key.ndim() - 2]});

  const Tensor queries = JUST(WithHeads(JUST(Widened(query)), outer, heads));
  const Tensor keys = JUST(WithHeads(JUST(Widened(key)), outer, key_heads));
  const Tensor values = JUST(WithHeads(JUST(Widened(value)), outer, key_heads));
  AttentionOperands call{
      queries,   keys,
      values,    std::nullopt,
      is_causal, scale.value_or(1 / std::sqrt(static_cast<double>(query.shape().back())))};
  std::optional<Tensor> is_blind;
  if (attn_mask.has_value()) {
    JUST_MSG(CheckBroadcastsTo(attn_mask->shape(), shape), Named("attn_mask")
                                                               << " does not fit the scores");
    const auto [added, blind] = JUST(AdditiveMask(*attn_mask, queries.dtype()));
    // Joining the batch's dimensions may copy, so the heads are expanded after it.
    call.mask = JUST(
        functional::Expand(JUST(WithHeads(added, outer, HeadsOf(added))), {-1, heads, -1, -1}));
    is_blind = blind;
  }
  const auto with_dropout = [&]() -> Maybe<Tensor> {
    const Tensor weights =
        JUST(functional::Dropout(JUST(AttentionWeights(call)), dropout_p, true, false, generator));
    return UnfoldHeads(JUST(functional::MatMul(weights, values)), call);
  };
  Tensor output = JUST(dropout_p > 0 ? with_dropout()
                                     : functional::Attention(queries, keys, values, call.mask,
                                                             is_causal, call.scale));
  shape.back() = value.shape().back();
  if (output.shape() != shape) output = JUST(functional::Reshape(output, shape));
  if (is_blind.has_value()) output = JUST(functional::Where(*is_blind, 0, output));
  return JUST(functional::ToDType(output, query.dtype()));
}

Maybe<Tensor> Attention(const Tensor& query, const Tensor& key, const Tensor& value,
                        const std::optional<Tensor>& mask, bool is_causal, double scale) {
  JUST(CheckAttention(query, key, value, mask, is_causal));
  const auto is_batch_of = [&](const Tensor& tensor, int64_t heads) {
    return tensor.ndim() == 4 && tensor.shape()[0] == query.shape()[0] &&
           tensor.shape()[1] == heads;
  };
  const int64_t heads = HeadsOf(query);
  const int64_t key_heads = HeadsOf(key);
  CHECK_OR_RETURN(
      is_batch_of(query, heads) && is_batch_of(key, key_heads) && is_batch_of(value, key_heads) &&
      (heads == key_heads || (key_heads > 0 && heads % key_heads == 0)) &&
      (!mask.has_value() || (is_batch_of(*mask, heads) && mask->dtype() == query.dtype())))
      << "expected 4-D tensors of one dtype and one batch, whose heads fit each other";
  Shape shape = query.shape();
  shape[3] = key.shape()[2];
  if (mask.has_value()) JUST(CheckBroadcastsTo(mask->shape(), shape));
  shape[3] = value.shape()[3];
  Tensor output = JUST(key.shape()[2] == 0 ? functional::NewZeros(query, shape)
                                           : functional::NewEmpty(query, shape));
  JUST(ForEachAttentionBlock(
      {query, key, value, mask, is_causal, scale},
      [&](const AttentionBlock& block, const AttentionOperands& part) -> Maybe<void> {
        const Tensor mixed = JUST(
            UnfoldHeads(JUST(functional::MatMul(JUST(AttentionWeights(part)), part.value)), part));
        JUST(functional::CopyInPlace(JUST(block.OfQueries(output)), mixed));
        return Ok();
      }));
  return output;
}

}  // namespace oneflow::functional::impl
