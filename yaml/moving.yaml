- name: moving_reduce
  signature: "Tensor (Tensor input, Int64 window, String op, Int32 dim, *, Int64 min_count=None, Bool center=False, Double correction=1) => MovingReduce"
  grad:
    input: MovingGrad(grad, input, window, op, dim, min_count, center, correction)
  sbp: along(dim)
  doc: |
    Reduces a window that moves along `dim`, ignoring NaNs.

    Result `i` comes from the `window` elements that end at `i`, as in bottleneck's `move_mean`. It
    is computed in float64, and the time does not depend on the window. Nothing is subtracted from a
    running total, so a huge or infinite element affects only the windows that hold it. The gradient
    of a maximum or a minimum goes to one of the elements that tie.
  parameters:
    input: A real tensor.
    window: The number of elements in a window, from 1 to the size of `dim`.
    op: >-
      'sum', 'mean', 'var', 'std', 'amax', 'amin', or 'count' for the number of elements that are
      not NaN.
    dim: The dimension to move along.
    min_count: >-
      A window with fewer elements that are not NaN gives NaN, except for 'count'. By default it is
      `window`, so the first `window - 1` results are NaN.
    center: Whether window `i` starts at `i - window // 2` instead, as in pandas and xarray.
    correction: What a variance subtracts from the number of elements in its divisor.
  returns: >-
    A tensor with the shape of `input`. It is int64 for 'count', float64 if `input` holds integers,
    and otherwise has the dtype of `input`.
  raises:
    IndexError: "`dim` is out of range."
    ValueError: "`op` is unknown, or `window` or `min_count` is out of range."
    RuntimeError: "`input` has no dimensions."
    NotImplementedError: "`input` is complex."
  example: |
    >>> x = flow.tensor([1.0, 3.0, np.nan, 7.0])
    >>> flow.moving_reduce(x, 2, "mean", 0)
    tensor([nan, 2., nan, nan])
    >>> flow.moving_reduce(x, 2, "mean", 0, min_count=1)
    tensor([1., 2., 3., 7.])
