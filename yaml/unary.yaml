- name: neg
  aliases: [negative]
  signature: "Tensor (Tensor input) => Neg"
  method: true
  in_place: true
  grad:
    input: -grad
  sbp: linear
  doc: |
    `-input`. Bools are refused.

- name: abs
  aliases: [absolute]
  signature: "Tensor (Tensor input) => Abs"
  method: true
  in_place: true
  grad:
    input: grad * Direction(input)
  sbp: elementwise
  doc: The size of each element, which for a complex one is real.

- name: sign
  signature: "Tensor (Tensor input) => Sign"
  unary: keep_dtype
  method: true
  in_place: true
  grad:
    input: ZerosLike(grad)
  sbp: elementwise
  doc: Each element as -1, 0 or 1. A NaN gives 0.

- name: square
  signature: "Tensor (Tensor input) => Square"
  method: true
  in_place: true
  grad:
    input: grad * Conj(2 * input)
  sbp: elementwise
  doc: |
    `input * input`.

- name: sqrt
  signature: "Tensor (Tensor input) => Sqrt"
  unary: to_float
  method: true
  in_place: true
  grad:
    input: grad / Conj(2 * result)
  sbp: elementwise
  doc: The square root. For this op and those down to `sigmoid`, integers give float32.

- name: rsqrt
  signature: "Tensor (Tensor input) => Rsqrt"
  unary: to_float
  method: true
  in_place: true
  grad:
    input: grad * Conj(-0.5 * result**3)
  sbp: elementwise
  doc: |
    `1 / sqrt(input)`.

- name: reciprocal
  signature: "Tensor (Tensor input) => Reciprocal"
  method: true
  in_place: true
  grad:
    input: -grad * Conj(result * result)
  sbp: elementwise
  doc: |
    `1 / input`.

- name: exp
  signature: "Tensor (Tensor input) => Exp"
  unary: to_float
  method: true
  in_place: true
  grad:
    input: grad * Conj(result)
  sbp: elementwise
  doc: The exponential.

- name: expm1
  signature: "Tensor (Tensor input) => Expm1"
  unary: to_float
  method: true
  in_place: true
  grad:
    input: grad * Conj(Exp(input))
  sbp: elementwise
  doc: |
    `exp(input) - 1`, accurate near 0.

- name: log
  signature: "Tensor (Tensor input) => Log"
  unary: to_float
  method: true
  in_place: true
  grad:
    input: grad / Conj(input)
  sbp: elementwise
  doc: The natural logarithm.

- name: log1p
  signature: "Tensor (Tensor input) => Log1p"
  unary: to_float
  method: true
  in_place: true
  grad:
    input: grad / Conj(input + 1)
  sbp: elementwise
  doc: |
    `log(1 + input)`, accurate near 0.

- name: sin
  signature: "Tensor (Tensor input) => Sin"
  unary: to_float
  method: true
  in_place: true
  grad:
    input: grad * Conj(Cos(input))
  sbp: elementwise
  doc: The sine.

- name: cos
  signature: "Tensor (Tensor input) => Cos"
  unary: to_float
  method: true
  in_place: true
  grad:
    input: -grad * Conj(Sin(input))
  sbp: elementwise
  doc: The cosine.

- name: tanh
  signature: "Tensor (Tensor input) => Tanh"
  unary: to_float
  method: true
  in_place: true
  grad:
    input: grad * Conj(1 - result * result)
  sbp: elementwise
  doc: The hyperbolic tangent.

- name: erf
  signature: "Tensor (Tensor input) => Erf"
  unary: to_float
  method: true
  in_place: true
  grad:
    input: grad * 1.1283791670955126 * Exp(-Square(input))  # 2 / sqrt(pi)
  sbp: elementwise
  doc: The error function, of real numbers.

- name: sigmoid
  signature: "Tensor (Tensor input) => Sigmoid"
  unary: to_float
  method: true
  in_place: true
  grad:
    input: grad * Conj(result * (1 - result))
  sbp: elementwise
  doc: |
    `1 / (1 + exp(-input))`.

- name: relu
  signature: "Tensor (Tensor input) => Relu"
  method: true
  in_place: true
  grad:
    input: Where(result <= 0, 0, grad)
  sbp: elementwise
  doc: |
    `maximum(input, 0)`.

- name: floor
  signature: "Tensor (Tensor input) => Floor"
  unary: rounding
  method: true
  in_place: true
  grad:
    input: ZerosLike(grad)
  sbp: elementwise
  doc: Rounds down.

- name: ceil
  signature: "Tensor (Tensor input) => Ceil"
  unary: rounding
  method: true
  in_place: true
  grad:
    input: ZerosLike(grad)
  sbp: elementwise
  doc: Rounds up.

- name: trunc
  signature: "Tensor (Tensor input) => Trunc"
  unary: rounding
  method: true
  in_place: true
  grad:
    input: ZerosLike(grad)
  sbp: elementwise
  doc: Rounds towards 0.

- name: round
  signature: "Tensor (Tensor input, *, Int64 decimals=0) => Round"
  method: true
  in_place: true
  grad:
    input: ZerosLike(grad)
  sbp: elementwise
  doc: |
    Rounds to the nearest, and ties to even.

    >>> flow.tensor([0.5, 1.5, 2.6]).round()
    tensor([0., 2., 3.])

- name: conj
  signature: "Tensor (Tensor input) => Conj"
  method: true
  grad:
    input: Conj(grad)
  sbp: elementwise
  doc: The complex conjugate, as a new tensor; a real tensor itself.
