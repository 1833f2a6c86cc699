- name: eq
  signature: "Tensor (Operand input, Operand other) => Equal"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: |
    Tests whether `input` equals `other` element by element, as `input == other` does.

    A NaN is not equal to anything, even itself. Unlike in PyTorch, a number that the tensor's dtype
    cannot hold keeps its value instead of wrapping around, so no uint8 element equals 300. To
    compare whole tensors and get one Python bool, use `equal`.
  parameters: &operands
    input: The first operand, a tensor or a number.
    other: The second operand, a tensor or a number. It must broadcast with `input`.
  returns: &bool_result >-
    A new bool tensor with the broadcast shape of the two operands. The in-place form keeps the
    dtype of `input`, and writes 1 for true and 0 for false.
  raises: &operand_errors
    RuntimeError: >-
      The shapes do not broadcast, or the tensors are on different devices. The in-place form also
      raises it if `other` does not broadcast to the shape of `input`.
  example: |
    >>> flow.eq(flow.tensor([1, 2, 3]), 2)
    tensor([False,  True, False])
    >>> flow.tensor([44], dtype=flow.uint8) == 300
    tensor([False])

- name: ne
  aliases: [not_equal]
  signature: "Tensor (Operand input, Operand other) => NotEqual"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: |
    Tests whether `input` differs from `other` element by element, as `input != other` does.

    A NaN differs from everything, even itself. Unlike in PyTorch, a number that the tensor's dtype
    cannot hold keeps its value instead of wrapping around, so every uint8 element differs from 300.
  parameters: *operands
  returns: *bool_result
  raises: *operand_errors
  example: |
    >>> flow.ne(flow.tensor([1.0, 2.0, np.nan]), 2)
    tensor([ True, False,  True])

- name: lt
  aliases: [less]
  signature: "Tensor (Operand input, Operand other) => Less"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: |
    Tests whether `input` is less than `other` element by element, as `input < other` does.

    A comparison with NaN is false. Unlike in PyTorch, a number that the tensor's dtype cannot hold
    keeps its value instead of wrapping around, so every uint8 element is less than 300.
  parameters: *operands
  returns: *bool_result
  raises: &order_errors
    <<: *operand_errors
    NotImplementedError: An operand is complex.
  example: |
    >>> flow.lt(flow.tensor([1, 2, 3]), 2)
    tensor([ True, False, False])

- name: le
  aliases: [less_equal]
  signature: "Tensor (Operand input, Operand other) => LessEqual"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: |
    Tests whether `input` is less than or equal to `other` element by element, as `input <= other`
    does.

    A comparison with NaN is false. Unlike in PyTorch, a number that the tensor's dtype cannot hold
    keeps its value instead of wrapping around, so `x <= 300` is true for every element of a uint8
    tensor `x`.
  parameters: *operands
  returns: *bool_result
  raises: *order_errors
  example: |
    >>> flow.le(flow.tensor([1, 2, 3]), 2)
    tensor([ True,  True, False])

- name: gt
  aliases: [greater]
  signature: "Tensor (Operand input, Operand other) => Greater"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: |
    Tests whether `input` is greater than `other` element by element, as `input > other` does.

    A comparison with NaN is false. Unlike in PyTorch, a number that the tensor's dtype cannot hold
    keeps its value instead of wrapping around, so every uint8 element is greater than -1.
  parameters: *operands
  returns: *bool_result
  raises: *order_errors
  example: |
    >>> flow.gt(flow.tensor([1, 2, 3]), 2)
    tensor([False, False,  True])

- name: ge
  aliases: [greater_equal]
  signature: "Tensor (Operand input, Operand other) => GreaterEqual"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: |
    Tests whether `input` is greater than or equal to `other` element by element, as
    `input >= other` does.

    A comparison with NaN is false. Unlike in PyTorch, a number that the tensor's dtype cannot hold
    keeps its value instead of wrapping around, so `x >= -1` is true for every element of a uint8
    tensor `x`.
  parameters: *operands
  returns: *bool_result
  raises: *order_errors
  example: |
    >>> flow.ge(flow.tensor([1, 2, 3]), 2)
    tensor([False,  True,  True])

- name: isnan
  signature: "Tensor (Tensor input) => IsNan"
  method: true
  grad: none
  sbp: elementwise
  doc: |
    Tests whether each element of `input` is NaN (not a number).

    A complex number is NaN if its real or imaginary part is. Integers and bools are never NaN.
  parameters: &any_input
    input: The input tensor, of any dtype.
  returns: &mask_result A new bool tensor with the shape of `input`.
  example: |
    >>> flow.isnan(flow.tensor([1.0, np.inf, np.nan]))
    tensor([False, False,  True])

- name: isinf
  signature: "Tensor (Tensor input) => IsInf"
  method: true
  grad: none
  sbp: elementwise
  doc: |
    Tests whether each element of `input` is positive or negative infinity.

    A complex number is infinite if its real or imaginary part is. Integers and bools are never
    infinite.
  parameters: *any_input
  returns: *mask_result
  example: |
    >>> flow.isinf(flow.tensor([1.0, np.inf, -np.inf, np.nan]))
    tensor([False,  True,  True, False])

- name: isfinite
  signature: "Tensor (Tensor input) => IsFinite"
  method: true
  grad: none
  sbp: elementwise
  doc: |
    Tests whether each element of `input` is finite, which means neither infinite nor NaN.

    A complex number is finite if both its real and imaginary parts are. Integers and bools are
    always finite.
  parameters: *any_input
  returns: *mask_result
  example: |
    >>> flow.isfinite(flow.tensor([1.0, np.inf, np.nan]))
    tensor([ True, False, False])

- name: isclose
  signature: "Tensor (Operand input, Operand other, Double rtol=1e-05, Double atol=1e-08, Bool equal_nan=False) => IsClose"
  method: true
  grad: none
  sbp: elementwise
  doc: |
    Tests whether each element of `input` is within a tolerance of the matching element of `other`.

    Two values are close if `abs(input - other) <= atol + rtol * abs(other)`, so the test is not
    symmetric. An infinity is close only to an infinity of the same sign. Unlike in PyTorch, the
    operands can have different dtypes.
  parameters: &tolerance_parameters
    input: The values to test, a tensor or a number.
    other: The reference values, a tensor or a number. It must broadcast with `input`.
    rtol: The relative tolerance, as a fraction of `abs(other)`.
    atol: The absolute tolerance, which matters most where `other` is near 0.
    equal_nan: Whether two NaNs count as close. By default a NaN is not close to anything.
  returns: A new bool tensor with the broadcast shape of the two operands.
  raises: &tolerance_errors
    RuntimeError: >-
      The shapes do not broadcast, the tensors are on different devices, or `rtol` or `atol` is
      negative or NaN.
  example: |
    >>> flow.isclose(flow.tensor([1.000001, 1.1, np.nan]), flow.tensor([1.0, 1.0, np.nan]))
    tensor([ True, False, False])

- name: allclose
  signature: "Bool (Operand input, Operand other, Double rtol=1e-05, Double atol=1e-08, Bool equal_nan=False) => AllClose"
  method: true
  sbp: composite
  doc: |
    Tests whether all elements of `input` are within a tolerance of the matching elements of
    `other`.

    Two values are close if `abs(input - other) <= atol + rtol * abs(other)`, so the test is not
    symmetric. An infinity is close only to an infinity of the same sign. Unlike in PyTorch, the
    operands can have different dtypes.
  parameters: *tolerance_parameters
  returns: A Python bool, which is True if there are no elements to compare.
  raises: *tolerance_errors
  example: |
    >>> x, y = flow.tensor([1.0, 2.001]), flow.tensor([1.0, 2.0])
    >>> flow.allclose(x, y), flow.allclose(x, y, atol=0.01)
    (False, True)

- name: equal
  signature: "Bool (Tensor input, Tensor other) => AllEqual"
  method: true
  sbp: composite
  doc: |
    Tests whether two tensors have the same shape and equal elements.

    The shapes are not broadcast, but the dtypes can differ. A tensor that contains NaN is not equal
    to any tensor, even itself. To compare element by element, use `eq`.
  parameters:
    input: The first tensor.
    other: The tensor to compare it with.
  returns: A Python bool.
  raises:
    RuntimeError: The tensors are on different devices.
  example: |
    >>> flow.equal(flow.tensor([1, 2]), flow.tensor([1.0, 2.0]))
    True
    >>> flow.equal(flow.ones(2), flow.ones(1, 2))
    False
