- name: lerp
  signature: "Tensor (Tensor input, Tensor end, Operand weight) => Lerp"
  method: true
  in_place: true
  grad:
    input: Sub(InDoubles(grad), InDoubles(grad) * Conj(weight))
    end: grad * Conj(weight)
    weight: grad * Conj(InDoubles(end) - input)
  fused_grad:
    input: Kernel(TimesDifference, grad, 1, weight)
    weight: Kernel(TimesDifference, grad, end, input)
  sbp: elementwise
  doc: |
    Returns `input + weight * (end - input)` for each element.

    A weight of 0 gives exactly `input`, and a weight of 1 exactly `end`.
  parameters:
    input: The values at weight 0, a floating-point or complex tensor.
    end: The values at weight 1, with the dtype of `input`.
    weight: How far to go, a tensor or a number.
  returns: A new tensor with the shape that the operands broadcast to, and their promoted dtype.
  raises:
    NotImplementedError: "`input` holds integers or bools."
    RuntimeError: The shapes do not broadcast, or `end` has another dtype.
  example: |
    >>> flow.lerp(flow.tensor([0.0, 10.0]), flow.tensor([4.0, 20.0]), 0.25)
    tensor([ 1.0000, 12.5000])

- name: addcmul
  signature: "Tensor (Tensor input, Tensor tensor1, Tensor tensor2, *, Scalar value=1) => AddCMul"
  method: true
  in_place: true
  grad:
    input: grad
    tensor1: Scaled(InDoubles(grad), value) * Conj(tensor2)
    tensor2: Scaled(InDoubles(grad), value) * Conj(tensor1)
  fused_grad:
    tensor1: Kernel(ScaledProduct, grad, tensor2, 1, value)
    tensor2: Kernel(ScaledProduct, grad, tensor1, 1, value)
  sbp: elementwise
  doc: Returns `input + value * tensor1 * tensor2` for each element.
  parameters:
    input: The tensor to add to.
    tensor1: The first factor.
    tensor2: The second factor.
    value: A number that scales what is added.
  returns: A new tensor with the shape that the operands broadcast to, and their promoted dtype.
  raises:
    RuntimeError: The shapes do not broadcast, or `value` does not fit the dtype.
  example: |
    >>> x = flow.tensor([1.0, 2.0])
    >>> flow.addcmul(x, x, x, value=10)
    tensor([11., 42.])

- name: addcdiv
  signature: "Tensor (Tensor input, Tensor tensor1, Tensor tensor2, *, Scalar value=1) => AddCDiv"
  method: true
  in_place: true
  grad:
    input: grad
    tensor1: Scaled(InDoubles(grad), value) / Conj(tensor2)
    tensor2: -Scaled(InDoubles(grad), value) * Conj(InDoubles(tensor1) / tensor2 / tensor2)
  fused_grad:
    tensor1: Kernel(TimesRatio, grad, value, tensor2)
    tensor2: Kernel(ScaledDivisorGrad, grad, tensor1, tensor2, value)
  sbp: elementwise
  doc: Returns `input + value * tensor1 / tensor2` for each element.
  parameters:
    input: The tensor to add to.
    tensor1: The numerator.
    tensor2: The denominator.
    value: A number that scales what is added.
  returns: >-
    A new tensor with the shape that the operands broadcast to, and their promoted dtype. Integers
    and bools give float32.
  raises:
    RuntimeError: The shapes do not broadcast, or both `tensor1` and `tensor2` are integers.
  example: |
    >>> x = flow.tensor([1.0, 2.0])
    >>> flow.addcdiv(x, x, x * 4, value=10)
    tensor([3.5000, 4.5000])

- name: rsub
  signature: "Tensor (Tensor input, Operand other, *, Scalar alpha=1) => ReverseSub"
  grad: composite
  doc: Returns `other - alpha * input` for each element.
  parameters:
    input: The tensor to subtract.
    other: The tensor or number to subtract from.
    alpha: A number that scales `input`.
  returns: A new tensor with the shape that the operands broadcast to, and their promoted dtype.
  example: |
    >>> flow.rsub(flow.tensor([1, 2]), 10)
    tensor([9, 8])
