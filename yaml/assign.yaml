- name: copy_
  signature: "Tensor (Tensor input, Operand src, Bool non_blocking=False) => CopyInPlace"
  function: false
  method: true
  mutates: input
  grad:
    input: ZerosLike(grad)
    src: grad
  sbp: elementwise
  doc: |
    Writes `src`, broadcast and converted as by `to`, from any device. With `non_blocking`, a copy
    between a GPU and pinned memory is only queued: synchronize before you use the pinned tensor.

- name: fill_
  signature:
    - "Tensor (Tensor input, Scalar value) => FillInPlace"
    - "Tensor (Tensor input, Tensor value) => FillFromTensor"
  function: false
  method: true
  mutates: input
  grad:
    input: ZerosLike(grad)
    value: grad
  sbp: elementwise
  doc: |
    Sets every element to `value`, which must fit the dtype.

    >>> flow.empty(2).fill_(3)
    tensor([3., 3.])

- name: zero_
  signature: "Tensor (Tensor input) => ZeroInPlace"
  function: false
  method: true
  mutates: input
  grad:
    input: ZerosLike(grad)
  sbp: linear
  doc: Sets every element to 0.
