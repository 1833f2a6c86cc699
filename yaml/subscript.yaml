- name: _getitem
  signature: "Tensor (Tensor input, TensorIndex index) => GetItem"
  views: input
  doc: |
    `input[index]`.

- name: _setitem
  signature: "Void (Tensor input, TensorIndex index, Operand value) => SetItem"
  mutates: input
  doc: |
    `input[index] = value`.

- name: index_put
  signature: "Tensor (Tensor input, TensorTuple indices, Tensor values, Bool accumulate=False) => IndexPut"
  method: true
  in_place: true
  doc: |
    `input`, with `values` written at `input[indices]`, or with `accumulate` added as by
    `scatter_add`.

    >>> flow.zeros(2).index_put([flow.tensor([1, 1])], flow.ones(2), accumulate=True)
    tensor([0., 2.])
