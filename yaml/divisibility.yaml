- name: gcd
  signature: "Tensor (Tensor input, Tensor other) => Gcd"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: Returns the greatest common divisor of each pair of integers, which is 0 for two zeros.
  parameters:
    input: The first operand.
    other: The second operand.
  returns: A new tensor with the shape that the operands broadcast to, and their promoted dtype.
  raises:
    NotImplementedError: An operand is floating-point, complex or bool.
    RuntimeError: The shapes do not broadcast.
  example: |
    >>> flow.gcd(flow.tensor([12, -9]), flow.tensor([18, 0]))
    tensor([6, 9])

- name: lcm
  signature: "Tensor (Tensor input, Tensor other) => Lcm"
  method: true
  in_place: true
  grad: none
  sbp: elementwise
  doc: |
    Returns the least common multiple of each pair of integers, which wraps around on overflow.
  parameters:
    input: The first operand.
    other: The second operand.
  returns: A new tensor with the shape that the operands broadcast to, and their promoted dtype.
  raises:
    NotImplementedError: An operand is floating-point, complex or bool.
    RuntimeError: The shapes do not broadcast.
  example: |
    >>> flow.lcm(flow.tensor([12, -9]), flow.tensor([18, 0]))
    tensor([36,  0])
