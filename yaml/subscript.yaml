- name: _getitem
  signature: "Tensor (Tensor input, TensorIndex index) => GetItem"
  views: input
  grad:
    input: GetItemGrad(grad, input.spec, index)
  sbp: subscript(index)
  doc: Returns `input[index]`, which is a view for basic indexing and a copy for advanced indexing.

- name: _setitem
  signature: "Void (Tensor input, TensorIndex index, Operand value) => SetItem"
  mutates: input
  grad:
    input: OverwrittenGrad(grad, index)
    value: WrittenGrad(grad, index)
  sbp: assignment(index, value)
  doc: Performs the assignment `input[index] = value`.

- name: _additem
  signature: "Tensor (Tensor input, TensorIndex index, Operand value) => AddItem"
  mutates: input
  grad:
    input: grad
    value: GetItem(grad, index)
  sbp: assignment(index, value)
  doc: |
    Adds `value` to `input[index]` in place. An element that the index selects several times is
    added to each time.

- name: index_put
  signature: "Tensor (Tensor input, TensorTuple indices, Tensor values, Bool accumulate=False) => IndexPut"
  method: true
  in_place: true
  grad:
    input: grad if accumulate else OverwrittenGrad(grad, AsSubscript(indices))
    indices: none
    values: >-
      GetItem(grad, AsSubscript(indices)) if accumulate
      else WrittenGrad(grad, AsSubscript(indices))
  doc: |
    Returns a copy of the tensor with `values` written at, or added to, the positions that
    `indices` select.

    Without `accumulate`, this is `result[tuple(indices)] = values` on a copy of `input`. If a
    position is selected several times, the last value is kept and only that one gets a
    gradient, whereas PyTorch may keep any. With `accumulate`, all the values for a position are
    added in a fixed order, in 64 bits, and rounded once.
  parameters:
    input: The tensor to start from.
    indices: >-
      A sequence of tensors that index the leading dimensions, and that are broadcast together. An
      integer tensor holds positions along one dimension, where negative values count from the end.
      A bool tensor is a mask over as many dimensions as it has.
    values: >-
      The values to write, which are broadcast to the shape of `input[tuple(indices)]`. They must
      have the dtype of `input`, unless the tensor is 0-d.
    accumulate: If True, `values` are added to the existing elements. By default they replace them.
  returns: A new tensor with the shape and dtype of `input`.
  raises:
    IndexError: >-
      An index is out of bounds; `indices` is empty or covers too many dimensions; an index tensor
      is floating-point, complex or uint8; a mask has the wrong shape; or the index tensors cannot
      be broadcast together.
    RuntimeError: >-
      `values` has the wrong dtype or cannot be broadcast, or an index tensor is neither on the CPU
      nor on the device of `input`. For `index_put_`, also if the tensor is read-only, has elements
      that share memory, or is a leaf that requires a gradient (or a view of one) while autograd is
      recording.
  example: |
    >>> x, index = flow.zeros(3), flow.tensor([2, 0, 2])
    >>> values = flow.tensor([1.0, 2.0, 3.0])
    >>> x.index_put([index], values)
    tensor([2., 0., 3.])
    >>> x.index_put([index], values, accumulate=True)
    tensor([2., 0., 4.])
