- name: nanargmax
  signature: "Tensor (Tensor input, Int32List[1] dim=None, Bool keepdim=False) => NanArgMax"
  method: true
  grad: none
  sbp: reduce
  doc: |
    Returns the index of the largest value of `input` over the given dimensions, ignoring NaNs.

    Of equal values, the first wins. Over several dimensions, the index counts their elements in
    row-major order.
  parameters:
    input: The input tensor.
    dim: >-
      The dimension or dimensions to reduce. None (the default) and an empty list both mean all
      dimensions.
    keepdim: >-
      Whether each reduced dimension stays in the result with size 1. By default it is removed.
  returns: >-
    An int64 tensor with the shape of `input` without the reduced dimensions, or with size 1 in them
    if `keepdim` is true.
  raises:
    IndexError: A dimension is out of range, or a reduced dimension has size 0.
    ValueError: All the elements of a reduced slice are NaN.
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.nanargmax(flow.tensor([np.nan, 3.0, 1.0]))
    tensor(1)

- name: nanargmin
  signature: "Tensor (Tensor input, Int32List[1] dim=None, Bool keepdim=False) => NanArgMin"
  method: true
  grad: none
  sbp: reduce
  doc: |
    Returns the index of the smallest value of `input` over the given dimensions, ignoring NaNs.

    Of equal values, the first wins. Over several dimensions, the index counts their elements in
    row-major order.
  parameters:
    input: The input tensor.
    dim: >-
      The dimension or dimensions to reduce. None (the default) and an empty list both mean all
      dimensions.
    keepdim: >-
      Whether each reduced dimension stays in the result with size 1. By default it is removed.
  returns: >-
    An int64 tensor with the shape of `input` without the reduced dimensions, or with size 1 in them
    if `keepdim` is true.
  raises:
    IndexError: A dimension is out of range, or a reduced dimension has size 0.
    ValueError: All the elements of a reduced slice are NaN.
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.nanargmin(flow.tensor([np.nan, 3.0, 1.0]))
    tensor(2)

- name: nanvar
  signature:
    - "Tensor (Tensor input, Int32List[1] dim=None, Bool unbiased=True, Bool keepdim=False) => NanVar"
    - "Tensor (Tensor input, Int32List[1] dim=None, *, Double? correction, Bool keepdim=False) => NanVarCorrected"
    - "Tensor (Tensor input, Bool unbiased, /) => NanVarOfAll"
  method: true
  grad:
    - composite
    - input: NanVarGrad(grad, input, dim, correction, keepdim, False)
    - composite
  sbp: reduce
  doc: |
    Returns the variance of `input` over the given dimensions, ignoring NaNs.

    The sum of the squared distances from the mean is divided by `N - correction`, where N counts
    the elements that are not NaN. The correction is 1 by default, as in `flow.var`, whereas NumPy's
    `ddof` is 0. If N is not greater than the correction, the result is NaN.
  parameters:
    input: A floating-point or complex tensor.
    dim: >-
      The dimension or dimensions to reduce. None (the default) and an empty list both mean all
      dimensions.
    unbiased: True, the default, means a correction of 1, and False means 0.
    keepdim: >-
      Whether each reduced dimension stays in the result with size 1. By default it is removed.
    correction: The number to subtract from N, given instead of `unbiased`. None means 1.
  returns: >-
    A tensor with the shape of `input` without the reduced dimensions, or with size 1 in them if
    `keepdim` is true. It has the dtype of `input`, or the matching real dtype if that is complex.
  raises:
    IndexError: A dimension is out of range.
    RuntimeError: "`input` is an integer or bool tensor."
    ValueError: "`correction` is NaN."
  example: |
    >>> flow.nanvar(flow.tensor([1.0, np.nan, 3.0]))
    tensor(2.)

- name: nanstd
  signature:
    - "Tensor (Tensor input, Int32List[1] dim=None, Bool unbiased=True, Bool keepdim=False) => NanStd"
    - "Tensor (Tensor input, Int32List[1] dim=None, *, Double? correction, Bool keepdim=False) => NanStdCorrected"
    - "Tensor (Tensor input, Bool unbiased, /) => NanStdOfAll"
  method: true
  grad:
    - composite
    - input: NanVarGrad(grad, input, dim, correction, keepdim, True)
    - composite
  sbp: reduce
  doc: |
    Returns the standard deviation of `input` over the given dimensions, ignoring NaNs.

    The sum of the squared distances from the mean is divided by `N - correction`, where N counts
    the elements that are not NaN. The correction is 1 by default, as in `flow.std`, whereas NumPy's
    `ddof` is 0. If N is not greater than the correction, the result is NaN.
  parameters:
    input: A floating-point or complex tensor.
    dim: >-
      The dimension or dimensions to reduce. None (the default) and an empty list both mean all
      dimensions.
    unbiased: True, the default, means a correction of 1, and False means 0.
    keepdim: >-
      Whether each reduced dimension stays in the result with size 1. By default it is removed.
    correction: The number to subtract from N, given instead of `unbiased`. None means 1.
  returns: >-
    A tensor with the shape of `input` without the reduced dimensions, or with size 1 in them if
    `keepdim` is true. It has the dtype of `input`, or the matching real dtype if that is complex.
  raises:
    IndexError: A dimension is out of range.
    RuntimeError: "`input` is an integer or bool tensor."
    ValueError: "`correction` is NaN."
  example: |
    >>> flow.nanstd(flow.tensor([1.0, np.nan, 3.0]))
    tensor(1.4142)

- name: nanprod
  signature: "Tensor (Tensor input, Int32List[1] dim=None, Bool keepdim=False, *, DataType dtype=None) => NanProd"
  method: true
  grad:
    input: Where(IsNan(input), 0, ProdGrad(grad, Where(IsNan(input), 1, input), dim, keepdim))
  sbp: reduce
  doc: |
    Returns the product of `input` over the given dimensions, treating each NaN as 1.
  parameters:
    input: The input tensor.
    dim: >-
      The dimension or dimensions to reduce. None (the default) and an empty list both mean all
      dimensions.
    keepdim: >-
      Whether each reduced dimension stays in the result with size 1. By default it is removed.
    dtype: >-
      The dtype of the result. By default it is int64 for integers and bools, and otherwise that of
      `input`.
  returns: >-
    A tensor with the shape of `input` without the reduced dimensions, or with size 1 in them if
    `keepdim` is true.
  raises:
    IndexError: A dimension is out of range.
  example: |
    >>> flow.nanprod(flow.tensor([2.0, np.nan, 3.0]))
    tensor(6.)

- name: nancumsum
  signature: "Tensor (Tensor input, Int32 dim, *, DataType dtype=None) => NanCumSum"
  method: true
  grad:
    input: Where(IsNan(input), 0, Flip(CumSum(Flip(grad, [dim]), dim), [dim]))
  sbp: along(dim)
  doc: |
    Returns the cumulative sum of `input` along `dim`, treating each NaN as 0.
  parameters:
    input: The input tensor.
    dim: The dimension to sum along.
    dtype: >-
      The dtype of the result. By default it is int64 for integers and bools, and otherwise that of
      `input`.
  returns: A tensor with the shape of `input`.
  raises:
    IndexError: "`dim` is out of range."
  example: |
    >>> flow.nancumsum(flow.tensor([2.0, np.nan, 3.0]), 0)
    tensor([2., 2., 5.])

- name: _count_present
  signature: "Tensor (Tensor input, Int32List[1] dim=None, Bool keepdim=False) => CountPresent"
  grad: none
  sbp: reduce
  doc: |
    Counts the elements that are not NaN.
