- name: bitwise_and
  signature: "Tensor (Operand input, Operand other) => BitwiseAnd"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: |
    `input & other`, for integers and bools.

- name: bitwise_or
  signature: "Tensor (Operand input, Operand other) => BitwiseOr"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: |
    `input | other`.

- name: bitwise_xor
  signature: "Tensor (Operand input, Operand other) => BitwiseXor"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: |
    `input ^ other`.

- name: bitwise_not
  signature: "Tensor (Tensor input) => BitwiseNot"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: |
    `~input`.

- name: bitwise_left_shift
  signature: "Tensor (Operand input, Operand other) => ShiftLeft"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: |
    `input << other`. A count that is negative, or is the width or more, shifts every bit out.

- name: bitwise_right_shift
  signature: "Tensor (Operand input, Operand other) => ShiftRight"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: |
    `input >> other`, which keeps the sign.

- name: logical_and
  signature: "Tensor (Operand input, Operand other) => LogicalAnd"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: Whether both are nonzero.

- name: logical_or
  signature: "Tensor (Operand input, Operand other) => LogicalOr"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: Whether either is nonzero.

- name: logical_xor
  signature: "Tensor (Operand input, Operand other) => LogicalXor"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: Whether exactly one is nonzero.

- name: logical_not
  signature: "Tensor (Tensor input) => LogicalNot"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: Whether each element is 0.
