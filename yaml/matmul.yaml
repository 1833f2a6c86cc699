- name: matmul
  signature: "Tensor (Tensor input, Tensor other) => MatMul"
  method: true
  grad:
    input: MatMulLeftGrad(grad, input.ndim, other)
    other: MatMulRightGrad(grad, input, other.ndim)
  sbp: matmul(input, other)
  doc: |
    `input @ other`, for tensors of one dtype. A vector counts as a row on the left and as a column
    on the right, and leading dimensions broadcast.

    >>> flow.ones(2, 3) @ flow.arange(3.0)
    tensor([3., 3.])

- name: mm
  signature: "Tensor (Tensor input, Tensor mat2) => Mm"
  method: true
  grad: composite
  doc: |
    `matmul` of two matrices.

- name: bmm
  signature: "Tensor (Tensor input, Tensor mat2) => Bmm"
  method: true
  grad: composite
  doc: |
    `matmul` of two batches of as many matrices.

- name: dot
  signature: "Tensor (Tensor input, Tensor tensor) => Dot"
  method: true
  grad: composite
  doc: |
    `matmul` of two vectors. Neither is conjugated.
