- name: median
  signature:
    - "Tensor (Tensor input) => MedianOfAll"
    - "(Tensor values, Tensor indices) (Tensor input, Int32 dim, Bool keepdim=False) => Median"
  method: true
  grad:
    - input: TiedElementsGrad(grad, input, result)
    - composite
  doc: |
    Returns the median of `input`, or of each of its slices along `dim`.

    Of an even number of elements it returns the lower of the two in the middle; `quantile(0.5)`
    gives their mean. If there is a NaN, the median is the first NaN.
  parameters:
    input: The input tensor.
    dim: The dimension to reduce.
    keepdim: Whether `dim` stays in the result with size 1.
  returns: >-
    Without `dim`, a 0-d tensor, which is NaN if there are no elements. With `dim`, a named tuple
    `(values, indices)`, with the shape of `input` without `dim`, or with size 1 in it if `keepdim`
    is true. The indices are int64.
  raises:
    IndexError: "`dim` is out of range or has size 0, or an integer tensor is empty."
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.median(flow.tensor([4, 1, 3, 2]))
    tensor(2)

- name: nanmedian
  signature:
    - "Tensor (Tensor input) => NanMedianOfAll"
    - "(Tensor values, Tensor indices) (Tensor input, Int32 dim, Bool keepdim=False) => NanMedian"
  method: true
  grad:
    - input: TiedElementsGrad(grad, input, result)
    - composite
  doc: |
    Like `median`, but ignores NaNs.

    The result is NaN only if every element is.
  parameters:
    input: The input tensor.
    dim: The dimension to reduce.
    keepdim: Whether `dim` stays in the result with size 1.
  returns: >-
    Without `dim`, a 0-d tensor, which is NaN if there are no elements. With `dim`, a named tuple
    `(values, indices)`, with the shape of `input` without `dim`, or with size 1 in it if `keepdim`
    is true. The indices are int64.
  raises:
    IndexError: "`dim` is out of range or has size 0, or an integer tensor is empty."
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.nanmedian(flow.tensor([[4.0, np.nan, 3.0, 1.0]]), dim=1).values
    tensor([3.])

- name: quantile
  signature: "Tensor (Tensor input, Operand q, Int32 dim=None, Bool keepdim=False, *, String interpolation='linear') => Quantile"
  method: true
  grad: composite
  doc: |
    Returns quantiles of `input`.

    The quantile `q` of N sorted elements is at position `q * (N - 1)`. If there is a NaN, every
    quantile is NaN. The input may have any size.
  parameters:
    input: A floating-point tensor.
    q: A number in [0, 1], or a tensor of them with at most one dimension.
    dim: The dimension to reduce. By default, all the elements are reduced.
    keepdim: >-
      Whether each reduced dimension stays in the result with size 1. By default it is removed.
    interpolation: >-
      What to give if the quantile lies between two elements: 'linear', 'lower', 'higher',
      'midpoint' or 'nearest'.
  returns: >-
    A tensor with the shape of `input` without the reduced dimensions, or with size 1 in them if
    `keepdim` is true. If `q` is a vector, one more dimension comes first, with a result for each of
    its elements.
  raises:
    IndexError: "`dim` is out of range."
    RuntimeError: >-
      `input` is not floating-point, there are no elements to reduce, `q` is out of range or is
      complex, or `interpolation` is unknown.
  example: |
    >>> flow.quantile(flow.tensor([4.0, 1.0, 3.0, 2.0]), flow.tensor([0.5, 1.0]))
    tensor([2.5000, 4.0000])

- name: nanquantile
  signature: "Tensor (Tensor input, Operand q, Int32 dim=None, Bool keepdim=False, *, String interpolation='linear') => NanQuantile"
  method: true
  grad: composite
  doc: |
    Like `quantile`, but ignores NaNs.

    The result is NaN only if every element is.
  parameters:
    input: A floating-point tensor.
    q: A number in [0, 1], or a tensor of them with at most one dimension.
    dim: The dimension to reduce. By default, all the elements are reduced.
    keepdim: >-
      Whether each reduced dimension stays in the result with size 1. By default it is removed.
    interpolation: >-
      What to give if the quantile lies between two elements: 'linear', 'lower', 'higher',
      'midpoint' or 'nearest'.
  returns: >-
    A tensor with the shape of `input` without the reduced dimensions, or with size 1 in them if
    `keepdim` is true. If `q` is a vector, one more dimension comes first, with a result for each of
    its elements.
  raises:
    IndexError: "`dim` is out of range."
    RuntimeError: >-
      `input` is not floating-point, there are no elements to reduce, `q` is out of range or is
      complex, or `interpolation` is unknown.
  example: |
    >>> flow.nanquantile(flow.tensor([4.0, np.nan, 1.0]), 0.5)
    tensor(2.5000)

- name: kthvalue
  signature: "(Tensor values, Tensor indices) (Tensor input, Int64 k, Int32 dim=-1, Bool keepdim=False) => KthValue"
  method: true
  grad: composite
  doc: |
    Returns the `k`-th smallest element along `dim`, and its index.

    The order is that of `sort`: a NaN is larger than any number, and equal elements keep their
    order.
  parameters:
    input: The input tensor.
    k: The rank, which is 1 for the smallest element.
    dim: The dimension to reduce.
    keepdim: Whether `dim` stays in the result with size 1.
  returns: >-
    A named tuple `(values, indices)`, with the shape of `input` without `dim`, or with size 1 in it
    if `keepdim` is true. The indices are int64.
  raises:
    IndexError: "`dim` is out of range or has size 0."
    RuntimeError: "`k` is out of range."
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.kthvalue(flow.tensor([4, 1, 3]), 2).values
    tensor(3)

- name: mode
  signature: "(Tensor values, Tensor indices) (Tensor input, Int32 dim=-1, Bool keepdim=False) => Mode"
  method: true
  grad: composite
  doc: |
    Returns the most frequent value along `dim`, and the index of its last occurrence.

    Of equally frequent values, the smallest wins. No NaN equals another.
  parameters:
    input: The input tensor.
    dim: The dimension to reduce.
    keepdim: Whether `dim` stays in the result with size 1.
  returns: >-
    A named tuple `(values, indices)`, with the shape of `input` without `dim`, or with size 1 in it
    if `keepdim` is true. The indices are int64.
  raises:
    IndexError: "`dim` is out of range or has size 0."
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.mode(flow.tensor([4, 1, 4, 3])).values
    tensor(4)

- name: _ranked_values
  signature: "Tensor (Tensor input, Tensor ranks, Int32 dim) => RankedValues"
  grad:
    input: ScatterAdd(ZerosLike(input), dim, RankedPositions(input, ranks, dim), grad)
    ranks: none
  sbp: along(dim)
  doc: |
    Returns `input.sort(dim).values.gather(dim, ranks)`, with the ranks clamped to their range.
  raises:
    NotImplementedError: "`input` is complex."

- name: _ranked_positions
  signature: "Tensor (Tensor input, Tensor ranks, Int32 dim) => RankedPositions"
  grad: none
  sbp: along(dim)
  doc: |
    Returns the indices of the elements that `_ranked_values` gives.

- name: _mode_positions
  signature: "Tensor (Tensor input, Int32 dim) => ModePositions"
  grad: none
  sbp: along(dim)
  doc: |
    Returns the indices that `mode` gives with `keepdim`.
