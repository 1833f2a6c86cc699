- name: bitwise_and
  signature: "Tensor (Operand input, Operand other) => BitwiseAnd"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: |
    Returns the bitwise AND of `input` and `other` element by element, as `input & other` does.

    For bool operands this is the logical AND.
  parameters: &integer_operands
    input: The first operand, an integer or bool tensor or number.
    other: The second operand, an integer or bool tensor or number. It must broadcast with `input`.
  returns: &promoted_result >-
    A new tensor with the broadcast shape and the promoted dtype of the two operands.
  raises: &integer_errors
    RuntimeError: >-
      The shapes do not broadcast, or the tensors are on different devices. The in-place form also
      raises it if the result does not have the shape of `input`, or if `input` is bool and `other`
      is not.
    NotImplementedError: An operand is floating-point or complex.
  example: |
    >>> flow.bitwise_and(flow.tensor([0b1100, 0b0011]), 0b1010)
    tensor([8, 2])

- name: bitwise_or
  signature: "Tensor (Operand input, Operand other) => BitwiseOr"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: |
    Returns the bitwise OR of `input` and `other` element by element, as `input | other` does.

    For bool operands this is the logical OR.
  parameters: *integer_operands
  returns: *promoted_result
  raises: *integer_errors
  example: |
    >>> flow.bitwise_or(flow.tensor([0b1100, 0b0011]), 0b1010)
    tensor([14, 11])

- name: bitwise_xor
  signature: "Tensor (Operand input, Operand other) => BitwiseXor"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: |
    Returns the bitwise XOR of `input` and `other` element by element, as `input ^ other` does.

    For bool operands this is the logical XOR.
  parameters: *integer_operands
  returns: *promoted_result
  raises: *integer_errors
  example: |
    >>> flow.bitwise_xor(flow.tensor([0b1100, 0b0011]), 0b1010)
    tensor([6, 9])

- name: bitwise_not
  signature: "Tensor (Tensor input) => BitwiseNot"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: |
    Inverts the bits of each element of `input`, as `~input` does.

    For a bool tensor this is the logical NOT. For a signed integer `x`, the result is `-x - 1`.
  parameters:
    input: An integer or bool tensor.
  returns: A new tensor with the shape and dtype of `input`.
  raises:
    NotImplementedError: "`input` is floating-point or complex."
  example: |
    >>> flow.bitwise_not(flow.tensor([0, 5]))
    tensor([-1, -6])
    >>> ~flow.tensor([True, False])
    tensor([False,  True])

- name: bitwise_left_shift
  signature: "Tensor (Operand input, Operand other) => ShiftLeft"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: |
    Shifts each element of `input` left by `other` bits, as `input << other` does.

    Bits that move past the top of the dtype are lost. A count that is negative, or at least the
    number of bits in the dtype, shifts every bit out and gives 0.
  parameters: &shift_operands
    input: The values to shift, an integer or bool tensor or number.
    other: >-
      The number of bits to shift by, an integer or bool tensor or number. It must broadcast with
      `input`.
  returns: *promoted_result
  raises: *integer_errors
  example: |
    >>> flow.bitwise_left_shift(3, flow.tensor([1, 4, 64]))
    tensor([ 6, 48,  0])

- name: bitwise_right_shift
  signature: "Tensor (Operand input, Operand other) => ShiftRight"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: |
    Shifts each element of `input` right by `other` bits, as `input >> other` does.

    The shift is arithmetic, so a negative value stays negative. A count that is negative, or at
    least the number of bits in the dtype, shifts every bit out. That gives -1 for a negative value
    and 0 for any other.
  parameters: *shift_operands
  returns: *promoted_result
  raises: *integer_errors
  example: |
    >>> flow.bitwise_right_shift(flow.tensor([20, -20]), 2)
    tensor([ 5, -5])

- name: logical_and
  signature: "Tensor (Operand input, Operand other) => LogicalAnd"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: |
    Returns the elementwise logical AND, which is true where both `input` and `other` are nonzero.

    Zero counts as false, and every other value, including NaN, counts as true.
  parameters: &logical_operands
    input: The first operand, a tensor of any dtype or a number.
    other: The second operand, a tensor of any dtype or a number. It must broadcast with `input`.
  returns: &bool_result >-
    A new bool tensor with the broadcast shape of the two operands. The in-place form keeps the
    dtype of `input`, and writes 1 for true and 0 for false.
  raises: &logical_errors
    RuntimeError: >-
      The shapes do not broadcast, or the tensors are on different devices. The in-place form also
      raises it if `other` does not broadcast to the shape of `input`.
  example: |
    >>> flow.logical_and(flow.tensor([0, 0, 2, 2]), flow.tensor([0, 1, 0, 1]))
    tensor([False, False, False,  True])

- name: logical_or
  signature: "Tensor (Operand input, Operand other) => LogicalOr"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: |
    Returns the elementwise logical OR, which is true where `input` or `other` is nonzero.

    Zero counts as false, and every other value, including NaN, counts as true.
  parameters: *logical_operands
  returns: *bool_result
  raises: *logical_errors
  example: |
    >>> flow.logical_or(flow.tensor([0, 0, 2, 2]), flow.tensor([0, 1, 0, 1]))
    tensor([False,  True,  True,  True])

- name: logical_xor
  signature: "Tensor (Operand input, Operand other) => LogicalXor"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: |
    Returns the elementwise logical XOR, which is true where exactly one operand is nonzero.

    Zero counts as false, and every other value, including NaN, counts as true.
  parameters: *logical_operands
  returns: *bool_result
  raises: *logical_errors
  example: |
    >>> flow.logical_xor(flow.tensor([0, 0, 2, 2]), flow.tensor([0, 1, 0, 1]))
    tensor([False,  True,  True, False])

- name: logical_not
  signature: "Tensor (Tensor input) => LogicalNot"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: |
    Returns the elementwise logical NOT, which is true where `input` is zero.

    Zero counts as false, and every other value, including NaN, counts as true.
  parameters:
    input: The input tensor, of any dtype.
  returns: >-
    A new bool tensor with the shape of `input`. The in-place form keeps the dtype of `input`, and
    writes 1 for true and 0 for false.
  example: |
    >>> flow.logical_not(flow.tensor([0.0, 2.5, np.nan]))
    tensor([ True, False, False])
