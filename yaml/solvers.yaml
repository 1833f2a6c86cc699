- name: solve
  module: linalg
  signature: "Tensor (Tensor A, Tensor B, *, Bool left=True) => Solve"
  grad: composite
  doc: |
    Returns the solution `X` of `A @ X = B`.
  parameters:
    A: A square matrix or a batch of them, of float32, float64, complex64 or complex128.
    B: >-
      The right-hand sides, with the dtype of `A`. The batch dimensions broadcast. `B` holds vectors
      if it has one dimension, or the shape of `A` without the last.
    left: If false, it solves `X @ A = B`.
  returns: A tensor like `B`, with the batch dimensions of both.
  raises:
    LinAlgError: A matrix has an element that is NaN or infinite, or is singular.
    RuntimeError: A tensor has the wrong shape or dtype.
  example: |
    >>> flow.linalg.solve(flow.tensor([[4.0, 0.0], [0.0, 1.0]]), flow.tensor([8.0, 3.0]))
    tensor([2., 3.])

- name: _least_squares
  signature: "(Tensor X, Tensor residuals, Tensor rank, Tensor values) (Tensor A, Tensor B, Double rcond=None) => LeastSquares"
  grad:
    A, B: >-
      LeastSquaresGrads(grad[0] if grad[0] else None, grad[1] if grad[1] else None,
      grad[3] if grad[3] else None, A, B, rcond)
  saves_copies: true
  doc: |
    Implements `lstsq` for matrices `B`. The residuals are empty unless `A` has more rows than
    columns, and mean nothing unless it has full rank.

- name: _solve
  signature: "(Tensor X, Tensor factors, Tensor swaps) (Tensor A, Tensor B, String form='general') => SolveMatrices"
  grad:
    A, B: SolveGrads(grad[0], A, result[0], form)
  fused_grad:
    A, B: FusedSolveGrads(grad[0], A, result[0], result[1], result[2], form)
  doc: |
    Solves `A @ X = B` for batches of one shape. `form` is 'general', 'upper', 'lower', 'unit upper'
    or 'unit lower'. For the gradient's sake, the general form also returns LAPACK's LU factors, as
    bytes, and its swaps of rows.

- name: solve_triangular
  module: linalg
  signature: "Tensor (Tensor A, Tensor B, *, Bool upper, Bool left=True, Bool unitriangular=False) => SolveTriangular"
  grad: composite
  doc: |
    Returns the solution `X` of `A @ X = B` for a triangular `A`.
  parameters:
    A: A square matrix or a batch of them, of float32, float64, complex64 or complex128.
    B: The right-hand sides, with the dtype of `A`. The batch dimensions broadcast.
    upper: Whether to read the upper triangle of `A`, or the lower.
    left: If false, it solves `X @ A = B`.
    unitriangular: Whether to take the diagonal of `A` as ones.
  returns: A tensor like `B`, with the batch dimensions of both.
  raises:
    LinAlgError: A matrix has an element that is NaN or infinite, or is singular.
    RuntimeError: A tensor has the wrong shape or dtype.
  example: |
    >>> flow.linalg.solve_triangular(flow.tensor([[4.0, 0.0], [0.0, 1.0]]), flow.eye(2), upper=True)
    tensor([[0.2500, 0.0000],
            [0.0000, 1.0000]])

- name: cholesky_solve
  signature: "Tensor (Tensor input, Tensor input2, Bool upper=False) => CholeskySolve"
  method: true
  grad: composite
  doc: |
    Returns the solution `X` of `A @ X = input`, given the Cholesky factor of `A`.
  parameters:
    input: The right-hand sides, as matrices.
    input2: The factor, as `linalg.cholesky` returns it.
    upper: Whether the factor is upper triangular.
  returns: A tensor like `input`, with the batch dimensions of both.
  raises:
    LinAlgError: A matrix has an element that is NaN or infinite, or is singular.
    RuntimeError: A tensor has the wrong shape or dtype.
  example: |
    >>> flow.cholesky_solve(flow.tensor([[8.0]]), flow.tensor([[2.0]]))
    tensor([[2.]])

- name: cholesky_inverse
  signature: "Tensor (Tensor input, Bool upper=False) => CholeskyInverse"
  method: true
  grad:
    input: CholeskyInverseGrad(grad, input, result, upper)
  doc: |
    Returns the inverse of a matrix, given its Cholesky factor.
  parameters:
    input: The factor, as `linalg.cholesky` returns it.
    upper: Whether the factor is upper triangular.
  returns: A tensor like `input`.
  raises:
    LinAlgError: A matrix has an element that is NaN or infinite, or is singular.
    RuntimeError: A tensor has the wrong shape or dtype.
  example: |
    >>> flow.cholesky_inverse(flow.tensor([[2.0]]))
    tensor([[0.2500]])

- name: inv
  module: linalg
  signature: "Tensor (Tensor A) => Inv"
  grad:
    A: -AdjointMatrices(result) @ grad @ AdjointMatrices(result)
  doc: |
    Returns the inverse of a matrix.
  parameters:
    A: A square matrix or a batch of them, of float32, float64, complex64 or complex128.
  returns: A tensor like `A`.
  raises:
    LinAlgError: A matrix has an element that is NaN or infinite, or is singular.
    RuntimeError: A tensor has the wrong shape or dtype.
  example: |
    >>> flow.linalg.inv(flow.tensor([[4.0, 0.0], [0.0, 1.0]]))
    tensor([[0.2500, 0.0000],
            [0.0000, 1.0000]])

- name: inverse
  signature: "Tensor (Tensor input) => Inverse"
  method: true
  grad: composite
  doc: |
    The same as `linalg.inv`.
  parameters:
    input: A square matrix or a batch of them, of float32, float64, complex64 or complex128.
  returns: A tensor like `input`.
  raises:
    LinAlgError: A matrix has an element that is NaN or infinite, or is singular.
    RuntimeError: A tensor has the wrong shape or dtype.
  example: |
    >>> flow.inverse(flow.tensor([[4.0, 0.0], [0.0, 1.0]]))
    tensor([[0.2500, 0.0000],
            [0.0000, 1.0000]])

- name: pinv
  module: linalg
  signature:
    - "Tensor (Tensor A, *, Operand atol=None, Operand rtol=None, Bool hermitian=False) => PInv"
    - "Tensor (Tensor A, Operand rcond, Bool hermitian=False) => PInvWithCutoff"
  grad:
    - A: PInvGrad(grad, A, result)
      atol: none
      rtol: none
    - composite
  doc: |
    Returns the Moore-Penrose pseudoinverse of a matrix.

    A tolerance is a number, or a tensor with one for each matrix.
  parameters:
    A: A matrix or a batch of matrices, of float32, float64, complex64 or complex128.
    atol: Singular values up to this are treated as 0.
    rtol: >-
      So are those up to this times the largest. If neither tolerance is given, it is the larger
      side of `A` times the precision of its dtype.
    hermitian: Whether `A` is symmetric or Hermitian, so that only its lower triangle is read.
    rcond: An older name for `rtol`.
  returns: A tensor with the shape of `A.mT`.
  raises:
    LinAlgError: A matrix has an element that is NaN or infinite.
    RuntimeError: A tensor has the wrong shape or dtype.
  example: |
    >>> flow.linalg.pinv(flow.tensor([[4.0, 0.0], [0.0, 1.0]]))
    tensor([[0.2500, 0.0000],
            [0.0000, 1.0000]])

- name: pinverse
  signature: "Tensor (Tensor input, Double rcond=1e-15) => PInverse"
  method: true
  grad: composite
  doc: |
    The older form of `linalg.pinv`.
  parameters:
    input: A matrix or a batch of matrices, of float32, float64, complex64 or complex128.
    rcond: Singular values up to this times the largest are treated as 0.
  returns: A tensor with the shape of `input.mT`.
  raises:
    LinAlgError: A matrix has an element that is NaN or infinite.
    RuntimeError: A tensor has the wrong shape or dtype.
  example: |
    >>> flow.pinverse(flow.tensor([[4.0, 0.0], [0.0, 1.0]]))
    tensor([[0.2500, 0.0000],
            [0.0000, 1.0000]])

- name: matrix_rank
  module: linalg
  signature:
    - "Tensor (Tensor A, *, Operand atol=None, Operand rtol=None, Bool hermitian=False) => MatrixRank"
    - "Tensor (Tensor A, Operand tol, Bool hermitian=False) => MatrixRankWithCutoff"
  grad: none
  doc: |
    Returns the number of singular values that are above a tolerance.

    A tolerance is a number, or a tensor with one for each matrix.
  parameters:
    A: A matrix or a batch of matrices, of float32, float64, complex64 or complex128.
    atol: Singular values up to this are treated as 0.
    rtol: >-
      So are those up to this times the largest. If neither tolerance is given, it is the larger
      side of `A` times the precision of its dtype.
    hermitian: Whether `A` is symmetric or Hermitian, so that only its lower triangle is read.
    tol: An older name for `atol`.
  returns: An int64 tensor with an element for each matrix.
  raises:
    LinAlgError: A matrix has an element that is NaN or infinite.
    RuntimeError: A tensor has the wrong shape or dtype.
  example: |
    >>> flow.linalg.matrix_rank(flow.ones(3, 3))
    tensor(1)

- name: lstsq
  module: linalg
  signature: "(Tensor solution, Tensor residuals, Tensor rank, Tensor singular_values) (Tensor A, Tensor B, Double rcond=None, *, String driver=None) => LstSq"
  grad: composite
  doc: |
    Returns the shortest `X` that brings `A @ X` closest to `B`.

    It always uses the singular value decomposition, so `A` may have any rank.
  parameters:
    A: A matrix or a batch of matrices, of float32, float64, complex64 or complex128.
    B: >-
      The right-hand sides, with the dtype of `A`. The batch dimensions broadcast. `B` holds vectors
      if it has one dimension fewer than `A`.
    rcond: As `rtol` in `linalg.pinv`.
    driver: >-
      It only decides which results are filled in, as in PyTorch. The default, 'gelsy', gives the
      rank, 'gels' gives the residuals, and 'gelsd' and 'gelss' give everything.
  returns: >-
    A named tuple `(solution, residuals, rank, singular_values)`. The residuals are the squared
    distances, and are empty unless `A` is tall and has full rank.
  raises:
    LinAlgError: A matrix has an element that is NaN or infinite.
    RuntimeError: A tensor has the wrong shape or dtype, or `driver` is unknown.
  example: |
    >>> flow.linalg.lstsq(flow.ones(4, 1), flow.tensor([1.0, 2.0, 2.0, 3.0])).solution
    tensor([2.])

- name: matrix_power
  module: linalg
  signature: "Tensor (Tensor A, Int64 n) => MatrixPower"
  grad: composite
  doc: |
    Returns a square matrix multiplied by itself `n` times.
  parameters:
    A: A square matrix or a batch of them.
    n: The exponent. If it is negative, the inverse is multiplied.
  returns: A tensor like `A`.
  raises:
    LinAlgError: "`n` is negative, and a matrix is singular or not finite."
    RuntimeError: "`A` has the wrong shape or dtype."
  example: |
    >>> flow.linalg.matrix_power(flow.tensor([[1, 1], [0, 1]]), 5)
    tensor([[1, 5],
            [0, 1]])

- name: matrix_power
  signature: "Tensor (Tensor input, Int64 n) => MatrixPowerOf"
  method: true
  grad: composite
  doc: |
    The same as `linalg.matrix_power`.
  parameters:
    input: A square matrix or a batch of them.
    n: The exponent.
  returns: A tensor like `input`.
  raises:
    LinAlgError: "`n` is negative, and a matrix is singular or not finite."
    RuntimeError: "`input` has the wrong shape or dtype."
  example: |
    >>> flow.matrix_power(flow.tensor([[2]]), 5)
    tensor([[32]])
