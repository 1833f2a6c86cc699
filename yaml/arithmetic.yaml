- name: add
  signature: "Tensor (Operand input, Operand other, *, Scalar alpha=1) => Add"
  method: true
  in_place: true
  grad:
    input: grad
    other: Scaled(grad, alpha)
  sbp: additive(input, other)
  doc: |
    `input + alpha * other`.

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
    `input - alpha * other`. Bools are refused.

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
    `input * other`.

- name: div
  aliases: [divide, true_divide]
  signature: "Tensor (Operand input, Operand other, *, String rounding_mode=None) => Div"
  method: true
  in_place: true
  grad:
    input: ZerosLike(grad) if rounding_mode else grad / Conj(other)
    other: ZerosLike(grad) if rounding_mode else -grad * Conj(input / other / other)
  sbp: dividing
  doc: |
    `input / other`, for which integers give float32. A `rounding_mode` of 'floor' or 'trunc' rounds
    the quotient down or towards 0, and keeps integers.

    >>> flow.div(flow.tensor([7, -7]), 2, rounding_mode="trunc")
    tensor([ 3, -3])

- name: floor_divide
  signature: "Tensor (Operand input, Operand other) => FloorDivide"
  method: true
  in_place: true
  grad:
    input: ZerosLike(grad)
    other: ZerosLike(grad)
  sbp: dividing
  doc: |
    `input // other`, as Python has it. An integer divisor of 0 raises `flow.DivisionByZeroError`.

- name: remainder
  signature: "Tensor (Operand input, Operand other) => Remainder"
  method: true
  in_place: true
  grad:
    input: grad
    other: -grad * (input // other)
  sbp: dividing
  doc: |
    `input % other`, with the sign of `other`, as Python has it.

    >>> flow.tensor([7, -7]) % 3
    tensor([1, 2])

- name: fmod
  signature: "Tensor (Operand input, Operand other) => Fmod"
  method: true
  in_place: true
  grad:
    input: grad
    other: -grad * Div(input, other, "trunc")
  sbp: dividing
  doc: The remainder with the sign of `input`, as C has it.

- name: pow
  signature: "Tensor (Operand input, Operand exponent) => Pow"
  method: true
  in_place: true
  grad:
    input: PowBaseGrad(grad, input, exponent)
    exponent: PowExponentGrad(grad, input, exponent, result)
  sbp: elementwise
  doc: |
    `input ** exponent`. For integers, a negative number as the exponent is refused, and a negative
    element of a tensor gives the power rounded towards 0.
