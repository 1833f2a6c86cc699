- name: log10
  signature: "Tensor (Tensor input) => Log10"
  method: true
  unary: to_float
  in_place: true
  grad:
    input: Widened(grad) / Conj(input) * 0.4342944819032518
  sbp: elementwise
  doc: Returns the base-10 logarithm of each element of `input`.
  parameters:
    input: The input tensor.
  returns: A new tensor with the shape of `input`. Integers and bools give float32.
  example: |
    >>> flow.log10(flow.tensor([1.0, 100.0]))
    tensor([0., 2.])

- name: exp2
  signature: "Tensor (Tensor input) => Exp2"
  method: true
  unary: to_float
  in_place: true
  grad:
    input: grad * Conj(Exp2(Widened(input)) * 0.6931471805599453)
  sbp: elementwise
  doc: Returns 2 to the power of each element of `input`.
  parameters:
    input: The input tensor.
  returns: A new tensor with the shape of `input`. Integers and bools give float32.
  example: |
    >>> flow.exp2(flow.tensor([0.0, 3.0]))
    tensor([1., 8.])

- name: logaddexp
  signature: "Tensor (Tensor input, Tensor other) => LogAddExp"
  method: true
  grad:
    input: grad * ShareOfSum(input, other, 1)
    other: grad * ShareOfSum(other, input, 1)
  fused_grad:
    input: Kernel(LogAddExpGrad, grad, input, other, 1)
    other: Kernel(LogAddExpGrad, grad, other, input, 1)
  sbp: elementwise
  doc: Returns `log(exp(input) + exp(other))` for each element, without overflowing on the way.
  parameters:
    input: The first operand.
    other: The second operand.
  returns: >-
    A new tensor with the shape that the operands broadcast to, and their promoted dtype. Integers
    and bools give float32.
  raises:
    NotImplementedError: An operand is complex.
    RuntimeError: The shapes do not broadcast.
  example: |
    >>> flow.logaddexp(flow.tensor([0.0, 1000.0]), flow.tensor([0.0, 1000.0]))
    tensor([6.9315e-01, 1.0007e+03])

- name: logaddexp2
  signature: "Tensor (Tensor input, Tensor other) => LogAddExp2"
  method: true
  grad:
    input: grad * ShareOfSum(input, other, 0.6931471805599453)
    other: grad * ShareOfSum(other, input, 0.6931471805599453)
  fused_grad:
    input: Kernel(LogAddExpGrad, grad, input, other, 0.6931471805599453)
    other: Kernel(LogAddExpGrad, grad, other, input, 0.6931471805599453)
  sbp: elementwise
  doc: Returns `log2(2**input + 2**other)` for each element, without overflowing on the way.
  parameters:
    input: The first operand.
    other: The second operand.
  returns: >-
    A new tensor with the shape that the operands broadcast to, and their promoted dtype. Integers
    and bools give float32.
  raises:
    NotImplementedError: An operand is complex.
    RuntimeError: The shapes do not broadcast.
  example: |
    >>> flow.logaddexp2(flow.tensor([0.0, 1000.0]), flow.tensor([0.0, 1000.0]))
    tensor([1.0000e+00, 1.0010e+03])

- name: xlogy
  signature: "Tensor (Operand input, Operand other) => XLogY"
  method: true
  in_place: true
  grad:
    input: XLogYFactorGrad(grad, input, other)
    other: InDoubles(grad) * input / other
  fused_grad:
    other: Kernel(TimesRatio, grad, input, other)
  sbp: elementwise
  doc: |
    Returns `input * log(other)` for each element, or 0 where `input` is 0 and `other` is not NaN.
  parameters:
    input: The factors, a tensor or a number.
    other: What to take the logarithm of, a tensor or a number.
  returns: >-
    A new tensor with the shape that the operands broadcast to, and their promoted dtype. Integers
    and bools give float32.
  raises:
    NotImplementedError: An operand is complex.
    RuntimeError: The shapes do not broadcast.
  example: |
    >>> flow.xlogy(flow.tensor([0.0, 2.0]), flow.tensor([0.0, 3.0]))
    tensor([0.0000, 2.1972])
