- name: svd
  module: linalg
  signature: "(Tensor U, Tensor S, Tensor Vh) (Tensor A, Bool full_matrices=True) => Svd"
  grad:
    A: >-
      SvdGrad(grad[0], grad[1], grad[2], result[0], result[1], result[2]) if grad[0] else
      SvdGrad(grad[0], grad[1], grad[2], result[0], result[1], result[2]) if grad[2] else
      SingularValuesGrad(grad[1], result[0], result[2])
  doc: |
    Returns the singular value decomposition, so that `A = U @ diag(S) @ Vh`.

    A singular vector is defined only up to its sign or phase, so the gradient is meaningful only
    for a loss that does not depend on those.
  parameters:
    A: A matrix or a batch of matrices, of float32, float64, complex64 or complex128.
    full_matrices: >-
      Whether `U` and `Vh` are square. If not, they have only the vectors that have a singular
      value.
  returns: A named tuple `(U, S, Vh)`. `S` is real and in descending order.
  raises:
    LinAlgError: A matrix has an element that is NaN or infinite.
    RuntimeError: A tensor has the wrong shape or dtype.
  example: |
    >>> flow.linalg.svd(flow.tensor([[4.0, 0.0], [0.0, 1.0]])).S
    tensor([4., 1.])

- name: svdvals
  module: linalg
  signature: "Tensor (Tensor A) => SingularValues"
  grad: composite
  doc: |
    Returns the singular values, in descending order.
  parameters:
    A: A matrix or a batch of matrices, of float32, float64, complex64 or complex128.
  returns: A real tensor with a vector for each matrix.
  raises:
    LinAlgError: A matrix has an element that is NaN or infinite.
    RuntimeError: A tensor has the wrong shape or dtype.
  example: |
    >>> flow.linalg.svdvals(flow.tensor([[4.0, 0.0], [0.0, 1.0]]))
    tensor([4., 1.])

- name: svd
  signature: "(Tensor U, Tensor S, Tensor V) (Tensor input, Bool some=True, Bool compute_uv=True) => OlderSvd"
  method: true
  grad: composite
  doc: |
    The older form of `linalg.svd`, which returns `V` instead of its conjugate transpose.
  parameters:
    input: A matrix or a batch of matrices, of float32, float64, complex64 or complex128.
    some: The opposite of `full_matrices`.
    compute_uv: If false, `U` and `V` are square and hold zeros.
  returns: A named tuple `(U, S, V)`.
  raises:
    LinAlgError: A matrix has an element that is NaN or infinite.
    RuntimeError: A tensor has the wrong shape or dtype.
  example: |
    >>> flow.svd(flow.tensor([[4.0, 0.0], [0.0, 1.0]])).S
    tensor([4., 1.])

- name: eigh
  module: linalg
  signature: "(Tensor eigenvalues, Tensor eigenvectors) (Tensor A, String UPLO='L') => Eigh"
  grad:
    A: >-
      EighGrad(grad[0], grad[1], result[0], result[1]) if grad[1] else
      Recomposed(result[1], grad[0], AdjointMatrices(result[1]))
  doc: |
    Returns the eigenvalues and the eigenvectors of a symmetric or Hermitian matrix.

    An eigenvector is defined only up to its sign or phase. The gradient is that with respect to a
    symmetric matrix.
  parameters:
    A: A square matrix or a batch of them, of float32, float64, complex64 or complex128.
    UPLO: Which triangle of `A` to read, 'L' or 'U'.
  returns: >-
    A named tuple `(eigenvalues, eigenvectors)`. The values are real and in ascending order, and the
    vectors are the columns.
  raises:
    LinAlgError: A matrix has an element that is NaN or infinite.
    RuntimeError: A tensor has the wrong shape or dtype, or `UPLO` is unknown.
  example: |
    >>> flow.linalg.eigh(flow.tensor([[4.0, 0.0], [0.0, 1.0]])).eigenvalues
    tensor([1., 4.])

- name: eigvalsh
  module: linalg
  signature: "Tensor (Tensor A, String UPLO='L') => HermitianEigenvalues"
  grad: composite
  doc: |
    Returns the eigenvalues of a symmetric or Hermitian matrix, in ascending order.
  parameters:
    A: A square matrix or a batch of them, of float32, float64, complex64 or complex128.
    UPLO: Which triangle of `A` to read, 'L' or 'U'.
  returns: A real tensor with a vector for each matrix.
  raises:
    LinAlgError: A matrix has an element that is NaN or infinite.
    RuntimeError: A tensor has the wrong shape or dtype, or `UPLO` is unknown.
  example: |
    >>> flow.linalg.eigvalsh(flow.tensor([[4.0, 0.0], [0.0, 1.0]]))
    tensor([1., 4.])

- name: eig
  module: linalg
  signature: "(Tensor eigenvalues, Tensor eigenvectors) (Tensor A) => Eig"
  grad:
    A: >-
      EigGrad(grad[0], grad[1], result[0], result[1]) if grad[1] else
      EigenvaluesGrad(grad[0], result[1])
  doc: |
    Returns the eigenvalues and the eigenvectors of any square matrix, in no particular order.
  parameters:
    A: A square matrix or a batch of them, of float32, float64, complex64 or complex128.
  returns: >-
    A named tuple `(eigenvalues, eigenvectors)` of complex tensors. The vectors are the columns, and
    have length 1.
  raises:
    LinAlgError: A matrix has an element that is NaN or infinite.
    RuntimeError: A tensor has the wrong shape or dtype.
  example: |
    >>> flow.linalg.eig(flow.tensor([[4.0, 0.0], [0.0, 1.0]])).eigenvalues.real
    tensor([4., 1.])

- name: eigvals
  module: linalg
  signature: "Tensor (Tensor A) => Eigenvalues"
  grad: composite
  doc: |
    Returns the eigenvalues of any square matrix, in no particular order.
  parameters:
    A: A square matrix or a batch of them, of float32, float64, complex64 or complex128.
  returns: A complex tensor with a vector for each matrix.
  raises:
    LinAlgError: A matrix has an element that is NaN or infinite.
    RuntimeError: A tensor has the wrong shape or dtype.
  example: |
    >>> flow.linalg.eigvals(flow.tensor([[4.0, 0.0], [0.0, 1.0]])).real
    tensor([4., 1.])

- name: qr
  module: linalg
  signature: "(Tensor Q, Tensor R) (Tensor A, String mode='reduced') => Qr"
  grad: composite
  doc: |
    Returns the decomposition `A = Q @ R`, in which `Q` has orthonormal columns and `R` is upper
    triangular.
  parameters:
    A: A matrix or a batch of matrices, of float32, float64, complex64 or complex128.
    mode: >-
      'reduced' gives `Q` no more columns than `A` has, 'complete' makes it square, and 'r' leaves
      it empty. The extra columns of a complete `Q` have no gradient.
  returns: A named tuple `(Q, R)`.
  raises:
    LinAlgError: A matrix has an element that is NaN or infinite.
    RuntimeError: A tensor has the wrong shape or dtype, or `mode` is unknown.
  example: |
    >>> flow.linalg.qr(flow.tensor([[4.0, 0.0], [0.0, 1.0]])).R.abs()
    tensor([[4., 0.],
            [0., 1.]])

- name: _qr
  signature: "(Tensor, Tensor) (Tensor A, Bool complete) => QrFactors"
  grad:
    A: QrGrad(grad[0], grad[1], result[0], result[1])
  doc: |
    Like `linalg.qr`, for the modes that give `Q`.

- name: cholesky
  module: linalg
  signature: "Tensor (Tensor A, *, Bool upper=False) => Cholesky"
  grad:
    A: CholeskyGrad(grad, result, upper)
  doc: |
    Returns the lower triangular `L` for which `A = L @ L.mH`.

    It reads only one triangle of `A`. The gradient is that with respect to a symmetric matrix.
  parameters:
    A: A square matrix or a batch of them, of float32, float64, complex64 or complex128.
    upper: Whether to read the upper triangle, and return `L.mH`.
  returns: A tensor like `A`.
  raises:
    LinAlgError: A matrix has an element that is NaN or infinite, or is not positive definite.
    RuntimeError: A tensor has the wrong shape or dtype.
  example: |
    >>> flow.linalg.cholesky(flow.tensor([[4.0, 0.0], [0.0, 1.0]]))
    tensor([[2., 0.],
            [0., 1.]])
