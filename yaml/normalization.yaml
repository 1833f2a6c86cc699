# layer_norm and rms_norm are in layers.yaml.

- name: batch_norm
  module: nn.functional
  signature: "Tensor (Tensor input, Tensor? running_mean, Tensor? running_var, Tensor weight=None, Tensor bias=None, Bool training=False, Double momentum=0.1, Double eps=1e-05) => BatchNorm"
  grad: composite
  doc: |
    Normalizes each channel of `input` over the batch and all positions.

    The result is `(input - mean) / sqrt(var + eps) * weight + bias`, computed in float64 and rounded
    once. If a global `input` is split, the mean and the variance are still those of the whole batch.
  parameters:
    input: A floating-point tensor of shape `(N, C, ...)`.
    running_mean: &running_mean >-
      The running average of the means, of shape `(C,)`. It may be None if the input's own statistics
      are used. Otherwise it is updated in place then.
    running_var: &running_var The same for the variances, which it gets with Bessel's correction.
    weight: &weight The scale, of shape `(C,)`. The default, None, applies no scale.
    bias: &bias The offset, of shape `(C,)`. The default, None, adds no offset.
    training: Whether to use the input's own statistics, instead of the running ones.
    momentum: &momentum The share of the input's statistics in the new running averages.
    eps: &eps A small number that is added to the variance to avoid dividing by 0.
  returns: &same_result A new tensor with the shape and dtype of `input`.
  raises: &errors
    ValueError: A variance would be taken over a single value.
    RuntimeError: >-
      A tensor has the wrong shape or is on another device, or running statistics are needed and
      missing.
    NotImplementedError: &not_float A tensor is complex, or not floating-point.
  example: |
    >>> x, mean, var = flow.tensor([[1.0], [3.0]]), flow.zeros(1), flow.ones(1)
    >>> flow.nn.functional.batch_norm(x, mean, var, training=True, eps=0).flatten(), mean
    (tensor([-1.,  1.]), tensor([0.2000]))

- name: instance_norm
  module: nn.functional
  signature: "Tensor (Tensor input, Tensor running_mean=None, Tensor running_var=None, Tensor weight=None, Tensor bias=None, Bool use_input_stats=True, Double momentum=0.1, Double eps=1e-05) => InstanceNorm"
  grad: composite
  doc: Normalizes each channel of each sample of `input` over its positions.
  parameters:
    input: A floating-point tensor of shape `(N, C, ...)`.
    running_mean: *running_mean
    running_var: *running_var
    weight: *weight
    bias: *bias
    use_input_stats: Whether to use the input's own statistics, instead of the running ones.
    momentum: *momentum
    eps: *eps
  returns: *same_result
  raises: *errors
  example: |
    >>> flow.nn.functional.instance_norm(flow.tensor([[[1.0, 3.0], [10.0, 0.0]]]), eps=0)
    tensor([[[-1.,  1.],
             [ 1., -1.]]])

- name: group_norm
  module: nn.functional
  signature: "Tensor (Tensor input, Int64 num_groups, Tensor weight=None, Tensor bias=None, Double eps=1e-05) => GroupNorm"
  grad: composite
  doc: Normalizes each group of channels in each sample of `input`, over all its positions.
  parameters:
    input: A floating-point tensor of shape `(N, C, ...)`.
    num_groups: The number of groups, which must divide C.
    weight: *weight
    bias: *bias
    eps: *eps
  returns: *same_result
  raises:
    RuntimeError: "`num_groups` does not divide C, or a tensor has the wrong shape or is on another device."
    NotImplementedError: *not_float
  example: |
    >>> flow.nn.functional.group_norm(flow.tensor([[1.0, 3.0, 10.0, 0.0]]), 2, eps=0)
    tensor([[-1.,  1.,  1., -1.]])

- name: _channel_norm
  signature: "(Tensor, Tensor, Tensor) (Tensor input, Tensor weight, Tensor bias, Bool pools_batch, Double eps) => ChannelNorm"
  grad:
    input, weight, bias: >-
      ChannelNormGrads(grad[0], grad[1], grad[2], input, weight, result[1], result[2], pools_batch,
      eps, needs, False)
  fused_grad:
    input, weight, bias: >-
      ChannelNormGrads(grad[0], grad[1], grad[2], input, weight, result[1], result[2], pools_batch,
      eps, needs, True)
  sbp: manual
  doc: |
    Returns the normalized input, and its means and biased variances in float64.

    `input` is `(samples, groups, channels, positions)`, and `weight` and `bias` are
    `(1, groups, channels, 1)`. Each group has its statistics, in each sample unless it `pools_batch`.
  raises:
    NotImplementedError: *not_float

- name: _channel_affine
  signature: "Tensor (Tensor input, Tensor center, Tensor scale, Tensor shift) => ChannelAffine"
  grad:
    input, center, scale, shift: ChannelAffineGrads(grad, input, center, scale, needs, False)
  fused_grad:
    input, center, scale, shift: ChannelAffineGrads(grad, input, center, scale, needs, True)
  sbp: manual
  doc: Returns `(input - center) * scale + shift`, rounded once. The shapes are as in `_channel_norm`.
  raises:
    NotImplementedError: *not_float
