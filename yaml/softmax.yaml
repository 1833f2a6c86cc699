- name: logsumexp
  signature: "Tensor (Tensor input, Int32List[1] dim=None, Bool keepdim=False) => LogSumExp"
  method: true
  grad:
    input: LogSumExpGrad(grad, input, dim, keepdim)
  fused_grad:
    input: FusedLogSumExpGrad(grad, input, dim, keepdim)
  sbp: reduce
  doc: |
    Returns `log(sum(exp(input)))` over the given dimensions, computed without overflow.

    The result for no elements is `-inf`. If the largest element is infinite, the elements equal to
    it share the gradient equally, whereas PyTorch gives NaN.
  parameters:
    input: The input tensor.
    dim: >-
      The dimension or dimensions to reduce. None (the default) and an empty list both mean all
      dimensions.
    keepdim: >-
      Whether each reduced dimension stays in the result with size 1. By default it is removed.
  returns: >-
    A new tensor with the dtype of `input`, or float32 for an integer or bool input. Its shape is
    that of `input` without the reduced dimensions, or with size 1 in them if `keepdim` is true.
  raises: &dim_errors
    IndexError: A dimension in `dim` is out of range.
    RuntimeError: A dimension appears more than once in `dim`.
  example: |
    >>> flow.logsumexp(flow.tensor([500.0, 500.0]), dim=0)  # 500 + log(2)
    tensor(500.6931)

- name: softmax
  signature: "Tensor (Tensor input, Int32List[1] dim, DataType dtype=None) => Softmax"
  method: true
  grad:
    input: SoftmaxGrad(grad, result, dim)
  fused_grad:
    input: FusedSoftmaxGrad(grad, result, dim)
  sbp: along(dim)
  doc: |
    Returns `exp(input) / sum(exp(input))` along `dim`, so that each slice along `dim` sums to 1.

    Large inputs do not overflow, because the largest element of each slice is subtracted first. On
    the CPU, an exponential that is then below the smallest normal float32 number (float64 for a
    float64 result) counts as 0. An element that is `-inf` gives 0. A slice that contains NaN or
    `inf`, or only `-inf`, gives NaN in every position. This op is also available as
    `flow.nn.functional.softmax`.
  parameters: &softmax_parameters
    input: The input tensor. It must be floating-point unless `dtype` is given.
    dim: >-
      The dimension to normalize over. Unlike in PyTorch, it is always required, and it can be a
      list of dimensions, which are normalized together. An empty list means all dimensions.
    dtype: A floating-point dtype to convert `input` to first. By default `input` is not converted.
  returns: &softmax_result >-
    A new tensor with the shape of `input`. It has the dtype of `input`, or `dtype` if it is given.
  raises: &softmax_errors
    <<: *dim_errors
    NotImplementedError: The result would not have a real floating-point dtype.
  example: |
    >>> flow.softmax(flow.tensor([0.0, 0.0, -np.inf]), dim=0)
    tensor([0.5000, 0.5000, 0.0000])

- name: log_softmax
  signature: "Tensor (Tensor input, Int32List[1] dim, DataType dtype=None) => LogSoftmax"
  method: true
  grad:
    input: LogSoftmaxGrad(grad, result, dim)
  fused_grad:
    input: FusedLogSoftmaxGrad(grad, result, dim)
  sbp: along(dim)
  doc: |
    Returns the logarithm of the softmax of `input` along `dim`.

    The result is mathematically `input - log(sum(exp(input)))`. The largest element of each slice
    is subtracted first, so large inputs neither overflow nor lose the small differences between
    them. A slice that contains NaN or `inf`, or only `-inf`, gives NaN in every position. This op
    is also available as `flow.nn.functional.log_softmax`.
  parameters: *softmax_parameters
  returns: *softmax_result
  raises: *softmax_errors
  example: |
    >>> flow.log_softmax(flow.tensor([1e8, 1e8]), dim=0)  # log(1 / 2)
    tensor([-0.6931, -0.6931])
