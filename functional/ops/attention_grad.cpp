#include "functional/ops/attention_grad.h"

#include <cmath>

#include "functional/functional.h"
#include "functional/global/rules.h"
#include "oneflow/core/device/cpu/interruption.h"
#include "oneflow/user/kernels/layers/layers.h"

namespace oneflow::functional {
namespace {

// The scores in a block. On the CPU they should stay in the cache, and on a GPU fill the machine.
constexpr int64_t kCpuBlockScores = int64_t{1} << 19;
constexpr int64_t kGpuBlockScores = int64_t{1} << 26;
// Fewer queries would make inefficient products. In a causal block on the CPU, more would compute
// too many scores that are then hidden.
constexpr int64_t kMinBlockQueries = 64;
constexpr int64_t kMaxCausalQueries = 128;

// Requires that only the keys from `first_query` on can be hidden, and that a later block's scores
// are local and need no gradient.
Maybe<Tensor> HideLaterKeys(const Tensor& scores, int64_t first_query) {
  const int64_t keys = scores.shape()[3] - first_query;
  if (keys <= 1) return scores;
  const Tensor hidden =
      JUST(Triu(JUST(NewOnes(scores, {scores.shape()[2], keys}, DType::kBool)), 1));
  if (first_query == 0) return MaskedFill(scores, hidden, -HUGE_VAL);
  JUST(MaskedFillInPlace(JUST(Narrow(scores, 3, first_query, keys)), hidden, -HUGE_VAL));
  return scores;
}

Maybe<Tensor> ScoresGrad(const Tensor& weights, const Tensor& weights_grad, bool is_fused) {
  if (!is_fused) {
    const Tensor mean = JUST(ReduceSum(JUST(Mul(weights, weights_grad)), {3}, /*keepdim=*/true));
    return Mul(weights, JUST(Sub(weights_grad, mean)));
  }
  JUST(kernels::SoftmaxBackward({.inputs = {weights, weights_grad}, .outputs = {weights_grad}}));
  return weights_grad;
}

Maybe<TensorTuple> BlockGrads(const Tensor& grad, const AttentionOperands& call, bool is_fused) {
  const Tensor weights = JUST(AttentionWeights(call));
  const Tensor folded = JUST(FoldHeads(grad, call));
  const Tensor weights_grad = JUST(MatMul(folded, JUST(TransposeMatrices(call.value))));
  const Tensor scores_grad = JUST(ScoresGrad(weights, weights_grad, is_fused));
  const Tensor queries = JUST(FoldHeads(JUST(Mul(call.query, call.scale)), call));
  TensorTuple grads;
  grads.push_back(
      JUST(UnfoldHeads(JUST(Mul(JUST(MatMul(scores_grad, call.key)), call.scale)), call)));
  grads.push_back(JUST(MatMul(JUST(TransposeMatrices(scores_grad)), queries)));
  grads.push_back(JUST(MatMul(JUST(TransposeMatrices(weights)), folded)));
  grads.push_back(JUST(UnfoldHeads(scores_grad, call)));
  return grads;
}

}  // namespace

Maybe<Tensor> FoldHeads(const Tensor& per_query, const AttentionOperands& call) {
  const Shape& shape = per_query.shape();
  const int64_t heads = call.key.shape()[1];
  if (heads == shape[1]) return per_query;
  return Reshape(per_query, {shape[0], heads, shape[1] / heads * shape[2], shape[3]});
}

Maybe<Tensor> UnfoldHeads(const Tensor& folded, const AttentionOperands& call) {
  const Shape& shape = call.query.shape();
  if (folded.shape()[1] == shape[1]) return folded;
  return Reshape(folded, {shape[0], shape[1], shape[2], folded.shape()[3]});
}

Maybe<Tensor> AttentionWeights(const AttentionOperands& call) {
  const Tensor queries = JUST(FoldHeads(JUST(Mul(call.query, call.scale)), call));
  Tensor scores = JUST(UnfoldHeads(JUST(MatMul(queries, JUST(TransposeMatrices(call.key)))), call));
  if (call.mask.has_value()) scores = JUST(Add(scores, *call.mask));
  if (call.is_causal) scores = JUST(HideLaterKeys(scores, call.first_query));
  return FoldHeads(JUST(Softmax(scores, {3})), call);
}

Maybe<Tensor> AttentionBlock::OfQueries(const Tensor& tensor) const {
  Tensor part = tensor;
  for (int dim = 0; dim < 3; ++dim) {
    if (part.shape()[dim] > size[dim]) part = JUST(Narrow(part, dim, start[dim], size[dim]));
  }
  return part;
}

Maybe<Tensor> AttentionBlock::OfKeys(const Tensor& tensor) const {
  return AttentionBlock{
      {start[0], start[1] / heads_per_key, 0}, {size[0], size[1] / heads_per_key, keys}, 1, keys}
      .OfQueries(tensor);
}

Maybe<void> ForEachAttentionBlock(
    const AttentionOperands& call,
    absl::FunctionRef<Maybe<void>(const AttentionBlock&, const AttentionOperands&)> visit) {
  const Shape& shape = call.query.shape();
  const int64_t keys = call.key.shape()[2];
  if (shape[0] == 0 || shape[1] == 0 || shape[2] == 0 || keys == 0 || call.value.shape()[3] == 0)
    return Ok();
  const bool is_cpu = call.query.device().is_cpu();
  const int64_t group = shape[1] / call.key.shape()[1];
  const int64_t room = (is_cpu ? kCpuBlockScores : kGpuBlockScores) / keys / group;
  const int64_t rows = std::min({std::max(room, kMinBlockQueries), shape[2],
                                 is_cpu && call.is_causal ? kMaxCausalQueries : shape[2]});
  const std::array<int64_t, 3> step = {std::max<int64_t>(room / rows / call.key.shape()[1], 1),
                                       std::max<int64_t>(room / rows, 1) * group, rows};
  cpu::Interruption interruption;
  for (int64_t sample = 0; sample < shape[0]; sample += step[0]) {
    for (int64_t head = 0; head < shape[1]; head += step[1]) {
      for (int64_t row = 0; row < shape[2]; row += step[2]) {
        if (sample + head + row > 0 && interruption.ShouldStop())
          return std::move(interruption).Outcome();
        AttentionBlock block{{sample, head, row}, {}, group, keys};
        for (int dim = 0; dim < 3; ++dim)
          block.size[dim] = std::min(step[dim], shape[dim] - block.start[dim]);
        if (call.is_causal) block.keys = std::min(keys, row + block.size[2]);
        AttentionOperands part = call;
        part.query = JUST(block.OfQueries(call.query));
        part.key = JUST(block.OfKeys(call.key));
        part.value = JUST(block.OfKeys(call.value));
        if (call.mask.has_value()) part.mask = JUST(block.OfQueries(*call.mask));
        part.first_query = row;
        JUST(visit(block, part));
      }
    }
  }
  return Ok();
}

Maybe<OptionalTensors> AttentionGrads(const Tensor& grad, const Tensor& query, const Tensor& key,
                                      const Tensor& value, const std::optional<Tensor>& mask,
                                      bool is_causal, double scale, std::array<bool, 4> /*needs*/) {
  const TensorTuple grads =
      JUST(BlockGrads(grad, {query, key, value, mask, is_causal, scale}, /*is_fused=*/false));
  return OptionalTensors(grads.begin(), grads.end());
}

Maybe<OptionalTensors> FusedAttentionGrads(const Tensor& grad, const Tensor& query,
                                           const Tensor& key, const Tensor& value,
                                           const std::optional<Tensor>& mask, bool is_causal,
                                           double scale, std::array<bool, 4> needs) {
  if (needs[3]) return AttentionGrads(grad, query, key, value, mask, is_causal, scale, needs);
  TensorTuple tensors = {query, key, value, grad};
  if (mask.has_value()) tensors.push_back(*mask);
  const TensorTuple grads = JUST(global::RunWithRule(
      "attention", global::FingerprintOf("grad", is_causal, scale), std::move(tensors),
      [](global::Plan& plan) { global::rules::Along(plan, {2, 3}); },
      [&](const TensorTuple& pieces) -> Maybe<TensorTuple> {
        AttentionOperands call{pieces[0], pieces[1], pieces[2], std::nullopt, is_causal, scale};
        if (mask.has_value()) call.mask = pieces[4];
        TensorTuple totals;
        for (int k = 0; k < 3; ++k) totals.push_back(JUST(NewZeros(pieces[k], pieces[k].shape())));
        JUST(ForEachAttentionBlock(
            call, [&](const AttentionBlock& block, const AttentionOperands& part) -> Maybe<void> {
              const TensorTuple terms =
                  JUST(BlockGrads(JUST(block.OfQueries(pieces[3])), part, /*is_fused=*/true));
              JUST(CopyInPlace(JUST(block.OfQueries(totals[0])), terms[0]));
              for (int k = 1; k < 3; ++k) JUST(AddInPlace(JUST(block.OfKeys(totals[k])), terms[k]));
              return Ok();
            }));
        return totals;
      }));
  return OptionalTensors(grads.begin(), grads.end());
}

}  // namespace oneflow::functional
