- name: maximum
  signature: "Tensor (Operand input, Operand other) => Maximum"
  method: true
  grad:
    input: Where(input < other, 0, Where(input == other, grad / 2, grad))
    other: Where(input > other, 0, Where(input == other, grad / 2, grad))
  sbp: elementwise
  doc: |
    Returns the larger of `input` and `other`, element by element.

    The result is NaN where either operand is NaN. Where the two are equal, each receives half of
    the gradient.
  parameters: &operands
    input: The first operand, a tensor or a number.
    other: The second operand, a tensor or a number. It must broadcast with `input`.
  returns: &promoted_result >-
    A new tensor with the broadcast shape and the promoted dtype of the two operands.
  raises: &operand_errors
    RuntimeError: >-
      The shapes do not broadcast, the tensors are on different devices, or a number is out of range
      for the result's dtype.
    NotImplementedError: An operand is complex.
  example: |
    >>> flow.maximum(flow.tensor([1, 5]), flow.tensor([3, 2]))
    tensor([3, 5])
    >>> flow.maximum(flow.tensor([1, 5]), 2.5)
    tensor([2.5000, 5.0000])

- name: minimum
  signature: "Tensor (Operand input, Operand other) => Minimum"
  method: true
  grad:
    input: Where(input > other, 0, Where(input == other, grad / 2, grad))
    other: Where(input < other, 0, Where(input == other, grad / 2, grad))
  sbp: elementwise
  doc: |
    Returns the smaller of `input` and `other`, element by element.

    The result is NaN where either operand is NaN. Where the two are equal, each receives half of
    the gradient.
  parameters: *operands
  returns: *promoted_result
  raises: *operand_errors
  example: |
    >>> flow.minimum(flow.tensor([1, 5]), flow.tensor([3, 2]))
    tensor([1, 2])

- name: clamp
  aliases: [clip]
  signature: "Tensor (Tensor input, Operand min=None, Operand max=None) => Clamp"
  method: true
  in_place: true
  grad:
    input: ClampInputGrad(grad, input, min, max)
    min: ClampMinGrad(grad, input, min, max)
    max: ClampMaxGrad(grad, input, min, max)
  sbp: elementwise
  doc: |
    Limits each element of `input` to the range from `min` to `max`.

    The result is `minimum(maximum(input, min), max)`, so it is `max` wherever `min` is greater than
    `max`. A NaN in `input` or in a bound gives NaN. Where an element lies within the bounds or
    equals one, the gradient goes to `input`. Elsewhere it goes to the bound that was used. This
    holds even if the two bounds are equal tensors, where PyTorch gives neither bound the gradient
    of an element below them.
  parameters:
    input: &clamp_input The tensor to clamp.
    min: >-
      The lower bound, a number or a tensor that broadcasts with `input`. The default, None, means
      no lower bound.
    max: >-
      The upper bound, a number or a tensor that broadcasts with `input`. The default, None, means
      no upper bound.
  returns: A new tensor with the broadcast shape and the promoted dtype of `input` and the bounds.
  raises:
    RuntimeError: >-
      Both bounds are None, the shapes do not broadcast, the tensors are on different devices, or a
      number is out of range for the result's dtype. The in-place form also raises it if the result
      does not have the shape of `input`, or has a higher kind of dtype, such as floating-point for
      an integer `input`.
    NotImplementedError: "`input` or a bound is complex."
  example: |
    >>> flow.clamp(flow.arange(5), min=1, max=3)
    tensor([1, 1, 2, 3, 3])
    >>> flow.arange(4).clamp(max=2)
    tensor([0, 1, 2, 2])

- name: clamp_min
  signature: "Tensor (Tensor input, Operand min) => ClampMin"
  method: true
  in_place: true
  grad:
    input: Where(input >= min, grad, 0)
    min: Where(input < min, grad, 0)
  sbp: elementwise
  doc: |
    Replaces each element of `input` that is less than `min` with `min`.

    A NaN in `input` or in `min` gives NaN. The values are those of `maximum(input, min)`, but where
    the two are equal, `input` receives the whole gradient.
  parameters:
    input: *clamp_input
    min: The lower bound, a number or a tensor that broadcasts with `input`.
  returns: &bound_result >-
    A new tensor with the broadcast shape and the promoted dtype of `input` and the bound.
  raises: &bound_errors
    RuntimeError: >-
      The shapes do not broadcast, the tensors are on different devices, or a number is out of range
      for the result's dtype. The in-place form also raises it if the result does not have the shape
      of `input`, or has a higher kind of dtype, such as floating-point for an integer `input`.
    NotImplementedError: "`input` or the bound is complex."
  example: |
    >>> flow.clamp_min(flow.arange(4), 2)
    tensor([2, 2, 2, 3])

- name: clamp_max
  signature: "Tensor (Tensor input, Operand max) => ClampMax"
  method: true
  in_place: true
  grad:
    input: Where(input <= max, grad, 0)
    max: Where(input > max, grad, 0)
  sbp: elementwise
  doc: |
    Replaces each element of `input` that is greater than `max` with `max`.

    A NaN in `input` or in `max` gives NaN. The values are those of `minimum(input, max)`, but where
    the two are equal, `input` receives the whole gradient.
  parameters:
    input: *clamp_input
    max: The upper bound, a number or a tensor that broadcasts with `input`.
  returns: *bound_result
  raises: *bound_errors
  example: |
    >>> flow.clamp_max(flow.arange(4), 2)
    tensor([0, 1, 2, 2])

- name: where
  signature:
    - "Tensor (Tensor condition, Operand input, Operand other) => Where"
    - "TensorTuple (Tensor condition) => WhereTrue"
  grad:
    - condition: none
      input: Where(condition, grad, 0)
      other: Where(condition, 0, grad)
    - none
  sbp:
    - elementwise
    - gather
  doc: |
    Selects elements from `input` where `condition` is true, and from `other` elsewhere.

    As a method, it is called as `input.where(condition, other)`. With `condition` alone, it instead
    returns the indices of the true or nonzero elements, as `flow.nonzero(condition, as_tuple=True)`
    does.
  parameters:
    condition: >-
      A bool tensor that broadcasts with `input` and `other`. If it is the only argument, it can
      have any dtype.
    input: The values to use where `condition` is true, a tensor or a number.
    other: The values to use where `condition` is false, a tensor or a number.
  returns: >-
    A new tensor with the broadcast shape of all three arguments and the promoted dtype of `input`
    and `other`. With `condition` alone, a tuple of 1-D int64 tensors, one for each dimension of
    `condition`, that list the indices in row-major order.
  raises:
    RuntimeError: >-
      In the form with three arguments, `condition` is not bool, the shapes do not broadcast, the
      tensors are on different devices, or a number is out of range for the result's dtype.
  example: |
    >>> x = flow.tensor([3, -1, 4])
    >>> flow.where(x > 0, x, 0)
    tensor([3, 0, 4])
    >>> flow.where(x > 0)
    (tensor([0, 2]),)

- name: masked_fill
  signature: "Tensor (Tensor input, Tensor mask, Operand value) => MaskedFill"
  method: true
  in_place: true
  grad:
    input: Where(mask, 0, grad)
    mask: none
    value: Where(mask, grad, 0)
  sbp: elementwise
  doc: Replaces the elements of `input` with `value` where `mask` is true.
  parameters:
    input: The tensor that supplies the elements where `mask` is false.
    mask: A bool tensor that broadcasts with `input`.
    value: >-
      A number or a 0-d tensor. It is converted to the dtype of `input`, so a float is rounded
      toward zero for an integer tensor.
  returns: A new tensor with the dtype of `input`, and the broadcast shape of `input` and `mask`.
  raises:
    RuntimeError: >-
      `mask` is not bool, the shapes do not broadcast, the tensors are on different devices, or
      `value` is not 0-d or is out of range for the dtype of `input`. The in-place form also raises
      it if `mask` does not broadcast to the shape of `input`.
  example: |
    >>> flow.tensor([1.0, 2.0, 3.0]).masked_fill(flow.tensor([False, True, False]), -np.inf)
    tensor([1., -inf, 3.])

- name: tril
  signature: "Tensor (Tensor input, Int64 diagonal=0) => Tril"
  method: true
  in_place: true
  grad:
    input: Tril(grad, diagonal)
  sbp: along([-2, -1])
  doc: Keeps the lower triangle of each matrix in `input`, and sets the elements above it to 0.
  parameters:
    input: &matrices A matrix, or a batch of matrices in its last two dimensions.
    diagonal: >-
      The highest diagonal to keep. The default, 0, is the main diagonal. Positive numbers are above
      it and negative numbers are below it.
  returns: &same_result A new tensor with the shape and dtype of `input`.
  raises: &triangle_errors
    RuntimeError: "`input` has fewer than 2 dimensions."
  example: |
    >>> flow.tril(flow.ones(2, 3))
    tensor([[1., 0., 0.],
            [1., 1., 0.]])

- name: triu
  signature: "Tensor (Tensor input, Int64 diagonal=0) => Triu"
  method: true
  in_place: true
  grad:
    input: Triu(grad, diagonal)
  sbp: along([-2, -1])
  doc: Keeps the upper triangle of each matrix in `input`, and sets the elements below it to 0.
  parameters:
    input: *matrices
    diagonal: >-
      The lowest diagonal to keep. The default, 0, is the main diagonal. Positive numbers are above
      it and negative numbers are below it.
  returns: *same_result
  raises: *triangle_errors
  example: |
    >>> flow.triu(flow.ones(2, 3), diagonal=1)
    tensor([[0., 1., 1.],
            [0., 0., 1.]])
