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

- name: nextafter
  signature: "Tensor (Tensor input, Tensor other) => NextAfter"
  method: true
  in_place: true
  grad:
    input: Where(input == other, 0, grad)
    other: Where(input == other, grad, 0)
  sbp: elementwise
  doc: |
    Returns the next floating-point number after each element of `input`, in the direction of
    `other`.
  parameters:
    input: The numbers to start from.
    other: The numbers to step toward.
  returns: A new tensor with the shape that the operands broadcast to, and their promoted dtype.
  raises:
    NotImplementedError: The operands are both integers, or one is complex.
    RuntimeError: The shapes do not broadcast.
  example: |
    >>> flow.nextafter(flow.tensor([0.0]), flow.tensor([1.0]))
    tensor([1.4013e-45])

- name: ldexp
  signature: "Tensor (Tensor input, Tensor other) => Ldexp"
  method: true
  in_place: true
  grad:
    input: Ldexp(grad, Conj(other))
    other: grad * Conj(Ldexp(InDoubles(input), other)) * 0.6931471805599453
  fused_grad:
    other: FusedLdexpExponentGrad(grad, input, other)
  sbp: elementwise
  doc: Returns `input * 2**other`. For real operands, it overflows only if the result does.
  parameters:
    input: The factors.
    other: The exponents.
  returns: >-
    A new tensor with the shape that the operands broadcast to, and their promoted dtype. Integers
    and bools give the default dtype.
  raises:
    RuntimeError: The shapes do not broadcast.
  example: |
    >>> flow.ldexp(flow.tensor([3.0]), flow.tensor([1, -1]))
    tensor([6.0000, 1.5000])

- name: frexp
  signature: "(Tensor mantissa, Tensor exponent) (Tensor input) => Frexp"
  method: true
  grad:
    input: Ldexp(grad[0], -result[1])
  sbp: elementwise
  doc: |
    Splits each element into a mantissa and an exponent, so that `input == mantissa * 2**exponent`.
  parameters:
    input: A floating-point tensor.
  returns: >-
    The mantissas, whose sizes are in [0.5, 1), and the int32 exponents. Zero, infinity and NaN are
    their own mantissas, with the exponent 0.
  raises:
    NotImplementedError: "`input` holds integers or is complex."
  example: |
    >>> flow.frexp(flow.tensor([6.0])).mantissa
    tensor([0.7500])

- name: heaviside
  signature: "Tensor (Tensor input, Tensor values) => Heaviside"
  method: true
  in_place: true
  grad:
    input: ExpandedZero(grad)
    values: Where(input == 0, grad, 0)
  sbp: elementwise
  doc: Returns 1 where `input` is positive, `values` where it is 0, and 0 elsewhere.
  parameters:
    input: The input tensor, which must not be complex.
    values: The results for zeros, with the dtype of `input`.
  returns: A new tensor with the shape that the operands broadcast to, and their promoted dtype.
  raises:
    NotImplementedError: "`input` is complex."
    RuntimeError: The dtypes differ, or the shapes do not broadcast.
  example: |
    >>> flow.heaviside(flow.tensor([-1.0, 0.0, 2.0]), flow.tensor(0.5))
    tensor([0.0000, 0.5000, 1.0000])

- name: float_power
  signature: "Tensor (Operand input, Operand exponent) => FloatPower"
  method: true
  grad: composite
  doc: Returns `input ** exponent`, computed in float64 or complex128.
  parameters:
    input: The bases, a tensor or a number.
    exponent: The exponents, a tensor or a number.
  returns: A new float64 tensor, or a complex128 one if an operand is complex.
  example: |
    >>> flow.float_power(flow.tensor([2, 4]), -1)
    tensor([0.5000, 0.2500], dtype=oneflow.float64)
