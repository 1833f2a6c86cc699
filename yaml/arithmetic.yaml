- name: add
  signature: "Tensor (Operand input, Operand other, *, Scalar alpha=1) => Add"
  method: true
  in_place: true
  grad:
    input: grad
    other: Scaled(grad, alpha)
  sbp: additive(input, other)
  doc: |
    Returns `input + alpha * other`, computed element by element.

    With the default `alpha`, this is the `+` operator. An integer result that overflows wraps
    around. The sum of two bool tensors is their logical OR.
  parameters: &scaled_operands
    input: &first The first operand, a tensor or a number.
    other: &second The second operand, a tensor or a number. It must broadcast with `input`.
    alpha: The number to multiply `other` by. The default, 1, leaves it unscaled.
  returns: &promoted_result >-
    A new tensor with the broadcast shape and the promoted dtype of the two operands.
  raises: &scaled_errors
    RuntimeError: >-
      The shapes do not broadcast, the tensors are on different devices, or `alpha` is a float for
      integer or bool operands or a complex number for real ones. The in-place form also raises it
      if the result does not have the shape of `input`, or has a higher kind of dtype, such as
      floating-point for an integer `input`.
  example: |
    >>> flow.tensor([1, 2]) + flow.tensor([10, 20])
    tensor([11, 22])
    >>> flow.add(flow.tensor([1, 2]), 0.5, alpha=3)
    tensor([2.5000, 3.5000])

- name: sub
  aliases: [subtract]
  signature: "Tensor (Operand input, Operand other, *, Scalar alpha=1) => Sub"
  method: true
  in_place: true
  grad:
    input: grad
    other: -Scaled(grad, alpha)
  sbp: additive(input, other)
  doc: |
    Returns `input - alpha * other`, computed element by element.

    With the default `alpha`, this is the `-` operator. An integer result that overflows wraps
    around.
  parameters: *scaled_operands
  returns: *promoted_result
  raises:
    <<: *scaled_errors
    NotImplementedError: >-
      An operand is a bool. Use `^` or `~` on masks, or convert them to another dtype first.
  example: |
    >>> flow.tensor([10, 20]) - 1
    tensor([ 9, 19])
    >>> flow.sub(flow.tensor([10, 20]), flow.tensor([1, 2]), alpha=2)
    tensor([ 8, 16])

- name: mul
  aliases: [multiply]
  signature: "Tensor (Operand input, Operand other) => Mul"
  method: true
  in_place: true
  grad:
    input: grad * Conj(other)
    other: grad * Conj(input)
  sbp: elementwise
  doc: |
    Returns the product `input * other`, computed element by element.

    An integer result that overflows wraps around. The product of two bool tensors is their logical
    AND.
  parameters:
    input: *first
    other: *second
  returns: *promoted_result
  raises:
    RuntimeError: &operand_error >-
      The shapes do not broadcast, or the tensors are on different devices. The in-place form also
      raises it if the result does not have the shape of `input`, or has a higher kind of dtype,
      such as floating-point for an integer `input`.
  example: |
    >>> flow.mul(flow.tensor([[1], [2]]), flow.tensor([10, 20]))
    tensor([[10, 20],
            [20, 40]])

- name: div
  aliases: [divide, true_divide]
  signature: "Tensor (Operand input, Operand other, *, String rounding_mode=None) => Div"
  method: true
  in_place: true
  grad:
    input: ZerosLike(grad) if rounding_mode else grad / Conj(other)
    other: >-
      ZerosLike(grad) if rounding_mode else -InDoubles(grad) / Conj(other) * Conj(input) /
      Conj(other)
  fused_grad:
    other: ZerosLike(grad) if rounding_mode else Kernel(DivisorGrad, grad, input, other)
  sbp: dividing
  doc: |
    Divides `input` by `other` element by element, and optionally rounds the quotient.

    By default this is true division, as with the `/` operator, and dividing by 0 gives infinity or
    NaN even for integers. With a `rounding_mode`, the gradient is 0.
  parameters:
    input: &dividend The dividend, a tensor or a number.
    other: &divisor The divisor, a tensor or a number. It must broadcast with `input`.
    rounding_mode: >-
      How to round the quotient. 'floor' rounds it down, as Python's `//` does, and 'trunc' rounds
      it toward zero, as integer division in C does. The default, None, does not round.
  returns: >-
    A new tensor with the broadcast shape and the promoted dtype of the two operands. Without a
    `rounding_mode`, integer or bool operands give float32.
  raises:
    RuntimeError: >-
      The shapes do not broadcast, the tensors are on different devices, or `rounding_mode` is an
      unknown string. The in-place form also raises it if the result does not have the shape of
      `input`, or has a higher kind of dtype, such as floating-point for an integer `input`.
    flow.DivisionByZeroError: >-
      A `rounding_mode` is given, both operands are integers or bools, and a divisor is 0.
    NotImplementedError: A `rounding_mode` is given and an operand is complex.
  example: |
    >>> x = flow.tensor([7, -7])
    >>> flow.div(x, 2)
    tensor([ 3.5000, -3.5000])
    >>> flow.div(x, 2, rounding_mode="trunc")
    tensor([ 3, -3])
    >>> flow.div(x, 2, rounding_mode="floor")
    tensor([ 3, -4])

- name: floor_divide
  signature: "Tensor (Operand input, Operand other) => FloorDivide"
  method: true
  in_place: true
  grad:
    input: ZerosLike(grad)
    other: ZerosLike(grad)
  sbp: dividing
  doc: |
    Divides `input` by `other` element by element and rounds down, as Python's `//` does.

    Floating-point division by 0 gives infinity or NaN. The gradient is 0, whereas PyTorch raises an
    error in the backward pass.
  parameters: &division_operands
    input: *dividend
    other: *divisor
  returns: *promoted_result
  raises: &division_errors
    RuntimeError: *operand_error
    flow.DivisionByZeroError: Both operands are integers or bools, and a divisor is 0.
    NotImplementedError: An operand is complex.
  example: |
    >>> flow.floor_divide(flow.tensor([7, -7]), 2)
    tensor([ 3, -4])

- name: remainder
  signature: "Tensor (Operand input, Operand other) => Remainder"
  method: true
  in_place: true
  grad:
    input: grad
    other: -grad * (input // other)
  sbp: dividing
  doc: |
    Returns the elementwise remainder of `input` divided by `other`, with the sign of `other`.

    This is the `%` operator, and follows the same rule as in Python. For a remainder with the sign
    of `input`, use `fmod`. A floating-point remainder with a divisor of 0 is NaN.
  parameters: *division_operands
  returns: *promoted_result
  raises: *division_errors
  example: |
    >>> flow.remainder(flow.tensor([7, -7]), 3)
    tensor([1, 2])

- name: fmod
  signature: "Tensor (Operand input, Operand other) => Fmod"
  method: true
  in_place: true
  grad:
    input: grad
    other: -grad * Div(input, other, "trunc")
  sbp: dividing
  doc: |
    Returns the elementwise remainder of `input` divided by `other`, with the sign of `input`.

    This matches `fmod` in C. For a remainder with the sign of `other`, as Python's `%` gives, use
    `remainder`. A floating-point remainder with a divisor of 0 is NaN.
  parameters: *division_operands
  returns: *promoted_result
  raises: *division_errors
  example: |
    >>> flow.fmod(flow.tensor([7, -7]), 3)
    tensor([ 1, -1])

- name: pow
  signature: "Tensor (Operand input, Operand exponent) => Pow"
  method: true
  in_place: true
  grad:
    input: PowBaseGrad(grad, input, exponent)
    exponent: PowExponentGrad(grad, input, exponent, result)
  fused_grad:
    input: FusedPowBaseGrad(grad, input, exponent)
    exponent: FusedPowExponentGrad(grad, input, exponent)
  sbp: elementwise
  doc: |
    Raises `input` to the power `exponent` element by element, as `input ** exponent` does.

    If both operands are integers, a negative Python number as the exponent is an error. A negative
    element of an exponent tensor is allowed, and gives the power rounded toward zero: 0 for every
    base but 1 and -1. An integer result that overflows wraps around. A negative real base with a
    fractional exponent gives NaN.
  parameters:
    input: The base, a tensor or a number.
    exponent: The exponent, a tensor or a number. It must broadcast with `input`.
  returns: *promoted_result
  raises:
    RuntimeError: >-
      The shapes do not broadcast, the tensors are on different devices, or `input` holds integers
      or bools and `exponent` is a negative Python int. The in-place form also raises it if the
      result does not have the shape of `input`, or has a higher kind of dtype, such as
      floating-point for an integer `input`.
  example: |
    >>> flow.pow(flow.tensor([1, 2, 3]), 2)
    tensor([1, 4, 9])
    >>> flow.pow(2, flow.tensor([3, 0, -1]))
    tensor([8, 1, 0])
