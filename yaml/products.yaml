- name: outer
  aliases: [ger]
  signature: "Tensor (Tensor input, Tensor vec2) => Outer"
  method: true
  grad: composite
  doc: Returns the product of each element of one vector with each of another.
  parameters:
    input: A vector of n elements.
    vec2: A vector of m elements.
  returns: A new matrix of shape `(n, m)`, with the promoted dtype.
  raises:
    RuntimeError: An operand is not a vector.
  example: |
    >>> a, b = flow.tensor([1, 2]), flow.tensor([3, 4])
    >>> flow.outer(a, b)
    tensor([[3, 4],
            [6, 8]])

- name: inner
  signature: "Tensor (Tensor input, Tensor other) => Inner"
  method: true
  grad: composite
  doc: |
    Sums the products along the last dimension of both tensors.

    If either is 0-d, it multiplies them.
  parameters:
    input: The first operand.
    other: The second operand.
  returns: A new tensor with the other dimensions of `input`, followed by those of `other`.
  raises:
    RuntimeError: The shapes do not fit, or the dtypes differ.
  example: |
    >>> a, b = flow.tensor([1, 2]), flow.tensor([3, 4])
    >>> flow.inner(a, b)
    tensor(11)

- name: mv
  signature: "Tensor (Tensor input, Tensor vec) => Mv"
  method: true
  grad: composite
  doc: Multiplies a matrix by a vector.
  parameters:
    input: A matrix of shape `(n, m)`.
    vec: A vector of m elements.
  returns: A new vector of n elements.
  raises:
    RuntimeError: The shapes do not fit, or the dtypes differ.
  example: |
    >>> x = flow.arange(6).view(2, 3)
    >>> flow.mv(x, flow.tensor([1, 0, 1]))
    tensor([2, 8])

- name: vdot
  signature: "Tensor (Tensor input, Tensor other) => VDot"
  method: true
  grad: composite
  doc: Returns the dot product of two vectors, with the first conjugated.
  parameters:
    input: The first operand.
    other: The second operand.
  returns: A new 0-d tensor.
  raises:
    RuntimeError: The shapes do not fit, or the dtypes differ.
  example: |
    >>> z = flow.tensor([3 + 4j])
    >>> flow.vdot(z, z)
    tensor(25.+0.j)

- name: addmm
  signature: "Tensor (Tensor input, Tensor mat1, Tensor mat2, *, Scalar beta=1, Scalar alpha=1) => AddMm"
  method: true
  in_place: true
  grad: composite
  doc: Returns `beta * input + alpha * (mat1 @ mat2)`, rounded once if the dtype has 16 bits.
  parameters:
    input: A tensor that broadcasts to the shape of the product.
    mat1: A matrix of shape `(n, k)`.
    mat2: A matrix of shape `(k, m)`.
    beta: The factor for `input`. If it is 0, even NaNs in `input` are ignored.
    alpha: The factor for the product.
  returns: A new tensor with the shape and dtype of the product.
  raises:
    RuntimeError: The shapes do not fit, or the dtypes differ.
  example: |
    >>> flow.addmm(flow.ones(2), flow.eye(2), flow.eye(2), alpha=5)
    tensor([[6., 1.],
            [1., 6.]])

- name: addmv
  signature: "Tensor (Tensor input, Tensor mat, Tensor vec, *, Scalar beta=1, Scalar alpha=1) => AddMv"
  method: true
  in_place: true
  grad: composite
  doc: Returns `beta * input + alpha * (mat @ vec)`, rounded once if the dtype has 16 bits.
  parameters:
    input: A tensor that broadcasts to the shape of the product.
    mat: A matrix of shape `(n, k)`.
    vec: A vector of k elements.
    beta: The factor for `input`. If it is 0, even NaNs in `input` are ignored.
    alpha: The factor for the product.
  returns: A new tensor with the shape and dtype of the product.
  raises:
    RuntimeError: The shapes do not fit, or the dtypes differ.
  example: |
    >>> flow.addmv(flow.ones(2), flow.eye(2), flow.ones(2), alpha=5)
    tensor([6., 6.])

- name: baddbmm
  signature: "Tensor (Tensor input, Tensor batch1, Tensor batch2, *, Scalar beta=1, Scalar alpha=1) => BAddBmm"
  method: true
  in_place: true
  grad: composite
  doc: |
    Returns `beta * input + alpha * (batch1 @ batch2)`, rounded once if the dtype has 16 bits.
  parameters:
    input: A tensor that broadcasts to the shape of the product.
    batch1: Matrices of shape `(b, n, k)`.
    batch2: Matrices of shape `(b, k, m)`.
    beta: The factor for `input`. If it is 0, even NaNs in `input` are ignored.
    alpha: The factor for the product.
  returns: A new tensor with the shape and dtype of the product.
  raises:
    RuntimeError: The shapes do not fit, or the dtypes differ.
  example: |
    >>> flow.baddbmm(flow.ones(1), flow.ones(1, 1, 2), flow.ones(1, 2, 2), alpha=5)
    tensor([[[11., 11.]]])

- name: kron
  signature: "Tensor (Tensor input, Tensor other) => Kron"
  method: true
  grad: composite
  doc: Returns the Kronecker product, which has a copy of `other` times each element of `input`.
  parameters:
    input: The first operand.
    other: The second operand.
  returns: >-
    A new tensor with the promoted dtype. Each of its sizes is the product of the operands' sizes.
  example: |
    >>> a, b = flow.tensor([1, 2]), flow.tensor([3, 4])
    >>> flow.kron(a, b)
    tensor([3, 4, 6, 8])

- name: einsum
  signature: "Tensor (String equation, TensorTuple... operands) => Einsum"
  grad: composite
  doc: |
    Multiplies tensors, and sums over the dimensions that an equation says.

    The equation has a letter for each dimension of each operand, with commas between the operands.
    The letters after `->` are the result's dimensions, and all others are summed over. Without
    `->`, the result has the letters that occur once, in alphabetical order. `...` stands for any
    further dimensions. A dimension of size 1 is broadcast.

    The operands are multiplied two at a time, always picking the pair that shrinks the data most.
  parameters:
    equation: The equation, such as 'bij,bjk->bik'.
    operands: The tensors, as separate arguments or as one sequence.
  returns: >-
    A tensor with the promoted dtype. It may be a view if there is one operand and nothing is
    summed.
  raises:
    RuntimeError: The equation is not valid, or does not fit the operands.
  example: |
    >>> x = flow.arange(6).view(2, 3)
    >>> flow.einsum("ij,kj->ik", x, x)
    tensor([[ 5, 14],
            [14, 50]])

- name: addbmm
  signature: "Tensor (Tensor input, Tensor batch1, Tensor batch2, *, Scalar beta=1, Scalar alpha=1) => AddBmm"
  method: true
  in_place: true
  grad: composite
  doc: Returns `beta * input + alpha * (batch1 @ batch2).sum(0)`.
  parameters:
    input: A tensor that broadcasts to `(n, p)`.
    batch1: Matrices of shape `(b, n, m)`.
    batch2: Matrices of shape `(b, m, p)`.
    beta: The factor of `input`. If it is 0, even NaNs in `input` are ignored.
    alpha: The factor of the product.
  returns: A new matrix of shape `(n, p)`.
  raises:
    RuntimeError: The shapes do not fit, or the dtypes differ.
  example: |
    >>> flow.addbmm(flow.ones(1, 1), flow.ones(2, 1, 3), flow.ones(2, 3, 1))
    tensor([[7.]])

- name: addr
  signature: "Tensor (Tensor input, Tensor vec1, Tensor vec2, *, Scalar beta=1, Scalar alpha=1) => AddR"
  method: true
  in_place: true
  grad: composite
  doc: Returns `beta * input + alpha * outer(vec1, vec2)`.
  parameters:
    input: A tensor that broadcasts to `(n, m)`.
    vec1: A vector of size n.
    vec2: A vector of size m.
    beta: The factor of `input`. If it is 0, even NaNs in `input` are ignored.
    alpha: The factor of the product.
  returns: A new matrix of shape `(n, m)`.
  raises:
    RuntimeError: The shapes do not fit, or the dtypes differ.
  example: |
    >>> flow.addr(flow.ones(1), flow.tensor([1.0, 2.0]), flow.tensor([3.0]))
    tensor([[4.],
            [7.]])

- name: _tensordot
  signature: "Tensor (Tensor a, Tensor b, Int32List dims_a, Int32List dims_b) => TensorDot"
  grad: composite
  doc: Like `tensordot`, with the two lists as separate arguments.

- name: cross
  signature: "Tensor (Tensor input, Tensor other, Int32 dim=None) => Cross"
  method: true
  grad: composite
  doc: Returns the cross products of vectors in three dimensions.
  parameters:
    input: The first vectors.
    other: >-
      The second vectors, with the same dtype and number of dimensions. The other sizes broadcast.
    dim: The dimension of the vectors. The default is the first one of size 3.
  returns: A new tensor with the shape that the operands broadcast to, and their promoted dtype.
  raises:
    RuntimeError: A size along `dim` is not 3, or the dtypes differ.
  example: |
    >>> flow.cross(flow.tensor([1, 0, 0]), flow.tensor([0, 1, 0]))
    tensor([0, 0, 1])

- name: cross
  signature: "Tensor (Tensor input, Tensor other, *, Int32 dim=-1) => VectorCross"
  module: linalg
  grad:
    input: VectorCross(Conj(other), grad, dim)
    other: VectorCross(grad, Conj(input), dim)
  sbp: along(dim)
  doc: Returns the cross products of vectors in three dimensions.
  parameters:
    input: The first vectors.
    other: >-
      The second vectors, with the same dtype and number of dimensions. The other sizes broadcast.
    dim: The dimension of the vectors.
  returns: A new tensor with the shape that the operands broadcast to, and their promoted dtype.
  raises:
    RuntimeError: A size along `dim` is not 3, or the dtypes differ.
  example: |
    >>> flow.linalg.cross(flow.tensor([1, 0, 0]), flow.tensor([0, 1, 0]))
    tensor([0, 0, 1])

- name: vecdot
  module: linalg
  signature: "Tensor (Tensor x, Tensor y, *, Int32 dim=-1) => VecDot"
  grad: composite
  doc: |
    Returns the dot products of the vectors along `dim`, with those of `x` conjugated.
  parameters:
    x: The first vectors.
    y: The second vectors, with the dtype of `x`. The two tensors broadcast.
    dim: The dimension of the vectors, in the shape that both broadcast to.
  returns: A tensor with that shape, without `dim`.
  raises:
    IndexError: "`dim` is out of range."
    RuntimeError: The shapes or the dtypes do not match.
  example: |
    >>> flow.linalg.vecdot(flow.tensor([[1.0, 2.0], [3.0, 4.0]]), flow.tensor([1.0, 1.0]))
    tensor([3., 7.])
