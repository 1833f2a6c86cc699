- name: copysign
  signature: "Tensor (Tensor input, Operand other) => CopySign"
  method: true
  in_place: true
  grad:
    input: grad * CopySign(Sign(input), CopySign(OnesLike(grad), other) * Sign(input))
    other: ZerosLike(grad)
  fused_grad:
    input: Kernel(CopySignGrad, grad, input, other)
  sbp: elementwise
  doc: |
    Returns the magnitude of `input` with the sign of `other`, element by element.

    The sign of -0.0 is negative.
  parameters:
    input: The magnitudes.
    other: The signs, a tensor or a number.
  returns: >-
    A new tensor with the shape that the operands broadcast to, and their promoted dtype. Integers
    and bools give float32.
  raises:
    NotImplementedError: An operand is complex.
    RuntimeError: The shapes do not broadcast.
  example: |
    >>> flow.copysign(flow.tensor([1.0, -2.0]), flow.tensor([-0.0, 5.0]))
    tensor([-1.,  2.])

- name: signbit
  signature: "Tensor (Tensor input) => SignBit"
  method: true
  grad: none
  sbp: elementwise
  doc: Returns whether the sign of each element of `input` is negative, as that of -0.0 is.
  parameters:
    input: The input tensor, which must not be complex.
  returns: A new bool tensor with the shape of `input`.
  raises:
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.signbit(flow.tensor([1.0, -0.0, -3.0]))
    tensor([False,  True,  True])

- name: sgn
  signature: "Tensor (Tensor input) => Sgn"
  method: true
  grad: composite
  doc: |
    Returns `input / abs(input)` for each element, or 0 where it is 0.

    For real numbers this is `sign`.
  parameters:
    input: The input tensor.
  returns: A new tensor with the shape and dtype of `input`.
  example: |
    >>> flow.sgn(flow.tensor([3 + 4j, 0]))
    tensor([0.6000+0.8000j, 0.0000+0.0000j])

- name: frac
  signature: "Tensor (Tensor input) => Frac"
  method: true
  unary: keep_dtype
  in_place: true
  grad:
    input: grad
  sbp: elementwise
  doc: Returns the fractional part of each element of `input`, with that element's sign.
  parameters:
    input: A real floating-point tensor.
  returns: A new tensor with the shape and dtype of `input`.
  raises:
    NotImplementedError: "`input` is complex, or not floating-point."
  example: |
    >>> flow.frac(flow.tensor([2.5, -3.25]))
    tensor([ 0.5000, -0.2500])

- name: nan_to_num
  signature: "Tensor (Tensor input, Double nan=None, Double posinf=None, Double neginf=None) => NanToNum"
  method: true
  in_place: true
  grad:
    input: Where(IsFinite(input), grad, 0)
  sbp: elementwise
  doc: |
    Replaces the NaNs and infinities of `input` with numbers.

    The replaced elements have the gradient 0.
  parameters:
    input: The input tensor, which must not be complex.
    nan: The value for NaN. The default is 0.
    posinf: The value for infinity. The default is the dtype's largest number.
    neginf: The value for negative infinity. The default is the dtype's lowest number.
  returns: A new tensor with the shape and dtype of `input`.
  raises:
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.nan_to_num(flow.tensor([flow.nan, flow.inf, 2.0]), posinf=9)
    tensor([0., 9., 2.])

- name: isposinf
  signature: "Tensor (Tensor input) => IsPosInf"
  method: true
  grad: none
  sbp: elementwise
  doc: Returns whether each element of `input` is positive infinity.
  parameters:
    input: The input tensor, which must not be complex.
  returns: A new bool tensor with the shape of `input`.
  raises:
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.isposinf(flow.tensor([flow.inf, -flow.inf]))
    tensor([ True, False])

- name: isneginf
  signature: "Tensor (Tensor input) => IsNegInf"
  method: true
  grad: none
  sbp: elementwise
  doc: Returns whether each element of `input` is negative infinity.
  parameters:
    input: The input tensor, which must not be complex.
  returns: A new bool tensor with the shape of `input`.
  raises:
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.isneginf(flow.tensor([flow.inf, -flow.inf]))
    tensor([False,  True])

- name: isreal
  signature: "Tensor (Tensor input) => IsReal"
  method: true
  grad: none
  sbp: elementwise
  doc: Returns whether the imaginary part of each element of `input` is 0.
  parameters:
    input: The input tensor.
  returns: A new bool tensor with the shape of `input`.
  example: |
    >>> flow.isreal(flow.tensor([1, 1j]))
    tensor([ True, False])

- name: fmax
  signature: "Tensor (Tensor input, Tensor other) => FMax"
  method: true
  grad:
    input: Where(LogicalOr(input >= other, IsNan(other)), grad, 0)
    other: Where(LogicalOr(input >= other, IsNan(other)), 0, grad)
  sbp: elementwise
  doc: |
    Returns the larger of `input` and `other` for each element, ignoring NaN.

    The result is NaN only where both are. Where they are equal, `input` gets the gradient.
  parameters:
    input: The first operand.
    other: The second operand.
  returns: A new tensor with the shape that the operands broadcast to, and their promoted dtype.
  raises:
    NotImplementedError: An operand is complex.
    RuntimeError: The shapes do not broadcast.
  example: |
    >>> flow.fmax(flow.tensor([1.0, flow.nan]), flow.tensor([2.0, 3.0]))
    tensor([2., 3.])

- name: fmin
  signature: "Tensor (Tensor input, Tensor other) => FMin"
  method: true
  grad:
    input: Where(LogicalOr(input <= other, IsNan(other)), grad, 0)
    other: Where(LogicalOr(input <= other, IsNan(other)), 0, grad)
  sbp: elementwise
  doc: |
    Returns the smaller of `input` and `other` for each element, ignoring NaN.

    The result is NaN only where both are. Where they are equal, `input` gets the gradient.
  parameters:
    input: The first operand.
    other: The second operand.
  returns: A new tensor with the shape that the operands broadcast to, and their promoted dtype.
  raises:
    NotImplementedError: An operand is complex.
    RuntimeError: The shapes do not broadcast.
  example: |
    >>> flow.fmin(flow.tensor([1.0, flow.nan]), flow.tensor([2.0, 3.0]))
    tensor([1., 3.])
