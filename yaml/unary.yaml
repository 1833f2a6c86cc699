- name: neg
  aliases: [negative]
  signature: "Tensor (Tensor input) => Neg"
  method: true
  in_place: true
  grad:
    input: -grad
  sbp: linear
  doc: |
    Returns the negative of each element of `input`, as `-input` does.

    Unsigned integers wrap around, so the negative of a uint8 1 is 255.
  parameters:
    input: The input tensor, which must not be bool.
  returns: &same_result A new tensor with the shape and dtype of `input`.
  raises:
    NotImplementedError: "`input` is a bool tensor. Use `~` or `logical_not` to invert a mask."
  example: |
    >>> flow.neg(flow.tensor([1, -2, 0]))
    tensor([-1,  2,  0])

- name: abs
  aliases: [absolute]
  signature: "Tensor (Tensor input) => Abs"
  method: true
  in_place: true
  grad:
    input: grad * Direction(input)
  fused_grad:
    input: Kernel(AbsGrad, grad, input)
  sbp: elementwise
  doc: |
    Returns the absolute value of each element of `input`.

    For a complex number this is its magnitude, which is real. The most negative value of a signed
    integer dtype has no positive counterpart, and stays as it is. The gradient at 0 is 0.
  parameters: &any_input
    input: The input tensor.
  returns: >-
    A new tensor with the shape and dtype of `input`, except that a complex input gives the matching
    real dtype.
  raises:
    RuntimeError: The in-place form is called on a complex tensor.
  example: |
    >>> flow.abs(flow.tensor([-1, 2]))
    tensor([1, 2])
    >>> flow.abs(flow.tensor([3 + 4j]))
    tensor([5.])

- name: sign
  signature: "Tensor (Tensor input) => Sign"
  unary: keep_dtype
  method: true
  in_place: true
  grad:
    input: ExpandedZero(grad)
  sbp: elementwise
  doc: |
    Returns the sign of each element of `input` as -1, 0 or 1.

    A NaN gives 0. The gradient is 0.
  parameters: &real_only
    input: The input tensor, which must not be complex.
  returns: *same_result
  raises: &complex_error
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.sign(flow.tensor([-2.5, 0.0, 7.0]))
    tensor([-1.,  0.,  1.])

- name: square
  signature: "Tensor (Tensor input) => Square"
  method: true
  in_place: true
  grad:
    input: Widened(grad) * Conj(input) * 2
  fused_grad:
    input: Kernel(ScaledProduct, grad, input, 1, 2)
  sbp: elementwise
  doc: |
    Returns the square of each element of `input`.

    An integer result that overflows wraps around.
  parameters: *any_input
  returns: A new tensor with the shape and dtype of `input`, except that a bool input gives int64.
  raises:
    RuntimeError: The in-place form is called on a bool tensor, which cannot hold the result.
  example: |
    >>> flow.square(flow.tensor([-3, 2]))
    tensor([9, 4])

- name: sqrt
  signature: "Tensor (Tensor input) => Sqrt"
  unary: to_float
  method: true
  in_place: true
  grad:
    input: grad / Conj(2 * result)
  sbp: elementwise
  doc: |
    Returns the square root of each element of `input`.

    A negative real number gives NaN.
  parameters: *any_input
  returns: &float_result >-
    A new tensor with the shape and dtype of `input`, except that an integer or bool input gives
    float32.
  raises: &in_place_error
    RuntimeError: >-
      The in-place form is called on an integer or bool tensor, which cannot hold the result.
  example: |
    >>> flow.sqrt(flow.tensor([4, 2, -1]))
    tensor([2.0000, 1.4142,    nan])

- name: rsqrt
  signature: "Tensor (Tensor input) => Rsqrt"
  unary: to_float
  method: true
  in_place: true
  grad:
    input: -0.5 * Widened(grad) * Conj(result) * Conj(result) * Conj(result)
  fused_grad:
    input: Kernel(RsqrtGrad, grad, result)
  sbp: elementwise
  doc: |
    Returns the reciprocal of the square root of each element, `1 / sqrt(input)`.

    For a real input, 0 gives `inf` and a negative number gives NaN.
  parameters: *any_input
  returns: *float_result
  raises: *in_place_error
  example: |
    >>> flow.rsqrt(flow.tensor([4.0, 16.0]))
    tensor([0.5000, 0.2500])

- name: reciprocal
  signature: "Tensor (Tensor input) => Reciprocal"
  method: true
  in_place: true
  grad:
    input: -Widened(grad) * Conj(result) * Conj(result)
  fused_grad:
    input: Kernel(ScaledProduct, grad, result, result, -1)
  sbp: elementwise
  doc: |
    Returns the reciprocal of each element, `1 / input`.

    For a real input, 0 gives infinity, even if the dtype is an integer.
  parameters: *any_input
  returns: *float_result
  raises: *in_place_error
  example: |
    >>> flow.reciprocal(flow.tensor([2, 4, 0]))
    tensor([0.5000, 0.2500,    inf])

- name: exp
  signature: "Tensor (Tensor input) => Exp"
  unary: to_float
  method: true
  in_place: true
  grad:
    input: grad * Conj(result)
  sbp: elementwise
  doc: Returns the exponential of each element, which is e raised to the power `input`.
  parameters: *any_input
  returns: *float_result
  raises: *in_place_error
  example: |
    >>> flow.exp(flow.tensor([0.0, 1.0]))
    tensor([1.0000, 2.7183])

- name: expm1
  signature: "Tensor (Tensor input) => Expm1"
  unary: to_float
  method: true
  in_place: true
  grad:
    input: grad * Conj(Exp(Widened(input)))
  sbp: elementwise
  doc: |
    Returns `exp(input) - 1` for each element.

    The result stays accurate for inputs near 0, where subtracting 1 from `exp(input)` loses
    precision.
  parameters: *any_input
  returns: *float_result
  raises: *in_place_error
  example: |
    >>> x = flow.tensor([1e-10])
    >>> flow.expm1(x), flow.exp(x) - 1
    (tensor([1.0000e-10]), tensor([0.]))

- name: log
  signature: "Tensor (Tensor input) => Log"
  unary: to_float
  method: true
  in_place: true
  grad:
    input: grad / Conj(input)
  sbp: elementwise
  doc: |
    Returns the natural logarithm of each element of `input`.

    For a real input, 0 gives `-inf` and a negative number gives NaN.
  parameters: *any_input
  returns: *float_result
  raises: *in_place_error
  example: |
    >>> flow.log(flow.tensor([1.0, 10.0, 0.0]))
    tensor([0.0000, 2.3026,   -inf])

- name: log1p
  signature: "Tensor (Tensor input) => Log1p"
  unary: to_float
  method: true
  in_place: true
  grad:
    input: grad / Conj(Widened(input) + 1)
  sbp: elementwise
  doc: |
    Returns `log(1 + input)` for each element.

    The result stays accurate for inputs near 0, where adding 1 first loses precision. For a real
    input, -1 gives `-inf` and a smaller number gives NaN.
  parameters: *any_input
  returns: *float_result
  raises: *in_place_error
  example: |
    >>> x = flow.tensor([1e-10])
    >>> flow.log1p(x), flow.log(1 + x)
    (tensor([1.0000e-10]), tensor([0.]))

- name: log2
  signature: "Tensor (Tensor input) => Log2"
  unary: to_float
  method: true
  in_place: true
  grad:
    input: Widened(grad) / Conj(input) * 1.4426950408889634
  sbp: elementwise
  doc: |
    Returns the base-2 logarithm of each element of `input`.

    For a real input, 0 gives `-inf` and a negative number gives NaN.
  parameters: *any_input
  returns: *float_result
  raises: *in_place_error
  example: |
    >>> flow.log2(flow.tensor([1.0, 8.0, 0.5]))
    tensor([ 0.,  3., -1.])

- name: sin
  signature: "Tensor (Tensor input) => Sin"
  unary: to_float
  method: true
  in_place: true
  grad:
    input: grad * Conj(Cos(Widened(input)))
  sbp: elementwise
  doc: Returns the sine of each element of `input`.
  parameters: &angles
    input: The angles, in radians.
  returns: *float_result
  raises: *in_place_error
  example: |
    >>> flow.sin(flow.tensor([0.0, np.pi / 6, np.pi / 2]))
    tensor([0.0000, 0.5000, 1.0000])

- name: cos
  signature: "Tensor (Tensor input) => Cos"
  unary: to_float
  method: true
  in_place: true
  grad:
    input: -grad * Conj(Sin(Widened(input)))
  sbp: elementwise
  doc: Returns the cosine of each element of `input`.
  parameters: *angles
  returns: *float_result
  raises: *in_place_error
  example: |
    >>> flow.cos(flow.tensor([0.0, np.pi / 3, np.pi]))
    tensor([ 1.0000,  0.5000, -1.0000])

- name: tanh
  signature: "Tensor (Tensor input) => Tanh"
  unary: to_float
  method: true
  in_place: true
  grad:
    input: grad * Conj(1 - result * result)
  fused_grad:
    input: Kernel(TanhGrad, grad, result)
  sbp: elementwise
  doc: Returns the hyperbolic tangent of each element of `input`.
  parameters: *any_input
  returns: *float_result
  raises: *in_place_error
  example: |
    >>> flow.tanh(flow.tensor([-1.0, 0.0, 20.0]))
    tensor([-0.7616,  0.0000,  1.0000])

- name: erf
  signature: "Tensor (Tensor input) => Erf"
  unary: to_float
  method: true
  in_place: true
  grad:
    input: grad * (1.1283791670955126 * Exp(-Square(Widened(input))))
  fused_grad:
    input: >-
      Kernel(BellGrad, grad, input, 1.1283791670955126) if input.is_narrow else
      grad * (1.1283791670955126 * Exp(-Square(input)))
  sbp: elementwise
  doc: |
    Returns the Gauss error function of each element of `input`.

    `erf(x)` is `2 / sqrt(pi)` times the integral of `exp(-t ** 2)` from 0 to `x`.
  parameters: *real_only
  returns: *float_result
  raises:
    <<: [*in_place_error, *complex_error]
  example: |
    >>> flow.erf(flow.tensor([-1.0, 0.0, 1.0]))
    tensor([-0.8427,  0.0000,  0.8427])

- name: erfc
  signature: "Tensor (Tensor input) => Erfc"
  unary: to_float
  method: true
  in_place: true
  grad:
    input: grad * (-1.1283791670955126 * Exp(-Square(Widened(input))))
  fused_grad:
    input: >-
      Kernel(BellGrad, grad, input, -1.1283791670955126) if input.is_narrow else
      grad * (-1.1283791670955126 * Exp(-Square(input)))
  sbp: elementwise
  doc: Returns `1 - erf(input)` for each element, which stays accurate where `erf` is close to 1.
  parameters:
    input: The input tensor, which must not be complex.
  returns: A new tensor with the shape of `input`. Integers and bools give float32.
  raises:
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.erfc(flow.tensor([0.0, 1.0]))
    tensor([1.0000, 0.1573])

- name: sigmoid
  signature: "Tensor (Tensor input) => Sigmoid"
  unary: to_float
  method: true
  in_place: true
  grad:
    input: grad * Conj(result * (1 - result))
  fused_grad:
    input: Kernel(SigmoidGrad, grad, result)
  sbp: elementwise
  doc: Returns the logistic sigmoid of each element, `1 / (1 + exp(-input))`.
  parameters: *any_input
  returns: *float_result
  raises: *in_place_error
  example: |
    >>> flow.sigmoid(flow.tensor([-1.0, 0.0, 1.0]))
    tensor([0.2689, 0.5000, 0.7311])

- name: relu
  signature: "Tensor (Tensor input) => Relu"
  method: true
  in_place: true
  grad:
    input: Where(result <= 0, 0, grad)
  fused_grad:
    input: Kernel(ReluGrad, grad, result)
  sbp: elementwise
  doc: |
    Applies the rectified linear unit, which replaces each negative element of `input` with 0.

    A NaN stays NaN. The gradient at 0 is 0.
  parameters: *real_only
  returns: *same_result
  raises: *complex_error
  example: |
    >>> flow.relu(flow.tensor([-1.0, 0.0, 2.0]))
    tensor([0., 0., 2.])

- name: floor
  signature: "Tensor (Tensor input) => Floor"
  unary: rounding
  method: true
  in_place: true
  grad:
    input: ZerosLike(grad)
  sbp: elementwise
  doc: |
    Rounds each element of `input` down to the nearest integer.

    An integer or bool input keeps its values. The gradient is 0.
  parameters: *real_only
  returns: *same_result
  raises: *complex_error
  example: |
    >>> flow.floor(flow.tensor([-1.5, 1.5, 2.0]))
    tensor([-2.,  1.,  2.])

- name: ceil
  signature: "Tensor (Tensor input) => Ceil"
  unary: rounding
  method: true
  in_place: true
  grad:
    input: ZerosLike(grad)
  sbp: elementwise
  doc: |
    Rounds each element of `input` up to the nearest integer.

    An integer or bool input keeps its values. The gradient is 0.
  parameters: *real_only
  returns: *same_result
  raises: *complex_error
  example: |
    >>> flow.ceil(flow.tensor([-1.5, 1.5, 2.0]))
    tensor([-1.,  2.,  2.])

- name: trunc
  aliases: [fix]
  signature: "Tensor (Tensor input) => Trunc"
  unary: rounding
  method: true
  in_place: true
  grad:
    input: ZerosLike(grad)
  sbp: elementwise
  doc: |
    Rounds each element of `input` toward zero, which drops its fractional part.

    An integer or bool input keeps its values. The gradient is 0.
  parameters: *real_only
  returns: *same_result
  raises: *complex_error
  example: |
    >>> flow.trunc(flow.tensor([-1.7, 1.7, 2.0]))
    tensor([-1.,  1.,  2.])

- name: round
  signature: "Tensor (Tensor input, *, Int64 decimals=0) => Round"
  method: true
  in_place: true
  grad:
    input: ZerosLike(grad)
  sbp: elementwise
  doc: |
    Rounds each element of `input` to the nearest integer, or to `decimals` decimal places.

    A value halfway between two candidates goes to the even one, so 0.5 gives 0 and 1.5 gives 2. An
    integer or bool input keeps its values. The gradient is 0.
  parameters:
    <<: *real_only
    decimals: >-
      The number of decimal places to keep. The default, 0, rounds to integers. A negative number
      rounds to the left of the decimal point, so -2 rounds to hundreds.
  returns: *same_result
  raises:
    ValueError: "`decimals` is not between -308 and 308."
    NotImplementedError: >-
      `input` is complex, or it is an integer or bool tensor and `decimals` is not 0.
  example: |
    >>> flow.round(flow.tensor([0.5, 1.5, 2.6]))
    tensor([0., 2., 3.])
    >>> flow.round(flow.tensor([3.14159]), decimals=2)
    tensor([3.1400])

- name: conj
  signature: "Tensor (Tensor input) => Conj"
  method: true
  grad:
    input: Conj(grad)
  sbp: elementwise
  doc: |
    Returns the complex conjugate of each element of `input`.

    Unlike in PyTorch, the conjugate of a complex tensor is a copy and not a lazy view.
  parameters: *any_input
  returns: >-
    A new tensor with the shape and dtype of `input` if `input` is complex, and `input` itself
    otherwise.
  example: |
    >>> flow.conj(flow.tensor([1 + 2j, 3 - 4j]))
    tensor([1.-2.j, 3.+4.j])

- name: positive
  signature: "Tensor (Tensor input) => Positive"
  method: true
  grad: composite
  doc: Returns `input`, as `+input` does.
  parameters:
    input: The input tensor.
  returns: "`input` itself."
  raises:
    NotImplementedError: "`input` holds bools."
  example: |
    >>> flow.positive(flow.tensor([-1, 2]))
    tensor([-1,  2])
