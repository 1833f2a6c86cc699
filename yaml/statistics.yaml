- name: mean
  aliases: [reduce_mean]
  signature: "Tensor (Tensor input, Int32List[1] dim=None, Bool keepdim=False, *, DataType dtype=None) => ReduceMean"
  method: true
  grad:
    input: MeanGrad(grad, input.shape, dim, keepdim)
  sbp: reduce
  doc: |
    Returns the mean of the elements of `input` over the given dimensions.

    The mean of no elements is NaN.
  parameters: &mean_parameters
    input: The input tensor. An integer or bool tensor needs a floating-point or complex `dtype`.
    dim: &dim >-
      The dimension or dimensions to reduce. None (the default) and an empty list both mean all
      dimensions.
    keepdim: &keepdim >-
      Whether each reduced dimension stays in the result with size 1. By default it is removed.
    dtype: >-
      The dtype of the result. Each element is converted to it first. By default it is the dtype of
      `input`.
  returns: &mean_result >-
    A new tensor. Its shape is that of `input` without the reduced dimensions, or with size 1 in
    them if `keepdim` is true. Its dtype is `dtype` if that is given, and the dtype of `input`
    otherwise.
  raises: &mean_errors
    IndexError: &bad_dim A dimension in `dim` is out of range.
    RuntimeError: >-
      The result would have an integer or bool dtype, or a dimension appears more than once in
      `dim`.
  example: |
    >>> flow.mean(flow.tensor([1.0, 2.0, 6.0]))
    tensor(3.)
    >>> flow.mean(flow.tensor([[1, 2], [4, 4]]), dim=1, dtype=flow.float32)
    tensor([1.5000, 4.0000])

- name: nanmean
  signature: "Tensor (Tensor input, Int32List[1] dim=None, Bool keepdim=False, *, DataType dtype=None) => ReduceNanMean"
  method: true
  grad:
    input: NanMeanGrad(grad, input, dim, keepdim)
  sbp: reduce
  doc: |
    Returns the mean of the elements of `input` over the given dimensions, ignoring NaNs.

    The mean is NaN if there are no elements or all of them are NaN. The gradient of a NaN element
    is always 0, whereas PyTorch gives NaN if all the reduced elements are NaN.
  parameters: *mean_parameters
  returns: *mean_result
  raises: *mean_errors
  example: |
    >>> flow.nanmean(flow.tensor([1.0, np.nan, 3.0]))
    tensor(2.)

- name: var
  signature:
    - "Tensor (Tensor input, Int32List[1] dim=None, Bool unbiased=True, Bool keepdim=False) => Var"
    - "Tensor (Tensor input, Int32List[1] dim=None, *, Double? correction, Bool keepdim=False) => VarCorrected"
    - "Tensor (Tensor input, Bool unbiased, /) => VarOfAll"
  method: true
  grad:
    - composite
    - input: VarGrad(grad, input, dim, correction, keepdim)
    - composite
  fused_grad:
    input: FusedVarGrad(grad, input, dim, correction, keepdim)
  sbp: reduce
  doc: |
    Returns the variance of the elements of `input` over the given dimensions.

    The variance is the sum of the squared distances from the mean, divided by
    `max(N - correction, 0)`, where N is the number of reduced elements. By default the correction
    is 1, which gives the sample variance. If N is not greater than the correction, the divisor is 0
    and the result is NaN or infinite.
  parameters: &variance_parameters
    input: &inexact_input The input tensor, which must be floating-point or complex.
    dim: *dim
    unbiased: >-
      Whether to apply Bessel's correction. True, the default, means a correction of 1, and False
      means a correction of 0.
    keepdim: *keepdim
    correction: >-
      The number to subtract from the element count in the divisor, given instead of `unbiased`.
      None means 1.
  returns: &variance_result >-
    A new tensor with the dtype of `input`, or the matching real dtype if `input` is complex. Its
    shape is that of `input` without the reduced dimensions, or with size 1 in them if `keepdim` is
    true.
  raises: &variance_errors
    IndexError: *bad_dim
    RuntimeError: >-
      `input` is an integer or bool tensor, or a dimension appears more than once in `dim`.
    ValueError: "`correction` is NaN."
  example: |
    >>> x = flow.tensor([1.0, 3.0])
    >>> flow.var(x)
    tensor(2.)
    >>> flow.var(x, correction=0)
    tensor(1.)

- name: std
  signature:
    - "Tensor (Tensor input, Int32List[1] dim=None, Bool unbiased=True, Bool keepdim=False) => Std"
    - "Tensor (Tensor input, Int32List[1] dim=None, *, Double? correction, Bool keepdim=False) => StdCorrected"
    - "Tensor (Tensor input, Bool unbiased, /) => StdOfAll"
  method: true
  grad:
    - composite
    - input: StdGrad(grad, input, result, dim, correction, keepdim)
    - composite
  fused_grad:
    input: FusedStdGrad(grad, input, result, dim, correction, keepdim)
  sbp: reduce
  doc: |
    Returns the standard deviation of the elements of `input` over the given dimensions.

    This is the square root of the variance. The variance is the sum of the squared distances from
    the mean, divided by `max(N - correction, 0)`, where N is the number of reduced elements. By
    default the correction is 1, which gives the sample standard deviation. If N is not greater than
    the correction, the divisor is 0 and the result is NaN or infinite. Where the result is 0, the
    gradient is 0.
  parameters: *variance_parameters
  returns: *variance_result
  raises: *variance_errors
  example: |
    >>> x = flow.tensor([1.0, 3.0])
    >>> flow.std(x)
    tensor(1.4142)
    >>> flow.std(x, correction=0)
    tensor(1.)

- name: var_mean
  signature:
    - "(Tensor, Tensor) (Tensor input, Int32List[1] dim=None, Bool unbiased=True, Bool keepdim=False) => VarMean"
    - "(Tensor, Tensor) (Tensor input, Int32List[1] dim=None, *, Double? correction, Bool keepdim=False) => VarMeanCorrected"
    - "(Tensor, Tensor) (Tensor input, Bool unbiased, /) => VarMeanOfAll"
  grad:
    - composite
    - input: >-
        VarGrad(grad[0], input, dim, correction, keepdim)
        + MeanGrad(grad[1], input.shape, dim, keepdim)
    - composite
  fused_grad:
    input: FusedVarGrad(grad[0], input, dim, correction, keepdim, grad[1])
  sbp: reduce
  doc: |
    Returns the variance and the mean of the elements of `input` over the given dimensions.

    The variance is the sum of the squared distances from the mean, divided by
    `max(N - correction, 0)`, where N is the number of reduced elements. By default the correction
    is 1. Both results are computed in one pass over the data. If an element is infinite, the mean
    is NaN, unlike the result of `flow.mean`.
  parameters: *variance_parameters
  returns: >-
    A tuple `(var, mean)` of new tensors. Both have the shape of `input` without the reduced
    dimensions, or with size 1 in them if `keepdim` is true. Both have the dtype of `input`, except
    that the variance of a complex input has the matching real dtype.
  raises: *variance_errors
  example: |
    >>> flow.var_mean(flow.tensor([1.0, 3.0, 5.0]))
    (tensor(4.), tensor(3.))

- name: std_mean
  signature:
    - "(Tensor, Tensor) (Tensor input, Int32List[1] dim=None, Bool unbiased=True, Bool keepdim=False) => StdMean"
    - "(Tensor, Tensor) (Tensor input, Int32List[1] dim=None, *, Double? correction, Bool keepdim=False) => StdMeanCorrected"
    - "(Tensor, Tensor) (Tensor input, Bool unbiased, /) => StdMeanOfAll"
  grad:
    - composite
    - input: >-
        StdGrad(grad[0], input, result[0], dim, correction, keepdim)
        + MeanGrad(grad[1], input.shape, dim, keepdim)
    - composite
  fused_grad:
    input: FusedStdGrad(grad[0], input, result[0], dim, correction, keepdim, grad[1])
  sbp: reduce
  doc: |
    Returns the standard deviation and the mean of the elements of `input` over the given
    dimensions.

    The standard deviation is the square root of the variance. The variance is the sum of the
    squared distances from the mean, divided by `max(N - correction, 0)`, where N is the number of
    reduced elements. By default the correction is 1. Both results are computed in one pass over the
    data. If an element is infinite, the mean is NaN, unlike the result of `flow.mean`.
  parameters: *variance_parameters
  returns: >-
    A tuple `(std, mean)` of new tensors. Both have the shape of `input` without the reduced
    dimensions, or with size 1 in them if `keepdim` is true. Both have the dtype of `input`, except
    that the standard deviation of a complex input has the matching real dtype.
  raises: *variance_errors
  example: |
    >>> flow.std_mean(flow.tensor([1.0, 3.0, 5.0]))
    (tensor(2.), tensor(3.))

- name: norm
  signature:
    - "Tensor (Tensor input, Double p=None, Int32List[1] dim=None, Bool keepdim=False, DataType dtype=None) => Norm"
    - "Tensor (Tensor input, String p, Int32List[1] dim=None, Bool keepdim=False, DataType dtype=None) => NamedNorm"
  method: true
  grad: composite
  doc: |
    Returns the vector p-norm of `input` over the given dimensions.

    The norm is `sum(abs(input) ** p) ** (1 / p)`. The reduced elements are treated as one vector,
    so the default for a matrix is its Frobenius norm. The norm overflows only if the final result
    is too large for its dtype, not because a power is. The gradient of order 0 is 0.
    `flow.linalg.vector_norm` computes the same result.
  parameters:
    input: *inexact_input
    p: >-
      The order of the norm. None (the default) and 'fro' both mean 2, the Euclidean norm. Order 0
      counts the nonzero elements, order `inf` gives the largest absolute value, and order `-inf`
      gives the smallest. 'nuc' gives the sum of a matrix's singular values.
    dim: *dim
    keepdim: *keepdim
    dtype: &norm_dtype >-
      The dtype to compute in. It must be the dtype of the input, which is the default, or a wider
      one of the same kind (real or complex).
  returns: &norm_result >-
    A new tensor with the dtype of the input, or `dtype` if it is given. A complex dtype is replaced
    by the matching real one. The shape is that of the input without the reduced dimensions, or with
    size 1 in them if `keepdim` is true.
  raises:
    IndexError: *bad_dim
    RuntimeError: >-
      The input is an integer or bool tensor, `p` is an unknown string, `dtype` is not allowed for
      the input, or a dimension appears more than once in `dim`. It is also raised if a reduced
      dimension has size 0 and the order is negative or infinite.
    ValueError: "`p` is NaN."
  example: |
    >>> flow.norm(flow.tensor([3.0, -4.0]), p=1)
    tensor(7.)
    >>> flow.norm(flow.tensor([3e30, 4e30]))  # The squares would overflow float32.
    tensor(5.0000e+30)

- name: vector_norm
  module: linalg
  signature: "Tensor (Tensor x, Double ord=2, Int32List[1] dim=None, Bool keepdim=False, *, DataType dtype=None) => VectorNorm"
  grad:
    x: NormGrad(grad, x, result, ord, dim, keepdim)
  fused_grad:
    x: FusedNormGrad(grad, x, result, ord, dim, keepdim)
  sbp: reduce
  doc: |
    Returns the vector norm of `x` over the given dimensions.

    The norm is `sum(abs(x) ** ord) ** (1 / ord)`. The reduced elements are treated as one vector,
    however many dimensions they span. The norm overflows only if the final result is too large for
    its dtype, not because a power is. The gradient of order 0 is 0.
  parameters:
    x: *inexact_input
    ord: >-
      The order of the norm. The default, 2, is the Euclidean norm. Order 0 counts the nonzero
      elements, order `inf` gives the largest absolute value, and order `-inf` gives the smallest.
    dim: *dim
    keepdim: *keepdim
    dtype: *norm_dtype
  returns: *norm_result
  raises:
    IndexError: *bad_dim
    RuntimeError: >-
      The input is an integer or bool tensor, `dtype` is not allowed for the input, or a dimension
      appears more than once in `dim`. It is also raised if a reduced dimension has size 0 and the
      order is negative or infinite.
    ValueError: "`ord` is NaN."
  example: |
    >>> x = flow.tensor([[3.0, -4.0], [0.0, 2.0]])
    >>> flow.linalg.vector_norm(x, dim=1)
    tensor([5., 2.])
    >>> flow.linalg.vector_norm(x, ord=np.inf)
    tensor(4.)
