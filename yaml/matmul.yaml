- name: matmul
  signature: "Tensor (Tensor input, Tensor other) => MatMul"
  method: true
  grad:
    input: MatMulLeftGrad(grad, input.shape, other)
    other: MatMulRightGrad(grad, input, other.shape)
  sbp: manual
  doc: |
    Returns the matrix product of `input` and `other`, as `input @ other` does.

    The last two dimensions of each tensor hold its matrices. Any dimensions before them are batch
    dimensions, which broadcast. A 1-D tensor counts as a row vector on the left and as a column
    vector on the right, and the dimension added for that is removed from the result. So two 1-D
    tensors give their dot product.

    Products of float16 or bfloat16 elements are summed in float32. An integer result that overflows
    wraps around.
  parameters:
    input: The left operand, of shape `(..., n, k)` or `(k,)`.
    other: The right operand, of shape `(..., k, m)` or `(k,)`, with the dtype of `input`.
  returns: >-
    A new tensor of shape `(..., n, m)` with the dtype of `input`. It lacks dimension `n` if `input`
    is 1-D, and dimension `m` if `other` is 1-D.
  raises:
    RuntimeError: >-
      A tensor is 0-d, the sizes `k` differ, the batch dimensions do not broadcast, or the tensors
      differ in dtype or device.
    NotImplementedError: &bool_product The tensors are bool.
  example: |
    >>> a = flow.tensor([[1, 2], [3, 4]])
    >>> flow.matmul(a, flow.tensor([1, 10]))
    tensor([21, 43])
    >>> (flow.ones(5, 2, 3) @ flow.ones(3, 4)).shape
    oneflow.Size([5, 2, 4])

- name: mm
  signature: "Tensor (Tensor input, Tensor mat2) => Mm"
  method: true
  grad: composite
  doc: |
    Returns the matrix product of two 2-D tensors.

    This op does not broadcast. For vectors or batches, use `matmul`. Products of float16 or
    bfloat16 elements are summed in float32. An integer result that overflows wraps around.
  parameters:
    input: The left matrix, of shape `(n, k)`.
    mat2: The right matrix, of shape `(k, m)`, with the dtype of `input`.
  returns: A new tensor of shape `(n, m)` with the dtype of `input`.
  raises:
    RuntimeError: >-
      A tensor is not 2-D, the sizes `k` differ, or the tensors differ in dtype or device.
    NotImplementedError: *bool_product
  example: |
    >>> flow.mm(flow.tensor([[1, 2], [3, 4]]), flow.tensor([[1], [10]]))
    tensor([[21],
            [43]])

- name: bmm
  signature: "Tensor (Tensor input, Tensor mat2) => Bmm"
  method: true
  grad: composite
  doc: |
    Multiplies each matrix in the batch `input` by the matching matrix in the batch `mat2`.

    Both batches must hold the same number of matrices. To broadcast them, use `matmul`. Products of
    float16 or bfloat16 elements are summed in float32. An integer result that overflows wraps
    around.
  parameters:
    input: The left matrices, of shape `(b, n, k)`.
    mat2: The right matrices, of shape `(b, k, m)`, with the dtype of `input`.
  returns: A new tensor of shape `(b, n, m)` with the dtype of `input`.
  raises:
    RuntimeError: >-
      A tensor is not 3-D, the sizes `b` or `k` differ, or the tensors differ in dtype or device.
    NotImplementedError: *bool_product
  example: |
    >>> rows = flow.tensor([[[1, 2]], [[3, 4]]])
    >>> columns = flow.tensor([[[1], [10]], [[1], [100]]])
    >>> flow.bmm(rows, columns).tolist()
    [[[21]], [[403]]]

- name: dot
  signature: "Tensor (Tensor input, Tensor tensor) => Dot"
  method: true
  grad: composite
  doc: |
    Returns the dot product of two 1-D tensors.

    For complex tensors, neither operand is conjugated. Products of float16 or bfloat16 elements are
    summed in float32. An integer result that overflows wraps around.
  parameters:
    input: The first vector.
    tensor: The second vector, with the length and dtype of `input`.
  returns: A new 0-d tensor with the dtype of `input`.
  raises:
    RuntimeError: A tensor is not 1-D, or the tensors differ in length, dtype or device.
    NotImplementedError: *bool_product
  example: |
    >>> flow.dot(flow.tensor([1, 2, 3]), flow.tensor([4, 5, 6]))
    tensor(32)
