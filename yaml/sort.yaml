- name: sort
  signature: "(Tensor values, Tensor indices) (Tensor input, Int32 dim=-1, Bool descending=False, *, Bool stable=None) => Sort"
  method: true
  grad:
    input: ScatterInPlace(ZerosOf(input.spec), dim, result[1], grad[0])
  sbp: along(dim)
  doc: |
    Sorts the elements of `input` along `dim`, and returns them with their original indices.

    The sort is always stable, so equal elements keep their original order. A NaN counts as larger
    than any number.
  parameters: &sort_parameters
    input: &real_input The input tensor, which must not be complex.
    dim: The dimension to sort along. The default is the last one.
    descending: Whether to put the largest element first. By default the order is ascending.
    stable: Accepted for compatibility with PyTorch. It has no effect.
  returns: >-
    A named tuple `(values, indices)` of new tensors with the shape of `input`. `values` has the
    dtype of `input`. `indices` is int64, and holds the position along `dim` that each value came
    from.
  raises: &sort_errors
    IndexError: "`dim` is out of range."
    NotImplementedError: "`input` is complex."
  example: |
    >>> values, indices = flow.sort(flow.tensor([2, 1, 2]), descending=True)
    >>> values, indices
    (tensor([2, 2, 1]), tensor([0, 2, 1]))

- name: argsort
  signature: "Tensor (Tensor input, Int32 dim=-1, Bool descending=False, *, Bool stable=None) => ArgSort"
  method: true
  grad: none
  sbp: along(dim)
  doc: |
    Returns the indices that sort `input` along `dim`.

    The sort is always stable, so equal elements keep their original order. A NaN counts as larger
    than any number.
  parameters: *sort_parameters
  returns: A new int64 tensor with the shape of `input`.
  raises: *sort_errors
  example: |
    >>> x = flow.tensor([30, 10, 20])
    >>> flow.argsort(x)
    tensor([1, 2, 0])
    >>> x[flow.argsort(x)]
    tensor([10, 20, 30])

- name: topk
  signature: "(Tensor values, Tensor indices) (Tensor input, Int64 k, Int32 dim=-1, Bool largest=True, Bool sorted=True) => TopK"
  method: true
  grad:
    input: ScatterInPlace(ZerosOf(input.spec), dim, result[1], grad[0])
  sbp: along(dim)
  doc: |
    Returns the `k` largest or smallest elements of `input` along `dim`, with their indices.

    The result is always sorted, with the largest element first, or the smallest if `largest` is
    false. Among equal elements, the one with the lowest index comes first. A NaN counts as larger
    than any number.
  parameters:
    input: *real_input
    k: The number of elements to return from each slice along `dim`.
    dim: The dimension to select along. The default is the last one.
    largest: Whether to return the largest elements, which is the default, or the smallest.
    sorted: Accepted for compatibility with PyTorch. It has no effect.
  returns: >-
    A named tuple `(values, indices)` of new tensors with the shape of `input`, except that
    dimension `dim` has size `k`. `values` has the dtype of `input`, and `indices` is int64.
  raises:
    <<: *sort_errors
    RuntimeError: "`k` is negative or greater than the size of dimension `dim`."
  example: |
    >>> values, indices = flow.topk(flow.tensor([1, 5, 3, 5]), k=3)
    >>> values, indices
    (tensor([5, 5, 3]), tensor([1, 3, 2]))
