- name: scaled_dot_product_attention
  module: nn.functional
  signature: "Tensor (Tensor query, Tensor key, Tensor value, Tensor attn_mask=None, Double dropout_p=0.0, Bool is_causal=False, *, Double scale=None, Bool enable_gqa=False, Generator generator=None) => ScaledDotProductAttention"
  grad: composite
  doc: |
    Returns `softmax(query @ key.mT * scale + attn_mask, -1) @ value`.

    It works on a block of queries at a time, and the backward pass computes each block's weights again.
    So its memory is linear in the length of the sequences. The exceptions, which hold all the weights
    at once, are dropout, a mask that requires a gradient, and `create_graph=True`.

    A query that the mask hides every key from gives zeros. float16 and bfloat16 are computed in float32.
  parameters:
    query: A floating-point tensor of shape `(..., H, L, E)`, for H heads and L positions.
    key: A tensor of shape `(..., H, S, E)`. The leading dimensions of the three tensors broadcast.
    value: A tensor of shape `(..., H, S, V)`.
    attn_mask: >-
      A tensor that broadcasts to `(..., H, L, S)`. A bool mask is true where a query may attend to a
      key. A floating-point one is added to the scores.
    dropout_p: The probability that a weight is dropped.
    is_causal: Whether query `i` attends only to the keys up to `i`. It excludes `attn_mask`.
    scale: The factor of the scores. The default, None, means `1 / sqrt(E)`.
    enable_gqa: >-
      Whether `key` and `value` may have fewer heads, which must divide H. Each then serves a group
      of neighboring heads of `query`.
    generator: The generator that dropout draws from. The default, None, means the default generator.
  returns: A new tensor of shape `(..., H, L, V)` with the dtype of `query`.
  raises:
    RuntimeError: >-
      The shapes do not fit each other, the tensors differ in dtype or device, `attn_mask` holds
      integers or comes with `is_causal`, or `dropout_p` is not from 0 to 1.
    NotImplementedError: &not_float "`query` is complex, or not floating-point."
  example: |
    >>> same, values = flow.ones(2, 1), flow.tensor([[2.0], [8.0]])
    >>> flow.nn.functional.scaled_dot_product_attention(same, same, values, is_causal=True).flatten()
    tensor([2., 5.])

- name: _attention
  signature: "Tensor (Tensor query, Tensor key, Tensor value, Tensor? mask, Bool is_causal, Double scale) => Attention"
  grad:
    query, key, value, mask: AttentionGrads(grad, query, key, value, mask, is_causal, scale, needs)
  fused_grad:
    query, key, value, mask: FusedAttentionGrads(grad, query, key, value, mask, is_causal, scale, needs)
  sbp: along([2, 3])
  doc: |
    Attends block by block.

    The tensors are `(batch, heads, positions, features)`, with heads of `key` and `value` that divide
    those of `query`. `mask` is added to the scores, and has their first two sizes.
  raises:
    NotImplementedError: *not_float
