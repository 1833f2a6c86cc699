- name: diff
  signature: "Tensor (Tensor input, Int64 n=1, Int32 dim=-1, Tensor prepend=None, Tensor append=None) => Diff"
  method: true
  grad: composite
  doc: |
    Returns the differences between neighbors along a dimension.

    For bools, it returns whether they differ.
  parameters:
    input: The input tensor.
    n: How many times to take the differences.
    dim: The dimension.
    prepend: Values to put before `input` first.
    append: Values to put after it.
  returns: A new tensor that is shorter along `dim` by `n`, or empty.
  raises:
    RuntimeError: "`input` is 0-d, `n` is negative, or the shapes cannot be joined."
  example: |
    >>> flow.diff(flow.tensor([1, 4, 9]))
    tensor([3, 5])

- name: trace
  signature: "Tensor (Tensor input) => Trace"
  method: true
  grad: composite
  doc: Returns the sum of the diagonal of a matrix.
  parameters:
    input: A matrix.
  returns: A new 0-d tensor. Integers and bools give int64.
  raises:
    RuntimeError: "`input` is not a matrix."
  example: |
    >>> flow.trace(flow.eye(3))
    tensor(3.)

- name: trapezoid
  aliases: [trapz]
  signature:
    - "Tensor (Tensor y, *, Scalar dx=1, Int32 dim=-1) => Trapezoid"
    - "Tensor (Tensor y, Tensor x, *, Int32 dim=-1) => TrapezoidAt"
  grad:
    - y: TrapezoidGrad(grad, y.shape, dx, dim, False)
    - y, x: TrapezoidGrads(grad, y, x, dim, False, needs)
  fused_grad:
    y, x: FusedTrapezoidGrads(grad, y, x, dim, False, needs)
  saves_copies: true
  sbp: composite
  doc: Returns the area under a curve, by the trapezoidal rule.
  parameters:
    y: The heights of the curve.
    x: "The points: a vector, or a tensor that broadcasts with `y`."
    dx: The distance between the points, if there is no `x`.
    dim: The dimension along which the curve runs.
  returns: A new tensor without the dimension `dim`. Integers give the default dtype.
  raises:
    RuntimeError: "`x` does not have a point for each height."
  example: |
    >>> flow.trapezoid(flow.tensor([1.0, 3.0, 3.0]))
    tensor(5.)

- name: cumulative_trapezoid
  signature:
    - "Tensor (Tensor y, *, Scalar dx=1, Int32 dim=-1) => CumulativeTrapezoid"
    - "Tensor (Tensor y, Tensor x, *, Int32 dim=-1) => CumulativeTrapezoidAt"
  grad:
    - y: TrapezoidGrad(grad, y.shape, dx, dim, True)
    - y, x: TrapezoidGrads(grad, y, x, dim, True, needs)
  fused_grad:
    y, x: FusedTrapezoidGrads(grad, y, x, dim, True, needs)
  saves_copies: true
  sbp: composite
  doc: |
    Returns the area under a curve from its first point to each later one, by the trapezoidal rule.
  parameters:
    y: The heights of the curve.
    x: "The points: a vector, or a tensor that broadcasts with `y`."
    dx: The distance between the points, if there is no `x`.
    dim: The dimension along which the curve runs.
  returns: A new tensor with one element fewer along `dim`. Integers give the default dtype.
  raises:
    RuntimeError: "`x` does not have a point for each height."
  example: |
    >>> flow.cumulative_trapezoid(flow.tensor([1.0, 3.0, 3.0]))
    tensor([2., 5.])

- name: _slopes
  signature: "Tensor (Tensor input, Operand spacing, Int32 dim, Int64 edge_order) => Slopes"
  grad: composite
  doc: Returns one of the results of `gradient`.
