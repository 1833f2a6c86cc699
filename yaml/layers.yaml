# flow.nn.functional also exports `softmax` and `log_softmax`, which softmax.yaml defines.

- name: linear
  module: nn.functional
  signature: "Tensor (Tensor input, Tensor weight, Tensor bias=None) => Linear"
  grad:
    input: MatMul(grad, Conj(weight))
    weight: SumOfOuterProducts(grad, Conj(input))
    bias: grad
  sbp: composite
  doc: Applies a linear transformation, `input @ weight.T + bias`, to the last dimension of `input`.
  parameters:
    input: The input tensor, of shape `(..., in_features)`.
    weight: >-
      A matrix of shape `(out_features, in_features)` with the dtype of `input`. Unlike in PyTorch,
      it cannot be 1-D.
    bias: >-
      A tensor with the dtype of `input` that broadcasts to the shape of the result, usually of
      shape `(out_features,)`. The default, None, adds no bias.
  returns: A new tensor of shape `(..., out_features)` with the dtype of `input`.
  raises:
    RuntimeError: >-
      `weight` is not 2-D, the last dimension of `input` is not `in_features`, `bias` does not
      broadcast to the result, or the tensors differ in dtype or device.
    NotImplementedError: The tensors are bool.
  example: |
    >>> weight = flow.tensor([[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]])
    >>> flow.nn.functional.linear(flow.tensor([2.0, 3.0]), weight, bias=flow.ones(3))
    tensor([3., 4., 6.])

- name: embedding
  module: nn.functional
  signature: "Tensor (Tensor input, Tensor weight, Int64 padding_idx=None, Double max_norm=None, Double norm_type=2, Bool scale_grad_by_freq=False, Bool sparse=False) => Embedding"
  grad:
    input: none
    weight: EmbeddingGrad(grad, input, weight.spec, padding_idx, scale_grad_by_freq)
  sbp: composite
  doc: Looks up the row of the embedding table `weight` for each index in `input`.
  parameters:
    input: The row indices, an integer tensor of any shape.
    weight: The embedding table, of shape `(num_embeddings, embedding_dim)`.
    padding_idx: >-
      The index of a row that receives no gradient. The row is still looked up like any other. A
      negative index counts from the end. With the default, None, every row receives its gradient.
    max_norm: >-
      If it is given, each row that is looked up and has a larger norm is shrunk to this one, in
      `weight` itself. Autograd does not record that write.
    norm_type: The order of that norm.
    scale_grad_by_freq: Whether each row's gradient is divided by how often `input` names the row.
    sparse: Has no effect, since every gradient is dense.
  returns: A new tensor of shape `(*input.shape, embedding_dim)` with the dtype of `weight`.
  raises:
    IndexError: >-
      An index in `input` is negative or at least `num_embeddings`, or `padding_idx` is out of
      range.
    RuntimeError: >-
      `weight` is not 2-D, `input` does not have an integer dtype, or the tensors are on
      different devices.
  example: |
    >>> table = flow.tensor([[0.0, 1.0], [2.0, 3.0], [4.0, 5.0]])
    >>> flow.nn.functional.embedding(flow.tensor([2, 0]), table)
    tensor([[4., 5.],
            [0., 1.]])

- name: relu
  module: nn.functional
  signature: "Tensor (Tensor input, Bool inplace=False) => ReluLayer"
  grad: composite
  doc: |
    Applies the rectified linear unit, which replaces each negative element of `input` with 0.

    A NaN stays NaN. The gradient at 0 is 0.
  parameters:
    input: The input tensor, which must not be complex.
    inplace: >-
      Whether to write the result into `input`, as `input.relu_()` does. By default `input` is left
      unchanged, as with `flow.relu`.
  returns: A new tensor with the shape and dtype of `input`, or `input` itself if `inplace` is true.
  raises:
    RuntimeError: >-
      `inplace` is true and `input` is read-only, has elements that share memory (as after
      `expand`), or is a leaf that requires a gradient, or a view of one, while autograd is
      recording.
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.nn.functional.relu(flow.tensor([-1.0, 0.0, 2.0]))
    tensor([0., 0., 2.])

- name: gelu
  module: nn.functional
  signature: "Tensor (Tensor input, String approximate='none') => Gelu"
  grad:
    input: GeluGrad(grad, input, approximate)
  fused_grad:
    input: FusedGeluGrad(grad, input, approximate)
  sbp: elementwise
  doc: |
    Applies the Gaussian error linear unit (GELU) to each element of `input`.

    The result is `x * Phi(x)`, where `Phi` is the cumulative distribution function of the standard
    normal distribution.
  parameters:
    input: A floating-point tensor.
    approximate: >-
      How to compute `Phi(x)`. The default, 'none', uses the error function. 'tanh' uses the
      approximation `0.5 * (1 + tanh(sqrt(2 / pi) * (x + 0.044715 * x ** 3)))`.
  returns: &same_result A new tensor with the shape and dtype of `input`.
  raises:
    RuntimeError: "`approximate` is neither 'none' nor 'tanh'."
    NotImplementedError: &not_float "`input` is not a real floating-point tensor."
  example: |
    >>> flow.nn.functional.gelu(flow.tensor([-2.0, 0.0, 2.0]))
    tensor([-0.0455,  0.0000,  1.9545])

- name: layer_norm
  module: nn.functional
  signature: "Tensor (Tensor input, Shape[1] normalized_shape, Tensor weight=None, Tensor bias=None, Double eps=1e-05) => LayerNorm"
  grad:
    input, weight, bias: LayerNormGrads(grad, input, normalized_shape, weight, eps, needs)
  fused_grad:
    input, weight, bias: FusedLayerNormGrads(grad, input, normalized_shape, weight, eps, needs)
  sbp: manual
  doc: |
    Applies layer normalization over the last dimensions of `input`.

    The result is `(input - mean) / sqrt(var + eps) * weight + bias`. The mean and the variance are
    taken over the last `len(normalized_shape)` dimensions, and the variance is the biased one,
    without Bessel's correction. A float16 or bfloat16 input is computed in float32.
  parameters:
    input: A floating-point tensor whose shape ends with `normalized_shape`.
    normalized_shape: >-
      The sizes of the last dimensions, which are normalized together. An int means the last
      dimension alone.
    weight: The scale, of shape `normalized_shape`. The default, None, applies no scale.
    bias: The offset, of shape `normalized_shape`. The default, None, adds no offset.
    eps: A small number that is added to the variance to avoid dividing by 0.
  returns: *same_result
  raises:
    RuntimeError: >-
      `normalized_shape` is empty or is not the end of the shape of `input`, `weight` or `bias` does
      not have the shape `normalized_shape`, or the tensors are on different devices.
    NotImplementedError: *not_float
  example: |
    >>> flow.nn.functional.layer_norm(flow.tensor([[0.0, 3.0, 3.0], [10.0, 10.0, 40.0]]), 3)
    tensor([[-1.4142,  0.7071,  0.7071],
            [-0.7071, -0.7071,  1.4142]])

- name: rms_norm
  module: nn.functional
  signature: "Tensor (Tensor input, Shape[1] normalized_shape, Tensor weight=None, Double eps=None) => RmsNorm"
  grad:
    input, weight: RmsNormGrads(grad, input, normalized_shape, weight, eps, needs, False)
  fused_grad:
    input, weight: RmsNormGrads(grad, input, normalized_shape, weight, eps, needs, True)
  sbp: manual
  doc: |
    Divides the last dimensions of `input` by their root mean square.

    The result is `input / sqrt(mean(input ** 2) + eps) * weight`, rounded once.
  parameters:
    input: A floating-point tensor whose shape ends with `normalized_shape`.
    normalized_shape: The sizes of the last dimensions, which are normalized together.
    weight: The scale, of shape `normalized_shape`. The default, None, applies no scale.
    eps: >-
      A small number that is added to the mean square. The default, None, means the epsilon of
      float32, or of float64 for that dtype.
  returns: *same_result
  raises:
    RuntimeError: >-
      `normalized_shape` is empty or is not the end of the shape of `input`, `weight` does not have
      that shape, or the tensors are on different devices.
    NotImplementedError: *not_float
  example: |
    >>> flow.nn.functional.rms_norm(flow.tensor([1.0, -7.0]), 2)
    tensor([ 0.2000, -1.4000])

- name: dropout
  module: nn.functional
  signature: "Tensor (Tensor input, Double p=0.5, Bool training=True, Bool inplace=False, *, Generator generator=None) => Dropout"
  grad: composite
  doc: Sets each element to 0 with probability `p`, and divides the others by `1 - p`.
  parameters:
    input: A floating-point or complex tensor.
    p: The probability that an element is dropped, from 0 to 1.
    training: If it is false, the result is `input` itself.
    inplace: Whether to write the result into `input`.
    generator: The generator to draw from. The default, None, means the default generator.
  returns: A tensor with the shape and dtype of `input`. It is `input` itself if nothing can be dropped.
  raises:
    ValueError: "`p` is not from 0 to 1."
    RuntimeError: "`input` holds integers or bools, or `inplace` is true and it cannot be written."
  example: |
    >>> flow.nn.functional.dropout(flow.ones(1000), 0.75).unique()
    tensor([0., 4.])

- name: one_hot
  module: nn.functional
  signature: "Tensor (Tensor tensor, Int64 num_classes=-1) => OneHot"
  grad: none
  sbp: composite
  doc: Encodes each class label as a vector that is 1 at the label's index and 0 elsewhere.
  parameters:
    tensor: The class labels, an integer tensor of any shape.
    num_classes: >-
      The number of classes, which is the length of each vector. The default, -1, means the largest
      label plus 1.
  returns: A new int64 tensor of shape `(*tensor.shape, num_classes)`.
  raises:
    IndexError: A label is negative, or is not less than the number of classes.
    RuntimeError: >-
      `tensor` does not hold integers, `num_classes` is less than -1, or `tensor` is empty and
      `num_classes` is -1.
  example: |
    >>> flow.nn.functional.one_hot(flow.tensor([1, 0]), num_classes=3)
    tensor([[0, 1, 0],
            [1, 0, 0]])
