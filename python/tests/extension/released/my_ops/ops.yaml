- name: sum_squares
  signature: "Tensor (Tensor x, Int32List[1] dim=None, Bool keepdim=False, *, Bool assert_finite=False) => SumSquares"
  grad:
    x: 2 * x * SumGrad(grad, x.shape, dim, keepdim)
  sbp: reduce
  doc: |
    The sum of the squares along `dim`, for floating-point numbers. With `assert_finite`, a result
    that is infinite or NaN raises `flow.KernelAssertionError`.

    >>> sum_squares(flow.tensor([[1.0, 2.0], [3.0, 4.0]]), 1)
    tensor([ 5., 25.])

- name: _assert_finite
  signature: "Void (Tensor values) => AssertFinite"
  doc: Fails at the first element that is infinite or NaN.
