- name: tan
  signature: "Tensor (Tensor input) => Tan"
  method: true
  unary: to_float
  in_place: true
  grad:
    input: grad / Conj(Square(Cos(Widened(input))))
  sbp: elementwise
  doc: Returns the tangent of each element of `input`, which is in radians.
  parameters:
    input: The input tensor.
  returns: A new tensor with the shape of `input`. Integers and bools give float32.
  example: |
    >>> flow.tan(flow.tensor([0.0, 1.0]))
    tensor([0.0000, 1.5574])

- name: asin
  aliases: [arcsin]
  signature: "Tensor (Tensor input) => Asin"
  method: true
  unary: to_float
  in_place: true
  grad:
    input: grad / Conj(Sqrt(1 - Square(InDoubles(input))))
  fused_grad:
    input: Kernel(OverRoot, grad, input, 1, -1)
  sbp: elementwise
  doc: |
    Returns the arcsine of each element of `input`, in radians.

    A real element outside -1 to 1 gives NaN.
  parameters:
    input: The input tensor.
  returns: A new tensor with the shape of `input`. Integers and bools give float32.
  example: |
    >>> flow.asin(flow.tensor([0.0, 1.0]))
    tensor([0.0000, 1.5708])

- name: acos
  aliases: [arccos]
  signature: "Tensor (Tensor input) => Acos"
  method: true
  unary: to_float
  in_place: true
  grad:
    input: -grad / Conj(Sqrt(1 - Square(InDoubles(input))))
  fused_grad:
    input: Kernel(OverRoot, -grad, input, 1, -1)
  sbp: elementwise
  doc: |
    Returns the arccosine of each element of `input`, in radians.

    A real element outside -1 to 1 gives NaN.
  parameters:
    input: The input tensor.
  returns: A new tensor with the shape of `input`. Integers and bools give float32.
  example: |
    >>> flow.acos(flow.tensor([0.0, 1.0]))
    tensor([1.5708, 0.0000])

- name: atan
  aliases: [arctan]
  signature: "Tensor (Tensor input) => Atan"
  method: true
  unary: to_float
  in_place: true
  grad:
    input: grad / Conj(1 + Square(InDoubles(input)))
  fused_grad:
    input: Kernel(OverQuadratic, grad, input, 1)
  sbp: elementwise
  doc: Returns the arctangent of each element of `input`, in radians.
  parameters:
    input: The input tensor.
  returns: A new tensor with the shape of `input`. Integers and bools give float32.
  example: |
    >>> flow.atan(flow.tensor([0.0, 1.0]))
    tensor([0.0000, 0.7854])

- name: sinh
  signature: "Tensor (Tensor input) => Sinh"
  method: true
  unary: to_float
  in_place: true
  grad:
    input: grad * Conj(Cosh(Widened(input)))
  sbp: elementwise
  doc: Returns the hyperbolic sine of each element of `input`.
  parameters:
    input: The input tensor.
  returns: A new tensor with the shape of `input`. Integers and bools give float32.
  example: |
    >>> flow.sinh(flow.tensor([0.0, 1.0]))
    tensor([0.0000, 1.1752])

- name: cosh
  signature: "Tensor (Tensor input) => Cosh"
  method: true
  unary: to_float
  in_place: true
  grad:
    input: grad * Conj(Sinh(Widened(input)))
  sbp: elementwise
  doc: Returns the hyperbolic cosine of each element of `input`.
  parameters:
    input: The input tensor.
  returns: A new tensor with the shape of `input`. Integers and bools give float32.
  example: |
    >>> flow.cosh(flow.tensor([0.0, 1.0]))
    tensor([1.0000, 1.5431])

- name: asinh
  aliases: [arcsinh]
  signature: "Tensor (Tensor input) => Asinh"
  method: true
  unary: to_float
  in_place: true
  grad:
    input: grad / Conj(Sqrt(1 + Square(InDoubles(input))))
  fused_grad:
    input: Kernel(OverRoot, grad, input, 1, 1)
  sbp: elementwise
  doc: Returns the inverse hyperbolic sine of each element of `input`.
  parameters:
    input: The input tensor.
  returns: A new tensor with the shape of `input`. Integers and bools give float32.
  example: |
    >>> flow.asinh(flow.tensor([0.0, 1.0]))
    tensor([0.0000, 0.8814])

- name: acosh
  aliases: [arccosh]
  signature: "Tensor (Tensor input) => Acosh"
  method: true
  unary: to_float
  in_place: true
  grad:
    input: grad / Conj(Sqrt(InDoubles(input) - 1) * Sqrt(InDoubles(input) + 1))
  fused_grad:
    input: Kernel(OverRoot, grad, input, -1, 1)
  sbp: elementwise
  doc: |
    Returns the inverse hyperbolic cosine of each element of `input`.

    A real element below 1 gives NaN.
  parameters:
    input: The input tensor.
  returns: A new tensor with the shape of `input`. Integers and bools give float32.
  example: |
    >>> flow.acosh(flow.tensor([1.0, 2.0]))
    tensor([0.0000, 1.3170])

- name: atanh
  aliases: [arctanh]
  signature: "Tensor (Tensor input) => Atanh"
  method: true
  unary: to_float
  in_place: true
  grad:
    input: grad / Conj(1 - Square(InDoubles(input)))
  fused_grad:
    input: Kernel(OverQuadratic, grad, input, -1)
  sbp: elementwise
  doc: |
    Returns the inverse hyperbolic tangent of each element of `input`.

    A real element outside -1 to 1 gives NaN.
  parameters:
    input: The input tensor.
  returns: A new tensor with the shape of `input`. Integers and bools give float32.
  example: |
    >>> flow.atanh(flow.tensor([0.0, 0.5]))
    tensor([0.0000, 0.5493])

- name: deg2rad
  signature: "Tensor (Tensor input) => ToRadians"
  method: true
  unary: to_float
  in_place: true
  grad:
    input: ToRadians(grad)
  sbp: elementwise
  doc: Converts each element of `input` from degrees to radians.
  parameters:
    input: The input tensor, which must not be complex.
  returns: A new tensor with the shape of `input`. Integers and bools give float32.
  raises:
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.deg2rad(flow.tensor([90.0, 180.0]))
    tensor([1.5708, 3.1416])

- name: rad2deg
  signature: "Tensor (Tensor input) => ToDegrees"
  method: true
  unary: to_float
  in_place: true
  grad:
    input: ToDegrees(grad)
  sbp: elementwise
  doc: Converts each element of `input` from radians to degrees.
  parameters:
    input: The input tensor, which must not be complex.
  returns: A new tensor with the shape of `input`. Integers and bools give float32.
  raises:
    NotImplementedError: "`input` is complex."
  example: |
    >>> flow.rad2deg(flow.tensor([0.5, 1.0]))
    tensor([28.6479, 57.2958])

- name: atan2
  aliases: [arctan2]
  signature: "Tensor (Tensor input, Tensor other) => Atan2"
  method: true
  in_place: true
  grad:
    input: DivOrZero(grad * InDoubles(other), Square(InDoubles(input)) + Square(InDoubles(other)))
    other: DivOrZero(-grad * InDoubles(input), Square(InDoubles(input)) + Square(InDoubles(other)))
  fused_grad:
    input: Kernel(Atan2Grad, grad, other, input)
    other: Kernel(Atan2Grad, -grad, input, other)
  sbp: elementwise
  doc: |
    Returns the angle of each point `(other, input)`, in radians from -pi to pi.

    The gradient at the origin is 0.
  parameters:
    input: The y coordinates.
    other: The x coordinates.
  returns: >-
    A new tensor with the shape that the operands broadcast to, and their promoted dtype. Integers
    and bools give float32.
  raises:
    NotImplementedError: An operand is complex.
    RuntimeError: The shapes do not broadcast.
  example: |
    >>> flow.atan2(flow.tensor([1.0, -1.0]), flow.tensor([0.0, -1.0]))
    tensor([ 1.5708, -2.3562])

- name: hypot
  signature: "Tensor (Tensor input, Tensor other) => Hypot"
  method: true
  in_place: true
  grad:
    input: grad * DivOrZero(InDoubles(input), Hypot(InDoubles(input), other))
    other: grad * DivOrZero(InDoubles(other), Hypot(InDoubles(other), input))
  fused_grad:
    input: Kernel(HypotGrad, grad, input, other)
    other: Kernel(HypotGrad, grad, other, input)
  sbp: elementwise
  doc: |
    Returns `sqrt(input**2 + other**2)` for each element, without overflowing on the way.

    The gradient at the origin is 0.
  parameters:
    input: One leg of each right triangle.
    other: The other leg.
  returns: >-
    A new tensor with the shape that the operands broadcast to, and their promoted dtype. Integers
    and bools give float32.
  raises:
    NotImplementedError: An operand is complex.
    RuntimeError: The shapes do not broadcast.
  example: |
    >>> flow.hypot(flow.tensor([3.0, 5.0]), flow.tensor([4.0, 12.0]))
    tensor([ 5., 13.])

- name: angle
  signature: "Tensor (Tensor input) => Angle"
  method: true
  grad:
    input: AngleGrad(grad, input)
  sbp: elementwise
  doc: |
    Returns the angle of each complex element of `input`, in radians from -pi to pi.

    A negative real number has the angle pi, and any other has 0.
  parameters:
    input: The input tensor.
  returns: A new real tensor with the shape of `input`. Integers and bools give float32.
  example: |
    >>> flow.angle(flow.tensor([1j, -1]))
    tensor([1.5708, 3.1416])
