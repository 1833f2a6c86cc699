- name: searchsorted
  signature: "Tensor (Tensor sorted_sequence, Operand input, *, Bool out_int32=False, Bool right=False, String side=None, Tensor sorter=None) => SearchSorted"
  grad: none
  sbp: lookup(input, sorted_sequence)
  doc: |
    Returns where each value of `input` would be inserted to keep a sequence sorted.

    A NaN is larger than any number. The sequence is not checked: if it is not sorted, the positions
    are in range but mean nothing.
  parameters:
    sorted_sequence: A vector in ascending order, or a tensor that ascends along its last dimension.
    input: >-
      The values, a tensor or a number. Unless the sequence is a vector, the two may differ only in
      their last size.
    out_int32: Whether the result is int32 instead of int64.
    right: Whether a value goes after the elements that equal it, instead of before them.
    side: "`'right'` means `right=True`, and `'left'` the default."
    sorter: The indices that sort the sequence, as from `argsort`, if it is not sorted itself.
  returns: The positions, with the shape of `input`.
  raises:
    NotImplementedError: An operand is complex.
    RuntimeError: The shapes do not fit, or `side` contradicts `right`.
    IndexError: An index in `sorter` is out of range.
  example: |
    >>> flow.searchsorted(flow.tensor([1, 3, 5]), flow.tensor([3, 6]))
    tensor([1, 3])

- name: bucketize
  signature: "Tensor (Operand input, Tensor boundaries, *, Bool out_int32=False, Bool right=False) => Bucketize"
  grad: none
  sbp: lookup(input, boundaries)
  doc: "Returns the bucket of each value: `searchsorted(boundaries, input)`."
  parameters:
    input: The values, a tensor or a number.
    boundaries: A vector in ascending order.
    out_int32: Whether the result is int32 instead of int64.
    right: Whether a value goes after the elements that equal it, instead of before them.
  returns: The numbers of the buckets, from 0 to `len(boundaries)`, with the shape of `input`.
  raises:
    NotImplementedError: An operand is complex.
    RuntimeError: "`boundaries` is not a vector."
  example: |
    >>> flow.bucketize(flow.tensor([0.5, 2.5]), flow.tensor([1.0, 2.0]))
    tensor([0, 2])

- name: isin
  signature: "Tensor (Operand elements, Operand test_elements, *, Bool assume_unique=False, Bool invert=False) => IsIn"
  grad: none
  sbp: composite
  doc: Returns whether each of `elements` equals one of `test_elements`. A NaN equals nothing.
  parameters:
    elements: The values to look for, a tensor or a number.
    test_elements: The values to look among, a tensor of any shape or a number.
    assume_unique: Has no effect.
    invert: Whether to return the opposite.
  returns: A new bool tensor with the shape of `elements`.
  raises:
    NotImplementedError: An operand is complex.
  example: |
    >>> flow.isin(flow.tensor([1, 2, 3]), flow.tensor([3, 1]))
    tensor([ True, False,  True])

- name: _distinct_slices
  signature: "TensorTuple (Tensor input, Int32? dim, Bool consecutive, Bool return_inverse, Bool return_counts) => DistinctSlices"
  grad: composite
  doc: Returns the results of `unique` or `unique_consecutive`, always as a tuple.
  raises:
    NotImplementedError: "`input` is complex."

- name: msort
  signature: "Tensor (Tensor input) => MSort"
  method: true
  grad: composite
  doc: Sorts `input` along its first dimension, in ascending order.
  parameters:
    input: The input tensor, which must not be complex.
  returns: A new tensor with the shape and dtype of `input`.
  raises:
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.msort(flow.tensor([3, 1, 2]))
    tensor([1, 2, 3])

- name: nonzero_static
  signature: "Tensor (Tensor input, *, Int64 size, Int64 fill_value=-1) => NonzeroStatic"
  method: true
  grad: none
  doc: Returns the indices of the nonzero elements, cut or padded to `size` rows.
  parameters:
    input: The input tensor.
    size: The number of rows.
    fill_value: The value in the rows that are added.
  returns: A new int64 tensor of shape `(size, input.ndim)`.
  raises:
    RuntimeError: "`size` is negative."
  example: |
    >>> flow.nonzero_static(flow.tensor([0, 7]), size=2)
    tensor([[ 1],
            [-1]])
