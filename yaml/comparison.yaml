- name: eq
  signature: "Tensor (Operand input, Operand other) => Equal"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: |
    `input == other`, for each element.

    >>> flow.tensor([44], dtype=flow.uint8) == 300
    tensor([False])

- name: ne
  aliases: [not_equal]
  signature: "Tensor (Operand input, Operand other) => NotEqual"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: |
    `input != other`.

- name: lt
  aliases: [less]
  signature: "Tensor (Operand input, Operand other) => Less"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: |
    `input < other`.

- name: le
  aliases: [less_equal]
  signature: "Tensor (Operand input, Operand other) => LessEqual"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: |
    `input <= other`.

- name: gt
  aliases: [greater]
  signature: "Tensor (Operand input, Operand other) => Greater"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: |
    `input > other`.

- name: ge
  aliases: [greater_equal]
  signature: "Tensor (Operand input, Operand other) => GreaterEqual"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: |
    `input >= other`.

- name: isnan
  signature: "Tensor (Tensor input) => IsNan"
  method: true
  grad: none
  sbp: elementwise
  doc: Whether each element, or either of its parts, is a NaN.

- name: isinf
  signature: "Tensor (Tensor input) => IsInf"
  method: true
  grad: none
  sbp: elementwise
  doc: Whether each element, or either of its parts, is infinite.

- name: isfinite
  signature: "Tensor (Tensor input) => IsFinite"
  method: true
  grad: none
  sbp: elementwise
  doc: Whether each element is neither infinite nor a NaN.

- name: isclose
  signature: "Tensor (Operand input, Operand other, Double rtol=1e-05, Double atol=1e-08, Bool equal_nan=False) => IsClose"
  method: true
  grad: none
  sbp: elementwise
  doc: |
    Whether `abs(input - other) <= atol + rtol * abs(other)`. An infinity is close only to itself.

- name: allclose
  signature: "Bool (Operand input, Operand other, Double rtol=1e-05, Double atol=1e-08, Bool equal_nan=False) => AllClose"
  method: true
  sbp: composite
  doc: Whether `isclose` holds for every element.

- name: equal
  signature: "Bool (Tensor input, Tensor other) => AllEqual"
  method: true
  sbp: composite
  doc: Whether the two have the same shape and equal elements.
