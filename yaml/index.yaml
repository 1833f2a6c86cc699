- name: gather
  signature: "Tensor (Tensor input, Int32 dim, Tensor index) => Gather"
  method: true
  grad:
    input: ScatterAddInPlace(ZerosOf(input.spec), dim, index, grad)
    index: none
  sbp: indexing(dim)
  doc: |
    The elements at `index` along `dim`, and at the index's own coordinates elsewhere.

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
  doc: The slices along `dim` that the vector `index` names.

- name: take_along_dim
  signature: "Tensor (Tensor input, Tensor indices, Int32 dim=None) => TakeAlongDim"
  method: true
  grad:
    input: TakeAlongDimGrad(grad, input.spec, indices, dim)
    indices: none
  sbp: indexing(dim)
  doc: |
    Like `gather`, but the other dimensions broadcast and a negative index counts from the end. With
    no `dim`, both are flattened.

- name: scatter
  signature:
    - "Tensor (Tensor input, Int32 dim, Tensor index, Tensor src) => Scatter"
    - "Tensor (Tensor input, Int32 dim, Tensor index, Scalar value) => ScatterValue"
  method: true
  in_place: true
  grad:
    input: ScatterValue(grad, dim, index, 0)
    index: none
    src: ScatteredGrad(grad, src.spec, dim, index, False)
  sbp: indexing(dim)
  doc: |
    `input`, with `src` or `value` written where `gather` would read. Of the writes to one element,
    the last stays.

    >>> flow.zeros(3).scatter(0, flow.tensor([2, 2]), flow.tensor([5.0, 6.0]))
    tensor([0., 0., 6.])

- name: scatter_add
  signature: "Tensor (Tensor input, Int32 dim, Tensor index, Tensor src) => ScatterAdd"
  method: true
  in_place: true
  grad:
    input: grad
    index: none
    src: ScatteredGrad(grad, src.spec, dim, index, True)
  sbp: indexing(dim)
  doc: |
    `input`, with `src` added where `gather` would read. Each total is kept in 64 bits, in the order
    of `index`, and rounded once.

- name: index_add
  signature: "Tensor (Tensor input, Int32 dim, Tensor index, Tensor source, *, Scalar alpha=1) => IndexAdd"
  method: true
  in_place: true
  grad:
    input: grad
    index: none
    source: Scaled(Reshape(IndexSelect(grad, dim, index), source.shape), alpha)
  doc: |
    `input`, with `alpha * source` added where `index_select` would read, as by `scatter_add`.

- name: masked_select
  signature: "Tensor (Tensor input, Tensor mask) => MaskedSelect"
  method: true
  grad:
    input: MaskedSelectGrad(grad, input.shape, mask)
    mask: none
  doc: A vector of the elements where the bool `mask` holds. The two broadcast.

- name: _nonzero
  signature: "Tensor (Tensor input) => Nonzero"
  grad: none
  doc: |
    `nonzero` without `as_tuple`.

- name: bincount
  signature: "Tensor (Tensor input, Tensor weights=None, Int64 minlength=0) => BinCount"
  method: true
  grad:
    input: none
    weights: IndexSelect(grad, 0, ToInt64(input))
  doc: |
    How often each of 0, 1, 2, ... is in a vector of integers, or the sum of its weights. Weights
    other than float32 give float64.

    >>> flow.tensor([1, 3, 1]).bincount()
    tensor([0, 2, 0, 1])
