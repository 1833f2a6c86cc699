- name: cov
  signature: "Tensor (Tensor input, *, Int64 correction=1, Tensor fweights=None, Tensor aweights=None) => Cov"
  method: true
  grad: composite
  doc: |
    Returns the covariance matrix of the rows of `input`.

    It computes on a copy in 64 bits. If there are no more observations than `correction`, the
    results are NaN or infinite.
  parameters:
    input: >-
      A matrix with a row for each variable and a column for each observation, or a vector for one
      variable.
    correction: The number to subtract from the number of observations in the divisor.
    fweights: How often each observation is repeated, as a vector of integers.
    aweights: How important each observation is, as a floating-point vector.
  returns: >-
    A square matrix, or a 0-d tensor for one variable. Integers give the default dtype, and a wider
    `aweights` widens the result.
  raises:
    RuntimeError: >-
      `input` has more than two dimensions or holds bools, or the weights are negative, add up to 0,
      have the wrong length, or `aweights` is not floating-point.
  example: |
    >>> flow.cov(flow.tensor([[0, 1, 2], [4, 2, 0]]))
    tensor([[ 1., -2.],
            [-2.,  4.]])

- name: corrcoef
  signature: "Tensor (Tensor input) => CorrCoef"
  method: true
  grad: composite
  doc: |
    Returns the matrix of Pearson's correlation coefficients of the rows of `input`.

    A constant row gives NaNs.
  parameters:
    input: >-
      A matrix with a row for each variable and a column for each observation, or a vector for one
      variable.
  returns: A square matrix, or a 0-d tensor for one variable. Integers give the default dtype.
  raises:
    RuntimeError: "`input` has more than two dimensions or holds bools."
  example: |
    >>> flow.corrcoef(flow.tensor([[0, 1, 2], [4, 2, 0]]))
    tensor([[ 1., -1.],
            [-1.,  1.]])
