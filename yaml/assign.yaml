- name: copy_
  signature: "Tensor (Tensor input, Operand src, Bool non_blocking=False) => CopyInPlace"
  function: false
  method: true
  mutates: input
  grad:
    input: ZerosLike(grad)
    src: grad
  sbp: overwriting
  doc: |
    Copies the elements of `src` into this tensor, in place.

    `src` can be on any device and have any dtype. Its elements are converted as `Tensor.to`
    converts them. If `src` shares memory with this tensor, the result is the same as if `src` had
    been cloned first.
  parameters:
    input: &target The tensor to write to, on which the method is called.
    src: A tensor that broadcasts to the shape of this tensor, or a number to fill it with.
    non_blocking: >-
      If true, a copy between a GPU and CPU memory that this library has pinned is only queued, and
      the call returns without waiting for it. Synchronize before you read or change the pinned
      tensor. By default the call waits for such a copy. Other copies are not affected.
  returns: &itself This tensor itself, with its shape, dtype and device unchanged.
  raises:
    RuntimeError: >-
      `src` does not broadcast to the shape of this tensor, or is a number that is out of range for
      its dtype. It is also raised if this tensor is read-only, has elements that share memory (as
      after `expand`), or is a leaf that requires a gradient, or a view of one, while autograd is
      recording.
  example: |
    >>> x = flow.zeros(2, 2)
    >>> x.copy_(flow.tensor([1, 2]))
    tensor([[1., 2.],
            [1., 2.]])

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
  sbp: overwriting
  doc: Sets every element of this tensor to `value`, in place.
  parameters:
    input: *target
    value: >-
      A number or a 0-d tensor. It is converted to the dtype of this tensor, so a float is rounded
      toward zero for an integer tensor.
  returns: *itself
  raises:
    RuntimeError: >-
      `value` is out of range for the dtype of this tensor. It is also raised if this tensor is
      read-only, has elements that share memory (as after `expand`), or is a leaf that requires a
      gradient, or a view of one, while autograd is recording.
    TypeError: "`value` is a tensor that is not 0-d."
  example: |
    >>> flow.empty(2).fill_(3)
    tensor([3., 3.])

- name: zero_
  signature: "Tensor (Tensor input) => ZeroInPlace"
  function: false
  method: true
  mutates: input
  grad:
    input: ZerosLike(grad)
  sbp: zeroing
  doc: Sets every element of this tensor to 0, in place.
  parameters:
    input: *target
  returns: *itself
  raises:
    RuntimeError: >-
      This tensor is read-only, has elements that share memory (as after `expand`), or is a leaf
      that requires a gradient, or a view of one, while autograd is recording.
  example: |
    >>> x = flow.ones(2, 2)
    >>> x[0].zero_()
    tensor([0., 0.])
    >>> x
    tensor([[0., 0.],
            [1., 1.]])
