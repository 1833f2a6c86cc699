- name: maximum
  signature: "Tensor (Operand input, Operand other) => Maximum"
  method: true
  grad:
    input: Where(input < other, 0, Where(input == other, grad / 2, grad))
    other: Where(input > other, 0, Where(input == other, grad / 2, grad))
  sbp: elementwise
  doc: |
    The larger of each pair of elements. A NaN wins.

    >>> flow.maximum(flow.tensor([1, 5]), flow.tensor(2.5))
    tensor([2.5000, 5.0000])

- name: minimum
  signature: "Tensor (Operand input, Operand other) => Minimum"
  method: true
  grad:
    input: Where(input > other, 0, Where(input == other, grad / 2, grad))
    other: Where(input < other, 0, Where(input == other, grad / 2, grad))
  sbp: elementwise
  doc: The smaller of each pair of elements. A NaN wins.

- name: clamp
  aliases: [clip]
  signature: "Tensor (Tensor input, Operand min=None, Operand max=None) => Clamp"
  method: true
  in_place: true
  grad:
    input: ClampInputGrad(grad, input, min, max)
    min: ClampMinGrad(grad, input, min, max)
    max: ClampMaxGrad(grad, input, min, max)
  sbp: elementwise
  doc: |
    `minimum(maximum(input, min), max)`, where one of the bounds may be None.

    >>> flow.arange(4).clamp(max=2)
    tensor([0, 1, 2, 2])

- name: clamp_min
  signature: "Tensor (Tensor input, Operand min) => ClampMin"
  method: true
  in_place: true
  grad:
    input: Where(input >= min, grad, 0)
    min: Where(input < min, grad, 0)
  sbp: elementwise
  doc: |
    `maximum(input, min)`.

- name: clamp_max
  signature: "Tensor (Tensor input, Operand max) => ClampMax"
  method: true
  in_place: true
  grad:
    input: Where(input <= max, grad, 0)
    max: Where(input > max, grad, 0)
  sbp: elementwise
  doc: |
    `minimum(input, max)`.

- name: where
  signature:
    - "Tensor (Tensor condition, Operand input, Operand other) => Where"
    - "TensorTuple (Tensor condition) => WhereTrue"
  grad:
    - condition: none
      input: Where(condition, grad, 0)
      other: Where(condition, 0, grad)
    - none
  sbp:
    - elementwise
    - gather
  doc: |
    `input` where the bool `condition` holds, and `other` elsewhere. With the condition alone, it is
    `nonzero(condition, as_tuple=True)`. As a method it is `input.where(condition, other)`.

    >>> flow.where(flow.tensor([True, False]), 1, flow.tensor([8, 9]))
    tensor([1, 9])

- name: masked_fill
  signature: "Tensor (Tensor input, Tensor mask, Operand value) => MaskedFill"
  method: true
  in_place: true
  grad:
    input: Where(mask, 0, grad)
    mask: none
    value: Where(mask, grad, 0)
  sbp: elementwise
  doc: |
    `value` where the bool `mask` holds, and `input` elsewhere. The value is a number that fits the
    input's dtype, or a 0-d tensor.

- name: tril
  signature: "Tensor (Tensor input, Int64 diagonal=0) => Tril"
  method: true
  in_place: true
  grad:
    input: Tril(grad, diagonal)
  sbp: along([-2, -1])
  doc: |
    Each matrix with zeros above `diagonal`, which counts up from the main one.

    >>> flow.ones(2, 3).tril()
    tensor([[1., 0., 0.],
            [1., 1., 0.]])

- name: triu
  signature: "Tensor (Tensor input, Int64 diagonal=0) => Triu"
  method: true
  in_place: true
  grad:
    input: Triu(grad, diagonal)
  sbp: along([-2, -1])
  doc: Each matrix with zeros below `diagonal`.
