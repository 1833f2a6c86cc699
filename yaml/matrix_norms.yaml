- name: matrix_norm
  module: linalg
  signature:
    - "Tensor (Tensor A, String ord='fro', Int32List dim=None, Bool keepdim=False, *, DataType dtype=None) => NamedMatrixNorm"
    - "Tensor (Tensor A, Double ord, Int32List dim=None, Bool keepdim=False, *, DataType dtype=None) => MatrixNorm"
  grad: composite
  doc: |
    Returns a norm of each matrix.
  parameters:
    A: A floating-point or complex tensor.
    ord: >-
      The order: 'fro' for the Frobenius norm, 'nuc' for the sum of the singular values, 2 or -2 for
      the largest or the smallest of those, 1 or -1 for the largest or the smallest sum of a
      column's absolute values, and `inf` or `-inf` for that of a row's.
    dim: The dimensions of the rows and of the columns. By default they are the last two.
    keepdim: Whether those dimensions stay in the result with size 1.
    dtype: The dtype to compute in, which may be wider than that of `A`.
  returns: A real tensor.
  raises:
    IndexError: A dimension is out of range.
    LinAlgError: The order needs singular values, and a matrix is not finite.
    RuntimeError: >-
      The order is unknown, `A` is an integer or bool tensor, or the dimensions do not suit the
      order.
  example: |
    >>> flow.linalg.matrix_norm(flow.tensor([[4.0, 0.0], [0.0, 1.0]]), "nuc")
    tensor(5.)

- name: norm
  module: linalg
  signature:
    - "Tensor (Tensor A, Double ord=None, Int32List[1] dim=None, Bool keepdim=False, *, DataType dtype=None) => VectorOrMatrixNorm"
    - "Tensor (Tensor A, String ord, Int32List[1] dim=None, Bool keepdim=False, *, DataType dtype=None) => NamedVectorOrMatrixNorm"
  grad: composite
  doc: |
    Returns `linalg.vector_norm` over one dimension, or `linalg.matrix_norm` over two.
  parameters:
    A: A floating-point or complex tensor.
    ord: The order. By default it is the Euclidean norm of all the reduced elements.
    dim: One or two dimensions. By default all are reduced.
    keepdim: Whether those dimensions stay in the result with size 1.
    dtype: The dtype to compute in, which may be wider than that of `A`.
  returns: A real tensor.
  raises:
    IndexError: A dimension is out of range.
    LinAlgError: The order needs singular values, and a matrix is not finite.
    RuntimeError: >-
      The order is unknown, `A` is an integer or bool tensor, or the dimensions do not suit the
      order.
  example: |
    >>> flow.linalg.norm(flow.tensor([[4.0, 0.0], [0.0, 1.0]]), 2)
    tensor(4.)

- name: cond
  module: linalg
  signature:
    - "Tensor (Tensor A, Double p=None) => Cond"
    - "Tensor (Tensor A, String p) => NamedCond"
  grad: composite
  doc: |
    Returns the condition number, which is the norm of a matrix times that of its inverse.
  parameters:
    A: A matrix or a batch of matrices, of float32, float64, complex64 or complex128.
    p: >-
      The order, as in `linalg.matrix_norm`. The default is 2. Any but 2 and -2 needs square
      matrices.
  returns: A real tensor with an element for each matrix.
  raises:
    LinAlgError: >-
      A matrix has an element that is NaN or infinite, or is singular and the order is not 2 or -2.
    RuntimeError: A tensor has the wrong shape or dtype, or the order is unknown.
  example: |
    >>> flow.linalg.cond(flow.tensor([[4.0, 0.0], [0.0, 1.0]]))
    tensor(4.)
