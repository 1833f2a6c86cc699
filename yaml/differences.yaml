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
