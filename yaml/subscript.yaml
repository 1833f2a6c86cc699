- name: _getitem
  signature: "Tensor (Tensor input, TensorIndex index) => GetItem"
  views: input
  grad:
    input: GetItemGrad(grad, input.spec, index)
  sbp: subscript(index)
  doc: |
    `input[index]`.

- name: _setitem
  signature: "Void (Tensor input, TensorIndex index, Operand value) => SetItem"
  mutates: input
  grad:
    input: OverwrittenGrad(grad, index)
    value: WrittenGrad(grad, index)
  sbp: assignment(index, value)
  doc: |
    `input[index] = value`.

- name: _additem
  signature: "Tensor (Tensor input, TensorIndex index, Operand value) => AddItem"
  mutates: input
  grad:
    input: grad
    value: GetItem(grad, index)
  sbp: assignment(index, value)
  doc: Adds `value` to `input[index]`, as often as the index names an element.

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
    `input`, with `values` written at `input[indices]`, or with `accumulate` added as by
    `scatter_add`.

    >>> flow.zeros(2).index_put([flow.tensor([1, 1])], flow.ones(2), accumulate=True)
    tensor([0., 2.])
