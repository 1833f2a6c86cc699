- name: gather
  signature: "Tensor (Tensor input, Int32 dim, Tensor index) => Gather"
  method: true
  grad:
    input: ScatterAddInPlace(ZerosOf(input.spec), dim, index, grad)
    index: none
  sbp: gathering(dim, index)
  doc: |
    Gathers elements of `input` along `dim`, at the positions that `index` gives.

    For a 2-D tensor, `out[i][j]` is `input[index[i][j]][j]` if `dim` is 0, and
    `input[i][index[i][j]]` if `dim` is 1. A negative index is an error, and does not count from the
    end.
  parameters:
    input: &source_tensor The tensor to read from.
    dim: &index_dim The dimension that the indices refer to.
    index: >-
      The positions along `dim`, an integer tensor with as many dimensions as `input`. It must
      be no larger than `input` in any dimension but `dim`. It does not broadcast.
  returns: A new tensor with the shape of `index` and the dtype of `input`.
  raises:
    IndexError: &bad_index >-
      `dim` is out of range, or an index is negative or not less than the size of dimension `dim`.
    RuntimeError: >-
      `index` does not have an integer dtype, its shape does not fit `input`, or the tensors
      are on different devices.
  example: |
    >>> flow.gather(flow.tensor([[1, 2], [3, 4]]), 1, flow.tensor([[1], [0]]))
    tensor([[2],
            [3]])

- name: index_select
  signature: "Tensor (Tensor input, Int32 dim, Tensor index) => IndexSelect"
  method: true
  grad:
    input: IndexAddInPlace(ZerosOf(input.spec), dim, index, grad)
    index: none
  sbp: index_select(input, dim, index)
  doc: |
    Selects the slices of `input` along `dim` that `index` lists, such as rows or columns.

    An index can appear more than once. A negative index is an error, and does not count from the
    end.
  parameters:
    input: *source_tensor
    dim: *index_dim
    index: The positions along `dim`, a 1-D signed integer tensor. A 0-d tensor counts as one index.
  returns: >-
    A new tensor with the dtype and shape of `input`, except that dimension `dim` has one entry for
    each index. It is a copy, not a view.
  raises:
    IndexError: &bad_vector >-
      `dim` is out of range, `index` has more than one dimension, or an index is negative or not
      less than the size of dimension `dim`.
    RuntimeError: >-
      `index` does not have an integer dtype, the tensors are on different devices, or `input`
      is 0-d and there is not exactly one index.
  example: |
    >>> flow.index_select(flow.tensor([[1, 2, 3], [4, 5, 6]]), 1, flow.tensor([2, 0]))
    tensor([[3, 1],
            [6, 4]])

- name: take_along_dim
  signature: "Tensor (Tensor input, Tensor indices, Int32 dim=None) => TakeAlongDim"
  method: true
  grad:
    input: TakeAlongDimGrad(grad, input.spec, indices, dim)
    indices: none
  sbp: indexing(dim)
  doc: |
    Selects elements of `input` along `dim`, at the positions that `indices` gives.

    For a 2-D tensor and `dim=1`, `out[i][j]` is `input[i][indices[i][j]]`. This suits the output of
    `argsort`, or of `argmax` with `keepdim=True`. Unlike in `gather`, the other dimensions of the
    two tensors broadcast, and a negative index counts from the end.
  parameters:
    input: *source_tensor
    indices: >-
      The positions along `dim`, an integer tensor. If `dim` is given, it must have as many
      dimensions as `input`.
    dim: >-
      The dimension that the indices refer to. With the default, None, both tensors are flattened
      first.
  returns: >-
    A new tensor with the dtype of `input`. It has the size of `indices` in dimension `dim`, and the
    broadcast size in the others. Without `dim` it is 1-D, with one element for each index.
  raises:
    IndexError: "`dim` or an index is out of range."
    RuntimeError: >-
      `indices` does not have an integer dtype, or the tensors are on different devices. With
      `dim`, it is also raised if they differ in their number of dimensions, or their other
      dimensions do not broadcast.
  example: |
    >>> x = flow.tensor([[10, 30, 20], [60, 40, 50]])
    >>> flow.take_along_dim(x, x.argsort(dim=1), dim=1)
    tensor([[10, 20, 30],
            [40, 50, 60]])
    >>> flow.take_along_dim(x, flow.tensor([0, -1]))
    tensor([10, 50])

- name: scatter
  signature:
    - "Tensor (Tensor input, Int32 dim, Tensor index, Tensor src) => Scatter"
    - "Tensor (Tensor input, Int32 dim, Tensor index, Scalar value) => ScatterValue"
    - "Tensor (Tensor input, Int32 dim, Tensor index, Tensor src, *, String reduce) => ScatterCombining"
    - "Tensor (Tensor input, Int32 dim, Tensor index, Scalar value, *, String reduce) => ScatterCombiningValue"
  method: true
  in_place: true
  grad:
    - input: &overwritten ScatterValue(grad, dim, index, 0)
      index: none
      src: ScatteredGrad(grad, src.spec, dim, index, False)
    - {input: *overwritten, index: none}
    - composite
    - composite
  sbp: ["scattering(dim, index)", "scattering(dim, index)", composite, composite]
  doc: |
    Returns `input` with `src` or `value` written along `dim`, at the positions that `index` gives.

    For a 2-D tensor, `src[i][j]` goes to `out[index[i][j]][j]` if `dim` is 0, and to
    `out[i][index[i][j]]` if `dim` is 1. If several values go to the same element, the last one in
    row-major order is kept, and only it receives a gradient. In PyTorch, any of them may be kept,
    and all receive a gradient.
  parameters:
    input: The tensor that supplies the elements that are not written.
    dim: *index_dim
    index: &scatter_index >-
      The positions along `dim`, an integer tensor with as many dimensions as `input`. It must
      be no larger than `input` in any dimension but `dim`, and no larger than `src` in any
      dimension. It does not broadcast.
    src: The values to write, a tensor with the dtype of `input`.
    value: A number to write at every indexed position, given instead of `src`.
    reduce: >-
      `'add'` or `'multiply'`, to combine all the values with the elements instead of replacing them.
  returns: &same_result A new tensor with the shape and dtype of `input`.
  raises:
    IndexError: *bad_index
    RuntimeError: >-
      `index` does not have an integer dtype or its shape does not fit `input` and `src`,
      `src` does not have the dtype of `input`, `value` is out of range for that dtype, or the
      tensors are on different devices.
  example: |
    >>> flow.zeros(3).scatter(0, flow.tensor([0, 2, 2]), flow.tensor([4.0, 5.0, 6.0]))
    tensor([4., 0., 6.])
    >>> flow.zeros(2, 3).scatter(1, flow.tensor([[2], [0]]), 1.0)
    tensor([[0., 0., 1.],
            [1., 0., 0.]])

- name: scatter_add
  signature: "Tensor (Tensor input, Int32 dim, Tensor index, Tensor src) => ScatterAdd"
  method: true
  in_place: true
  grad:
    input: grad
    index: none
    src: ScatteredGrad(grad, src.spec, dim, index, True)
  sbp: scattering(dim, index)
  doc: |
    Returns `input` with the elements of `src` added along `dim`, at the positions that `index`
    gives.

    For a 2-D tensor, `src[i][j]` is added to `out[index[i][j]][j]` if `dim` is 0, and to
    `out[i][index[i][j]]` if `dim` is 1. Values that go to the same element are all added to it.
    Each total is accumulated in 64-bit precision in the order of `index`, and rounded once, so the
    result is deterministic. On a GPU, 32 or more values for one element may be added in a different
    order, which is also fixed.
  parameters:
    input: &addend The tensor to add to.
    dim: *index_dim
    index: *scatter_index
    src: The values to add, a tensor with the dtype of `input`.
  returns: *same_result
  raises:
    IndexError: *bad_index
    RuntimeError: >-
      `index` does not have an integer dtype or its shape does not fit `input` and `src`,
      `src` does not have the dtype of `input`, or the tensors are on different devices.
  example: |
    >>> flow.zeros(3).scatter_add(0, flow.tensor([0, 2, 2]), flow.tensor([4.0, 5.0, 6.0]))
    tensor([ 4.,  0., 11.])

- name: index_add
  signature: "Tensor (Tensor input, Int32 dim, Tensor index, Tensor source, *, Scalar alpha=1) => IndexAdd"
  method: true
  in_place: true
  grad:
    input: grad
    index: none
    source: Scaled(Reshape(IndexSelect(grad, dim, index), source.shape), alpha)
  sbp: index_add(dim, index)
  doc: |
    Returns `input` with the slices of `alpha * source` added to the slices that `index` lists.

    If `dim` is 0, `alpha * source[i]` is added to `out[index[i]]`. If an index appears more than
    once, all its slices are added. Each total is accumulated in 64-bit precision in the order of
    `index`, and rounded once, so the result is deterministic. On a GPU, 32 or more values for one
    element may be added in a different order, which is also fixed.
  parameters:
    input: *addend
    dim: *index_dim
    index: The positions along `dim`, a 1-D signed integer tensor. A 0-d tensor counts as one index.
    source: >-
      The slices to add. It has the dtype and shape of `input`, except that dimension `dim` has one
      entry for each index.
    alpha: The number to multiply `source` by. The default, 1, leaves it unscaled.
  returns: *same_result
  raises:
    IndexError: *bad_vector
    RuntimeError: >-
      `index` does not have an integer dtype, `source` has the wrong shape or dtype, the
      tensors are on different devices, or `alpha` is of a higher kind than `input`, such as a float
      for an integer tensor.
  example: |
    >>> rows = flow.tensor([[1.0, 2.0], [3.0, 4.0]])
    >>> flow.zeros(2, 2).index_add(0, flow.tensor([1, 1]), rows)
    tensor([[0., 0.],
            [4., 6.]])

- name: masked_select
  signature: "Tensor (Tensor input, Tensor mask) => MaskedSelect"
  method: true
  grad:
    input: MaskedSelectGrad(grad, input.shape, mask)
    mask: none
  doc: Returns the elements of `input` where `mask` is true, as a 1-D tensor.
  parameters:
    input: *source_tensor
    mask: A bool tensor. It is broadcast together with `input`, so either one can be expanded.
  returns: >-
    A new 1-D tensor with the dtype of `input`, which holds the selected elements in row-major
    order. It is a copy, not a view.
  raises:
    RuntimeError: >-
      `mask` is not bool, the shapes do not broadcast, or the tensors are on different devices.
  example: |
    >>> x = flow.tensor([[1, 5], [4, 2]])
    >>> flow.masked_select(x, x > 2)
    tensor([5, 4])

- name: _nonzero
  signature: "Tensor (Tensor input) => Nonzero"
  grad: none
  doc: |
    Returns the indices of the nonzero elements of `input`, as an int64 matrix with one row for each
    such element, in row-major order.

    `flow.nonzero` calls this op, and adds the `as_tuple` option.

- name: bincount
  signature: "Tensor (Tensor input, Tensor weights=None, Int64 minlength=0) => BinCount"
  method: true
  grad:
    input: none
    weights: IndexSelect(grad, 0, ToInt64(input))
  doc: |
    Counts how often each value occurs in a 1-D tensor of non-negative integers.

    Element `i` of the result is the number of times that `i` occurs in `input`. With `weights`, it
    is the sum of the weights of those occurrences instead.
  parameters:
    input: A 1-D tensor of non-negative integers.
    weights: >-
      A weight for each element, as a real tensor with the shape of `input`. With the default, None,
      each element counts as 1.
    minlength: >-
      The minimum length of the result, which is padded with zeros to reach it. The default, 0, adds
      no padding.
  returns: >-
    A new 1-D tensor of length `max(input.max() + 1, minlength)`, or `minlength` if `input` is
    empty. It is int64 without `weights`, float32 for float32 weights, and float64 for all other
    weights.
  raises:
    RuntimeError: >-
      `input` is not 1-D or holds a negative number, `minlength` is negative, or `weights` differs
      from `input` in shape or device.
    NotImplementedError: "`input` does not hold integers, or `weights` is complex."
  example: |
    >>> x = flow.tensor([1, 3, 1])
    >>> flow.bincount(x)
    tensor([0, 2, 0, 1])
    >>> flow.bincount(x, weights=flow.tensor([0.5, 2.0, 0.25]))
    tensor([0.0000, 0.7500, 0.0000, 2.0000])
