- name: det
  module: linalg
  signature: "Tensor (Tensor A) => Det"
  grad:
    A: DetGrad(grad, A, result)
  doc: |
    Returns the determinant of a square matrix.
  parameters:
    A: A square matrix or a batch of them, of float32, float64, complex64 or complex128.
  returns: A tensor with an element for each matrix.
  raises:
    LinAlgError: A matrix has an element that is NaN or infinite.
    RuntimeError: A tensor has the wrong shape or dtype.
  example: |
    >>> flow.linalg.det(flow.tensor([[4.0, 0.0], [0.0, 1.0]]))
    tensor(4.)

- name: det
  signature: "Tensor (Tensor input) => DetOf"
  method: true
  grad: composite
  doc: |
    The same as `linalg.det`.
  parameters:
    input: A square matrix or a batch of them, of float32, float64, complex64 or complex128.
  returns: A tensor with an element for each matrix.
  raises:
    LinAlgError: A matrix has an element that is NaN or infinite.
    RuntimeError: A tensor has the wrong shape or dtype.
  example: |
    >>> flow.det(flow.tensor([[4.0, 0.0], [0.0, 1.0]]))
    tensor(4.)

- name: slogdet
  module: linalg
  signature: "(Tensor sign, Tensor logabsdet) (Tensor A) => SLogDet"
  grad:
    A: SLogDetGrad(grad[0], grad[1], A, result[0])
  doc: |
    Returns the sign of the determinant, and the logarithm of its size.
  parameters:
    A: A square matrix or a batch of them, of float32, float64, complex64 or complex128.
  returns: >-
    A named tuple `(sign, logabsdet)`. For a singular matrix they are 0 and minus infinity. The sign
    of a complex determinant has size 1.
  raises:
    LinAlgError: A matrix has an element that is NaN or infinite.
    RuntimeError: A tensor has the wrong shape or dtype.
  example: |
    >>> flow.linalg.slogdet(flow.tensor([[4.0, 0.0], [0.0, 1.0]])).logabsdet
    tensor(1.3863)

- name: slogdet
  signature: "(Tensor sign, Tensor logabsdet) (Tensor input) => SLogDetOf"
  method: true
  grad: composite
  doc: |
    The same as `linalg.slogdet`.
  parameters:
    input: A square matrix or a batch of them, of float32, float64, complex64 or complex128.
  returns: >-
    A named tuple `(sign, logabsdet)`. For a singular matrix they are 0 and minus infinity. The sign
    of a complex determinant has size 1.
  raises:
    LinAlgError: A matrix has an element that is NaN or infinite.
    RuntimeError: A tensor has the wrong shape or dtype.
  example: |
    >>> flow.slogdet(flow.tensor([[4.0, 0.0], [0.0, 1.0]])).sign
    tensor(1.)

- name: logdet
  signature: "Tensor (Tensor input) => LogDet"
  method: true
  grad: composite
  doc: |
    Returns the logarithm of the determinant, which is NaN if a real determinant is negative.
  parameters:
    input: A square matrix or a batch of them, of float32, float64, complex64 or complex128.
  returns: A tensor with an element for each matrix.
  raises:
    LinAlgError: A matrix has an element that is NaN or infinite.
    RuntimeError: A tensor has the wrong shape or dtype.
  example: |
    >>> flow.logdet(flow.tensor([[4.0, 0.0], [0.0, 1.0]]))
    tensor(1.3863)
