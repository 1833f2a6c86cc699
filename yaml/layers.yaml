# flow.nn.functional also has `softmax` and `log_softmax`, which are flow's own.
- name: linear
  module: nn.functional
  signature: "Tensor (Tensor input, Tensor weight, Tensor bias=None) => Linear"
  grad:
    input: MatMul(grad, Conj(weight))
    weight: SumOfOuterProducts(grad, Conj(input))
    bias: grad
  sbp: composite
  doc: |
    `input @ weight.T + bias`, for a matrix `weight`.

    >>> flow.nn.functional.linear(flow.ones(2), flow.ones(3, 2), flow.arange(3.0))
    tensor([2., 3., 4.])

- name: embedding
  module: nn.functional
  signature: "Tensor (Tensor input, Tensor weight, Int64 padding_idx=None) => Embedding"
  grad:
    input: none
    weight: EmbeddingGrad(grad, input, weight.spec, padding_idx)
  sbp: composite
  doc: The row of `weight` at each index in `input`. The row `padding_idx` gets no gradient.

- name: relu
  module: nn.functional
  signature: "Tensor (Tensor input, Bool inplace=False) => ReluLayer"
  grad: composite
  doc: |
    `flow.relu`, or with `inplace`, `input.relu_()`.

- name: gelu
  module: nn.functional
  signature: "Tensor (Tensor input, String approximate='none') => Gelu"
  grad: composite
  doc: |
    `input` times the normal distribution function at it. `approximate` is 'none' or 'tanh'.

- name: layer_norm
  module: nn.functional
  signature: "Tensor (Tensor input, Shape[1] normalized_shape, Tensor weight=None, Tensor bias=None, Double eps=1e-05) => LayerNorm"
  grad: composite
  doc: |
    `(input - mean) / sqrt(var + eps) * weight + bias` over the last dimensions, whose sizes are
    `normalized_shape`.

- name: one_hot
  module: nn.functional
  signature: "Tensor (Tensor tensor, Int64 num_classes=-1) => OneHot"
  grad: none
  sbp: composite
  doc: |
    A last dimension that is 1 at each label and 0 elsewhere. By default it ends at the largest
    label. A label outside it is an `IndexError`.

    >>> flow.nn.functional.one_hot(flow.tensor(1), 3)
    tensor([0, 1, 0])
