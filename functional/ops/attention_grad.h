// The gradients of attention, and the steps that its forward pass shares with them. The tensors are
// as the op `_attention` takes them.
#ifndef FUNCTIONAL_OPS_ATTENTION_GRAD_H_
#define FUNCTIONAL_OPS_ATTENTION_GRAD_H_

#include "absl/functional/function_ref.h"
#include "functional/types/signature_types.h"

namespace oneflow::functional {

// All of a call, or a block of its queries with the keys that those can see.
struct AttentionOperands {
  Tensor query;
  Tensor key;
  Tensor value;
  std::optional<Tensor> mask;
  bool is_causal;
  double scale;
  int64_t first_query = 0;
};

// Joins the heads that share a key into one matrix: [batch, heads of the key, rows, any].
Maybe<Tensor> FoldHeads(const Tensor& per_query, const AttentionOperands& call);
// Undoes FoldHeads.
Maybe<Tensor> UnfoldHeads(const Tensor& folded, const AttentionOperands& call);
// Returns the softmax of the scores, with its heads folded.
Maybe<Tensor> AttentionWeights(const AttentionOperands& call);

// Where a block is in its call.
struct AttentionBlock {
  // These return the block's part of a tensor that is laid out like the query, or like the key.
  Maybe<Tensor> OfQueries(const Tensor& tensor) const;
  Maybe<Tensor> OfKeys(const Tensor& tensor) const;

  // In the first three dimensions of the query.
  std::array<int64_t, 3> start;
  std::array<int64_t, 3> size;
  int64_t heads_per_key;
  int64_t keys;
};

// Cuts a call on local tensors into blocks whose scores fit the cache.
Maybe<void> ForEachAttentionBlock(
    const AttentionOperands& call,
    absl::FunctionRef<Maybe<void>(const AttentionBlock&, const AttentionOperands&)> visit);

// The gradients of {query, key, value, mask}.
Maybe<OptionalTensors> AttentionGrads(const Tensor& grad, const Tensor& query, const Tensor& key,
                                      const Tensor& value, const std::optional<Tensor>& mask,
                                      bool is_causal, double scale, std::array<bool, 4> needs);
Maybe<OptionalTensors> FusedAttentionGrads(const Tensor& grad, const Tensor& query,
                                           const Tensor& key, const Tensor& value,
                                           const std::optional<Tensor>& mask, bool is_causal,
                                           double scale, std::array<bool, 4> needs);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_OPS_ATTENTION_GRAD_H_
