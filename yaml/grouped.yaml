- name: group_reduce
  signature: "Tensor (Tensor input, Tensor labels, String op, Int32 dim, *, Int64 num_groups=None, Double correction=1) => GroupReduce"
  grad: composite
  doc: |
    Reduces together the slices of `input` along `dim` that have the same label.

    Each result is what the reduction named `op` gives for the elements of one group, computed in 64
    bits. 'count' counts those that are not NaN. An empty group has a sum of 0 and a product of 1.
    Its mean, variance, maximum and minimum are NaN, as is the variance of no more elements than
    `correction`. The index that 'argmax' and its kin give counts along the whole of `dim`.

    If a global tensor is split along `dim`, the ranks exchange only one partial result for each
    group.
  parameters:
    input: The input tensor. It may be complex only for 'sum' and 'mean'.
    labels: >-
      A vector of integers in any order, with the group of each slice along `dim`. A label of -1
      leaves its slice out. It may be local even if `input` is global, and must then be the same on
      every rank.
    op: >-
      One of 'sum', 'mean', 'prod', 'var', 'std', 'amax', 'amin', 'argmax' and 'argmin'; their twins
      that ignore NaNs, such as 'nanmean' and 'nanmax'; or 'logsumexp', 'norm', 'any', 'all',
      'count_nonzero' or 'count'.
    dim: The dimension to reduce.
    num_groups: The number of groups. By default it is one more than the largest label.
    correction: What a variance subtracts from the number of elements in its divisor.
  returns: >-
    A tensor with the shape of `input`, but with `num_groups` along `dim`. It has the dtype that the
    plain reduction gives.
  raises:
    IndexError: "`dim` is out of range, or a label is below -1 or not below `num_groups`."
    ValueError: >-
      `op` is unknown, or a group has no element to give an index or an integer maximum or minimum.
    RuntimeError: "`labels` has the wrong shape or dtype, or `op` needs a floating-point `input`."
    NotImplementedError: "`op` does not take a complex `input`."
  example: |
    >>> x = flow.tensor([1.0, 10.0, 3.0, np.nan, 7.0])
    >>> flow.group_reduce(x, flow.tensor([0, 1, 0, 1, -1]), "nanmean", 0)
    tensor([ 2., 10.])

- name: _reduce_groups
  signature: "Tensor (Tensor input, Tensor labels, String op, Int32 dim, Int64 num_groups, Double correction=0) => ReduceGroups"
  grad:
    input: GroupGrad(grad, input, labels, op, dim, correction)
    labels: none
  sbp: manual
  doc: |
    Like `group_reduce`, for the ops that have a kernel. The labels are int64, and broadcast to
    `input` except along `dim`. Any label that is out of range leaves its element out.
  raises:
    NotImplementedError: "`op` does not take a complex `input`."

- name: _reduce_segments
  signature: "Tensor (Tensor data, Tensor offsets, String op) => ReduceSegments"
  grad:
    data: SegmentGrad(grad, data, offsets, op)
    offsets: none
  fused_grad:
    data: FusedSegmentGrad(grad, data, offsets, op)
  sbp: composite
  doc: |
    Like `_reduce_groups`, for segments along the dimension of `data` that is the last of `offsets`.
    The offsets are int64, and do not decrease.
  raises:
    NotImplementedError: "`data` is not floating-point."

- name: scatter_reduce
  signature: "Tensor (Tensor input, Int32 dim, Tensor index, Tensor src, String reduce, *, Bool include_self=True) => ScatterReduce"
  method: true
  in_place: true
  grad:
    input, src: ScatterReduceGrads(grad, input, dim, index, src, reduce, include_self)
    index: none
  sbp: indexing(dim)
  doc: |
    Combines the elements of `src` into a copy of `input`, at the positions along `dim` that `index`
    gives.

    The positions are those of `scatter`. An element of `input` that no index names stays as it is.
    Elements that tie for a maximum or a minimum share the gradient.
  parameters:
    input: The tensor to start from.
    dim: The dimension that `index` counts along.
    index: >-
      Integers with as many dimensions as `input`. It is no longer than `src` in any dimension, and
      no longer than `input` except along `dim`.
    src: The values, with the dtype of `input`.
    reduce: "'sum', 'prod', 'mean', 'amax' or 'amin'. The mean of integers is rounded down."
    include_self: Whether the elements of `input` take part in the reduction.
  returns: A tensor like `input`.
  raises:
    IndexError: "`dim` or an index is out of range."
    RuntimeError: The shapes or the dtypes do not match, or `reduce` is unknown.
    NotImplementedError: The tensors are complex, and `reduce` is neither 'sum' nor 'mean'.
  example: |
    >>> flow.tensor([5, 0]).scatter_reduce(0, flow.tensor([0, 1, 1]), flow.tensor([1, 2, 3]), "amax")
    tensor([5, 3])

- name: index_reduce
  signature: "Tensor (Tensor input, Int32 dim, Tensor index, Tensor source, String reduce, *, Bool include_self=True) => IndexReduce"
  method: true
  in_place: true
  grad: composite
  doc: |
    Combines slice `i` of `source` along `dim` into slice `index[i]` of a copy of `input`.
  parameters:
    input: The tensor to start from.
    dim: The dimension that `index` counts along.
    index: A vector of integers.
    source: A tensor like `input`, with a slice for each index.
    reduce: As for `scatter_reduce`.
    include_self: Whether the elements of `input` take part in the reduction.
  returns: A tensor like `input`.
  raises:
    IndexError: "`dim` or an index is out of range."
    RuntimeError: The shapes or the dtypes do not match, or `reduce` is unknown.
    NotImplementedError: The tensors are complex, and `reduce` is neither 'sum' nor 'mean'.
  example: |
    >>> flow.ones(2).index_reduce(0, flow.tensor([1, 1]), flow.tensor([2.0, 3.0]), "prod")
    tensor([1., 6.])

- name: segment_reduce
  signature: "Tensor (Tensor data, String reduce, *, Tensor lengths=None, Tensor offsets=None, Int32 axis=0, Bool unsafe=False, Scalar initial=None) => SegmentReduce"
  grad: composite
  doc: |
    Reduces consecutive segments of `data` along `axis`.

    Give either `lengths` or `offsets`. Their last dimension counts the segments, and any others are
    those of `data` before `axis`.
  parameters:
    data: A floating-point tensor.
    reduce: "'sum', 'prod', 'mean', 'max' or 'min'."
    lengths: The number of elements in each segment.
    offsets: Where each segment starts, and where the last one ends.
    axis: The dimension to reduce.
    unsafe: Whether the lengths may add up to less than the size of `axis`.
    initial: >-
      A value that each reduction starts from. Without it, an empty segment has a maximum of minus
      infinity, a minimum of infinity and a mean of NaN.
  returns: A tensor like `data`, with one element for each segment along `axis`.
  raises:
    IndexError: "`axis` is out of range."
    RuntimeError: The segments do not fit `data`, or `reduce` is unknown.
    NotImplementedError: "`data` is not floating-point."
  example: |
    >>> flow.segment_reduce(flow.tensor([1.0, 2.0, 3.0]), "sum", lengths=flow.tensor([2, 0, 1]))
    tensor([3., 0., 3.])
